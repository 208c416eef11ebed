//! What `--fix` fixed, or would fix.

use headwater_queries::fix::Fixes;

use crate::{count, one_line};

pub fn account(fixes: &Fixes, verb: &str) -> String {
    if fixes.plan.is_empty() {
        return "Nothing to fix.".to_owned();
    }
    let (findings, files) = (fixes.fixed.len(), fixes.plan.files().len());
    let mut account = format!("{verb} {} in {}:", count(findings, "finding"), count(files, "file"));
    for finding in &fixes.fixed {
        let line =
            if finding.span.line == 0 { String::new() } else { format!(":{}", finding.span.line) };
        let fixed = format!("{}{line} {}: {}", finding.path, finding.rule.id(), finding.message);
        account += &format!("\n  {}", one_line(&fixed));
    }
    account
}
