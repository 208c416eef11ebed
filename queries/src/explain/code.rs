//! What governs a path, told from the side of the path.

use headwater_engine::files::{EntryKind, entry_kind, nearest_path};
use headwater_engine::graph::{Half, Target, anchored, latest_successors};
use headwater_engine::matches::glob_matches;
use headwater_engine::page::is_excluded;
use headwater_engine::revision::reach_of_all;
use headwater_engine::{Db, Source, glob, path, readings};
use rustc_hash::FxHashSet;

use crate::governance::{
    Suspect, formerly_governing, governing, in_scope, relations_onto, suspect, unreadable_naming,
};
use crate::pointer::{Pointer, pointer_to};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Governance {
    pub entry: Entry,
    /// By the path of their document. For a folder, also those onto anything below it.
    pub edges: Vec<GoverningEdge>,
    /// Whether the `scope` of an anchor kind asks for a document here.
    pub is_in_scope: bool,
    /// If there is no edge, the relations that could declare one.
    pub declarable: Vec<String>,
    pub retired: Vec<Retired>,
    /// The paths of documents that seem to govern it, and cannot be read.
    pub unreadable: Vec<String>,
}

/// A document that governed the path until it was retired.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Retired {
    pub pointer: Pointer,
    pub successors: Vec<Pointer>,
}

/// What lies at the path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    File,
    /// The counts leave out what git ignores.
    Folder {
        files: usize,
        governed: usize,
    },
    /// `nearest` is the existing path that may have been meant.
    Unwritten {
        nearest: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GoverningEdge {
    pub pointer: Pointer,
    pub relation: String,
    /// As written.
    pub target: String,
    pub standing: Standing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Verified,
    Suspect(Suspect),
    /// It has neither a stamp nor a reading.
    Unverified,
    /// It has one, and there is no revision to compare that with.
    Unknown,
}

pub(super) fn governance(db: &dyn Db, path: &str) -> Governance {
    let mut halves: Vec<_> = governing(db, path).collect();
    let entry = match entry_kind(db, path) {
        None => Entry::Unwritten { nearest: nearest_path(db, path).map(str::to_owned) },
        Some(EntryKind::Folder) => folder(db, path, &mut halves),
        Some(_) => Entry::File,
    };
    halves.sort_by_key(|it| (it.writer.path(db), it.index));
    halves.dedup();
    let edges: Vec<_> = halves.into_iter().filter_map(|it| edge(db, it)).collect();
    let scope = in_scope(db, path);
    let is_in_scope = scope.is_some();
    let declarable = match scope {
        _ if !edges.is_empty() => Vec::new(),
        Some(scope) => scope.relations,
        None => relations_onto(db, |kind| {
            db.taxonomy().anchors.get(kind).is_some_and(|it| it.resolver == "source-tree")
        }),
    };
    let pointers =
        |pages: &[Source]| pages.iter().filter_map(|&it| pointer_to(db, it).clone()).collect();
    let retired = |page| {
        Some(Retired {
            pointer: pointer_to(db, page).clone()?,
            successors: pointers(latest_successors(db, page)),
        })
    };
    Governance {
        entry,
        edges,
        is_in_scope,
        declarable,
        retired: formerly_governing(db, path).into_iter().filter_map(retired).collect(),
        unreadable: unreadable_naming(db, path).map(str::to_owned).collect(),
    }
}

/// Counts the files below a folder, and adds the halves that govern any of them.
fn folder(db: &dyn Db, folder: &str, halves: &mut Vec<Half>) -> Entry {
    let overlaps = |pattern: &&String| {
        let start = glob::literal_prefix(pattern);
        start == folder || path::is_under(start, folder) || path::is_under(folder, start)
    };
    let mut reached = FxHashSet::default();
    for &half in anchored(db).iter().filter(|it| it.entry(db).governs(db.taxonomy())) {
        let Target::Anchor(anchor) = half.target(db) else { continue };
        let mut paths = reach_of_all(db, anchor.patterns.iter().filter(overlaps));
        paths.retain(|it| path::is_under(it, folder) && !is_excluded(&half.entry(db).excluded, it));
        halves.extend((!paths.is_empty()).then_some(half));
        reached.extend(paths);
    }
    let files = glob_matches(db, &path::join(folder, "**"));
    let governed = files.iter().filter(|it| reached.contains(it.as_str())).count();
    Entry::Folder { files: files.len(), governed }
}

fn edge(db: &dyn Db, half: Half) -> Option<GoverningEdge> {
    let entry = half.entry(db);
    let standing = match readings::standing(db, half) {
        readings::Standing::Verified => Standing::Verified,
        readings::Standing::Suspect(_) => Standing::Suspect(suspect(db, half)?),
        readings::Standing::Unverified => Standing::Unverified,
        readings::Standing::Unknown => Standing::Unknown,
    };
    Some(GoverningEdge {
        pointer: pointer_to(db, half.writer).clone()?,
        relation: entry.key(db.taxonomy()).to_owned(),
        target: entry.written_target(),
        standing,
    })
}
