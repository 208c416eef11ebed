//! An answer about the whole repository that outlives the process, with every input that it had.
//!
//! It holds while each folder lists the same, and each file has the same bytes or, if it is a page,
//! still gives the stored values that were taken from it. So an edit to prose costs only its page.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::latest::Kept;
use super::{Database, Db, Folder, Source};
use crate::snapshot::{self, Snapshot, Storable};
use crate::tree::Use;
use crate::{Logged, git, path};

/// Asks for one stored value of a page.
pub type Fact = fn(&dyn Db, Source);

/// Edited pages are compared one by one, so for more it is quicker to start afresh on all cores.
const MOST_EDITED: usize = 64;

#[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Trace {
    setting: Setting,
    /// Each sorted, and joined by NULs.
    folders: String,
    sources: String,
    listings: u64,
    /// A hash for each source.
    contents: Vec<u64>,
    /// By the place of their source.
    uses: Vec<(u32, Use)>,
    /// The answer is sealed with this, so that it can never be paired with other inputs.
    fingerprint: u64,
}

/// What queries read that is no file or folder of the tree.
#[derive(Clone, Copy, PartialEq, Hash, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Setting {
    general: u64,
    /// `None` if no query has needed git's index.
    index: Option<u64>,
}

impl Database {
    /// What `query` gave before, here or in an earlier process, if nothing that it used has changed.
    ///
    /// `facts` asks for each stored value that it may take from a page, the least stable last. One
    /// that is missing costs time, and never the right answer.
    pub fn traced<T: Storable + Send + Sync + 'static>(
        &self,
        name: &str,
        facts: &[Fact],
        query: impl FnOnce() -> Arc<T>,
    ) -> Arc<T> {
        let (db, files): (&dyn Db, _) = (self, &self.files);
        // The snapshot serves only the first answer of a process.
        let snapshot = files.snapshot().filter(|_| !files.latest.is_set());
        let start = snapshot.and_then(|it| Some((it, setting(db)?)));
        let known = match start {
            Some((snapshot, now)) => recall(db, snapshot, name, now, facts).map(|it| (it, false)),
            None => from_memory(db, facts),
        };
        let (answer, was_run_here) = known.unwrap_or_else(|| {
            let answer = query();
            if let Some((snapshot, before)) = start.filter(|_| !files.is_resident)
                && setting(db) == Some(before)
                && let Some(trace) = Trace::of(db, before)
            {
                snapshot.keep(&answer_slot(name), trace.fingerprint, &*answer).logged();
                snapshot.keep(name, 0, &trace).logged();
            }
            (answer, true)
        });
        files.latest.set(db, answer.clone(), was_run_here);
        answer
    }
}

fn from_memory<T: Send + Sync + 'static>(db: &dyn Db, facts: &[Fact]) -> Option<(Arc<T>, bool)> {
    let Kept { answer, edited, was_run_here, .. } = db.files().latest.get(db)?;
    all_still_give(db, facts, edited.into_iter().collect()).then_some(())?;
    Some((answer.downcast().ok()?, was_run_here))
}

fn recall<T: Storable>(
    db: &dyn Db,
    snapshot: &Snapshot,
    name: &str,
    now: Setting,
    facts: &[Fact],
) -> Option<Arc<T>> {
    let trace = snapshot.recall::<Trace>(name, 0).filter(|it| it.holds(db, now, facts))?;
    snapshot.recall(&answer_slot(name), trace.fingerprint).map(Arc::new)
}

fn answer_slot(name: &str) -> String {
    format!("{name} answer")
}

fn all_still_give(db: &dyn Db, facts: &[Fact], edited: Vec<(Source, Vec<Use>)>) -> bool {
    edited.len() <= MOST_EDITED
        && edited.iter().all(|(_, used)| !used.is_empty())
        && edited.iter().all(|(page, used)| still_gives(db, facts, *page, used))
}

/// It asks for no more than it must, since each fact is recorded as a use in its turn.
fn still_gives(db: &dyn Db, facts: &[Fact], page: Source, used: &[Use]) -> bool {
    let given = || page.content(db).uses.facts();
    let has_each_kind =
        |given: Vec<Use>| used.iter().all(|a| given.iter().any(|b| a.kind == b.kind));
    facts.iter().take_while(|_| !has_each_kind(given())).for_each(|fact| fact(db, page));
    let given = given();
    used.iter().all(|it| given.contains(it))
}

/// `None` if that cannot be told.
fn setting(db: &dyn Db) -> Option<Setting> {
    (db.tree().is_disk() && db.manifest().is_none()).then_some(())?;
    let (mut hasher, mut index) = (Xxh3Default::new(), Xxh3Default::new());
    db.today().hash(&mut hasher);
    if let Some(repository) = db.tree().repository() {
        (repository.excludes(), repository.ignores_case(), db.tree().prefix()).hash(&mut hasher);
        let [of_index, others @ ..] = git::state_files(db.root())?.map(|it| snapshot::stamp(&it));
        others.hash(&mut hasher);
        of_index.hash(&mut index);
    }
    Some(Setting { general: hasher.finish(), index: Some(index.finish()) })
}

impl Trace {
    /// `None` if an input changed underneath a query, or another repository had a say.
    fn of(db: &dyn Db, mut setting: Setting) -> Option<Trace> {
        let files = db.files();
        let has_raced = !files.raced.lock().expect("no panic while held").is_empty();
        let has_submodule =
            files.folders.iter().any(|it| !it.key().is_empty() && it.listing(db).is_checkout);
        if has_raced || has_submodule || db.ensure_readable().is_err() {
            return None;
        }
        setting.index.take_if(|_| !db.tree().repository().is_some_and(|it| it.has_read_index()));
        // A listing already says what is absent. Without this, each file that was ever deleted would stay.
        let is_unlisted = |path: &str| {
            let parent = files.folders.get(path::parent(path)).map(|it| *it);
            !path.is_empty()
                && parent.is_some_and(|it| it.kind_of(db, path::file_name(path)).is_none())
        };
        let mut folders = Vec::from_iter(files.folders.iter().map(|it| (it.value().path(db), *it)));
        folders.retain(|(path, it)| it.entries(db).next().is_some() || !is_unlisted(path));
        folders.sort_unstable_by_key(|it| it.0);
        let mut sources = Vec::from_iter(files.sources.iter().map(|it| (it.value().path(db), *it)));
        sources.retain(|(path, it)| it.digest(db).is_some() || !is_unlisted(path));
        sources.sort_unstable_by_key(|it| it.0);

        let folders = Vec::from_iter(folders.iter().map(|it| it.0)).join("\0");
        let uses = (0..).zip(&sources).flat_map(|(place, (_, file))| {
            file.content(db).uses.facts().into_iter().map(move |it| (place, it))
        });
        let contents = Vec::from_iter(sources.iter().map(|it| content(db, it.1)));
        let (listings, mut hasher) = (listings(db, &folders), Xxh3Default::new());
        let joined = Vec::from_iter(sources.iter().map(|it| it.0)).join("\0");
        (setting, listings, &joined, &contents).hash(&mut hasher);
        let (uses, fingerprint) = (uses.collect(), hasher.finish());
        Some(Trace { setting, folders, sources: joined, listings, contents, uses, fingerprint })
    }

    /// It reads through the inputs, so after a miss nothing is listed or hashed twice.
    fn holds(&self, db: &dyn Db, now: Setting, facts: &[Fact]) -> bool {
        let now = Setting { index: self.setting.index.and(now.index), ..now };
        if now != self.setting || listings(db, &self.folders) != self.listings {
            return false;
        }
        let files = Source::all(db, &Vec::from_iter(self.sources.split_terminator('\0')));
        let all = (0..).zip(files).zip(&self.contents);
        let edited = all.filter(|((_, file), hash)| content(db, *file) != **hash);
        let with_uses = edited.map(|((place, file), _)| {
            let rest = &self.uses[self.uses.partition_point(|it| it.0 < place)..];
            (file, rest.iter().take_while(|it| it.0 == place).map(|it| it.1).collect())
        });
        all_still_give(db, facts, with_uses.take(MOST_EDITED + 1).collect())
    }
}

fn listings(db: &dyn Db, folders: &str) -> u64 {
    let mut hasher = Xxh3Default::new();
    Folder::prefetch(db, folders.split('\0').map(str::to_owned));
    folders.split('\0').for_each(|it| (it, Folder::at(db, it).listing(db)).hash(&mut hasher));
    hasher.finish()
}

fn content(db: &dyn Db, file: Source) -> u64 {
    match file.digest(db) {
        Some(digest) => xxh3_64(&digest.0),
        None => {
            let why = (file.text(db).err(), file.hashes_at_any_size(db).map(|it| it.exact));
            xxh3_64(format!("{why:?}").as_bytes())
        }
    }
}
