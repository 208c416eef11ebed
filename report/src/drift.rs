//! The report of `drift`, in each format.

use anstyle::AnsiColor;
use headwater_engine::{Db, Lines, Source};
use headwater_queries::drift::{Code, Drift, Level, Passage, Reason};
use serde_json::{Value, json};

use crate::check::{github, sarif};
use crate::{FAINT, Palette, STRONG, and_more, count, one_line};

const MOST_REASONS: usize = 3;
/// A hook's output is read in passing, and an agent pays for each line.
const MOST_BRIEF_LINES: usize = 8;
/// Of a line of a page, the bytes that are shown on each side of a name.
const REACH: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Sarif,
    GitHub,
}

impl Format {
    pub const ALL: &[Format] = &[Format::Text, Format::Json, Format::Sarif, Format::GitHub];

    pub fn name(self) -> &'static str {
        match self {
            Format::Text => "text",
            Format::Json => "json",
            Format::Sarif => "sarif",
            Format::GitHub => "github",
        }
    }
}

pub fn render(db: &dyn Db, drift: &Drift, format: Format, palette: Palette) -> String {
    match format {
        Format::Text => text(db, drift, palette),
        Format::Json => crate::json(&value(drift)),
        Format::Sarif => sarif_log(drift, &github::prefix(db)),
        Format::GitHub => {
            let prefix = github::prefix(db);
            drift.passages.iter().map(|it| annotation(it, &prefix)).collect()
        }
    }
}

fn text(db: &dyn Db, drift: &Drift, palette: Palette) -> String {
    let mut text = String::new();
    for passage in &drift.passages {
        let lines = Lines::new(Source::at(db, &passage.path).text(db).unwrap_or_default());
        let color =
            if passage.level() == Level::Broken { AnsiColor::Red } else { AnsiColor::Yellow };
        let level = palette.paint(color.on_default().bold(), passage.level().name());
        text += &format!("{level} {}\n", palette.paint(STRONG, place(passage)));
        let reasons = distinct(passage);
        text.extend(reasons.iter().take(MOST_REASONS).map(|it| reason_text(it, &lines, palette)));
        text.extend(and_more(reasons.len(), MOST_REASONS));
        text += "\n";
    }
    let reasons = || drift.passages.iter().flat_map(|it| &it.because);
    text += &match (drift.count(Level::Broken), drift.count(Level::Reread)) {
        (0, 0) => return "No passage has drifted.\n".to_owned(),
        (broken, reread) => format!(
            "{} drifted: {broken} broken, {reread} to reread.\n",
            count(broken + reread, "passage")
        ),
    };
    if let fixable @ 1.. = reasons().filter(|it| it.replacement.is_some()).count() {
        text += &format!("`--fix` rewrites {}.\n", count(fixable, "name"));
    }
    text + "To keep a passage as it is, write `<!-- drift-ok: REASON -->` above it.\n"
}

fn reason_text(reason: &Reason, page: &Lines<'_>, palette: Palette) -> String {
    let (line, start) = (page.text(reason.span.line), page.range(reason.span.line).start);
    let at = (reason.span.start as usize).saturating_sub(start);
    let [from, to] = [at.saturating_sub(REACH), at + reason.name.len() + REACH]
        .map(|it| line.floor_char_boundary(it));
    let [open, close] = [from > 0, to < line.len()].map(|is_cut| if is_cut { "…" } else { "" });
    let mut text =
        format!("  {}\n    > {open}{}{close}\n", sentence(reason), one_line(&line[from..to]));
    for (sign, color, code) in
        [("-", AnsiColor::Red, &reason.old), ("+", AnsiColor::Green, &reason.new)]
    {
        if let Some(Code { path, line: line @ 1.., text: code }) = code {
            let code = palette.paint(color.on_default(), format!("{sign} {}", one_line(code)));
            text += &format!(
                "    {code}  {}\n",
                palette.paint(FAINT, one_line(&format!("({path}:{line})")))
            );
        }
    }
    text
}

/// One line for each of the first passages, and nothing if there is none.
pub fn brief(drift: &Drift) -> String {
    let line = |it: &Passage| {
        format!("  {} {}: {}\n", it.level().name(), place(it), sentence(&it.because[0]))
    };
    let total = drift.passages.len();
    let mut text = format!("This change affects {} of the documents:\n", count(total, "passage"));
    text.extend(drift.passages.iter().take(MOST_BRIEF_LINES).map(line));
    text.extend(and_more(total, MOST_BRIEF_LINES));
    text += "Bring them up to date. `headwater drift` shows the code behind each.\n";
    if total == 0 { String::new() } else { text }
}

fn place(passage: &Passage) -> String {
    let Passage { path, line, end_line, .. } = passage;
    one_line(&if line == end_line {
        format!("{path}:{line}")
    } else {
        format!("{path}:{line}-{end_line}")
    })
}

fn sentence(reason: &Reason) -> String {
    let commit = reason.commit.as_ref().map(|it| format!(" in {:.10} ({})", it.id, it.subject));
    one_line(&(reason.message.clone() + &commit.unwrap_or_default()))
}

/// A passage may name one thing several times.
fn distinct(passage: &Passage) -> Vec<&Reason> {
    let mut seen = std::collections::HashSet::new();
    passage.because.iter().filter(|it| seen.insert(&it.message)).collect()
}

pub(crate) fn summary(passage: &Passage) -> String {
    Vec::from_iter(distinct(passage).into_iter().take(MOST_REASONS).map(sentence)).join("; ")
}

pub fn value(drift: &Drift) -> Value {
    let code = |it: &Option<Code>| {
        it.as_ref().map(|it| json!({"path": it.path, "line": it.line, "code": it.text}))
    };
    let reason = |it: &Reason| {
        json!({
            "name": it.name,
            "cause": it.cause.name(),
            "message": it.message,
            "line": it.span.line,
            "column": it.span.column,
            "old": code(&it.old),
            "new": code(&it.new),
            "replacement": it.replacement,
            "commit": it.commit.as_ref().map(|it| json!({"id": it.id, "subject": it.subject})),
        })
    };
    let passage = |it: &Passage| {
        json!({
            "path": it.path,
            "line": it.line,
            "end_line": it.end_line,
            "level": it.level().name(),
            "because": Value::from_iter(it.because.iter().map(reason)),
        })
    };
    json!({"version": "1.0", "passages": Value::from_iter(drift.passages.iter().map(passage))})
}

fn sarif_log(drift: &Drift, prefix: &str) -> String {
    let id = |level: Level| format!("drift.{}", level.name());
    let severity = |level| if level == Level::Broken { "warning" } else { "note" };
    let rule = |level, text| {
        let text = json!({ "text": text });
        json!({"id": id(level), "shortDescription": text, "fullDescription": text, "help": text, "defaultConfiguration": {"level": severity(level)}})
    };
    let location = |path: &str, region| json!({"physicalLocation": {"artifactLocation": sarif::artifact(prefix, path), "region": region}});
    let result = |it: &Passage| {
        let code = it.because[0]
            .new
            .iter()
            .map(|it| location(&it.path, json!({"startLine": it.line.max(1)})));
        json!({
            "ruleId": id(it.level()),
            "level": severity(it.level()),
            "message": sarif::message(&summary(it)),
            "locations": [location(&it.path, json!({"startLine": it.line, "endLine": it.end_line}))],
            "relatedLocations": Value::from_iter(code),
        })
    };
    let rules = vec![
        rule(Level::Broken, "A change to the code made this passage untrue."),
        rule(Level::Reread, "A change to the code may have left this passage out of date."),
    ];
    sarif::log(rules, drift.passages.iter().map(result).collect())
}

/// A workflow command of GitHub Actions.
fn annotation(passage: &Passage, prefix: &str) -> String {
    let (level, lines) = (passage.level(), (passage.line, passage.end_line));
    let command = if level == Level::Broken { "warning" } else { "notice" };
    let (path, title) = (format!("{prefix}{}", passage.path), format!("drift ({})", level.name()));
    github::annotation(command, &path, lines, &title, &summary(passage))
}
