//! What `--fix` mended, or would mend.

use headwater_queries::fix::Fixes;

use crate::{count, one_line};

pub fn account(fixes: &Fixes, verb: &str) -> String {
    if fixes.plan.is_empty() {
        return "Nothing to fix.".to_owned();
    }
    let (findings, files) = (fixes.mended.len(), fixes.plan.files().len());
    let mut account = format!("{verb} {} in {}:", count(findings, "finding"), count(files, "file"));
    for finding in &fixes.mended {
        let line =
            if finding.span.line == 0 { String::new() } else { format!(":{}", finding.span.line) };
        let mended = format!("{}{line} {}: {}", finding.path, finding.rule.id(), finding.message);
        account += &format!("\n  {}", one_line(&mended));
    }
    account
}
