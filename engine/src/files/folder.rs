//! Folder listings, and what follows from them: whether a path exists, and what it may have meant.

use std::fs;
use std::io::ErrorKind;
use std::sync::Arc;

use camino::Utf8Path;
use salsa::Durability;

use super::Files;
use crate::snapshot::CACHE_PATH;
use crate::threads::map_on_threads;
use crate::{Db, Name, path, suggest};

/// What a folder holds. One that does not exist holds nothing.
#[salsa::input(debug)]
pub struct Folder {
    #[returns(deref)]
    pub path: Arc<str>,
    pub(super) listing: Listing,
}

#[derive(Debug, Default, PartialEq, Eq)]
#[allow(unreachable_pub, reason = "salsa names the type of each field in a public impl")]
pub struct Listing {
    /// Sorted by name.
    entries: Vec<(Box<str>, EntryKind)>,
    error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryKind {
    File,
    Folder,
    LinkToFile,
    LinkToFolder,
    DanglingLink,
    /// A pipe, socket or device, a link to one, or anything whose name is not Unicode.
    Special,
}

impl EntryKind {
    pub fn is_file(self) -> bool {
        matches!(self, EntryKind::File | EntryKind::LinkToFile)
    }

    pub fn is_folder(self) -> bool {
        matches!(self, EntryKind::Folder | EntryKind::LinkToFolder)
    }
}

impl Folder {
    pub fn at(db: &dyn Db, path: &str) -> Folder {
        let known = db.files().folders.get(path).map(|it| *it);
        known.unwrap_or_else(|| Folder::insert(db, path, list(db.files(), path)))
    }

    /// Lists many folders at once, ahead of a walk through them.
    pub(super) fn prefetch(db: &dyn Db, paths: impl Iterator<Item = String>) {
        let files = db.files();
        let unknown: Vec<_> = paths.filter(|it| !files.folders.contains_key(it.as_str())).collect();
        for (path, listing) in unknown.iter().zip(map_on_threads(&unknown, |it| list(files, it))) {
            Folder::insert(db, path, listing);
        }
    }

    fn insert(db: &dyn Db, path: &str, listing: Listing) -> Folder {
        let path = Arc::<str>::from(path);
        *db.files().folders.entry(Arc::clone(&path)).or_insert_with(|| {
            // Listings change less often than contents, so an edit rechecks nothing that reads only them.
            let folder = Folder::builder(path, listing).listing_durability(Durability::MEDIUM);
            folder.path_durability(Durability::NEVER_CHANGE).new(db)
        })
    }

    pub fn entries(self, db: &dyn Db) -> impl Iterator<Item = (&str, EntryKind)> {
        self.listing(db).entries.iter().map(|(name, kind)| (&**name, *kind))
    }

    pub fn kind_of(self, db: &dyn Db, name: &str) -> Option<EntryKind> {
        let entries = &self.listing(db).entries;
        entries.binary_search_by(|(it, _)| (**it).cmp(name)).ok().map(|index| entries[index].1)
    }

    /// The paths of the entries that are, or may be, symbolic links.
    pub(super) fn links(self, db: &dyn Db) -> impl Iterator<Item = String> {
        self.entries(db)
            .filter(|(_, kind)| !matches!(kind, EntryKind::File | EntryKind::Folder))
            .map(move |(name, _)| path::join(self.path(db), name))
    }

    /// Why the folder could not be listed.
    pub(crate) fn error(self, db: &dyn Db) -> Option<&str> {
        self.listing(db).error.as_deref()
    }
}

/// What is at a normalized path. Names are compared exactly, whatever the file system would do.
pub fn entry_kind(db: &dyn Db, path: &str) -> Option<EntryKind> {
    entry_kind_query(db, Name::new(db, path))
}

#[salsa::tracked(returns(copy))]
fn entry_kind_query<'db>(db: &'db dyn Db, path: Name<'db>) -> Option<EntryKind> {
    let path = path.text(db);
    let mut kind = EntryKind::Folder;
    let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    for step in ends.map(|end| &path[..end]).filter(|it| !it.is_empty()) {
        let parent = kind.is_folder().then(|| Folder::at(db, path::parent(step)))?;
        kind = parent.kind_of(db, path::file_name(step))?;
    }
    Some(kind)
}

/// The existing path that a missing one most likely means, mended one segment at a time.
pub fn nearest_path<'db>(db: &'db dyn Db, path: &str) -> Option<&'db str> {
    nearest_path_query(db, Name::new(db, path)).as_deref()
}

#[salsa::tracked]
fn nearest_path_query<'db>(db: &'db dyn Db, path: Name<'db>) -> Option<String> {
    path.text(db).split('/').try_fold(String::new(), |mended, segment| {
        let folder = Folder::at(db, &mended);
        let name = match folder.kind_of(db, segment) {
            Some(_) => segment,
            None => suggest::nearest(segment, folder.entries(db).map(|(name, _)| name))?,
        };
        Some(path::join(&mended, name))
    })
}

pub(super) fn list(files: &Files, folder: &str) -> Listing {
    let mut listing = list_on_disk(&files.root, folder);
    let unsaved = files.buffers.entries(folder);
    if !unsaved.is_empty() {
        listing.entries.extend(unsaved.into_iter().filter(|(name, _)| !is_hidden(folder, name)));
        // The sort is stable, so where both have a name, the disk says what it is.
        listing.entries.sort_by(|a, b| a.0.cmp(&b.0));
        listing.entries.dedup_by(|a, b| a.0 == b.0);
    }
    listing
}

fn list_on_disk(root: &Utf8Path, folder: &str) -> Listing {
    let items = match fs::read_dir(root.join(folder)) {
        Ok(items) => items,
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Listing::default();
        }
        Err(error) => return Listing { entries: Vec::new(), error: Some(error.to_string()) },
    };
    let mut entries: Vec<(Box<str>, EntryKind)> = items
        .filter_map(|item| {
            let item = item.ok()?;
            Some(match item.file_name().into_string() {
                Ok(name) => (name.into(), classify(item.file_type().ok()?, || item.path())),
                Err(name) => (name.to_string_lossy().into(), EntryKind::Special),
            })
        })
        .filter(|(name, _): &(Box<str>, _)| !is_hidden(folder, name))
        .collect();
    entries.sort_unstable();
    Listing { entries, error: None }
}

pub(super) fn kind_on_disk(root: &Utf8Path, path: &str) -> Option<EntryKind> {
    let full = root.join(path);
    let file_type = full.symlink_metadata().ok()?.file_type();
    (!is_hidden(path::parent(path), path::file_name(path)))
        .then(|| classify(file_type, || full.into()))
}

/// Git's store and our cache change on their own, so no answer may depend on them.
fn is_hidden(folder: &str, name: &str) -> bool {
    name == ".git" || CACHE_PATH.split_once('/') == Some((folder, name))
}

fn classify(file_type: fs::FileType, path: impl FnOnce() -> std::path::PathBuf) -> EntryKind {
    if file_type.is_file() {
        EntryKind::File
    } else if file_type.is_dir() {
        EntryKind::Folder
    } else if file_type.is_symlink() {
        match fs::metadata(path()) {
            Ok(target) if target.is_file() => EntryKind::LinkToFile,
            Ok(target) if target.is_dir() => EntryKind::LinkToFolder,
            Ok(_) => EntryKind::Special,
            Err(_) => EntryKind::DanglingLink,
        }
    } else {
        EntryKind::Special
    }
}
