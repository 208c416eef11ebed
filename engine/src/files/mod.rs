//! A tree as salsa inputs: a [`Folder`] for each listing and a [`Source`] for each file's bytes.
//!
//! Everything that a query learns of files comes through an input, so that no answer can outlive
//! what it was derived from. Inputs are made when a query first asks for them.

mod attributes;
mod buffers;
mod folder;
mod ignored;
mod latest;
mod lookup;
mod patterns;
mod purity;
mod source;
mod trace;
mod update;
mod walk;

use std::sync::{Arc, Mutex, OnceLock, RwLock};

use camino::{Utf8Path, Utf8PathBuf};
use dashmap::DashMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use salsa::Durability;

pub(crate) use attributes::is_in_lfs;
pub use folder::Folder;
pub use ignored::{is_ignored, is_ignored_in_every_clone};
pub(crate) use lookup::is_unavailable;
pub use lookup::{entry_kind, follow_links, is_missing, is_submodule, members, nearest_path};
pub(crate) use purity::{Reads, assert_in_key, assert_no_key, is_in_query, within_key};
pub use source::Source;
pub use trace::Fact;
pub(crate) use update::{refresh, switch};
pub use walk::{walk, walk_with_ignored};

use crate::git::ObjectId;
use crate::snapshot::{Owner, Snapshot, Storable, Sweep};
use crate::threads::{as_job, worth_threads};
use crate::tree::{Content, Listing};
pub use crate::tree::{EntryKind, Unreadable};
use crate::{Fault, Tree, path};

#[salsa::db]
pub trait Db: salsa::Database {
    #[doc(hidden)]
    fn files(&self) -> &Files;
    /// A handle for another thread.
    #[doc(hidden)]
    fn fork(&self) -> Database;
}

impl dyn Db + '_ {
    pub fn root(&self) -> &Utf8Path {
        &self.files().root
    }

    /// The tree that the inputs come from. A query that asks runs again when it is another.
    pub fn tree(&self) -> &Tree {
        self.files().version.get().expect("set with the database").tree(self)
    }

    /// The files of another tree, with the same snapshot behind them.
    pub fn beside(&self, tree: Tree) -> Database {
        Database::new(tree, self.files().snapshot.clone(), None, false)
    }

    /// What a function gives for each item, on threads if they pay. No query may call it.
    pub fn map<T: Sync, U: Send>(
        &self,
        items: &[T],
        f: impl Fn(&dyn Db, &T) -> U + Send + Sync,
    ) -> Vec<U> {
        let job = |db: &mut Database, it| as_job(|| f(db, it));
        match worth_threads(items.len()) {
            true => items.par_iter().with_min_len(16).map_with(self.fork(), job).collect(),
            false => items.iter().map(|it| f(self, it)).collect(),
        }
    }

    /// Fails if git did under a query, which makes every answer since then void.
    pub fn ensure_readable(&self) -> Result<(), Fault> {
        self.files().tree().failure().map_or(Ok(()), Err)
    }

    /// Keeps a value in the cache for a later process. Without a cache, nothing is kept.
    pub fn keep<T: Storable>(&self, name: &str, value: &T) -> Result<(), Fault> {
        let Some(snapshot) = self.files().snapshot() else { return Ok(()) };
        snapshot.keep(name, 0, value).map_err(Fault::cannot("write the cache of", self.root()))
    }

    /// Whether this is the first time that a key comes up under a name. With no cache to remember
    /// by, it always is. No query may ask.
    pub fn is_news(&self, name: &str, key: &str) -> bool {
        self.files().snapshot().is_none_or(|it| it.note(name, key).unwrap_or(true))
    }

    /// Makes every key under a name news again.
    pub fn forget_news(&self, name: &str) {
        self.files().snapshot().into_iter().for_each(|it| it.forget_notes(name));
    }

    /// What was kept under a name. No query may ask.
    pub fn recall<T: Storable>(&self, name: &str) -> Option<T> {
        self.files().snapshot()?.recall(name, 0)
    }
}

/// The tree as an input, for what queries ask of git: its index and its own ignore files.
#[salsa::input]
struct Version {
    tree: Tree,
}

#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    files: Arc<Files>,
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn files(&self) -> &Files {
        &self.files
    }

    fn fork(&self) -> Database {
        self.clone()
    }
}

pub(crate) type Observer = Box<dyn Fn(salsa::Event) + Send + Sync>;

impl Database {
    /// Answers questions about files alone, so it needs no taxonomy. It keeps no cache.
    pub fn of_files(tree: Tree) -> Database {
        Database::new(tree, None, None, false)
    }

    /// The files on disk, as [`Database::of_files`] has them.
    pub fn of_folder(root: &Utf8Path) -> Result<Database, Fault> {
        Tree::disk(root).map(Database::of_files)
    }

    /// Nothing but these texts, each by its path from the root.
    pub fn of_texts(texts: impl IntoIterator<Item = (String, String)>) -> Database {
        let db = Database::of_files(Tree::empty("".into()));
        texts.into_iter().for_each(|(path, text)| db.files.buffers.set(&path, Some(text)));
        db
    }

    pub(crate) fn new(
        tree: Tree,
        snapshot: Option<Arc<Snapshot>>,
        observer: Option<Observer>,
        is_resident: bool,
    ) -> Database {
        // The default shard count asks the system for its cores, which costs several file reads.
        const SHARDS: usize = 16;
        let files = Files {
            root: tree.root().to_owned(),
            tree: RwLock::new(Arc::new(tree.clone())),
            version: OnceLock::new(),
            snapshot,
            buffers: buffers::Buffers::default(),
            folders: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
            sources: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
            raced: Mutex::default(),
            is_resident,
            latest: latest::Latest::default(),
        };
        let db = Database { storage: salsa::Storage::new(observer), files: Arc::new(files) };
        db.files
            .version
            .get_or_init(|| Version::builder(tree).durability(Durability::MEDIUM).new(&db));
        db
    }

    /// Asks a question, and asks again if a file turned out to have changed underneath it.
    pub fn answer<T>(&mut self, mut ask: impl FnMut(&Database) -> T) -> T {
        loop {
            let answer = ask(self);
            if !self.reread_raced() {
                return answer;
            }
        }
    }

    /// Reads again each file that changed under a query. If there was one, that answer is void.
    pub fn reread_raced(&mut self) -> bool {
        update::reread_raced(self)
    }

    /// Runs a query for each item ahead of the query that gathers them, on threads if they pay.
    pub fn warm<T: Sync>(&self, items: &[T], query: impl Fn(&dyn Db, &T) + Send + Sync) {
        if worth_threads(items.len()) {
            <dyn Db>::map(self, items, query);
        }
    }

    /// Adds what was computed to the snapshot. A cache that cannot be written is only slower.
    pub fn save(&self, sweep: Sweep) {
        let owners = |(path, file): (&Arc<str>, &Source)| {
            [Some(Owner::of(&**path)), file.digest(self).map(|it| Owner::of(it.0))]
        };
        let known = || {
            let files = self.files.sources.iter().flat_map(|it| owners(it.pair())).flatten();
            files.chain(self.files.folders.iter().map(|it| Owner::of(&**it.key()))).collect()
        };
        if let Some(snapshot) = self.files.snapshot() {
            snapshot.save(sweep, known);
        }
    }
}

type Table<T> = DashMap<Arc<str>, T, FxBuildHasher>;

/// The inputs made so far, by path.
pub struct Files {
    root: Utf8PathBuf,
    /// The same as in `version`. Making an input reads it here, so that no query depends on it.
    tree: RwLock<Arc<Tree>>,
    version: OnceLock<Version>,
    snapshot: Option<Arc<Snapshot>>,
    pub(crate) buffers: buffers::Buffers,
    folders: Table<Folder>,
    sources: Table<Source>,
    /// Sources whose bytes, when they were needed, were no longer the ones that had been hashed.
    raced: Mutex<Vec<Source>>,
    is_resident: bool,
    latest: latest::Latest,
}

impl Files {
    pub(crate) fn tree(&self) -> Arc<Tree> {
        Arc::clone(&self.tree.read().expect("no panic while held"))
    }

    pub(crate) fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot.as_deref()
    }

    /// Whether an answer may be asked for again after an edit, here or in a later process.
    pub(crate) fn keeps_answers(&self) -> bool {
        self.is_resident || self.snapshot.is_some()
    }

    pub(crate) fn input_count(&self) -> usize {
        self.folders.len() + self.sources.len()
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

    /// Git's id for each of some sorted entries, unless only its bytes can tell.
    pub(crate) fn ids(&self, entries: &[(&str, EntryKind)]) -> Vec<Option<ObjectId>> {
        let tree = self.tree();
        // What has been read counts as it was then, so the tree is not asked about it.
        let is_held = |&(path, kind): &(&str, _)| {
            tree.is_disk() && kind == EntryKind::File && self.sources.contains_key(path)
                || self.buffers.holds(path)
        };
        let of_siblings = |siblings: &[(&str, EntryKind)]| {
            let held = Vec::from_iter(siblings.iter().map(is_held));
            let asked = siblings.iter().zip(&held).filter(|it| !it.1).map(|it| *it.0);
            let mut ids = tree.ids(&Vec::from_iter(asked), self.snapshot()).into_iter();
            held.iter().map(|&is_held| if is_held { None } else { ids.next().flatten() }).collect()
        };
        source::map_siblings(entries, |it| it.0, of_siblings)
    }

    fn list(&self, folder: &str) -> Listing {
        let mut listing = self.tree().list(folder, self.snapshot());
        listing.fill(self.buffers.entries(folder));
        listing
    }

    /// A buffer never meets the snapshot, whose hashes speak of the tree alone.
    fn observe(&self, siblings: &[(&str, Option<&Content>)]) -> Vec<Content> {
        let mut contents = self.tree().observe(siblings, self.snapshot());
        for ((path, _), content) in siblings.iter().zip(&mut contents) {
            if let Some(unsaved) = self.buffers.content(path) {
                *content = unsaved;
            }
        }
        contents
    }
}
