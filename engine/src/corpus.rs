//! Which files the corpus holds.

use crate::files::{EntryKind, entry_kind, is_ignored, walk};
use crate::interned::PathKey;
use crate::taxonomy::Consumer;
pub use crate::taxonomy::consumer::exclusion;
use crate::{Db, Source, foreign, glob, path};

/// Every Markdown file of the repository under the corpus root that is not excluded, sorted by path.
#[salsa::tracked(returns(deref))]
pub fn pages(db: &dyn Db) -> Vec<Source> {
    let consumer = db.consumer();
    let found = walk_corpus(db, |path, kind| match kind {
        EntryKind::Folder => !is_wholly_excluded(consumer, path),
        _ => why_skipped(consumer, path, kind).is_none(),
    });
    let paths = found.into_iter().filter(|(_, kind)| *kind == EntryKind::File);
    Source::all(db, &paths.map(|(path, _)| path).collect::<Vec<_>>())
}

/// The page at a normalized path, without a look at the rest of the corpus.
pub fn page_at(db: &dyn Db, path: &str) -> Option<Source> {
    page_at_query(db, PathKey::new(db, path))
}

#[salsa::tracked(returns(copy))]
fn page_at_query<'db>(db: &'db dyn Db, path: PathKey<'db>) -> Option<Source> {
    let (path, consumer) = (path.text(db), db.consumer());
    // The walk follows no link, so neither may this.
    let mut folders = path::ancestors(path).skip(1).take_while(|it| it.len() > consumer.root.len());
    let is_page = path::is_under(path, &consumer.root)
        && why_skipped(consumer, path, entry_kind(db, path)?).is_none()
        && folders.all(|it| entry_kind(db, it) == Some(EntryKind::Folder))
        && !is_ignored(db, path, false)
        && !(consumer.infers && foreign::why(&path[below_root(consumer)..]).is_some());
    is_page.then(|| Source::at(db, path))
}

/// Why a file under the corpus root is no page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skipped {
    Excluded,
    /// A symbolic link, a special file, or a folder that cannot be listed.
    Unwalkable(EntryKind),
    NotMarkdown,
}

/// Every other file under the corpus root, sorted by path.
#[salsa::tracked(returns(deref))]
pub fn skipped(db: &dyn Db) -> Vec<(String, Skipped)> {
    let why = |path: &str, kind| why_skipped(db.consumer(), path, kind);
    let found =
        walk_corpus(db, |path, kind| kind == EntryKind::Folder || why(path, kind).is_some());
    found.into_iter().filter_map(|(path, kind)| why(&path, kind).map(|why| (path, why))).collect()
}

pub fn root_exists(db: &dyn Db) -> bool {
    let root = &db.consumer().root;
    entry_kind(db, root)
        .is_some_and(|it| it.is_folder() && !is_ignored(db, root, it == EntryKind::Folder))
}

/// Whether a file of any class lies at this path under the corpus root.
pub fn holds_file(db: &dyn Db, path: &str) -> bool {
    path::is_under(path, &db.consumer().root)
        && entry_kind(db, path).is_some_and(|kind| kind != EntryKind::Folder)
        && !is_ignored(db, path, false)
}

/// Where the part of a path starts that lies below the corpus root.
fn below_root(consumer: &Consumer) -> usize {
    consumer.root.len() + usize::from(!consumer.root.is_empty())
}

fn is_wholly_excluded(consumer: &Consumer, folder: &str) -> bool {
    consumer.exclude.iter().any(|it| it.path.ends_with("/**") && glob::matches(&it.path, folder))
}

fn why_skipped(consumer: &Consumer, path: &str, kind: EntryKind) -> Option<Skipped> {
    if exclusion(consumer, path).is_some() {
        Some(Skipped::Excluded)
    } else if kind != EntryKind::File {
        Some(Skipped::Unwalkable(kind))
    } else {
        (!path::is_markdown(path)).then_some(Skipped::NotMarkdown)
    }
}

fn walk_corpus(db: &dyn Db, wanted: impl Fn(&str, EntryKind) -> bool) -> Vec<(String, EntryKind)> {
    if !root_exists(db) {
        return Vec::new();
    }
    let (consumer, start) = (db.consumer(), below_root(db.consumer()));
    // Where the corpus is the whole repository, its code and its links are not worth a word.
    let counts = |path: &str, kind| match kind {
        _ if !consumer.infers => true,
        EntryKind::Folder => foreign::why_folder(&path[start..]).is_none(),
        EntryKind::File => path::is_markdown(path) && foreign::why_file(path).is_none(),
        _ => false,
    };
    let mut found = walk(db, &consumer.root, |path, kind| counts(path, kind) && wanted(path, kind));
    found.retain(|(_, kind)| *kind != EntryKind::Unavailable);
    found
}

/// The Markdown that lies beside the corpus root, such as the README, without test data and the like.
#[salsa::tracked(returns(deref))]
pub fn pages_outside(db: &dyn Db) -> Vec<Source> {
    let consumer = db.consumer();
    if consumer.root.is_empty() {
        return Vec::new();
    }
    let found = walk(db, "", |path, kind| match kind {
        EntryKind::Folder => path != consumer.root && foreign::why_folder(path).is_none(),
        _ => why_skipped(consumer, path, kind).is_none() && foreign::why_file(path).is_none(),
    });
    let files = found.into_iter().filter(|it| it.1 == EntryKind::File);
    Source::all(db, &files.map(|it| it.0).collect::<Vec<_>>())
}
