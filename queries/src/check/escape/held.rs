//! `.headwater/held.yml`: the very findings that each adoption task was made for.
//!
//! A task in the lock can name only a path and a rule, since the reference engine reads it too.

use std::collections::BTreeMap;

use headwater_engine::edit::scalar;
use headwater_engine::settings::load;
use headwater_engine::yaml::quote;
use headwater_engine::{Db, Fault};
use serde::Deserialize;

use crate::check::Finding;

pub const HELD_PATH: &str = ".headwater/held.yml";
const OPENING: &str =
    "# The findings that each adoption task holds. `headwater tasks` lists them.\nversion: 1\n";

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Held {
    pub(super) path: String,
    pub(super) rule: String,
    #[serde(default)]
    pub(super) about: String,
}

/// By the id of the task.
#[salsa::tracked]
pub(super) fn held(db: &dyn Db) -> Result<BTreeMap<String, Vec<Held>>, Fault> {
    load(db, HELD_PATH, |it| it.deserialize()).map(Option::unwrap_or_default)
}

/// What a finding is about: the first thing that it quotes. Its line and its wording may change.
pub(super) fn subject(finding: &Finding) -> &str {
    finding.message.split('`').nth(1).unwrap_or_default()
}

/// The text of the file, with the findings of one more task.
pub(super) fn with_task<'a>(
    text: Option<&str>,
    id: &str,
    findings: impl Iterator<Item = &'a Finding>,
) -> String {
    let text = text.unwrap_or(OPENING);
    let line = |it: &Finding| {
        format!(
            "  - {{path: {}, rule: {}, about: {}}}\n",
            quote(&it.path),
            it.rule.id(),
            quote(subject(it))
        )
    };
    let added = format!("{}:\n{}", scalar(id), findings.map(line).collect::<String>());
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    [text.trim_end(), newline, &added.replace('\n', newline)].concat()
}
