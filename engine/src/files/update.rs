//! Brings inputs up to date. Only those that differ are set, since salsa takes every write for a
//! change.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use salsa::Setter;

use super::folder::Folder;
use super::source::{Source, map_siblings};
use super::{Database, Files, Table};
use crate::path::{self, ancestors};
use crate::snapshot::Owner;
use crate::threads::map_on_threads;
use crate::tree::EntryKind;
use crate::{Fault, Tree};

/// Takes every input from another tree.
pub(crate) fn switch(db: &mut Database, tree: Tree) {
    let files = Arc::clone(&db.files);
    set_tree(db, tree);
    let everything = FxHashSet::from_iter([""]);
    set_listings(db, &files, at_or_below(&files.folders, &everything));
    set_contents(db, &files, at_or_below(&files.sources, &everything));
}

/// Observes again every input that a change at or below one of the paths can have touched, and
/// what git has changed in its own files.
pub(crate) fn refresh(db: &mut Database, paths: &[String]) -> Result<(), Fault> {
    let files = Arc::clone(&db.files);
    let may_be_new = paths.iter().any(|it| it.is_empty() || it == ".git");
    let reopened = files.tree().reopened(may_be_new);
    match reopened.clone().unwrap_or_default() {
        Some(tree) if tree.reads_objects() || files.tree().reads_objects() => switch(db, tree),
        Some(tree) => set_tree(db, tree),
        None => {}
    }
    // A change to what a link leads to is reported under another path, or not at all.
    let links: Vec<_> = files.folders.iter().flat_map(|it| it.links(db)).collect();
    let changed: FxHashSet<&str> = paths.iter().chain(&links).map(String::as_str).collect();
    refresh_folders(db, &files, &changed);
    refresh_sources(db, &files, &changed);
    reopened.map(drop)
}

fn set_tree(db: &mut Database, tree: Tree) {
    let files = Arc::clone(&db.files);
    // This waits for every other handle, so that none makes an input from the old tree.
    files.version.get().expect("set with the database").set_tree(db).to(tree.clone());
    *files.tree.write().expect("no panic while held") = Arc::new(tree);
}

fn refresh_folders(db: &mut Database, files: &Files, changed: &FxHashSet<&str>) {
    // A folder above a change is listed again only if its entry for the change is now wrong.
    let (tree, mut folders) = (files.tree(), at_or_below(&files.folders, changed));
    let above: FxHashSet<&str> = changed.iter().flat_map(|it| ancestors(it)).collect();
    for path in above.into_iter().filter(|it| !it.is_empty()) {
        let Some(parent) = files.folders.get(path::parent(path)) else { continue };
        let listed = parent.kind_of(db, path::file_name(path));
        // A link may have kept its kind and changed its target.
        let is_plain = matches!(listed, None | Some(EntryKind::File | EntryKind::Folder));
        let kind = || tree.kind_on_disk(path).or_else(|| files.buffers.kind(path));
        if !tree.is_disk() || !is_plain || path::file_name(path) == ".git" || listed != kind() {
            folders.push((Arc::clone(parent.key()), *parent));
        }
    }
    folders.sort_by(|a, b| a.0.cmp(&b.0));
    folders.dedup();
    set_listings(db, files, folders);
}

fn set_listings(db: &mut Database, files: &Files, folders: Vec<(Arc<str>, Folder)>) {
    let listings = map_on_threads(&folders, |(path, _)| files.list(path));
    for ((_, folder), listing) in folders.into_iter().zip(listings) {
        if listing != *folder.listing(db) {
            folder.set_listing(db).to(listing);
        }
    }
}

fn refresh_sources(db: &mut Database, files: &Files, changed: &FxHashSet<&str>) {
    // A file that was edited in place, which is the commonest change, has nothing below it to find.
    let edited = |path: &&str| {
        let known = files.sources.get(*path).filter(|it| it.hashes(db).is_some())?;
        let is_file = files.tree().kind_on_disk(path) == Some(EntryKind::File);
        is_file.then(|| (Arc::clone(known.key()), *known))
    };
    let only_edits: Option<Vec<_>> = changed.iter().map(edited).collect();
    let gone =
        set_contents(db, files, only_edits.unwrap_or_else(|| at_or_below(&files.sources, changed)));
    // Or else a process that seldom saves would hold the facts of every version.
    files.snapshot().inspect(|it| it.forget(&gone));
}

/// Returns the contents that it replaced.
fn set_contents(
    db: &mut Database,
    files: &Files,
    mut sources: Vec<(Arc<str>, Source)>,
) -> FxHashSet<Owner> {
    // Inputs were made folder by folder, so their ids bring siblings together.
    sources.sort_unstable_by_key(|(_, source)| *source);
    let known: Vec<_> = sources.iter().map(|(path, it)| (&**path, Some(it.content(db)))).collect();
    let contents = map_siblings(&known, |(path, _)| path, |it| files.observe(it));
    let mut gone = FxHashSet::default();
    for ((_, source), content) in sources.into_iter().zip(contents) {
        if content == *source.content(db) {
            source.content(db).restamp(&content);
        } else {
            gone.extend(source.digest(db).map(|it| Owner::of(it.0)));
            files.latest.edit(db, source, |db| source.set_content(db).to(content));
        }
    }
    gone
}

/// Reads the raced sources again, this time with their bytes. Returns whether there were any.
pub(super) fn reread_raced(db: &mut Database) -> bool {
    let files = Arc::clone(&db.files);
    let raced = std::mem::take(&mut *files.raced.lock().expect("no panic while held"));
    for source in &raced {
        let path = source.path(db);
        let in_tree = || files.tree().with_text(path, None, files.snapshot());
        // Set even if the file changed back, because its readers saw no text.
        let content = files.buffers.content(path).unwrap_or_else(in_tree);
        source.set_content(db).to(content);
    }
    !raced.is_empty()
}

fn at_or_below<T: Copy>(table: &Table<T>, changed: &FxHashSet<&str>) -> Vec<(Arc<str>, T)> {
    let is_rescan = changed.contains("");
    let is_inside = |path: &str| is_rescan || ancestors(path).any(|it| changed.contains(it));
    table.iter().filter(|it| is_inside(it.key())).map(|it| (Arc::clone(it.key()), *it)).collect()
}
