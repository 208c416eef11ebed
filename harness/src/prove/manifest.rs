//! The record of each proof, and of what it rested on.

use std::collections::BTreeMap;
use std::{fs, io};

use camino::Utf8Path;
use headwater_engine::{Fault, without_bom, write};
use serde::{Deserialize, Serialize};

pub(super) const MANIFEST_PATH: &str = ".headwater/proofs.json";
const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Hashes {
    pub(super) file: String,
    pub(super) mutation: String,
    pub(super) witnesses: String,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) went_red: bool,
    pub(super) hashes: Hashes,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    version: u32,
    pub(super) mutations: BTreeMap<String, Record>,
}

impl Manifest {
    pub(super) fn load(root: &Utf8Path) -> Result<Manifest, Fault> {
        let unreadable = |error: &dyn std::error::Error| {
            let message = format!("cannot read the proofs: {error}");
            Fault::new(message, "delete the file to prove everything anew").in_file(MANIFEST_PATH)
        };
        let text = match fs::read_to_string(root.join(MANIFEST_PATH)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Manifest { version: VERSION, mutations: BTreeMap::new() });
            }
            text => text.map_err(|it| unreadable(&it))?,
        };
        let value: serde_json::Value =
            serde_json::from_str(without_bom(&text)).map_err(|it| unreadable(&it))?;
        if value.get("version").is_some_and(|it| *it != VERSION) {
            return Err(Fault::unknown_version(VERSION).in_file(MANIFEST_PATH));
        }
        serde_json::from_value(value).map_err(|it| unreadable(&it))
    }

    pub(super) fn proves(&self, name: &str, hashes: &Hashes) -> bool {
        self.mutations.get(name).is_some_and(|it| it.went_red && it.hashes == *hashes)
    }

    pub(super) fn save(&self, root: &Utf8Path) -> Result<(), Fault> {
        let text = serde_json::to_string_pretty(self).expect("its keys are text") + "\n";
        let path = write::destination(root, MANIFEST_PATH)?;
        write::atomically(&path, text.as_bytes()).map_err(Fault::cannot("write", &path))
    }
}
