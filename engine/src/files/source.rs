//! The bytes of one file, known by their hash.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use salsa::Durability;

use super::Db;
use super::purity::{assert_no_key, is_in_query, is_within_key};
use crate::snapshot::OWN_FOLDER;
use crate::threads::worth_threads;
use crate::tree::{Content, Hashes, Unreadable};
use crate::{Digest, path};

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
        assert_no_key();
        let known = db.files().sources.get(path).map(|it| *it);
        known.unwrap_or_else(|| observe_siblings(db, &[path])[0])
    }

    /// The sources at many sorted paths, observed on threads.
    pub fn all(db: &dyn Db, paths: &[impl AsRef<str> + Sync]) -> Vec<Source> {
        let batches = batches(paths, |it| it.as_ref());
        match worth_threads(paths.len()) {
            true => batches
                .par_iter()
                .map_with(db.fork(), |db, it| observe_siblings(db, it))
                .collect::<Vec<_>>()
                .concat(),
            false => batches.iter().flat_map(|it| observe_siblings(db, it)).collect(),
        }
    }

    fn insert(db: &dyn Db, path: &str, content: Content) -> Source {
        // Most queries read the taxonomy or an ignore file, and an edit to a page should not have
        // salsa look into each of them.
        let is_seldom_edited = path::parent(path) == OWN_FOLDER || path.ends_with(".gitignore");
        let durability = if is_seldom_edited { Durability::HIGH } else { Durability::LOW };
        let path = Arc::<str>::from(path);
        *db.files().sources.entry(Arc::clone(&path)).or_insert_with(|| {
            let source = Source::builder(path, content).content_durability(durability);
            source.path_durability(Durability::NEVER_CHANGE).new(db)
        })
    }

    /// `None` unless this is a regular file that could be read.
    pub fn digest(self, db: &dyn Db) -> Option<Digest> {
        Some(self.hashes(db)?.exact)
    }

    /// The digest with LF line ends. That of a Git LFS pointer is the digest of its content.
    pub fn lf_digest(self, db: &dyn Db) -> Option<Digest> {
        self.hashes(db).map(Hashes::normal)
    }

    pub(crate) fn hashes(self, db: &dyn Db) -> Option<Hashes> {
        self.use_whole(db).hashes
    }

    /// Records that a query sees more of the file than its stored values, so that any edit counts.
    pub(crate) fn use_whole(self, db: &dyn Db) -> &Content {
        let content = self.content(db);
        // A stored value is recorded as a use of its own, and only a query can shape an answer.
        if !is_within_key() && is_in_query() {
            content.uses.add_whole();
        }
        content
    }

    /// The same, even for a document past the limit of size, which is read to its end for this.
    pub(crate) fn hashes_at_any_size(self, db: &dyn Db) -> Option<Hashes> {
        let is_large = || self.text(db) == Err(&Unreadable::TooLarge);
        self.hashes(db)
            .or_else(|| is_large().then(|| db.files().tree().hashes_of_large(self.path(db)))?)
    }

    /// The very bytes that were hashed, as text, with any byte order mark.
    ///
    /// If the hash came from the snapshot, they are read now and checked against it. Should the
    /// file have changed in between, [`Database::answer`](crate::Database::answer) asks again.
    pub fn text(self, db: &dyn Db) -> Result<&str, &Unreadable> {
        let (files, content) = (db.files(), self.use_whole(db));
        let text = content.text.get_or_init(|| {
            let now = files.tree().with_text(self.path(db), content.hashes, files.snapshot());
            match now.text.into_inner() {
                Some(text) if now.hashes == content.hashes => text,
                Some(Err(Unreadable::TooLarge)) => Err(Unreadable::TooLarge),
                _ => {
                    files.raced.lock().expect("no panic while held").push(self);
                    Err(Unreadable::Changed)
                }
            }
        });
        text.as_deref()
    }

    /// For a format that is not Unicode.
    pub(crate) fn bytes(self, db: &dyn Db) -> Option<Cow<'_, [u8]>> {
        let Err(Unreadable::NotUtf8(_)) = self.text(db) else {
            return self.text(db).ok().map(|it| it.as_bytes().into());
        };
        let bytes = db.files().tree().bytes(self.path(db), db.files().snapshot()).ok()?;
        (self.digest(db) == Some(Digest::of(&bytes))).then_some(bytes.into())
    }

    /// Whether what was derived from its text belongs to its hash.
    pub(crate) fn is_as_hashed(self, db: &dyn Db) -> bool {
        !matches!(self.content(db).text.get(), Some(Err(Unreadable::Changed)))
    }
}

/// Sorted items in runs that share a folder, each short enough to be one job of many.
fn batches<T>(items: &[T], path: impl Fn(&T) -> &str) -> Vec<&[T]> {
    const LONGEST: usize = 128;
    let siblings = items.chunk_by(|a, b| path::parent(path(a)) == path::parent(path(b)));
    siblings.flat_map(|it| it.chunks(LONGEST)).collect()
}

/// Joins what `f` gives for each of those runs, on threads if they pay. It may ask no query.
pub(super) fn map_siblings<T: Sync, U: Send>(
    items: &[T],
    path: impl Fn(&T) -> &str,
    f: impl Fn(&[T]) -> Vec<U> + Sync,
) -> Vec<U> {
    let batches = batches(items, path);
    match worth_threads(items.len()) {
        true => batches.par_iter().flat_map_iter(|it| f(it)).collect(),
        false => batches.into_iter().flat_map(f).collect(),
    }
}

fn observe_siblings(db: &dyn Db, paths: &[impl AsRef<str>]) -> Vec<Source> {
    let (files, paths) = (db.files(), paths.iter().map(AsRef::as_ref));
    let known: Vec<_> = paths.map(|path| (path, files.sources.get(path).map(|it| *it))).collect();
    let new: Vec<_> = known.iter().filter(|it| it.1.is_none()).map(|it| (it.0, None)).collect();
    let mut contents = files.observe(&new).into_iter();
    let mut insert = |path| Source::insert(db, path, contents.next().expect("one for each"));
    known.into_iter().map(|(path, known)| known.unwrap_or_else(|| insert(path))).collect()
}
