//! The tools that change the working tree, which only `--write` registers.

use headwater_engine::Database;
use headwater_queries::author::new::{Created, Request, create};
use headwater_queries::capture::Surface;
use headwater_queries::fix;
use headwater_report as report;

use crate::arguments::{Arguments, Parameter, Shape};
use crate::reads::{REPORT_FORMAT, check_report};
use crate::tool::{Answer, Handler, Tool, Written};

pub(crate) const TOOLS: &[Tool] = &[
    Tool {
        name: "new",
        description: "Call this to start a document, instead of creating the file yourself. It \
            chooses the path and the identifier, writes the front matter and the required \
            sections, and says what is left for you to fill in. Call `kinds` first.",
        parameters: &[
            Parameter::required("kind", Shape::Text, "One of the kinds that `kinds` lists."),
            Parameter::required("title", Shape::Text, "The title, which also names the file."),
            Parameter::optional(
                "summary",
                Shape::Text,
                "One sentence that tells a reader whether to open the document.",
            ),
            Parameter::optional("facets", Shape::Pairs, "Facets to set, each as `name=value`."),
            Parameter::optional(
                "relates",
                Shape::Pairs,
                "Edges, each as `relation=target`. A target is an identifier, a path or a glob.",
            ),
            Parameter::optional(
                "directory",
                Shape::Text,
                "The folder from the repository's root, where the kind leaves a choice.",
            ),
        ],
        handler: Handler::Write(new),
    },
    Tool {
        name: "fix",
        description: "Call this when `check` reports findings that can be fixed. It fixes each \
            one that has a single certain repair, in the whole corpus. It answers with the edits, \
            and then the report of what is left.",
        parameters: &[REPORT_FORMAT],
        handler: Handler::Write(fix),
    },
];

fn new(db: &mut Database, arguments: Arguments<'_>) -> Written {
    let mut request = Request::default();
    request.kind = arguments.text("kind").to_owned();
    request.title = arguments.text("title").to_owned();
    request.summary = arguments.optional_text("summary").map(str::to_owned);
    request.facets = arguments.pairs("facets");
    request.relates = arguments.pairs("relates");
    request.directory = arguments.optional_text("directory").map(str::to_owned);

    let Created { proposal, unrecorded, .. } = create(db, &request, Surface::Protocol)?;
    let mut answer = Answer::text(report::new::text(&proposal).trim_end().to_owned() + "\n");
    answer.is_error = unrecorded.is_some();
    answer.texts.extend(unrecorded.map(|it| it.to_string()));
    Ok((answer, true))
}

fn fix(db: &mut Database, arguments: Arguments<'_>) -> Written {
    let fixes = fix::apply(db)?;
    let account = report::fix::account(&fixes, "Fixed") + "\n";
    let texts = vec![account, db.answer(|db| check_report(db, arguments))];
    Ok((Answer { texts, ..Answer::default() }, !fixes.plan.is_empty()))
}
