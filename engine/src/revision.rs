//! Revisions: one digest over the paths and bytes of the files that an edge governs.

use sha2::{Digest as _, Sha256};

use crate::files::{EntryKind, Unreadable, entry_kind, is_ignored, is_in_lfs, is_unavailable};
use crate::interned::PatternKey;
use crate::matches::{glob_matches, matches};
use crate::symbol::{self, Symbol};
use crate::tree::{Form, Hashes};
use crate::{Db, Digest, Source, glob};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Revision {
    Known(Digests),
    /// This literal path is a folder, which has no revision.
    Folder(String),
    /// Nothing that the patterns reach is a regular file.
    NoRegularFile,
    /// Git ignores all that they match.
    Ignored,
    /// They reach into a submodule, or to files of a partial clone, that this clone lacks.
    Unavailable,
}

/// The revision in each spelling that a stamp may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digests {
    exact: Digest,
    /// With every file's line ends as LF.
    lf: Digest,
    /// The same, except in the files of Git LFS. A pointer tells only their exact digest.
    portable: Digest,
}

impl Digests {
    /// The value to record. It holds in every clone, whatever its line ends and its LFS content.
    pub fn stamp(&self) -> Digest {
        self.portable
    }

    pub fn matches(&self, recorded: &str) -> bool {
        let spellings = [self.portable, self.exact, self.lf];
        spellings.iter().any(|it| it.to_string().eq_ignore_ascii_case(recorded.trim()))
    }
}

#[salsa::interned]
struct Patterns<'db> {
    #[returns(deref)]
    list: Vec<String>,
    #[returns(deref)]
    symbols: Vec<Symbol>,
}

/// What one normalized pattern reaches: a glob's matches, or a literal path itself.
pub fn reach<'a>(db: &'a dyn Db, pattern: &'a String) -> &'a [String] {
    if glob::has_wildcard(pattern) {
        glob_matches(db, pattern)
    } else {
        std::slice::from_ref(pattern)
    }
}

/// The distinct paths that some patterns reach, sorted.
pub fn reach_of_all<'a>(
    db: &'a dyn Db,
    patterns: impl IntoIterator<Item = &'a String>,
) -> Vec<&'a str> {
    let reached: Vec<_> = patterns.into_iter().map(|it| reach(db, it)).collect();
    let mut paths: Vec<_> = reached.iter().copied().flatten().map(String::as_str).collect();
    if reached.len() > 1 {
        paths.sort();
        paths.dedup();
    }
    paths
}

/// The first literal path that is a folder. Finding it reads no file.
pub fn literal_folder<'a>(db: &dyn Db, patterns: &'a [String]) -> Option<&'a String> {
    let mut literals = patterns.iter().filter(|it| !glob::has_wildcard(it));
    literals.find(|it| entry_kind(db, it).is_some_and(EntryKind::is_folder))
}

pub fn revision<'db>(db: &'db dyn Db, patterns: &[String], symbols: &[Symbol]) -> &'db Revision {
    revision_query(db, Patterns::new(db, patterns.to_vec(), symbols.to_vec()))
}

#[salsa::tracked]
fn revision_query<'db>(db: &'db dyn Db, patterns: Patterns<'db>) -> Revision {
    let (patterns, symbols) = (patterns.list(db), patterns.symbols(db));
    if let Some(folder) = literal_folder(db, patterns) {
        return Revision::Folder(folder.clone());
    }
    let is_partial = |pattern: &String| match glob::has_wildcard(pattern) {
        true => matches(db, PatternKey::new(db, pattern)).is_partial,
        false => entry_kind(db, pattern).is_none() && is_unavailable(db, pattern),
    };
    if patterns.iter().any(is_partial) {
        return Revision::Unavailable;
    }
    let is_ignored = |it: &String| !glob::has_wildcard(it) && is_ignored(db, it, false);
    let paths = reach_of_all(db, patterns.iter().filter(|it| !is_ignored(it)));
    if paths.is_empty() {
        return Revision::Ignored;
    }

    // The other spellings branch off at the first file in which they differ.
    let (mut exact, mut others, mut is_empty) = (Sha256::new(), None::<[Sha256; 2]>, true);
    for (path, file) in paths.iter().zip(Source::all(db, &paths)) {
        let Some(hashes) = file.hashes_at_any_size(db) else {
            match file.text(db) {
                Err(Unreadable::NotFetched) => return Revision::Unavailable,
                // It is left out, so that a change to the other files still shows.
                _ => continue,
            }
        };
        let hashes = symbol::digest(db, path, symbols)
            .map_or(hashes, |exact| Hashes { exact, form: Form::Plain });
        if others.is_some() || hashes.form != Form::Plain {
            let [lf, portable] = others.get_or_insert_with(|| [exact.clone(), exact.clone()]);
            append(lf, path, hashes.normal());
            append(portable, path, portable_digest(db, path, hashes));
        }
        append(&mut exact, path, hashes.exact);
        is_empty = false;
    }
    if is_empty {
        return Revision::NoRegularFile;
    }
    let exact = exact.into();
    let [lf, portable] = others.map_or([exact; 2], |it| it.map(Digest::from));
    Revision::Known(Digests { exact, lf, portable })
}

/// The files that some patterns reach and a revision leaves out, because their names are not Unicode.
pub fn misnamed<'a>(db: &'a dyn Db, patterns: &'a [String]) -> impl Iterator<Item = &'a String> {
    let globs = patterns.iter().filter(|it| glob::has_wildcard(it));
    globs.flat_map(move |it| &matches(db, PatternKey::new(db, it)).misnamed)
}

pub(crate) fn portable_digest(db: &dyn Db, path: &str, hashes: Hashes) -> Digest {
    match hashes.form {
        Form::Crlf(_) if is_in_lfs(db, path) => hashes.exact,
        _ => hashes.normal(),
    }
}

/// The stamp that files will have once they lie at these paths, some of them with a new text.
pub fn stamp_ahead(
    db: &dyn Db,
    mut files: Vec<(String, Source, Option<String>)>,
    symbols: &[Symbol],
) -> Digest {
    files.sort();
    let mut hasher = Sha256::new();
    for (path, file, text) in files {
        let edited = text.map(|it| Sha256::new_with_prefix(it.replace("\r\n", "\n")).into());
        if let Some(digest) = symbol::digest(db, file.path(db), symbols)
            .or(edited)
            .or_else(|| Some(portable_digest(db, file.path(db), file.hashes_at_any_size(db)?)))
        {
            append(&mut hasher, &path, digest);
        }
    }
    hasher.into()
}

/// Adds the line of one file. It runs for each governed file, so it skips the formatting machinery.
fn append(hasher: &mut Sha256, path: &str, digest: Digest) {
    let mut tail = [b'\n'; 73];
    tail[..8].copy_from_slice(b"\0sha256:");
    tail[8..72].copy_from_slice(const_hex::Buffer::<32>::new().format(&digest.0).as_bytes());
    hasher.update(path);
    hasher.update(tail);
}
