//! The files that a glob matches.

use crate::files::{
    EntryKind, Folder, entry_kind, is_ignored_in_every_clone, is_unavailable, members, walk,
};
use crate::interned::{PathKey, PatternKey};
use crate::taxonomy::consumer::exclusion;
use crate::{Db, glob, path};

#[derive(Default, PartialEq)]
pub(crate) struct Matches {
    paths: Vec<String>,
    /// More may lie in a submodule that this clone lacks.
    pub(crate) is_partial: bool,
    /// The paths whose names are not Unicode, and so cannot be opened by them.
    pub(crate) misnamed: Vec<String>,
}

/// The repository's files that a glob matches, less what the corpus excludes.
pub fn glob_matches<'db>(db: &'db dyn Db, pattern: &str) -> &'db [String] {
    &matches(db, PatternKey::new(db, pattern)).paths
}

#[salsa::tracked]
pub(crate) fn matches<'db>(db: &'db dyn Db, pattern: PatternKey<'db>) -> Matches {
    let pattern = pattern.text(db);
    let Some(start) = start_of(db, pattern) else {
        let is_partial = is_unavailable(db, glob::literal_prefix(pattern));
        return Matches { is_partial, ..Matches::default() };
    };
    let mut found = Matches::default();
    let (accepts, below) = (acceptor(db, pattern), pattern[start.len()..].trim_start_matches('/'));
    let walked = match below.strip_prefix("**/") {
        // Such globs enter every folder, so all that start here share one walk.
        Some(_) => {
            let (all, suffix) =
                (all_below(db, PathKey::new(db, start)), glob::literal_suffix(pattern));
            let is_match = |(path, kind): &&(String, _)| {
                (path.ends_with(suffix) || *kind == EntryKind::Unavailable) && accepts(path, *kind)
            };
            all.iter().filter(is_match).cloned().collect()
        }
        None => walk(db, start, accepts),
    };
    for (path, kind) in walked {
        match kind {
            EntryKind::Folder => {}
            EntryKind::Unavailable => found.is_partial = true,
            EntryKind::Special if path.contains(char::REPLACEMENT_CHARACTER) => {
                found.misnamed.push(path.clone());
                found.paths.push(path);
            }
            _ => found.paths.push(path),
        }
    }
    found
}

#[salsa::tracked(returns(deref))]
fn all_below<'db>(db: &'db dyn Db, folder: PathKey<'db>) -> Vec<(String, EntryKind)> {
    walk(db, folder.text(db), |_, _| true)
}

/// Whether a glob matches anything, or may in a build folder or a submodule that this clone lacks.
/// It stops at the first match.
pub fn glob_binds(db: &dyn Db, pattern: &str) -> bool {
    glob_binds_query(db, PatternKey::new(db, pattern))
}

#[salsa::tracked(returns(copy))]
fn glob_binds_query<'db>(db: &'db dyn Db, pattern: PatternKey<'db>) -> bool {
    let pattern = pattern.text(db);
    let accepts = acceptor(db, pattern);
    let mut pending = Vec::from_iter(start_of(db, pattern).map(str::to_owned));
    // A rare match is left to the walk that globs share.
    const MOST_FOLDERS: usize = 16;
    for _ in 0..MOST_FOLDERS {
        let Some(parent) = pending.pop() else { break };
        for (name, kind) in members(db, Folder::at(db, &parent)) {
            let path = path::join(&parent, name);
            match kind {
                _ if !accepts(&path, kind) => {}
                EntryKind::Folder => pending.push(path),
                _ => return true,
            }
        }
    }
    // Read as a path, `src/**/*.pyc` is ignored by `*.pyc`, and `build/**` by `build/`.
    let all = matches(db, PatternKey::new(db, pattern));
    !all.paths.is_empty() || all.is_partial || is_ignored_in_every_clone(db, pattern)
}

/// The folder below which all matches lie, if it exists.
fn start_of<'a>(db: &dyn Db, pattern: &'a str) -> Option<&'a str> {
    let start = glob::base_folder(pattern);
    entry_kind(db, start)?.is_folder().then_some(start)
}

fn acceptor<'a>(db: &'a dyn Db, pattern: &'a str) -> impl Fn(&str, EntryKind) -> bool {
    let consumer = db.consumer();
    move |path, kind| match kind {
        EntryKind::Folder => glob::reaches_into(pattern, path),
        EntryKind::Unavailable => true,
        _ => glob::matches(pattern, path) && exclusion(consumer, path).is_none(),
    }
}
