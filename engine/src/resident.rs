//! The database of a process that stays: `check --watch`, `lsp` and `mcp --watch`.
//!
//! Salsa frees no input and no key, and a failure of git voids a database for good. Opening a
//! fresh one cures both, and whatever a panic has left behind.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::{Utf8Path, Utf8PathBuf};
use jiff::civil::Date;
use salsa::{Database as _, EventKind};

use crate::{Change, Database, Db, Fault, Options};

/// After this many updates, a database is taken to hold all that its questions need.
const SETTLING_UPDATES: usize = 100;
/// So few dead names are never worth a fresh start.
const SLACK: usize = 64;

pub struct Resident {
    root: Utf8PathBuf,
    cache: bool,
    today: Date,
    buffers: BTreeMap<String, String>,
    /// `None` until the declaration and the lock have once been read.
    current: Option<Generation>,
}

struct Generation {
    db: Database,
    keys: Arc<AtomicUsize>,
    updates: usize,
    /// How many names it held when it had settled.
    settled_names: usize,
    is_spoiled: bool,
}

impl Resident {
    /// Reads nothing until the first [`Resident::update`].
    pub fn new(root: &Utf8Path, today: Date, cache: bool) -> Resident {
        Resident { root: root.to_owned(), cache, today, buffers: BTreeMap::new(), current: None }
    }

    pub fn database(&mut self) -> Option<&mut Database> {
        self.current.as_mut().map(|it| &mut it.db)
    }

    /// Takes paths, buffers and the date, as [`Database::apply`] does. It cancels the queries of
    /// every clone, and waits for them.
    pub fn update(&mut self, changes: Vec<Change>) -> Result<(), Fault> {
        for change in &changes {
            match change {
                Change::Buffer(path, Some(text)) => {
                    self.buffers.insert(path.clone(), text.clone());
                }
                Change::Buffer(path, None) => _ = self.buffers.remove(path),
                Change::Today(today) => self.today = *today,
                Change::Path(_) | Change::Tree(_) | Change::Manifest(_) => {}
            }
        }
        // A clone that went on could make an input from the old state behind the update's back.
        self.database().into_iter().for_each(|it| it.trigger_cancellation());
        let fresh = self.current.as_ref().is_none_or(Generation::is_spent).then(|| self.open());
        match (fresh, &mut self.current) {
            (Some(Ok(fresh)), current) => {
                *current = Some(fresh);
                Ok(())
            }
            // Where no fresh one opens, the old one still has the last good taxonomy.
            (_, Some(old)) => old.apply(changes),
            (fresh, None) => fresh.transpose().map(drop),
        }
    }

    /// Passes on the outcome of a question, unless git failed under it. After either kind of
    /// failure, the next update starts afresh.
    pub fn vouch<T>(&mut self, outcome: Result<T, Fault>) -> Result<T, Fault> {
        match &mut self.current {
            Some(current) => current.vouch(outcome),
            None => outcome,
        }
    }

    fn open(&self) -> Result<Generation, Fault> {
        let keys = Arc::<AtomicUsize>::default();
        let mut options = Options::new(self.today, self.cache);
        options.is_resident = true;
        options.buffers = self.buffers.clone().into_iter().collect();
        let counter = Arc::clone(&keys);
        options.observer = Some(Box::new(move |event| {
            if matches!(event.kind, EventKind::DidInternValue { .. }) {
                counter.fetch_add(1, Ordering::Relaxed);
            }
        }));
        let db = guarded(|| Database::open(&self.root, options))??;
        Ok(Generation { db, keys, updates: 0, settled_names: 0, is_spoiled: false })
    }
}

impl Generation {
    fn names(&self) -> usize {
        self.keys.load(Ordering::Relaxed) + self.db.files().input_count()
    }

    fn is_spent(&self) -> bool {
        let limit = self.settled_names + self.settled_names / 4 + SLACK;
        self.is_spoiled || (self.updates >= SETTLING_UPDATES && self.names() > limit)
    }

    fn apply(&mut self, changes: Vec<Change>) -> Result<(), Fault> {
        self.updates += 1;
        if self.updates == SETTLING_UPDATES {
            self.settled_names = self.names();
        }
        let outcome = guarded(|| self.db.apply(changes));
        self.vouch(outcome)?
    }

    fn vouch<T>(&mut self, outcome: Result<T, Fault>) -> Result<T, Fault> {
        let outcome = <dyn Db>::ensure_readable(&self.db).and(outcome);
        self.is_spoiled |= outcome.is_err();
        outcome
    }
}

/// Turns a panic into an error, so that a bug in one query costs one answer.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| bug())
}

/// The words of a panic may quote a withheld document, so they stay on standard error.
pub fn bug() -> Fault {
    Fault::new(
        "a bug in Headwater stopped this answer",
        "report it, with what is on standard error",
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;
    use crate::watch::tests::repo::Repo;

    #[test]
    fn after_a_panic_it_starts_afresh_with_its_buffers() {
        let repo = Repo::library();
        let mut resident = Resident::new(repo.root(), jiff::civil::date(2026, 3, 1), false);
        let texts = |resident: &mut Resident| {
            let db = resident.database().unwrap();
            ["a.md", "b.md"].map(|it| Source::at(db, it).text(db).unwrap().to_owned())
        };
        repo.write("b.md", "old");
        resident.update(vec![Change::Buffer("a.md".into(), Some("unsaved".into()))]).unwrap();
        assert_eq!(texts(&mut resident), ["unsaved", "old"]);

        repo.write("b.md", "newer");
        assert_eq!(resident.vouch::<()>(guarded(|| panic!("in a query"))), Err(bug()));
        resident.update(Vec::new()).unwrap();
        assert_eq!(texts(&mut resident), ["unsaved", "newer"]);
    }
}
