//! The latest answer about the whole repository, with the files that were edited since.
//!
//! Salsa would reach the same answer after an edit to prose, but only by asking every page.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::FxHashMap;
use salsa::Revision;
use salsa::plumbing::current_revision;

use super::{Database, Db, Source};
use crate::tree::{Content, Use};

#[derive(Default)]
pub(super) struct Latest(Mutex<Option<Kept>>);

#[derive(Clone)]
pub(super) struct Kept {
    pub(super) answer: Arc<dyn Any + Send + Sync>,
    /// What the answer took from each of those files.
    pub(super) edited: FxHashMap<Source, Vec<Use>>,
    /// Only the process that ran the query has seen what it used.
    pub(super) was_run_here: bool,
    /// Salsa's revision after the answer or the last edit. Any other write leaves this behind.
    revision: Revision,
}

impl Latest {
    pub(super) fn is_set(&self) -> bool {
        self.lock().is_some()
    }

    /// `None` if anything but the bytes of files has changed since.
    pub(super) fn get(&self, db: &dyn Db) -> Option<Kept> {
        self.lock().as_ref().filter(|it| it.revision == current_revision(db)).cloned()
    }

    pub(super) fn set(&self, db: &dyn Db, answer: Arc<dyn Any + Send + Sync>, was_run_here: bool) {
        let (edited, revision) = (FxHashMap::default(), current_revision(db));
        *self.lock() = Some(Kept { answer, edited, was_run_here, revision });
    }

    /// `replace` sets the content of the file, and returns the old one.
    pub(super) fn edit(
        &self,
        db: &mut Database,
        file: Source,
        replace: impl FnOnce(&mut Database) -> Content,
    ) {
        let before = current_revision(db);
        let old = replace(db);
        if let Some(kept) =
            self.lock().as_mut().filter(|it| it.was_run_here && it.revision == before)
        {
            kept.edited.entry(file).or_insert_with(|| old.uses.facts());
            kept.revision = current_revision(db);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Kept>> {
        self.0.lock().expect("no panic while held")
    }
}
