//! `.headwater/installed.json`: which targets are installed, and what in the files is ours.

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::{Fault, path, without_bom};
use serde::{Deserialize, Serialize};

use super::piece::Piece;
use super::targets::Target;
use super::workflow::Origin;

pub(super) const PATH: &str = ".headwater/installed.json";
const VERSION: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Receipt {
    version: u32,
    pub(super) targets: BTreeSet<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) origin: Option<Origin>,
    pub(super) pieces: Vec<Piece>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) found: Found,
}

/// What the user had where a piece went, by [`place`]: it stays when the piece leaves. For an
/// empty file, object or list, the value is its text.
pub(super) type Found = BTreeMap<String, String>;

pub(super) fn place(path: &str, keys: &[String]) -> String {
    format!("{path}#{}", keys.join("/"))
}

impl Receipt {
    pub(super) fn has_harness(&self) -> bool {
        self.targets.contains(&Target::Harness)
    }

    pub(super) fn parse(text: Option<&str>) -> Result<Receipt, Fault> {
        let Some(text) = text else {
            return Ok(Receipt { version: VERSION, ..Receipt::default() });
        };
        let fault = |problem: String| {
            let remedy = "restore it from git, or upgrade Headwater if a later release wrote it";
            Fault::new(format!("cannot read what is installed: {problem}"), remedy).in_file(PATH)
        };
        let receipt: Receipt =
            serde_json::from_str(without_bom(text)).map_err(|it| fault(it.to_string()))?;
        if receipt.version != VERSION {
            return Err(fault(format!("its version is {}", receipt.version)));
        }
        for piece in &receipt.pieces {
            let (Piece::File { path, .. }
            | Piece::Member { path, .. }
            | Piece::Item { path, .. }
            | Piece::Block { path, .. }
            | Piece::RuleHost { name: path }
            | Piece::GitHook { name: path, .. }) = piece;
            if !path::normalize(path).is_ok_and(|it| it == *path) {
                return Err(fault(format!("`{path}` is no path inside the repository")));
            }
        }
        Ok(receipt)
    }
}
