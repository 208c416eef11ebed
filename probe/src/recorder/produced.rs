//! What a session wrote and left. Nothing here consults a probe.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use camino::Utf8Path;
use headwater_engine::{Database, Digest, Options, path};
use headwater_queries::check::check;
use jiff::civil::Date;

use super::tree::{Entry, Tree, mentions};
use crate::config::covers;
use crate::transcript::Artifact;

/// What the artifacts of every session are held against.
pub(super) struct Judge<'a> {
    /// The whole repository, since an arm may lack the taxonomy.
    pub(super) source: &'a Tree,
    /// Every identifier of the corpus.
    pub(super) ids: &'a BTreeSet<String>,
    pub(super) today: Date,
}

impl Judge<'_> {
    /// The files in which `after` differs from `before`. `spare` is a free path for a copy.
    pub(super) fn produced(&self, before: &Tree, after: &Tree, spare: &Utf8Path) -> Vec<Artifact> {
        let written: BTreeMap<_, _> = (after.entries.iter())
            .filter(|&(name, entry)| {
                matches!(entry, Entry::File(_)) && before.entries.get(name) != Some(entry)
            })
            .filter_map(|(name, _)| Some((name.as_str(), fs::read(after.root.join(name)).ok()?)))
            .collect();
        if written.is_empty() {
            return Vec::new();
        }
        let is_deleted =
            |name: &str| before.entries.contains_key(name) && !after.root.join(name).exists();
        let findings = self.findings(&written, is_deleted, spare);
        let artifact = |(&name, bytes): (&&str, &Vec<u8>)| Artifact {
            path: name.to_owned(),
            result: Digest::of(bytes).to_string(),
            cites: Some(self.ids.iter().filter(|id| mentions(bytes, id)).cloned().collect()),
            findings: findings.as_ref().map(|all| {
                all.iter().filter(|(path, _)| path == name).map(|it| it.1.to_owned()).collect()
            }),
        };
        written.iter().map(artifact).collect()
    }

    /// Each path and rule that `check` reports with the session's changes in place.
    fn findings(
        &self,
        written: &BTreeMap<&str, Vec<u8>>,
        is_deleted: impl Fn(&str) -> bool,
        spare: &Utf8Path,
    ) -> Option<BTreeSet<(String, &'static str)>> {
        // A session may claim an identifier, but not change the rules that it is held to.
        let counts = |name: &str| !covers(".headwater", name) || covers(".headwater/ids", name);
        let is_replaced =
            |name: &str| counts(name) && (written.contains_key(name) || is_deleted(name));
        self.source.copy(spare, |name| !is_replaced(name)).ok()?;
        for (name, bytes) in written.iter().filter(|(name, _)| counts(name)) {
            fs::create_dir_all(spare.join(path::parent(name))).ok()?;
            fs::write(spare.join(name), bytes).ok()?;
        }
        let mut db = Database::open(spare, Options::new(self.today, false)).ok()?;
        Some(db.answer(|db| check(db).live().map(|it| (it.path.clone(), it.rule.id())).collect()))
    }
}
