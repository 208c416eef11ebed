//! Findings as Markdown, for a pull request or the summary of a CI job.

use headwater_queries::check::{Escape, Finding};
use headwater_queries::markdown::{code_in_cell as code, message_in_cell as prose};

use super::{place, severity_word};
use crate::count;

/// GitHub drops the whole summary of a step that is over 1 MiB.
const MAX_BYTES: usize = 900_000;

pub(crate) fn render(findings: &[&Finding], summary: &str) -> String {
    let (live, suppressed): (Vec<&Finding>, Vec<_>) =
        findings.iter().partition(|it| it.escape.is_none());
    let mut out = format!("{}\n", prose(summary));
    if !live.is_empty() {
        out += "\n| Severity | Where | Rule | Finding |\n|---|---|---|---|\n";
        out.extend(live.into_iter().map(row));
    }
    if !suppressed.is_empty() {
        let title = count(suppressed.len(), "suppressed finding");
        out += &format!("\n<details>\n<summary>{title}</summary>\n\n");
        out += "| Severity | Where | Rule | Finding | Suppression |\n|---|---|---|---|---|\n";
        out.extend(suppressed.into_iter().map(row));
        out += "\n</details>\n";
    }
    crate::bounded(out, MAX_BYTES, "`headwater check` has all of it")
}

fn row(finding: &Finding) -> String {
    let mut cells = vec![
        severity_word(finding.severity).to_owned(),
        code(&place(finding)),
        code(finding.rule.id()),
        format!("{}; {}", prose(&finding.message), prose(&finding.remedy)),
    ];
    cells.extend(finding.escape.as_ref().map(|escape| match escape {
        Escape::Directive { line, reason, until, note } => {
            let note = note.as_ref().map(|it| format!(": {}", code(it))).unwrap_or_default();
            format!("hidden by line {line} until {until}, as {}{note}", code(reason))
        }
        Escape::Adoption { task, owner, until } => {
            format!("held by {} for {} until {until}", code(task), code(owner))
        }
    }));
    format!("| {} |\n", cells.join(" | "))
}
