//! What the verbs say of files that a command writes.

use headwater_engine::plan::{FileChange, Plan};

use crate::one_line;

/// One line for each file that `verb` wrote, or would have to write if this is only a check.
pub fn changes(plan: &Plan, is_check: bool, verb: &str) -> Vec<String> {
    let line = |(path, change): (&str, &FileChange)| match (is_check, &change.old, &change.new) {
        (false, _, Some(_)) => format!("wrote {path}"),
        (false, _, None) => format!("removed {path}"),
        (true, None, _) => format!("missing: {path}; run `headwater {verb}`"),
        (true, ..) => format!("stale: {path}; run `headwater {verb}`"),
    };
    plan.files().map(line).collect()
}

pub fn rebuild(path: &str, command: &str) -> String {
    format!("{} is derived: rebuild it with `{command}`", one_line(path))
}
