//! Opens the database of a governed folder, and is the one way by which it learns of a change.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use jiff::civil::Date;
use salsa::{Durability, Setter};

use crate::files::{self, Observer};
use crate::manifest::Manifest;
use crate::snapshot::Snapshot;
use crate::taxonomy::{CONSUMER_PATH, LOCK_PATH, in_force};
use crate::{Database, Db, Fault, Tree};

impl dyn Db + '_ {
    /// What differs from an earlier revision, if the caller has said.
    pub fn manifest(&self) -> Option<&Manifest> {
        Setup::get(self).manifest(self).as_ref()
    }

    pub fn today(&self) -> Date {
        Setup::get(self).today(self)
    }
}

#[salsa::input(singleton)]
struct Setup {
    #[returns(copy)]
    today: Date,
    manifest: Option<Manifest>,
}

#[non_exhaustive]
pub struct Options {
    /// The date to judge by.
    pub(crate) today: Date,
    /// Whether to start from the snapshot in `.headwater/cache/`, and keep what to save there.
    pub(crate) cache: bool,
    /// Whether the process stays, as a watch does.
    pub is_resident: bool,
    /// What to read in place of the disk.
    pub tree: Option<Tree>,
    pub manifest: Option<Manifest>,
    /// Paths with the texts that stand in for them from the start, as by [`Change::Buffer`].
    pub buffers: Vec<(String, String)>,
    /// Sees each of salsa's events, which tell what ran.
    pub observer: Option<Observer>,
}

impl Options {
    pub fn new(today: Date, cache: bool) -> Options {
        Options {
            today,
            cache,
            is_resident: false,
            tree: None,
            manifest: None,
            buffers: Vec::new(),
            observer: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Something at or below this path may differ on disk. The empty path is a full rescan.
    Path(String),
    /// Unsaved contents for a file, which need not exist. `None` goes back to the disk.
    Buffer(String, Option<String>),
    Today(Date),
    /// Another tree of the same root. Only what reads a file that differs is computed again.
    Tree(Tree),
    Manifest(Manifest),
}

impl Database {
    /// Reads the consumer declaration and the lock. Everything else is read when a query asks.
    pub fn open(root: &Utf8Path, options: Options) -> Result<Database, Fault> {
        let snapshot = options
            .cache
            .then(|| Snapshot::open(root, !options.is_resident))
            .flatten()
            .map(Arc::new);
        let tree = options.tree.map_or_else(|| Tree::disk(root), Ok)?;
        let tree = governed(tree, snapshot.as_deref());
        let mut db = Database::new(tree, snapshot, options.observer, options.is_resident);
        for (path, text) in options.buffers {
            db.files().buffers.set(&path, Some(text));
        }
        let _ =
            Setup::builder(options.today, options.manifest).durability(Durability::MEDIUM).new(&db);
        let verdict = in_force::open(&mut db);
        <dyn Db>::ensure_readable(&db).and(verdict).map(|()| db)
    }

    /// Brings the inputs up to date. If the lock or the declaration no longer reads, the files are
    /// still refreshed and the last good taxonomy stays.
    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change>) -> Result<(), Fault> {
        let (refreshed, verdict) = in_force::across(self, |db| {
            let (setup, mut paths) = (Setup::get(db), Vec::new());
            for change in changes {
                match change {
                    Change::Path(path) => paths.push(path),
                    Change::Buffer(path, text) => {
                        db.files().buffers.set(&path, text);
                        paths.push(path);
                    }
                    Change::Today(today) if today == setup.today(db) => {}
                    Change::Today(today) => _ = setup.set_today(db).to(today),
                    Change::Tree(tree) => files::switch(db, governed(tree, db.files().snapshot())),
                    Change::Manifest(manifest) => _ = setup.set_manifest(db).to(Some(manifest)),
                }
            }
            if paths.is_empty() { Ok(()) } else { files::refresh(db, &paths) }
        });
        refreshed.and(<dyn Db>::ensure_readable(self)).and(verdict)
    }
}

fn governed(tree: Tree, snapshot: Option<&Snapshot>) -> Tree {
    match tree.is_disk() {
        true => tree,
        false => tree.or_own_folder_from_disk(&[CONSUMER_PATH, LOCK_PATH], snapshot),
    }
}

/// The nearest folder at or above `start` that Headwater governs, without leaving a git checkout.
#[expect(clippy::disallowed_methods, reason = "there is no database yet")]
pub fn find_root(start: &Utf8Path) -> Option<Utf8PathBuf> {
    for folder in start.ancestors() {
        if folder.join(CONSUMER_PATH).exists() || folder.join(LOCK_PATH).exists() {
            return Some(folder.to_owned());
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    None
}
