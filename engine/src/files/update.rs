//! Brings inputs up to date. Only those that differ are set, since salsa takes every write for a
//! change.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use salsa::Setter;

use super::{EntryKind, Files, Table, folder, stat};
use crate::Database;
use crate::path::{self, ancestors};
use crate::threads::map_on_threads;

/// Observes again every input that a change at or below one of the paths can have touched.
pub(crate) fn refresh(db: &mut Database, paths: &[String]) {
    let files = db.shared_files();
    // A change to what a link leads to is reported under another path, or not at all.
    let links: Vec<_> = files.folders.iter().flat_map(|it| it.links(db)).collect();
    let changed: FxHashSet<&str> = paths.iter().chain(&links).map(String::as_str).collect();
    refresh_folders(db, &files, &changed);
    refresh_sources(db, &files, &changed);
}

fn refresh_folders(db: &mut Database, files: &Files, changed: &FxHashSet<&str>) {
    // A folder above a change is listed again only if its entry for the change is now wrong.
    let mut folders = at_or_below(&files.folders, changed);
    let above: FxHashSet<&str> = changed.iter().flat_map(|it| ancestors(it)).collect();
    for path in above.into_iter().filter(|it| !it.is_empty()) {
        if let Some(parent) = files.folders.get(path::parent(path))
            && parent.kind_of(db, path::file_name(path))
                != folder::kind_on_disk(&files.root, path).or_else(|| files.buffers.kind(path))
        {
            folders.push((Arc::clone(parent.key()), *parent));
        }
    }
    folders.sort_by(|a, b| a.0.cmp(&b.0));
    folders.dedup();
    let listings = map_on_threads(&folders, |(path, _)| folder::list(files, path));
    for ((_, folder), listing) in folders.into_iter().zip(listings) {
        if listing != *folder.listing(db) {
            folder.set_listing(db).to(listing);
        }
    }
}

fn refresh_sources(db: &mut Database, files: &Files, changed: &FxHashSet<&str>) {
    // A file that was edited in place, which is the commonest change, has nothing below it to find.
    let edited = |path: &&str| {
        let known = files.sources.get(*path).filter(|it| it.content(db).hashes.is_some())?;
        let is_file = folder::kind_on_disk(&files.root, path) == Some(EntryKind::File);
        is_file.then(|| (Arc::clone(known.key()), *known))
    };
    let only_edits: Option<Vec<_>> = changed.iter().map(edited).collect();
    let sources = only_edits.unwrap_or_else(|| at_or_below(&files.sources, changed));
    let known: Vec<_> = sources.iter().map(|(path, source)| (path, source.content(db))).collect();
    let contents = map_on_threads(&known, |(path, known)| {
        files.observe(&stat::OpenFolder::NONE, path, Some(known))
    });
    for ((_, source), content) in sources.into_iter().zip(contents) {
        if content == *source.content(db) {
            source.content(db).restamp(&content);
        } else {
            source.set_content(db).to(content);
        }
    }
}

/// Reads the raced sources again, this time with their bytes. Returns whether there were any.
pub(crate) fn reread_raced(db: &mut Database) -> bool {
    let files = db.shared_files();
    let raced = std::mem::take(&mut *files.raced.lock().expect("no panic while held"));
    for source in &raced {
        // Set even if the file changed back, because its readers saw no text.
        let content = files.with_text(source.path(db));
        source.set_content(db).to(content);
    }
    !raced.is_empty()
}

fn at_or_below<T: Copy>(table: &Table<T>, changed: &FxHashSet<&str>) -> Vec<(Arc<str>, T)> {
    let inside = table.iter().filter(|it| ancestors(it.key()).any(|it| changed.contains(it)));
    inside.map(|it| (Arc::clone(it.key()), *it)).collect()
}
