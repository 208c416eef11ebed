//! The salsa database, and the one function through which it learns of a change.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use jiff::civil::Date;
use rayon::prelude::*;
use salsa::{Durability, Setter};

use crate::Fault;
use crate::files::{self, Files};
use crate::manifest::Manifest;
use crate::snapshot::{Snapshot, Sweep};
use crate::taxonomy::{CONSUMER_PATH, Consumer, LOCK_PATH, Lock, Taxonomy};
use crate::threads::{as_job, worth_threads};

#[salsa::db]
pub trait Db: salsa::Database {
    #[doc(hidden)]
    fn files(&self) -> &Files;
    /// A handle for another thread.
    #[doc(hidden)]
    fn fork(&self) -> Option<Database> {
        None
    }
}

impl dyn Db + '_ {
    pub fn root(&self) -> &Utf8Path {
        self.files().root()
    }

    pub fn consumer(&self) -> &Consumer {
        Setup::get(self).consumer(self)
    }

    pub fn lock(&self) -> &Lock {
        Setup::get(self).lock(self)
    }

    pub fn taxonomy(&self) -> &Taxonomy {
        &self.lock().taxonomy
    }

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
    consumer: Consumer,
    lock: Lock,
    #[returns(copy)]
    today: Date,
    manifest: Option<Manifest>,
}

/// A text as the key of a query: an identifier, a path, a pattern or a task.
///
/// Names are kept for good. Salsa would reuse a slot only when the oldest name is out of use, which
/// in a resident database it seldom is, and tracking that costs an edge for every look-up.
#[salsa::interned(debug, revisions = usize::MAX)]
pub struct Name<'db> {
    #[returns(deref)]
    pub text: String,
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

    fn fork(&self) -> Option<Database> {
        Some(self.clone())
    }
}

#[non_exhaustive]
pub struct Options {
    /// The date to judge by.
    pub(crate) today: Date,
    /// Whether to start from the snapshot in `.headwater/cache/`, and keep what to save there.
    pub(crate) cache: bool,
    pub manifest: Option<Manifest>,
    /// Paths with the texts that stand in for them from the start, as by [`Change::Buffer`].
    pub buffers: Vec<(String, String)>,
    /// Sees each of salsa's events, which tell what ran.
    pub observer: Option<Box<dyn Fn(salsa::Event) + Send + Sync>>,
}

impl Options {
    pub fn new(today: Date, cache: bool) -> Options {
        Options { today, cache, manifest: None, buffers: Vec::new(), observer: None }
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
}

impl Database {
    /// Reads the consumer declaration and the lock. Everything else is read when a query asks.
    pub fn open(root: &Utf8Path, options: Options) -> Result<Database, Fault> {
        let snapshot = options.cache.then(|| Snapshot::open(root)).flatten();
        let files = Arc::new(Files::new(root, snapshot));
        options.buffers.into_iter().for_each(|(path, text)| files.buffers.set(&path, Some(text)));
        let (consumer, lock) = read_setup(&files)?;
        let db = Database { storage: salsa::Storage::new(options.observer), files };
        let _ = Setup::builder(consumer, lock, options.today, options.manifest)
            .durability(Durability::HIGH)
            .new(&db);
        Ok(db)
    }

    /// Brings the inputs up to date. If the lock or the declaration no longer reads, the files are
    /// still refreshed and the last good taxonomy stays.
    pub fn apply(&mut self, changes: impl IntoIterator<Item = Change>) -> Result<(), Fault> {
        let setup = Setup::get(self);
        let mut paths = Vec::new();
        for change in changes {
            match change {
                Change::Path(path) => paths.push(path),
                Change::Buffer(path, text) => {
                    self.files.buffers.set(&path, text);
                    paths.push(path);
                }
                Change::Today(today) if today == setup.today(self) => {}
                Change::Today(today) => _ = setup.set_today(self).to(today),
            }
        }
        files::refresh(self, &paths);

        let covers = |file| paths.iter().any(|it| it == file || crate::path::is_under(file, it));
        if covers(CONSUMER_PATH) || covers(LOCK_PATH) {
            let (consumer, lock) = read_setup(&self.files)?;
            // Salsa takes every write for a change, so equal values are left alone.
            if consumer != *setup.consumer(self) {
                setup.set_consumer(self).to(consumer);
            }
            if lock != *setup.lock(self) {
                setup.set_lock(self).to(lock);
            }
        }
        Ok(())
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
        files::reread_raced(self)
    }

    /// Runs a query for each item ahead of the query that gathers them, on threads if they pay.
    pub fn warm<T: Sync>(&self, items: &[T], query: impl Fn(&dyn Db, &T) + Send + Sync) {
        if worth_threads(items.len()) {
            let job = |db: &mut Database, it| as_job(|| query(db, it));
            items.par_iter().with_min_len(16).for_each_with(self.clone(), job);
        }
    }

    /// Adds what was computed to the snapshot. A cache that cannot be written is only slower.
    pub fn save(&self, sweep: Sweep) {
        self.files.save(sweep);
    }

    pub(crate) fn shared_files(&self) -> Arc<Files> {
        Arc::clone(&self.files)
    }
}

/// The nearest folder at or above `start` that Headwater governs, without leaving a git checkout.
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

fn read_setup(files: &Files) -> Result<(Consumer, Lock), Fault> {
    let read = |path: &str, when_missing: &str| match files.read_now(path) {
        Ok(text) => Ok(text),
        Err(files::Unreadable::Absent) => {
            Err(Fault::new(format!("there is no `{path}` in {}", files.root()), when_missing))
        }
        Err(reason) => Err(reason.fault().in_file(path)),
    };
    let consumer = read(
        CONSUMER_PATH,
        "run `headwater init` to govern this repository, or name another with `--root`",
    )?;
    let consumer = Consumer::parse(&consumer)?;
    let lock = read(LOCK_PATH, "run `headwater taxonomy resolve` to write it")?;
    Ok((consumer, Lock::parse(&lock)?))
}
