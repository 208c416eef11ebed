//! Revisions: one digest over the paths and bytes of the files that an edge governs.

use sha2::{Digest as _, Sha256};

use crate::files::{EntryKind, entry_kind, glob_matches};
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digests {
    exact: Digest,
    lf: Digest,
}

impl Digests {
    /// The value to record. It is taken over LF line ends, so that it holds in every checkout.
    pub fn stamp(&self) -> Digest {
        self.lf
    }

    pub fn matches(&self, recorded: &str) -> bool {
        [self.exact, self.lf].iter().any(|it| it.to_string().eq_ignore_ascii_case(recorded.trim()))
    }
}

#[salsa::interned]
struct Patterns<'db> {
    #[returns(deref)]
    list: Vec<String>,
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

pub fn revision<'db>(db: &'db dyn Db, patterns: &[String]) -> &'db Revision {
    revision_query(db, Patterns::new(db, patterns.to_vec()))
}

#[salsa::tracked]
fn revision_query<'db>(db: &'db dyn Db, patterns: Patterns<'db>) -> Revision {
    let patterns = patterns.list(db);
    if let Some(folder) = literal_folder(db, patterns) {
        return Revision::Folder(folder.clone());
    }
    let paths = reach_of_all(db, patterns);
    if paths.is_empty() {
        return Revision::Ignored;
    }

    let (mut exact, mut lf, mut is_empty) = (Sha256::new(), None::<Sha256>, true);
    // What cannot be hashed is left out, so that a change to the other files still shows.
    for (path, file) in paths.iter().zip(Source::all(db, &paths)) {
        let Some((digest, lf_digest)) = file.digests(db) else { continue };
        if lf.is_some() || lf_digest != digest {
            append(lf.get_or_insert_with(|| exact.clone()), path, lf_digest);
        }
        append(&mut exact, path, digest);
        is_empty = false;
    }
    if is_empty {
        return Revision::NoRegularFile;
    }
    let exact = exact.into();
    Revision::Known(Digests { exact, lf: lf.map_or(exact, Digest::from) })
}

/// The stamp that files will have once they lie at these paths, some of them with a new text.
pub fn stamp_ahead(db: &dyn Db, mut files: Vec<(String, Source, Option<String>)>) -> Digest {
    files.sort();
    let mut hasher = Sha256::new();
    for (path, file, text) in files {
        let edited = text.map(|it| Sha256::new_with_prefix(it.replace("\r\n", "\n")).into());
        if let Some(digest) = edited.or_else(|| file.lf_digest(db)) {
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
