//! The files that a glob matches.

use crate::files::{
    EntryKind, Folder, entry_kind, is_ignored_in_every_clone, is_unavailable, members, walk,
};
use crate::interned::PatternKey;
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
    for (path, kind) in walk(db, start, acceptor(db, pattern)) {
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
    while let Some(parent) = pending.pop() {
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
    matches(db, PatternKey::new(db, pattern)).is_partial || is_ignored_in_every_clone(db, pattern)
}

/// The folder below which all matches lie, if it exists.
fn start_of<'a>(db: &dyn Db, pattern: &'a str) -> Option<&'a str> {
    let prefix = glob::literal_prefix(pattern);
    let start = if prefix == pattern { path::parent(pattern) } else { prefix };
    entry_kind(db, start)?.is_folder().then_some(start)
}

fn acceptor<'a>(db: &'a dyn Db, pattern: &'a str) -> impl Fn(&str, EntryKind) -> bool {
    let consumer = db.consumer();
    move |path, kind| match kind {
        EntryKind::Folder => glob::reaches_into(pattern, path),
        _ => glob::matches(pattern, path) && exclusion(consumer, path).is_none(),
    }
}
