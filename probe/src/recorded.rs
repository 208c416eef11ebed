//! What a run was made against, kept in its transcript so that no later edit changes its grade.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::document::Probe;

pub(crate) const HEADING: &str = "Recorded against";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recorded {
    pub(crate) probes: Vec<Probe>,
    /// By probe and session, what `route` offered for its prompt.
    pub(crate) pointers: BTreeMap<String, BTreeMap<String, Vec<String>>>,
    /// Each document that a session opened, with those that it declares a relation to.
    pub(crate) documents: BTreeMap<String, Vec<String>>,
    /// The digests of the `documents`, `code`, `hooks` and `instructions`, less the instrument.
    pub(crate) surroundings: BTreeMap<String, String>,
    /// For a scenario, the arm that it adds one layer to.
    pub(crate) base: Option<String>,
}

impl Recorded {
    /// JSON is YAML, and on one line for each member no text can close the fence.
    pub(crate) fn render(&self) -> String {
        let value = serde_json::json!(self);
        let members =
            value.as_object().into_iter().flatten().map(|(key, it)| format!("\"{key}\": {it}"));
        format!("\n## {HEADING}\n\n```json\n{{{}}}\n```\n", Vec::from_iter(members).join(",\n "))
    }

    /// `None` if the transcript has no such section.
    pub(crate) fn parse(transcript: &str) -> Option<serde_json::Result<Recorded>> {
        let lines = transcript
            .lines()
            .map(str::trim_end)
            .skip_while(|it| it.strip_prefix("## ") != Some(HEADING));
        let mut block = lines.skip_while(|it| !it.starts_with("```"));
        block.next()?;
        Some(serde_json::from_str(&String::from_iter(
            block.take_while(|it| !it.starts_with("```")),
        )))
    }
}
