//! An answer about the whole repository that outlives the process, with every input that it had.
//! While those are the same, a later process only lists and `stat`s them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::{Database, Db, Folder, Source};
use crate::snapshot::{self, Storable};
use crate::{Logged, git, path};

#[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Trace {
    /// Each sorted, and joined by NULs.
    folders: String,
    sources: String,
    fingerprint: u64,
}

impl Database {
    /// What `compute` gave in an earlier process, if no input has changed since.
    pub fn traced<T: Storable>(&self, name: &str, compute: impl FnOnce() -> T) -> T {
        let db: &dyn Db = self;
        let Some(setting) = setting(db) else { return compute() };
        // The answer is sealed with its inputs, so that it can never be paired with others.
        let slot = format!("{name} answer");
        if let Some(trace) = db.recall::<Trace>(name)
            && fingerprint(db, setting, &trace) == trace.fingerprint
            && let Some(answer) =
                db.files().snapshot().and_then(|it| it.recall(&slot, trace.fingerprint))
        {
            return answer;
        }
        let answer = compute();
        if let Some(mut trace) = inputs(db).filter(|_| self::setting(db) == Some(setting)) {
            trace.fingerprint = fingerprint(db, setting, &trace);
            db.files().snapshot().map(|it| it.keep(&slot, trace.fingerprint, &answer).logged());
            db.keep(name, &trace).logged();
        }
        answer
    }
}

/// A hash of what queries read that is no file or folder of the tree. `None` if that cannot be
/// told, or if there is no cache.
fn setting(db: &dyn Db) -> Option<u64> {
    db.files().snapshot().filter(|_| db.tree().is_disk() && db.manifest().is_none())?;
    let mut hasher = Xxh3Default::new();
    db.today().hash(&mut hasher);
    if let Some(repository) = db.tree().repository() {
        (repository.excludes(), repository.ignores_case(), db.tree().prefix()).hash(&mut hasher);
        git::state_files(db.root())?.map(|it| snapshot::stamp(&it)).hash(&mut hasher);
    }
    Some(hasher.finish())
}

/// `None` if an input changed underneath a query, or another repository had a say.
fn inputs(db: &dyn Db) -> Option<Trace> {
    let files = db.files();
    let has_raced = !files.raced.lock().expect("no panic while held").is_empty();
    let has_submodule =
        files.folders.iter().any(|it| !it.key().is_empty() && it.listing(db).is_checkout);
    if has_raced || has_submodule || db.ensure_readable().is_err() {
        return None;
    }
    // A listing already says what is absent. Without this, each file that was ever deleted would stay.
    let is_unlisted = |path: &str| {
        let parent = files.folders.get(path::parent(path)).map(|it| *it);
        !path.is_empty() && parent.is_some_and(|it| it.kind_of(db, path::file_name(path)).is_none())
    };
    let joined = |mut paths: Vec<(Arc<str>, bool)>| {
        paths.retain(|(path, has_content)| *has_content || !is_unlisted(path));
        paths.sort_unstable();
        Vec::from_iter(paths.iter().map(|it| &*it.0)).join("\0")
    };
    let folders =
        files.folders.iter().map(|it| (Arc::clone(it.key()), it.entries(db).next().is_some()));
    let sources = files.sources.iter().map(|it| (Arc::clone(it.key()), it.digest(db).is_some()));
    Some(Trace {
        folders: joined(folders.collect()),
        sources: joined(sources.collect()),
        fingerprint: 0,
    })
}

/// It reads through the inputs, so after a miss nothing is listed or hashed twice.
fn fingerprint(db: &dyn Db, setting: u64, trace: &Trace) -> u64 {
    let mut hasher = Xxh3Default::new();
    (setting, &trace.folders, &trace.sources).hash(&mut hasher);
    Folder::prefetch(db, trace.folders.split('\0').map(str::to_owned));
    for path in trace.folders.split('\0') {
        Folder::at(db, path).listing(db).hash(&mut hasher);
    }
    for file in Source::all(db, &Vec::from_iter(trace.sources.split_terminator('\0'))) {
        match file.digest(db) {
            Some(digest) => hasher.write(&digest.0),
            None => format!(
                "{:?}",
                (file.text(db).err(), file.hashes_at_any_size(db).map(|it| it.exact))
            )
            .hash(&mut hasher),
        }
    }
    hasher.finish()
}
