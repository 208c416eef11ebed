//! What git can tell of the files behind a stamp, and of those that are gone. No query may ask this.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::changes::{Changes, Difference, changes, changes_matching, find_renames};
use crate::files::{EntryKind, entry_kind, is_missing};
use crate::snapshot::Address;
use crate::{Database, Db, Fault, Tree, git, path};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum History {
    /// The commit that wrote the stamp, and the files that differ from it now.
    Since {
        commit: String,
        files: Changes,
    },
    Uncommitted,
    /// The stamp is as old as the first commit of a shallow clone, or older.
    Shallow,
    /// There is no repository, or no commit yet.
    Unavailable,
}

/// The commits that changed one document, with the lines that each added.
pub struct DocumentLog {
    /// Oldest first. `None` where there is no history.
    commits: Option<Vec<Commit>>,
}

struct Commit {
    id: String,
    /// It is the first of a shallow clone, and so seems to add everything.
    is_cut_off: bool,
    added: String,
    files: OnceCell<Result<Database, Fault>>,
}

impl DocumentLog {
    /// One run of git serves all of a document's stamps.
    pub fn read(db: &dyn Db, document: &str) -> Result<DocumentLog, Fault> {
        let root = db.root();
        if !git::has_history(root)? {
            return Ok(DocumentLog { commits: None });
        }
        let is_shallow = db.tree().repository().is_some_and(|it| it.is_shallow());
        let args = [
            &["--literal-pathspecs", "log", "--no-show-signature", "--format=%x00%h %p"][..],
            &["--no-color", "--no-ext-diff", "--no-textconv", "--text", "--unified=0"],
            // Git shows no diff of a merge unless it is asked to.
            &["--root", "--follow", "--topo-order", "-m", "--patch", "--", document],
        ];
        let log = git::text(root, &args.concat())?;
        let commit = |entry: &str| {
            let (header, patch) = entry.split_once('\n')?;
            let (id, parents) = header.split_once(' ')?;
            let added = patch.lines().filter(|it| it.starts_with('+')).collect();
            let is_cut_off = is_shallow && parents.is_empty();
            Some(Commit { id: id.to_owned(), is_cut_off, added, files: OnceCell::new() })
        };
        Ok(DocumentLog { commits: Some(log.rsplit('\0').filter_map(commit).collect()) })
    }

    /// How the files that match `patterns` have changed since `stamp` was committed.
    pub fn since(&self, db: &dyn Db, stamp: &str, patterns: &[String]) -> Result<History, Fault> {
        let Some(commits) = &self.commits else { return Ok(History::Unavailable) };
        // The oldest commit wrote it. Later ones may only have copied or restored it.
        match commits.iter().find(|it| it.added.contains(stamp.trim())) {
            None => Ok(History::Uncommitted),
            Some(Commit { is_cut_off: true, .. }) => Ok(History::Shallow),
            Some(Commit { id, files, .. }) => {
                let open = || Tree::revision(db.root(), id).map(|it| db.beside(it));
                let then = files.get_or_init(open).as_ref().map_err(Fault::clone)?;
                Ok(History::Since {
                    commit: id.clone(),
                    files: changes_matching(then, db, patterns)?,
                })
            }
        }
    }
}

/// For each path, the newest commit in which it is as `is_wanted` asks, with that commit's files.
pub fn find_versions(
    db: &dyn Db,
    paths: &[&str],
    is_wanted: impl Fn(&dyn Db, &str) -> bool,
) -> Result<BTreeMap<String, (String, Database)>, Fault> {
    let (root, mut found) = (db.root(), BTreeMap::new());
    if paths.is_empty() || !git::has_history(root)? {
        return Ok(found);
    }
    let log = ["--literal-pathspecs", "log", "--no-show-signature", "--format=%h", "-n200", "--"];
    for id in git::text(root, &[&log[..], paths].concat())?.lines() {
        let then = db.beside(Tree::revision(root, id)?);
        for &path in paths {
            if !found.contains_key(path) && is_wanted(&then, path) {
                found.insert(path.to_owned(), (id.to_owned(), then.clone()));
            }
        }
        if found.len() == paths.len() {
            break;
        }
    }
    Ok(found)
}

/// Where each of some missing files lies now, if it was renamed in the latest commits or since.
pub fn moves(db: &dyn Db, gone: Vec<String>) -> Result<BTreeMap<String, String>, Fault> {
    const MOST_STEPS: usize = 4;
    if git::top(db.root()).is_none() {
        return Ok(BTreeMap::new());
    }
    let head = db.beside(Tree::revision(db.root(), "HEAD")?);
    let is_committed = |path: &str| entry_kind(&head, path).is_some_and(EntryKind::is_file);
    let mut uncommitted = None;
    // Each path as it was written, and the latest that its file is known to have had.
    let mut trails: BTreeMap<_, _> = gone.into_iter().map(|it| (it.clone(), it)).collect();
    let mut found = BTreeMap::new();
    for _ in 0..MOST_STEPS {
        let (recent, older): (Vec<_>, Vec<_>) =
            trails.values().cloned().partition(|it| is_committed(it));
        if !recent.is_empty() && uncommitted.is_none() {
            let extensions: Vec<_> = trails.values().map(|it| path::extension(it)).collect();
            let wanted = |it: &str, kind| {
                kind == EntryKind::Folder
                    || path::is_markdown(it)
                    || extensions.contains(&path::extension(it))
            };
            let mut changes = changes(&head, db, "", wanted)?;
            find_renames(&head, db, &mut changes);
            let renamed = changes.into_iter().filter_map(|(new, it)| match it {
                Difference::Renamed(old) => Some((old, new)),
                _ => None,
            });
            uncommitted = Some(renamed.collect::<Vec<_>>());
        }
        let committed = if older.is_empty() { Vec::new() } else { renames(db, &older)? };
        // The newest rename of a path comes last, and stays.
        let steps: BTreeMap<_, _> =
            committed.iter().rev().chain(uncommitted.iter().flatten()).cloned().collect();
        let next =
            trails.into_iter().filter_map(|(first, last)| Some((first, steps.get(&last)?.clone())));
        let arrived: BTreeMap<_, _>;
        (trails, arrived) = next.partition(|it| is_missing(db, &it.1));
        found.extend(arrived);
    }
    Ok(found)
}

/// The latest renames of some paths. A dead link asks on each check, so they are kept for `HEAD`.
fn renames(db: &dyn Db, paths: &[String]) -> Result<Vec<(String, String)>, Fault> {
    /// A search of all history for a path that never was would take seconds.
    const COMMITS: usize = 500;
    let head = db.tree().repository().filter(|it| !it.is_shallow()).and_then(|it| it.head());
    let address = head.map(|it| Address::of_object(it.as_slice(), &format!("renames {paths:?}")));
    let place = db.files().snapshot().zip(address);
    if let Some(renames) = place.and_then(|(snapshot, address)| snapshot.get(address)) {
        return Ok(renames);
    }
    let renames = git::renames(db.root(), paths, COMMITS)?;
    place.and_then(|(snapshot, address)| snapshot.put(address, &renames));
    Ok(renames)
}
