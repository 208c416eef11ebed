//! The bytes of one file, known by their hash.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use salsa::Durability;

use super::read::{self, Content, Unreadable};
use super::stat::OpenFolder;
use crate::snapshot::{Key, Storable};
use crate::threads::worth_threads;
use crate::{Db, Digest, path};

/// One file. Salsa cannot delete an input, so being absent is one of its states.
#[salsa::input(debug)]
#[derive(PartialOrd, Ord)]
pub struct Source {
    #[returns(deref)]
    pub path: Arc<str>,
    pub(crate) content: Content,
}

impl Source {
    pub fn at(db: &dyn Db, path: &str) -> Source {
        Source::within(db, &OpenFolder::NONE, path)
    }

    /// The sources at many sorted paths, observed on threads.
    pub fn all(db: &dyn Db, paths: &[impl AsRef<str> + Sync]) -> Vec<Source> {
        const BATCH: usize = 128;
        let siblings = paths.chunk_by(|a, b| path::parent(a.as_ref()) == path::parent(b.as_ref()));
        let batches: Vec<_> = siblings.flat_map(|it| it.chunks(BATCH)).collect();
        let observe = |db: &dyn Db, batch: &[_]| observe_siblings(db, batch);
        match worth_threads(paths.len()).then(|| db.fork()).flatten() {
            Some(fork) => batches
                .par_iter()
                .map_with(fork, |db, it| observe(db, it))
                .collect::<Vec<_>>()
                .concat(),
            None => batches.iter().flat_map(|it| observe(db, it)).collect(),
        }
    }

    fn within(db: &dyn Db, folder: &OpenFolder, path: &str) -> Source {
        let known = db.files().sources.get(path).map(|it| *it);
        known.unwrap_or_else(|| Source::insert(db, path, db.files().observe(folder, path, None)))
    }

    fn insert(db: &dyn Db, path: &str, content: Content) -> Source {
        let path = Arc::<str>::from(path);
        *db.files().sources.entry(Arc::clone(&path)).or_insert_with(|| {
            Source::builder(path, content).path_durability(Durability::NEVER_CHANGE).new(db)
        })
    }

    /// `None` unless this is a regular file that could be read.
    pub fn digest(self, db: &dyn Db) -> Option<Digest> {
        Some(self.content(db).hashes?.exact)
    }

    /// The digest that the file would have with LF line ends.
    pub fn lf_digest(self, db: &dyn Db) -> Option<Digest> {
        Some(self.digests(db)?.1)
    }

    /// The digest as it is, and with LF line ends.
    pub(crate) fn digests(self, db: &dyn Db) -> Option<(Digest, Digest)> {
        self.content(db).hashes.map(|it| (it.exact, it.lf.unwrap_or(it.exact)))
    }

    /// The very bytes that were hashed, as text, with any byte order mark.
    ///
    /// If the hash came from the snapshot, they are read now and checked against it. Should the
    /// file have changed in between, [`Database::answer`](crate::Database::answer) asks again.
    pub fn text(self, db: &dyn Db) -> Result<&str, &Unreadable> {
        let content = self.content(db);
        let text = content.text.get_or_init(|| {
            let now = read::with_text(&db.root().join(self.path(db)));
            match now.text.into_inner() {
                Some(text) if now.hashes == content.hashes => text,
                _ => {
                    db.files().raced.lock().expect("no panic while held").push(self);
                    Err(Unreadable::Changed)
                }
            }
        });
        text.as_deref()
    }

    /// For a format in which a byte that is no UTF-8 spoils only its own line.
    pub(super) fn lossy_text(self, db: &dyn Db) -> Option<Cow<'_, str>> {
        let Err(Unreadable::NotUtf8(_)) = self.text(db) else {
            return self.text(db).ok().map(Cow::from);
        };
        let bytes = std::fs::read(db.root().join(self.path(db))).ok()?;
        let is_as_hashed = self.digest(db) == Some(Digest::of(&bytes));
        is_as_hashed.then(|| String::from_utf8_lossy(&bytes).into_owned().into())
    }

    /// A value from the snapshot, or else computed and kept for it.
    ///
    /// `compute` has to be a pure function of this file's path and bytes and of the taxonomy,
    /// because those alone make the key. `table` names the query, and has to be unique.
    pub fn stored<T: Storable>(self, db: &dyn Db, table: &str, compute: impl FnOnce() -> T) -> T {
        let files = db.files();
        let (Some(snapshot), Some(digest)) = (&files.snapshot, self.digest(db)) else {
            return compute();
        };
        let version = [digest.0, db.lock().digest.0];
        let key = Key::new(table, self.path(db), version.as_flattened());
        snapshot.get(key).unwrap_or_else(|| {
            let value = compute();
            if !matches!(self.content(db).text.get(), Some(Err(Unreadable::Changed))) {
                snapshot.put(key, &value);
            }
            value
        })
    }
}

fn observe_siblings(db: &dyn Db, paths: &[impl AsRef<str>]) -> Vec<Source> {
    let folder = match paths {
        [first, _, _, ..] => OpenFolder::at(&db.root().join(path::parent(first.as_ref()))),
        _ => OpenFolder::NONE,
    };
    paths.iter().map(|it| Source::within(db, &folder, it.as_ref())).collect()
}
