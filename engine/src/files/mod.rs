//! The disk as salsa inputs: a [`Folder`] for each listing and a [`Source`] for each file's bytes.
//!
//! Everything that a query learns from disk comes through one of the two, so that no answer can
//! outlive what it was derived from. Inputs are made when a query first asks for them.

mod buffers;
mod folder;
mod ignored;
mod read;
mod source;
mod stat;
mod walk;

use std::sync::{Arc, Mutex};

use camino::{Utf8Path, Utf8PathBuf};
use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use salsa::Setter;

pub use folder::{EntryKind, Folder, entry_kind, nearest_path};
pub use ignored::is_ignored;
pub(crate) use read::Content;
pub use read::Unreadable;
pub use source::Source;
pub use walk::{glob_binds, glob_matches, walk};

use crate::snapshot::{Snapshot, Sweep};
use crate::threads::map_on_threads;
use crate::{Database, path};

type Table<T> = DashMap<Arc<str>, T, FxBuildHasher>;

/// The inputs made so far, by path.
pub struct Files {
    root: Utf8PathBuf,
    snapshot: Option<Snapshot>,
    pub(crate) buffers: buffers::Buffers,
    folders: Table<Folder>,
    sources: Table<Source>,
    /// Sources whose bytes, when they were needed, were no longer the ones that had been hashed.
    raced: Mutex<Vec<Source>>,
}

impl Files {
    pub(crate) fn new(root: &Utf8Path, snapshot: Option<Snapshot>) -> Files {
        // The default shard count asks the system for its cores, which costs several file reads.
        const SHARDS: usize = 16;
        Files {
            root: root.to_owned(),
            snapshot,
            buffers: buffers::Buffers::default(),
            folders: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
            sources: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
            raced: Mutex::default(),
        }
    }

    pub(crate) fn root(&self) -> &Utf8Path {
        &self.root
    }

    pub(crate) fn save(&self, sweep: Sweep) {
        if let Some(snapshot) = &self.snapshot {
            snapshot.save(sweep, || self.sources.iter().map(|it| Arc::clone(it.key())).collect());
        }
    }

    /// The folders that hold an input, and the symbolic links in those that were listed.
    pub(crate) fn places(&self, db: &dyn crate::Db) -> (FxHashSet<String>, Vec<String>) {
        let mut folders = FxHashSet::default();
        let mut add = |folder: &str| {
            for it in ancestors(folder) {
                if folders.contains(it) {
                    break;
                }
                folders.insert(it.to_owned());
            }
        };
        self.folders.iter().for_each(|it| add(it.key()));
        self.sources.iter().for_each(|it| add(path::parent(it.key())));
        (folders, self.folders.iter().flat_map(|it| it.links(db)).collect())
    }

    /// The text of a file that is no input, or of its buffer.
    pub(crate) fn read_now(&self, path: &str) -> Result<String, Unreadable> {
        let content =
            self.buffers.content(path).unwrap_or_else(|| read::with_text(&self.root.join(path)));
        content.text.into_inner().unwrap_or(Err(Unreadable::Absent)).map(String::from)
    }

    fn observe(&self, folder: &stat::OpenFolder, path: &str, known: Option<&Content>) -> Content {
        // A buffer never meets the stamps, which speak of the disk alone.
        let on_disk = || read::observe(&self.root, folder, path, self.snapshot.as_ref(), known);
        self.buffers.content(path).unwrap_or_else(on_disk)
    }
}

/// Observes again every input that a change at or below one of the paths can have touched.
pub(crate) fn refresh(db: &mut Database, paths: &[String]) {
    let files = db.shared_files();
    // A change to what a link leads to is reported under another path, or not at all.
    let links: Vec<_> = files.folders.iter().flat_map(|it| it.links(db)).collect();
    let changed: FxHashSet<&str> = paths.iter().chain(&links).map(String::as_str).collect();
    let is_inside = |path: &str| ancestors(path).any(|it| changed.contains(it));

    // A folder above a change is listed again only if its entry for the change is now wrong.
    let mut folders = select(&files.folders, is_inside);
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
    let listings = map_on_threads(&folders, |(path, _)| folder::list(&files, path));
    for ((_, folder), listing) in folders.into_iter().zip(listings) {
        if listing != *folder.listing(db) {
            folder.set_listing(db).to(listing);
        }
    }

    // A file that was edited in place, which is the commonest change, has nothing below it to find.
    let edited = |path: &&str| {
        let known = files.sources.get(*path).filter(|it| it.content(db).hashes.is_some())?;
        let is_file = folder::kind_on_disk(&files.root, path) == Some(EntryKind::File);
        is_file.then(|| (Arc::clone(known.key()), *known))
    };
    let only_edits: Option<Vec<_>> = changed.iter().map(edited).collect();
    let sources = only_edits.unwrap_or_else(|| select(&files.sources, is_inside));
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
        let path = source.path(db);
        let content =
            files.buffers.content(path).unwrap_or_else(|| read::with_text(&files.root.join(path)));
        source.set_content(db).to(content);
    }
    !raced.is_empty()
}

fn select<T: Copy>(table: &Table<T>, wanted: impl Fn(&str) -> bool) -> Vec<(Arc<str>, T)> {
    table.iter().filter(|it| wanted(it.key())).map(|it| (Arc::clone(it.key()), *it)).collect()
}

/// A path, the folders above it, and the root.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |it| (!it.is_empty()).then(|| path::parent(it)))
}
