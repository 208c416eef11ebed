//! Walks over folder listings.

use super::Db;
use super::folder::Folder;
use super::ignored::{filter, lacks_files};
use crate::path;
use crate::tree::EntryKind;

/// The repository's files below a folder that `wanted` accepts, sorted. An accepted folder is
/// entered, and is listed only if it cannot be read or is [`EntryKind::Unavailable`]. Symbolic
/// links are never followed.
pub fn walk(
    db: &dyn Db,
    start: &str,
    wanted: impl FnMut(&str, EntryKind) -> bool,
) -> Vec<(String, EntryKind)> {
    walk_levels(db, start, true, wanted)
}

/// Like [`walk`], with what git ignores too.
pub fn walk_with_ignored(
    db: &dyn Db,
    start: &str,
    wanted: impl FnMut(&str, EntryKind) -> bool,
) -> Vec<(String, EntryKind)> {
    walk_levels(db, start, false, wanted)
}

fn walk_levels(
    db: &dyn Db,
    start: &str,
    only_members: bool,
    mut wanted: impl FnMut(&str, EntryKind) -> bool,
) -> Vec<(String, EntryKind)> {
    let mut found = Vec::new();
    let mut level = vec![start.to_owned()];
    while !level.is_empty() {
        Folder::prefetch(db, level.iter().cloned());
        for parent in std::mem::take(&mut level) {
            let folder = Folder::at(db, &parent);
            let rules = only_members.then(|| filter(db, folder)).flatten();
            for (name, kind) in folder.entries(db) {
                let (path, is_folder) = (path::join(&parent, name), kind == EntryKind::Folder);
                match kind {
                    _ if !wanted(&path, kind) => {}
                    _ if rules.is_some_and(|it| it.ignore(db, &path, is_folder)) => {}
                    EntryKind::Folder => level.push(path),
                    _ => found.push((path, kind)),
                }
            }
            if folder.listing(db).error.is_some() {
                found.push((parent, EntryKind::Folder));
            } else if only_members && lacks_files(db, folder) {
                found.push((parent, EntryKind::Unavailable));
            }
        }
    }
    // The stable sort makes use of the runs that the sorted listings left.
    found.sort();
    found
}
