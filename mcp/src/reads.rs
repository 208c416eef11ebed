//! The tools that only read. Each asks the query of a verb, and prints with its renderer.

use headwater_engine::{Database, Fault};
use headwater_queries::route::BUDGET;
use headwater_queries::{check, drift, explain, kinds};
use headwater_report::check::{Detail, Format, Style};
use headwater_report::{self as report, Palette, lookup};
use serde_json::json;

use crate::arguments::{Arguments, Parameter, Shape};
use crate::session::Session;
use crate::tool::{Answer, Handler, Tool};

pub(crate) const REPORT_FORMAT: Parameter = Parameter::required(
    "format",
    Shape::OneOf(&["text", "json", "sarif", "markdown"]),
    "The form of the report. `text` shows each finding at its source line.",
);

pub(crate) const TOOLS: &[Tool] = &[
    Tool {
        name: "route",
        description: "Call this first, before you plan or edit. Given a task, it lists the \
            documents to read: those that govern the paths in the task, those that it names, and \
            those that match its words. Each comes with its path, summary and the reason. An empty \
            list means that no document is known to apply.",
        parameters: &[
            Parameter::required(
                "task",
                Shape::Text,
                "The task in your own words, with any paths that it touches.",
            ),
            Parameter::optional("budget", Shape::Count, "How many to offer. The default is 5."),
        ],
        handler: Handler::Ask(route),
    },
    Tool {
        name: "explain",
        description: "Call this before you edit or rely on a document. It gives the kind, state \
            and purpose, the facets and sections that are required, and the relations. For a path \
            of code, or a folder of it, it says what governs that.",
        parameters: &[Parameter::required(
            "target",
            Shape::Text,
            "An identifier, or a path from the repository's root.",
        )],
        handler: Handler::Read(|db, it| {
            found(explain::explain(db, it.text("target")), report::explain::text)
        }),
    },
    Tool {
        name: "related",
        description: "Call this to find what to read next, or what a change to a document would \
            affect. It lists each relation to and from the document, with a cue for the other end.",
        parameters: &[Parameter::required(
            "target",
            Shape::Text,
            "A document's identifier, or its path from the repository's root.",
        )],
        handler: Handler::Read(|db, it| {
            found(explain::neighbours(db, it.text("target")), lookup::related_text)
        }),
    },
    Tool {
        name: "resolve_identifier",
        description: "Call this when code, a commit or a document cites an identifier. It gives \
            the path and summary of the document that has it, or the nearest identifier if none has.",
        parameters: &[Parameter::required("id", Shape::Text, "The identifier, as it is cited.")],
        handler: Handler::Read(|db, it| {
            found(explain::resolve_identifier(db, it.text("id")), lookup::holder_text)
        }),
    },
    Tool {
        name: "governing_docs_for_path",
        description: "Call this before you change or create a file. It lists the documents that \
            govern exactly that path. Read them, and keep them true of your change.",
        parameters: &[Parameter::required(
            "path",
            Shape::Text,
            "A file's path from the repository's root. The file need not exist.",
        )],
        handler: Handler::Read(governing),
    },
    Tool {
        name: "check",
        description: "Call this before you finish a task that changed documents or governed code. \
            It reports what is broken or stale in the whole corpus, with a remedy for each \
            finding, as `headwater check` does.",
        parameters: &[REPORT_FORMAT],
        handler: Handler::Read(|db, it| Ok(Answer::text(check_report(db, it)))),
    },
    Tool {
        name: "drift",
        description: "Call this after you change code, and before you finish. It lists the passages \
            of the documents that the change made untrue, each with the old and the new code. \
            Bring those up to date.",
        parameters: &[
            Parameter::optional(
                "base",
                Shape::Text,
                "The revision to compare with. The default is where the branch left the default one.",
            ),
            Parameter::optional("budget", Shape::Count, "How many to list. The default is 20."),
        ],
        handler: Handler::Ask(drift),
    },
    Tool {
        name: "kinds",
        description: "Call this before you write a new document. It lists the kinds that this \
            repository has: when to write each, where it lives, and its facets and sections.",
        parameters: &[Parameter::required(
            "format",
            Shape::OneOf(&["text", "json"]),
            "The form of the list.",
        )],
        handler: Handler::Read(kinds),
    },
];

fn plain() -> Palette {
    Palette::new(false)
}

fn found<T>(answer: Result<T, Fault>, text: fn(&T, Palette) -> String) -> Result<Answer, Fault> {
    Ok(Answer::text(text(&answer?, plain())))
}

fn route(session: &mut Session<'_>, arguments: Arguments<'_>) -> Result<Answer, Fault> {
    let budget = arguments.count("budget").unwrap_or(BUDGET.get());
    let route = session.route(arguments.text("task"), budget)?;
    Ok(Answer::both(report::route::text(&route, plain()), report::route::value(&route)))
}

fn drift(session: &mut Session<'_>, arguments: Arguments<'_>) -> Result<Answer, Fault> {
    let db = session.database()?;
    let before = drift::base(db, arguments.optional_text("base"))?;
    db.answer(|db| {
        let mut drift = drift::drift(&before, db, &[])?;
        let budget = arguments.count("budget").unwrap_or(20).min(drift.passages.len());
        let left_out = drift.passages.split_off(budget).len();
        let mut text = report::drift::render(db, &drift, report::drift::Format::Text, plain());
        let mut value = report::drift::value(&drift);
        if left_out > 0 {
            text += &format!("A larger `budget` lists {left_out} more.\n");
            value["left_out"] = json!(left_out);
        }
        Ok(Answer::both(text, value))
    })
}

fn governing(db: &Database, arguments: Arguments<'_>) -> Result<Answer, Fault> {
    let docs = explain::governing_docs(db, arguments.text("path"))?;
    let (text, mut value) =
        (lookup::governing_text(&docs, plain()), lookup::governing_value(&docs));
    // An empty list alone would not tell an ungoverned file from a folder or a wrong path.
    if docs.pointers.is_empty() {
        value["note"] = json!(text.trim_end());
    }
    Ok(Answer::both(text, value))
}

pub(crate) fn check_report(db: &Database, arguments: Arguments<'_>) -> String {
    let format = Format::ALL.iter().find(|it| it.name() == arguments.text("format"));
    let format = *format.expect("a listed format");
    let style = Style { format, detail: Detail::Normal, palette: plain() };
    report::check::render(db, &check::check(db), style)
}

fn kinds(db: &Database, arguments: Arguments<'_>) -> Result<Answer, Fault> {
    let kinds = kinds::kinds(db);
    let value = report::kinds::value(&kinds);
    let text = match arguments.text("format") {
        "json" => report::json(&value),
        _ => report::kinds::text(&kinds, plain()),
    };
    Ok(Answer::both(text, value))
}
