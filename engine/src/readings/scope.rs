//! The files and symbols that one edge stands for.

use std::ops::Bound;

use super::content;
use super::format::Content;
use super::{Read, Seen};
use crate::files::is_ignored;
use crate::graph::Half;
use crate::page::is_excluded;
use crate::revision::{portable_digest, reach_of_all};
use crate::symbol::{self, Symbol};
use crate::{Db, Source, glob};

#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub patterns: &'a [String],
    pub symbols: &'a [Symbol],
    pub excluded: &'a [String],
}

/// A file, or a symbol of one, as it is now.
pub(super) struct Item {
    pub(super) key: String,
    pub(super) digest: String,
    /// `None` for a symbol, whose digest leaves out its layout already.
    pub(super) file: Option<Source>,
}

pub(super) fn file_of(key: &str) -> &str {
    Symbol::split(key).0
}

impl<'a> Scope<'a> {
    /// `None` unless the edge binds to files.
    pub fn of(db: &'a dyn Db, half: Half) -> Option<Scope<'a>> {
        let (entry, patterns) = (half.entry(db), half.target(db).tree_patterns()?);
        Some(Scope { patterns, symbols: &entry.symbols, excluded: &entry.excluded })
    }

    pub fn holds(self, path: &str) -> bool {
        self.patterns.iter().any(|it| glob::matches(it, path)) && !is_excluded(self.excluded, path)
    }

    pub(super) fn items(self, db: &dyn Db) -> Vec<Item> {
        let counts = |it: &&String| glob::has_wildcard(it) || !is_ignored(db, it, false);
        let mut paths = reach_of_all(db, self.patterns.iter().filter(counts));
        paths.retain(|it| !is_excluded(self.excluded, it));
        let mut items = Vec::new();
        for (path, file) in paths.iter().zip(Source::all(db, &paths)) {
            let symbols = self.symbols.iter().filter(|it| it.path == *path);
            let named = |it: &Symbol| {
                let digest = content::short(symbol::digest(db, path, std::slice::from_ref(it))?);
                Some(Item { key: format!("{path}#{}", it.name), digest, file: None })
            };
            match symbols.map(named).collect::<Option<Vec<_>>>() {
                Some(symbols) if !symbols.is_empty() => items.extend(symbols),
                _ => items.extend(Item::of_file(db, file)),
            }
        }
        items
    }

    /// What has been read within it.
    pub(super) fn lines(self, read: &'a Read) -> impl Iterator<Item = (&'a String, &'a Vec<Seen>)> {
        let below = move |pattern: &'a String| {
            let start = glob::literal_prefix(pattern);
            let from = read.files.range::<str, _>((Bound::Included(start), Bound::Unbounded));
            from.take_while(move |it| it.0.starts_with(start))
        };
        self.patterns.iter().flat_map(below).filter(move |(key, _)| {
            let (path, name) = Symbol::split(key);
            let mut names = self.symbols.iter().filter(|it| it.path == path).map(|it| &it.name);
            self.holds(path)
                && name.map_or(names.clone().next().is_none(), |name| names.any(|it| it == name))
        })
    }
}

impl Item {
    pub(super) fn of_file(db: &dyn Db, file: Source) -> Option<Item> {
        let digest = portable_digest(db, file.path(db), file.hashes_at_any_size(db)?);
        Some(Item {
            key: file.path(db).to_owned(),
            digest: content::short(digest),
            file: Some(file),
        })
    }

    pub(super) fn parts<'db>(&self, db: &'db dyn Db) -> &'db str {
        self.file.map_or("", |it| content::parts(db, it))
    }

    /// The parts that differ from all of these versions. The file is parsed only if its bytes do.
    pub(super) fn unread_parts(&self, db: &dyn Db, versions: &[&Content]) -> Vec<String> {
        if versions.iter().any(|it| it.digest == self.digest) {
            return Vec::new();
        }
        let seen: Vec<_> =
            versions.iter().map(|it| &*it.parts).filter(|it| !it.is_empty()).collect();
        content::unread_parts(if seen.is_empty() { "" } else { self.parts(db) }, &seen)
    }
}
