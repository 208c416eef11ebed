//! JSON members that exist only because scripts written for the reference engine read them.
//!
//! Two whole shapes follow that engine too: the nulls of `kinds`, and the markers of `probe_plan`.

use headwater_queries::check::Coverage;
use serde::Serialize;
use serde_json::{Value, json};

/// The version of the reference engine's `check` report whose members ours has.
pub(crate) const CHECK_REPORT_VERSION: &str = "1.6";

/// The reference engine counts its units of work under `coverage`, and lists those that it
/// skipped or lost. Our unit is a typed document, and findings say why one was skipped.
#[derive(Serialize)]
pub(crate) struct UnitsOfWork {
    instances: usize,
    skipped: usize,
    skips: [(); 0],
    unaccounted: [(); 0],
}

impl UnitsOfWork {
    pub(crate) fn of(coverage: Coverage) -> UnitsOfWork {
        let skipped = coverage.typed - coverage.checked;
        UnitsOfWork { instances: coverage.typed, skipped, skips: [], unaccounted: [] }
    }
}

/// The reference engine gives each rule a version and obligations. Ours have neither.
#[derive(Serialize)]
pub(crate) struct RuleMembers {
    version: u32,
    obligations: [(); 0],
}

pub(crate) const RULE_MEMBERS: RuleMembers = RuleMembers { version: 1, obligations: [] };

/// In the report of `capture`, the reference engine writes an absent text as an empty list.
pub(crate) fn text_or_empty_list(text: Option<&String>) -> Value {
    text.map_or(json!([]), |it| json!(it))
}
