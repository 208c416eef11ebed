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
mod update;
mod walk;

use std::sync::{Arc, Mutex};

use camino::{Utf8Path, Utf8PathBuf};
use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub use folder::{EntryKind, Folder, entry_kind, nearest_path};
pub use ignored::is_ignored;
use read::Content;
pub use read::Unreadable;
pub use source::Source;
pub(crate) use update::{refresh, reread_raced};
pub use walk::{glob_binds, glob_matches, walk};

use crate::snapshot::{Snapshot, Sweep};
use crate::{Db, path};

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
    pub(crate) fn places(&self, db: &dyn Db) -> (FxHashSet<String>, Vec<String>) {
        let mut folders = FxHashSet::default();
        let mut add = |folder: &str| {
            for it in path::ancestors(folder) {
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
        let text = self.with_text(path).text.into_inner();
        text.unwrap_or(Err(Unreadable::Absent)).map(String::from)
    }

    fn with_text(&self, path: &str) -> Content {
        self.buffers.content(path).unwrap_or_else(|| read::with_text(&self.root.join(path)))
    }

    fn observe(&self, folder: &stat::OpenFolder, path: &str, known: Option<&Content>) -> Content {
        // A buffer never meets the stamps, which speak of the disk alone.
        let on_disk = || read::observe(&self.root, folder, path, self.snapshot.as_ref(), known);
        self.buffers.content(path).unwrap_or_else(on_disk)
    }
}
