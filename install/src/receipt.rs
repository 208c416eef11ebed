//! `.headwater/installed.json`: which targets are installed, and what in the files is ours.

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::{Fault, path, without_bom};
use serde::{Deserialize, Serialize};

use crate::piece::Piece;
use crate::target::Target;

pub(crate) const PATH: &str = ".headwater/installed.json";
const VERSION: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Receipt {
    version: u32,
    pub(crate) targets: BTreeSet<Target>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) origin: Option<Origin>,
    pub(crate) pieces: Vec<Piece>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) found: Found,
}

/// Where the workflow gets the binary.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub url: String,
    pub rev: Option<String>,
}

/// What the user had where a piece went, by [`place`]: it stays when the piece leaves. For an
/// empty file, object or list, the value is its text.
pub(crate) type Found = BTreeMap<String, String>;

pub(crate) fn place(path: &str, keys: &[String]) -> String {
    format!("{path}#{}", keys.join("/"))
}

impl Receipt {
    pub(crate) fn has_harness(&self) -> bool {
        self.targets.contains(&Target::Harness)
    }

    pub(crate) fn parse(text: Option<&str>) -> Result<Receipt, Fault> {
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
