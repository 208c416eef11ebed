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
use crate::{Logged, path};

/// Asks for one stored value of a page.
pub type Fact = fn(&dyn Db, Source);

/// Edited pages are compared one by one, so for more it is quicker to start afresh on all cores.
const MOST_EDITED: usize = 64;

/// The names under which the snapshot keeps the two.
const TRACE: &str = "trace";
const ANSWER: &str = "traced answer";

#[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Trace {
    /// See [`environment`].
    environment: u64,
    reads_index: bool,
    /// Each sorted, and joined by NULs.
    folders: String,
    sources: String,
    listings: u64,
    /// A hash for each source.
    contents: Vec<u64>,
    /// Each with the index of its source, in that order.
    uses: Vec<(u32, Use)>,
    /// The answer is sealed with this, so that it can never be paired with other inputs.
    fingerprint: u64,
}

impl Database {
    /// What `query` gave before, here or in an earlier process, if nothing that it used has changed.
    ///
    /// `facts` asks for each stored value that it may take from a page, the least stable last. One
    /// that is missing only costs time. One answer is kept, so only one query may be traced.
    pub fn traced<T: Storable + Send + Sync + 'static>(
        &self,
        facts: &[Fact],
        query: impl FnOnce() -> Arc<T>,
    ) -> Arc<T> {
        let (db, files): (&dyn Db, _) = (self, &self.files);
        // The snapshot serves only the first answer of a process, and only one about the disk.
        let is_traceable = db.tree().is_disk() && db.manifest().is_none();
        let snapshot = files.snapshot().filter(|_| is_traceable && !files.latest.is_set());
        let known = match snapshot {
            Some(snapshot) => from_snapshot(db, snapshot, facts).map(|it| (it, false)),
            None => from_memory(db, facts),
        };
        let (answer, was_run_here) = known.unwrap_or_else(|| {
            let answer = query();
            if let Some(snapshot) = snapshot.filter(|_| !files.is_resident)
                && let Some(trace) = Trace::of(db)
            {
                snapshot.keep(ANSWER, trace.fingerprint, &*answer).logged();
                snapshot.keep(TRACE, 0, &trace).logged();
            }
            (answer, true)
        });
        files.latest.set(db, answer.clone(), was_run_here);
        answer
    }
}

fn from_memory<T: Send + Sync + 'static>(db: &dyn Db, facts: &[Fact]) -> Option<(Arc<T>, bool)> {
    let Kept { answer, edited, was_run_here, .. } = db.files().latest.get(db)?;
    let answer: Arc<T> = answer.downcast().ok()?;
    all_still_give(db, facts, edited.into_iter().collect()).then_some((answer, was_run_here))
}

fn from_snapshot<T: Storable>(db: &dyn Db, snapshot: &Snapshot, facts: &[Fact]) -> Option<Arc<T>> {
    let trace = snapshot.recall::<Trace>(TRACE, 0).filter(|it| it.holds(db, facts))?;
    snapshot.recall(ANSWER, trace.fingerprint).map(Arc::new)
}

/// A file with no uses was read whole, so it fails before any page is parsed.
fn all_still_give(db: &dyn Db, facts: &[Fact], edited: Vec<(Source, Vec<Use>)>) -> bool {
    edited.len() <= MOST_EDITED
        && edited.iter().all(|(_, used)| !used.is_empty())
        && edited.iter().all(|(page, used)| still_gives(db, facts, *page, used))
}

/// It stops asking once it has each kind of value, since a fact that is asked for counts as used.
fn still_gives(db: &dyn Db, facts: &[Fact], page: Source, used: &[Use]) -> bool {
    let given = || page.content(db).uses.facts();
    let has_each_kind =
        |given: Vec<Use>| used.iter().all(|a| given.iter().any(|b| a.kind == b.kind));
    facts.iter().take_while(|_| !has_each_kind(given())).for_each(|fact| fact(db, page));
    let given = given();
    used.iter().all(|it| given.contains(it))
}

/// A hash of what queries read that is no file or folder of the tree.
fn environment(db: &dyn Db, reads_index: bool) -> u64 {
    let mut hasher = Xxh3Default::new();
    db.today().hash(&mut hasher);
    if let Some(repository) = db.tree().repository() {
        (repository.excludes(), repository.ignores_case(), db.tree().prefix()).hash(&mut hasher);
        reads_index.then(|| snapshot::stamp(&repository.note_index())).hash(&mut hasher);
    }
    hasher.finish()
}

impl Trace {
    /// `None` if an input changed underneath a query, or another repository had a say.
    fn of(db: &dyn Db) -> Option<Trace> {
        let (files, repository) = (db.files(), db.tree().repository());
        let reads_index = repository.is_some_and(|it| it.has_read_index());
        // Taken before the test for staleness, so that it is the stamp of the index that was read.
        let environment = environment(db, reads_index);
        let has_raced = repository.is_some_and(|it| it.is_stale())
            || !files.raced.lock().expect("no panic while held").is_empty();
        let has_checkout =
            files.folders.iter().any(|it| !it.key().is_empty() && it.listing(db).is_checkout);
        if has_raced || has_checkout || db.ensure_readable().is_err() {
            return None;
        }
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
        let uses = uses.collect();
        let sources = Vec::from_iter(sources.iter().map(|it| it.0)).join("\0");
        (environment, listings, &sources, &contents).hash(&mut hasher);
        let fingerprint = hasher.finish();
        Some(Trace {
            environment,
            reads_index,
            folders,
            sources,
            listings,
            contents,
            uses,
            fingerprint,
        })
    }

    /// It reads through the inputs, so after a miss nothing is listed or hashed twice.
    fn holds(&self, db: &dyn Db, facts: &[Fact]) -> bool {
        if environment(db, self.reads_index) != self.environment
            || listings(db, &self.folders) != self.listings
        {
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
