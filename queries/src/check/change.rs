//! What a change manifest says that somebody has re-read, and how much of it met the corpus.

use std::collections::BTreeSet;

use headwater_engine::corpus::{holds_file, page_at};
use headwater_engine::graph::{self, Half};
use headwater_engine::manifest::{Earlier, Manifest};
use headwater_engine::page::role_value;
use headwater_engine::readings::is_stamped;
use headwater_engine::taxonomy::Role;
use headwater_engine::{Db, Source, glob, path};

use super::{Finding, Rule};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangeSummary {
    /// The distinct paths that the manifest lists. The other counts are of files in the corpus.
    pub listed: usize,
    pub added: usize,
    /// Those whose earlier front matter was read.
    pub carried: usize,
    pub unreadable: usize,
    pub verified: usize,
    /// Verified, and not changed.
    pub verified_alone: usize,
    pub promotions: usize,
    /// The listed paths that are no files under the corpus root.
    pub unmatched: Vec<String>,
    /// Each verified edge that the document does not have: its path, and the target.
    pub unstated: Vec<(String, String)>,
}

pub(super) fn summarize(db: &dyn Db, findings: &[Finding]) -> Option<ChangeSummary> {
    let manifest = db.manifest()?;
    let verified: BTreeSet<_> =
        manifest.verified.iter().chain(manifest.verified_edges.iter().map(|it| &it.0)).collect();
    let listed: BTreeSet<_> = manifest.files.keys().chain(verified.iter().copied()).collect();
    let verified = verified.iter().copied().filter(|it| holds_file(db, it));
    let count = |wanted: fn(&Earlier) -> bool| {
        manifest
            .files
            .iter()
            .filter(|(path, earlier)| wanted(earlier) && holds_file(db, path))
            .count()
    };
    let is_stated = |(path, target): &&(String, String)| {
        page_at(db, path)
            .is_some_and(|page| graph::outgoing(db, page).any(|half| names(db, half, target)))
    };
    Some(ChangeSummary {
        listed: listed.len(),
        added: count(|it| matches!(it, Earlier::Absent)),
        carried: count(|it| matches!(it, Earlier::Parsed(_))),
        unreadable: count(|it| matches!(it, Earlier::Other)),
        verified: verified.clone().count(),
        verified_alone: verified.filter(|it| !manifest.files.contains_key(*it)).count(),
        promotions: findings.iter().filter(|it| it.rule == Rule::WarrantPromoted).count(),
        unmatched: listed.into_iter().filter(|it| !holds_file(db, it)).cloned().collect(),
        unstated: manifest.verified_edges.iter().filter(|it| !is_stated(it)).cloned().collect(),
    })
}

/// Whether the change shows that somebody read the document against this edge's files.
///
/// Re-reading a whole document renews a stamp only if the files moved in the same change. Otherwise
/// the reader may never have known that they had moved.
pub(super) fn vouches_for(db: &dyn Db, half: Half) -> bool {
    let Some(manifest) = db.manifest() else { return false };
    let page = half.writer.path(db);
    let is_first_stamp = !is_stamped(db, half);
    manifest.verified_edges.iter().any(|(path, target)| path == page && names(db, half, target))
        || (rereads(db, manifest, half.writer)
            && (is_first_stamp || manifest.files.keys().any(|path| matches(db, half, path))))
}

fn rereads(db: &dyn Db, manifest: &Manifest, page: Source) -> bool {
    manifest.verified.contains(page.path(db))
        || match manifest.files.get(page.path(db)) {
            Some(Earlier::Absent) => true,
            Some(Earlier::Parsed(earlier)) => {
                let before =
                    db.taxonomy().key_of(Role::Freshness).and_then(|key| earlier.get(key)?.text());
                role_value(db, page, Role::Freshness).is_some_and(|now| Some(now) != before)
            }
            _ => false,
        }
}

/// Whether a target is the entry as it is written, or a path that it matches.
fn names(db: &dyn Db, half: Half, target: &str) -> bool {
    half.entry(db).written_target() == target
        || path::normalize(target).is_ok_and(|it| matches(db, half, &it))
}

fn matches(db: &dyn Db, half: Half, path: &str) -> bool {
    half.target(db)
        .tree_patterns()
        .is_some_and(|patterns| patterns.iter().any(|it| glob::matches(it, path)))
}
