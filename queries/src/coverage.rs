//! `coverage`: how much of the governed scope has a document.

use std::collections::BTreeSet;

use headwater_engine::corpus::page_at;
use headwater_engine::files::{EntryKind, entry_kind};
use headwater_engine::graph::{Half, Target, anchored, incoming};
use headwater_engine::matches::glob_matches;
use headwater_engine::page::is_excluded;
use headwater_engine::revision::reach_of_all;
use headwater_engine::{Db, glob, path};
use rustc_hash::FxHashMap;

use crate::governance::{is_placeholder, suspect, unreadable_naming, unverified_edges};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The anchors' `scope` patterns. With none, only the governed files are counted.
    pub scope: Vec<String>,
    /// The anchor kinds that could declare a scope.
    pub anchors: Vec<String>,
    pub total: Tally,
    /// Each folder is followed by those inside it, whose files it counts too.
    pub folders: Vec<(String, Tally)>,
    pub ungoverned: Vec<String>,
    pub suspect: Vec<Edge>,
    pub unstamped: Vec<Edge>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    pub files: usize,
    pub governed: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// Of the document that writes it.
    pub path: String,
    pub line: u32,
    pub target: String,
}

#[salsa::tracked]
pub fn coverage(db: &dyn Db) -> Coverage {
    let taxonomy = db.taxonomy();
    let scope: BTreeSet<_> = taxonomy.anchors.values().flat_map(|it| &it.scope).collect();
    let governs =
        |half: &&Half| half.entry(db).governs(taxonomy) && !is_placeholder(db, half.writer);
    let (whole, partial): (Vec<_>, Vec<_>) =
        anchored(db).iter().filter(governs).partition(|it| it.entry(db).excluded.is_empty());
    let patterns_of = |it: Half| match it.target(db) {
        Target::Anchor(anchor) => &anchor.patterns[..],
        _ => &[],
    };
    let patterns: BTreeSet<_> = whole.into_iter().flat_map(patterns_of).collect();
    let not_excluded = |half: Half| {
        let files = reach_of_all(db, patterns_of(half)).into_iter();
        files.filter(move |it| !is_excluded(&half.entry(db).excluded, it))
    };
    let others: BTreeSet<_> = partial.into_iter().flat_map(not_excluded).collect();
    let mut files = files(db, &scope, &patterns);
    if scope.is_empty() {
        files = BTreeSet::from_iter(files).union(&others).copied().collect();
    }

    let mut total = Tally::default();
    let mut folders = FxHashMap::<_, Tally>::default();
    let mut ungoverned = Vec::new();
    for (&file, is_matched) in files.iter().zip(matched(&files, &patterns)) {
        let page = || path::is_markdown(file).then(|| page_at(db, file)).flatten();
        let is_governed = is_matched
            || others.contains(file)
            || unreadable_naming(db, file).next().is_some()
            || page().is_some_and(|it| incoming(db, it).iter().any(|it| governs(&it)));
        total.add(is_governed);
        for (end, _) in file.match_indices('/') {
            folders.entry(&file[..end]).or_default().add(is_governed);
        }
        if !is_governed {
            ungoverned.push(file.to_owned());
        }
    }
    let mut folders: Vec<_> = folders.into_iter().map(|(path, it)| (path.to_owned(), it)).collect();
    folders.sort_by(|(a, _), (b, _)| a.split('/').cmp(b.split('/')));

    let edge = |half: &Half| Edge {
        path: half.writer.path(db).to_owned(),
        line: half.span(db).line,
        target: half.entry(db).written_target(),
    };
    let anchors = taxonomy.anchors.iter().filter(|(_, it)| it.resolver == "source-tree");
    Coverage {
        scope: scope.into_iter().cloned().collect(),
        anchors: anchors.map(|(kind, _)| kind.clone()).collect(),
        total,
        folders,
        ungoverned,
        suspect: anchored(db).iter().filter(|&&it| suspect(db, it).is_some()).map(edge).collect(),
        unstamped: unverified_edges(db).iter().map(edge).collect(),
    }
}

impl Tally {
    pub fn ungoverned(self) -> usize {
        self.files - self.governed
    }

    fn add(&mut self, is_governed: bool) {
        self.files += 1;
        self.governed += usize::from(is_governed);
    }
}

/// The files to count, sorted: those in scope or, with no scope, those that are governed.
fn files<'db>(
    db: &'db dyn Db,
    scope: &BTreeSet<&String>,
    governed: &BTreeSet<&'db String>,
) -> Vec<&'db str> {
    if scope.is_empty() {
        let mut files = reach_of_all(db, governed.iter().copied());
        files.retain(|it| !entry_kind(db, it).is_some_and(EntryKind::is_folder));
        return files;
    }
    let mut files: Vec<_> =
        scope.iter().flat_map(|it| glob_matches(db, it)).map(String::as_str).collect();
    files.sort();
    files.dedup();
    files
}

/// Whether some pattern matches each file. A pattern is tried only on the files that have its
/// rarest literal segment, since trying all on all would be quadratic.
fn matched(files: &[&str], patterns: &BTreeSet<&String>) -> Vec<bool> {
    let mut by_segment = FxHashMap::<_, Vec<_>>::default();
    for (index, file) in files.iter().enumerate() {
        file.split('/').for_each(|it| by_segment.entry(it).or_default().push(index));
    }
    let mut matched = vec![false; files.len()];
    for pattern in patterns {
        // A bound pattern starts with a literal segment, so there is one.
        let literals = pattern.split('/').filter(|it| !glob::has_wildcard(it));
        let candidates = literals.map(|it| by_segment.get(it).map_or(&[][..], Vec::as_slice));
        let ending = pattern.rsplit(['*', '?']).next().unwrap_or_default();
        for &index in candidates.min_by_key(|it| it.len()).unwrap_or_default() {
            let file = files[index];
            matched[index] =
                matched[index] || (file.ends_with(ending) && glob::matches(pattern, file));
        }
    }
    matched
}
