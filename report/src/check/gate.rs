//! The refusal of a commit, or of the end of an agent's turn.

use headwater_queries::check::{Finding, Report, Rule, Severity};

use super::text::brief;
use crate::{Palette, and_more, count, one_line};

/// A hook's output is read in passing, and an agent pays for each line.
const MOST_ERRORS: usize = 12;

/// `None` if there is no error.
pub fn refusal(report: &Report, palette: Palette) -> Option<String> {
    let errors: Vec<_> = report.live().filter(|it| it.severity == Severity::Error).collect();
    let shown = errors.iter().take(MOST_ERRORS).map(|it| format!("  {}", brief(it, palette)));
    let mut text = format!("Headwater found {}:\n", count(errors.len(), "new error"));
    text.extend(shown);
    text.extend(and_more(errors.len(), MOST_ERRORS));
    text +=
        "`headwater check --fix` fixes what has one certain repair, and shows the rest in place.\n";
    (!errors.is_empty()).then_some(text)
}

/// `None` unless the commit leaves generated files behind.
pub fn stale_files(paths: &[String]) -> Option<String> {
    let shown = paths.iter().take(MOST_ERRORS).map(|it| format!("  {}\n", one_line(it)));
    (!paths.is_empty()).then(|| {
        format!(
            "This commit leaves {} out of date:\n{}Run `headwater generate`, and stage what it writes.\n",
            count(paths.len(), "generated file"),
            String::from_iter(shown.chain(and_more(paths.len(), MOST_ERRORS)))
        )
    })
}

/// `None` unless the commit makes documents suspect. It refuses nothing.
pub fn suspects(report: &Report) -> Option<String> {
    const MOST_DOCUMENTS: usize = 5;
    let is_one =
        |it: &&_| matches!(it, Finding { rule: Rule::TargetSuspect, severity: Severity::Warn, .. });
    let findings: Vec<_> = report.live().filter(is_one).collect();
    let documents: Vec<_> = findings.chunk_by(|a, b| a.path == b.path).collect();
    let mut text = format!("This commit makes {} suspect:\n", count(documents.len(), "document"));
    for findings in documents.iter().take(MOST_DOCUMENTS) {
        let Finding { path, message, .. } = findings[0];
        let changes = message.split_once("against it: ").map(|it| it.1);
        let what = changes.or(message.split(" has changed").next()).unwrap_or_default();
        text += &format!("  {}\n", one_line(&format!("{path}: {what}")));
    }
    text.extend(and_more(documents.len(), MOST_DOCUMENTS));
    text += "`headwater verify DOC --dry-run` shows the change. If the document holds, run it without the flag.\n";
    (!documents.is_empty()).then_some(text)
}
