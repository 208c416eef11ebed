//! Walks over folder listings, and the files that a glob matches.

use super::ignored::{is_ignored, rules_in_force};
use super::{EntryKind, Folder, entry_kind};
use crate::taxonomy::consumer::exclusion;
use crate::{Db, Name, glob, path};

/// The paths below a folder that `wanted` accepts, sorted. An accepted folder is entered and not
/// listed, unless it cannot be read. Symbolic links are never followed.
pub fn walk(
    db: &dyn Db,
    start: &str,
    mut wanted: impl FnMut(Folder, &str, EntryKind) -> bool,
) -> Vec<(String, EntryKind)> {
    let mut found = Vec::new();
    let mut level = vec![start.to_owned()];
    while !level.is_empty() {
        Folder::prefetch(db, level.iter().cloned());
        for parent in std::mem::take(&mut level) {
            let folder = Folder::at(db, &parent);
            for (name, kind) in folder.entries(db) {
                let path = path::join(&parent, name);
                match kind {
                    _ if !wanted(folder, &path, kind) => {}
                    EntryKind::Folder => level.push(path),
                    _ => found.push((path, kind)),
                }
            }
            if folder.error(db).is_some() {
                found.push((parent, EntryKind::Folder));
            }
        }
    }
    // The stable sort makes use of the runs that the sorted listings left.
    found.sort();
    found
}

/// What a glob matches, less what the corpus excludes and what git ignores.
pub fn glob_matches<'db>(db: &'db dyn Db, pattern: &str) -> &'db [String] {
    glob_matches_query(db, Name::new(db, pattern))
}

#[salsa::tracked(returns(deref))]
fn glob_matches_query<'db>(db: &'db dyn Db, pattern: Name<'db>) -> Vec<String> {
    let pattern = pattern.text(db);
    let Some(start) = start_of(db, pattern).filter(|it| !is_ignored(db, it, true)) else {
        return Vec::new();
    };
    let accepts = acceptor(db, pattern);
    let mut last = None;
    let found = walk(db, start, |folder, path, kind| {
        last.take_if(|(it, _)| *it != folder);
        let (_, rules) = last.get_or_insert_with(|| (folder, rules_in_force(db, folder)));
        accepts(path, kind) && !rules.ignore(path, kind == EntryKind::Folder)
    });
    found.into_iter().filter(|(_, kind)| *kind != EntryKind::Folder).map(|(path, _)| path).collect()
}

/// Whether a glob matches anything, ignored by git or not. It stops at the first match.
pub fn glob_binds(db: &dyn Db, pattern: &str) -> bool {
    glob_binds_query(db, Name::new(db, pattern))
}

#[salsa::tracked(returns(copy))]
fn glob_binds_query<'db>(db: &'db dyn Db, pattern: Name<'db>) -> bool {
    let pattern = pattern.text(db);
    let accepts = acceptor(db, pattern);
    let mut pending = Vec::from_iter(start_of(db, pattern).map(str::to_owned));
    while let Some(parent) = pending.pop() {
        for (name, kind) in Folder::at(db, &parent).entries(db) {
            let path = path::join(&parent, name);
            match kind {
                _ if !accepts(&path, kind) => {}
                EntryKind::Folder => pending.push(path),
                _ => return true,
            }
        }
    }
    false
}

/// The folder below which all matches lie, if it exists.
fn start_of<'a>(db: &dyn Db, pattern: &'a str) -> Option<&'a str> {
    let prefix = glob::literal_prefix(pattern);
    let start = if prefix == pattern { path::parent(pattern) } else { prefix };
    entry_kind(db, start)?.is_folder().then_some(start)
}

fn acceptor<'a>(db: &'a dyn Db, pattern: &'a str) -> impl Fn(&str, EntryKind) -> bool {
    let consumer = db.consumer();
    move |path, kind| match kind {
        EntryKind::Folder => glob::reaches_into(pattern, path),
        _ => glob::matches(pattern, path) && exclusion(consumer, path).is_none(),
    }
}
