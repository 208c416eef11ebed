//! What follows from the listings for one path: whether it exists, and what it may have meant.

use super::Db;
use super::folder::Folder;
use super::ignored::{filter, is_ignored, is_in_repository, lacks_files};
use crate::interned::PathKey;
use crate::tree::EntryKind;
use crate::{path, suggest};

/// What lies at a normalized path, ignored by git or not. Names are compared exactly, whatever the
/// file system would do. A verdict asks [`is_missing`], which every clone answers alike.
pub fn entry_kind(db: &dyn Db, path: &str) -> Option<EntryKind> {
    entry_kind_query(db, PathKey::new(db, path))
}

#[salsa::tracked(returns(copy))]
fn entry_kind_query<'db>(db: &'db dyn Db, path: PathKey<'db>) -> Option<EntryKind> {
    look_up(db, path.text(db))
}

fn look_up(db: &dyn Db, path: &str) -> Option<EntryKind> {
    path::steps(path).try_fold(EntryKind::Folder, |kind, step| {
        let parent = kind.is_folder().then(|| Folder::at(db, path::parent(step)))?;
        parent.kind_of(db, path::file_name(step))
    })
}

/// Whether a full clone of the repository would have nothing at a normalized path.
pub fn is_missing(db: &dyn Db, path: &str) -> bool {
    is_missing_query(db, PathKey::new(db, path))
}

#[salsa::tracked(returns(copy))]
fn is_missing_query<'db>(db: &'db dyn Db, path: PathKey<'db>) -> bool {
    let path = path.text(db);
    match look_up(db, path) {
        None => !is_unavailable(db, path),
        Some(EntryKind::DanglingLink) => true,
        Some(_) if path.is_empty() || !db.tree().is_disk() || !is_in_repository(db) => false,
        Some(kind) if is_ignored(db, path, kind == EntryKind::Folder) => true,
        Some(kind) => kind == EntryKind::Folder && !holds_file(db, Folder::at(db, path)),
    }
}

/// Git keeps no folder that has no file.
fn holds_file(db: &dyn Db, folder: Folder) -> bool {
    let subfolder = |name| Folder::at(db, &path::join(folder.path(db), name));
    folder.listing(db).error.is_some()
        || lacks_files(db, folder)
        || members(db, folder).any(|(_, kind)| kind != EntryKind::Folder)
        || members(db, folder).any(|(name, _)| holds_file(db, subfolder(name)))
}

/// Whether a path is, or lies in, a submodule whose files this clone lacks.
pub(crate) fn is_unavailable(db: &dyn Db, path: &str) -> bool {
    let folders =
        path::steps(path).take_while(|it| entry_kind(db, it).is_some_and(EntryKind::is_folder));
    folders.last().is_some_and(|it| lacks_files(db, Folder::at(db, it)))
}

/// Whether git records only a commit for this folder.
pub fn is_submodule(db: &dyn Db, path: &str) -> bool {
    db.tree().ids(&[(path, EntryKind::Folder)], db.files().snapshot())[0].is_some()
}

/// The entries of a folder that belong to the repository.
pub fn members(db: &dyn Db, folder: Folder) -> impl Iterator<Item = (&str, EntryKind)> {
    let rules = filter(db, folder);
    folder.entries(db).filter(move |&(name, kind)| {
        let path = || path::join(folder.path(db), name);
        rules.is_none_or(|it| !it.ignore(db, &path(), kind == EntryKind::Folder))
    })
}

/// Where the symbolic links on a path take it, if there are any and they stay below the root.
pub fn follow_links(db: &dyn Db, path: &str) -> Option<String> {
    let existing = path::steps(path).map_while(|step| Some((step, entry_kind(db, step)?)));
    let is_link =
        |kind: &EntryKind| matches!(kind, EntryKind::LinkToFile | EntryKind::LinkToFolder);
    let (link, _) = existing.filter(|(_, kind)| is_link(kind)).last()?;
    let targets = &Folder::at(db, path::parent(link)).listing(db).link_targets;
    let (_, target) = targets.iter().find(|(name, _)| **name == *path::file_name(link))?;
    path::normalize(&format!("./{target}{}", &path[link.len()..])).ok()
}

/// The existing path that a missing one most likely means, corrected one segment at a time.
pub fn nearest_path<'db>(db: &'db dyn Db, path: &str) -> Option<&'db str> {
    nearest_path_query(db, PathKey::new(db, path)).as_deref()
}

#[salsa::tracked]
fn nearest_path_query<'db>(db: &'db dyn Db, path: PathKey<'db>) -> Option<String> {
    path.text(db).split('/').try_fold(String::new(), |corrected, segment| {
        let folder = Folder::at(db, &corrected);
        let is_there = |name: &str| !is_missing(db, &path::join(&corrected, name));
        if folder.kind_of(db, segment).is_some() && is_there(segment) {
            return Some(path::join(&corrected, segment));
        }
        Some(path::join(&corrected, speller(db, folder).nearest(segment, is_there)?))
    })
}

#[salsa::tracked]
fn speller(db: &dyn Db, folder: Folder) -> suggest::Speller {
    suggest::Speller::new(folder.entries(db).map(|(name, _)| name))
}
