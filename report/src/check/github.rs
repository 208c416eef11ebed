//! Findings as workflow commands, which GitHub shows beside the lines of a pull request.

use headwater_engine::{Db, git};
use headwater_queries::check::{Finding, Severity};

pub(crate) fn render(db: &dyn Db, findings: &[&Finding]) -> String {
    let prefix = prefix(db);
    let live = findings.iter().filter(|it| it.escape.is_none());
    let line = |it: &&Finding| {
        let command = match it.severity {
            Severity::Error => "error",
            Severity::Warn => "warning",
            Severity::Info => "notice",
        };
        let (line, message) = (it.span.line.max(1), format!("{}; {}", it.message, it.remedy));
        annotation(command, &format!("{prefix}{}", it.path), (line, line), it.rule.id(), &message)
    };
    live.map(line).collect()
}

/// GitHub counts a path from the top of the checkout, which may lie above the governed folder.
pub(crate) fn prefix(db: &dyn Db) -> String {
    git::prefix(db.tree().root()).unwrap_or_default()
}

pub(crate) fn annotation(
    command: &str,
    path: &str,
    (line, end_line): (u32, u32),
    title: &str,
    message: &str,
) -> String {
    let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let (file, message) = (escape(path).replace(':', "%3A").replace(',', "%2C"), escape(message));
    format!("::{command} file={file},line={line},endLine={end_line},title={title}::{message}\n")
}
