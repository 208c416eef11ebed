//! The map and the inventory say what is on disk.

use headwater_engine::{Fault, Lines, Span};
use headwater_queries::check::{Finding, Rule};

use super::Context;
use super::context::text_in;
use crate::areas::documents_of_kind;
use crate::config::CONFIG_PATH;
use crate::index::{self, Part, lines};

const REMEDY: &str = "run `headwater guard map --fix`";
/// How many lines a message quotes.
const QUOTED: usize = 3;

pub(super) fn check(cx: &Context<'_>) -> Result<Vec<Finding>, Fault> {
    let mut findings = super::constitution::check(cx)?;
    for kind in index::KINDS {
        let pages = documents_of_kind(cx.db, kind);
        if pages.is_empty() {
            let (message, remedy) =
                (format!("there is no {kind}"), "run `headwater install harness`");
            findings.push(Finding::new(
                Rule::GuardMap,
                CONFIG_PATH,
                Span::WHOLE_FILE,
                message,
                remedy,
            ));
        }
        for page in pages {
            let part = Part::of(cx.db, page)?;
            let path = page.path(cx.db);
            if !part.is_current() {
                let (span, problem) = drift(&part);
                let message = format!("the {kind} {problem}");
                findings.push(Finding::new(Rule::GuardMap, path, span, message, REMEDY));
            } else if cx.is_committing()
                && text_in(cx.staged()?, path)?.is_some_and(|it| !part.is_in(it))
            {
                let (span, message) =
                    (Span::WHOLE_FILE, format!("the current {kind} is not staged"));
                findings.push(Finding::new(Rule::GuardMap, path, span, message, "`git add` it"));
            }
        }
    }
    Ok(findings)
}

/// Where a stale part first goes wrong, and how it differs.
fn drift(part: &Part<'_>) -> (Span, String) {
    let Some(range) = part.range.clone() else {
        return (Span::WHOLE_FILE, "has no generated part".into());
    };
    let written: Vec<_> = lines(&part.text[range.clone()]).collect();
    let due: Vec<_> = lines(&part.due).collect();
    let agreed = written.iter().zip(&due).take_while(|(a, b)| a == b).count();
    let start = |line: &&str| line.as_ptr().addr() - part.text.as_ptr().addr();
    let index = Lines::new(part.text);
    let line = index.line_of(written.get(agreed).map_or(range.end, start));

    let clauses = [("says", only_in(&written, &due)), ("lacks", only_in(&due, &written))];
    let clauses = clauses.into_iter().filter_map(|(verb, it)| Some(format!("{verb} {}", it?)));
    let difference = match clauses.collect::<Vec<_>>().join(", and ") {
        it if it.is_empty() => "repeats a line".to_owned(),
        it => it,
    };
    (index.span(index.range(line)), format!("does not match the disk: it {difference}"))
}

fn only_in(these: &[&str], those: &[&str]) -> Option<String> {
    let lone = these.iter().filter(|it| !those.contains(it));
    let quoted: Vec<_> =
        lone.map(|it| format!("\"{}\"", it.trim_start_matches(['#', '-', ' ']))).collect();
    match quoted.len() {
        0 => None,
        1..=QUOTED => Some(quoted.join(", ")),
        all => Some(format!("{} and {} more", quoted[..QUOTED].join(", "), all - QUOTED)),
    }
}
