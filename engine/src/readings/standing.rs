//! Whether the files of an edge are as somebody last read them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::content;
use super::format::Content;
use super::scope::{Item, Scope, file_of};
use super::{Read, Seen, is_expected, read_by};
use crate::changes::Difference;
use crate::files::entry_kind;
use crate::graph::Half;
use crate::revision::{Revision, revision};
use crate::symbol::Symbol;
use crate::{Db, Source, path};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Verified,
    /// By path. It is empty if there is only a stamp, which cannot tell what changed.
    Suspect(Vec<Changed>),
    /// It has neither a stamp nor a reading.
    Unverified,
    /// Its files have no revision.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changed {
    pub path: String,
    pub how: Difference,
    pub symbols: Vec<String>,
}

/// Whether somebody has ever verified the edge. To find out reads none of its files.
pub fn is_stamped(db: &dyn Db, half: Half) -> bool {
    let read = read_by(db, half.writer);
    half.entry(db).verified_revision.is_some()
        || Scope::of(db, half).is_some_and(|it| it.lines(read).next().is_some())
}

pub fn standing(db: &dyn Db, half: Half) -> &Standing {
    match is_stamped(db, half) {
        true => judge(db, half.writer, half.index),
        false => &Standing::Unverified,
    }
}

#[salsa::tracked]
fn judge(db: &dyn Db, writer: Source, index: usize) -> Standing {
    let (half, read) = (Half { writer, index }, read_by(db, writer));
    let Some(scope) = Scope::of(db, half) else { return Standing::Unknown };
    let Revision::Known(current) = revision(db, scope.patterns, scope.symbols) else {
        return Standing::Unknown;
    };
    let mut stamp = half.entry(db).verified_revision.iter();
    if stamp.any(|it| current.matches(it) && !read.replaced_stamps.contains(it.trim())) {
        return Standing::Verified;
    } else if read.files.is_empty() {
        return Standing::Suspect(Vec::new());
    }
    match differences(db, read, scope) {
        changes if changes.is_empty() => Standing::Verified,
        _ if scope.lines(read).next().is_none() => Standing::Suspect(Vec::new()),
        changes => Standing::Suspect(changes),
    }
}

pub(super) fn versions(seen: &[Seen]) -> Vec<&Content> {
    seen.iter().filter_map(|it| it.content.as_ref()).collect()
}

fn differences(db: &dyn Db, read: &Read, scope: Scope<'_>) -> Vec<Changed> {
    let (items, mut changes) = (scope.items(db), BTreeMap::new());
    let mut note = |key: &str, how, mut symbols: Vec<String>| {
        let (path, symbol) = Symbol::split(key);
        symbols.retain(|it| !it.is_empty());
        let changed = || Changed { path: path.to_owned(), how, symbols: Vec::new() };
        let known = &mut changes.entry(path.to_owned()).or_insert_with(changed).symbols;
        known.extend(symbols.into_iter().chain(symbol.map(str::to_owned)));
    };
    let mut departed = std::cell::LazyCell::new(|| Departed::of(db, read));
    let mut accounted: FxHashSet<&str> = items.iter().map(|it| &*it.key).collect();
    for item in &items {
        match &versions(read.files.get(&item.key).map_or(&[], Vec::as_slice))[..] {
            [] => match departed.take(db, item) {
                Some(old_key) => _ = accounted.insert(old_key),
                None => note(&item.key, Difference::Added, Vec::new()),
            },
            versions => match item.unread_parts(db, versions) {
                names if names.is_empty() => {}
                names => note(&item.key, Difference::Modified, names),
            },
        }
    }
    for (key, seen) in scope.lines(read) {
        // A file that git has come to ignore, or that the corpus now excludes, has not changed.
        if is_expected(seen)
            && !accounted.contains(&**key)
            && entry_kind(db, file_of(key)).is_none()
        {
            note(key, Difference::Removed, Vec::new());
        }
    }
    changes.into_values().collect()
}

/// The files that were read and are gone, by their contents. One of them may only have moved.
pub(super) struct Departed<'a>(FxHashMap<&'a str, Vec<&'a str>>);

impl<'a> Departed<'a> {
    pub(super) fn of(db: &dyn Db, read: &'a Read) -> Self {
        let mut by_content = FxHashMap::<_, Vec<_>>::default();
        for (key, seen) in &read.files {
            if is_expected(seen) && entry_kind(db, file_of(key)).is_none() {
                let marks = versions(seen).into_iter().flat_map(|it| [&*it.digest, &*it.parts]);
                marks
                    .filter(|it| !it.is_empty())
                    .for_each(|it| by_content.entry(it).or_default().push(&**key));
            }
        }
        Departed(by_content)
    }

    /// The key that an item had before it moved. Each is given once, since a copy is new.
    pub(super) fn take(&mut self, db: &dyn Db, item: &Item) -> Option<&'a str> {
        let is_known = self.0.contains_key(&*item.digest) || self.0.is_empty();
        let keys = self.0.get_mut(if is_known { &*item.digest } else { item.parts(db) })?;
        let namesake = keys.iter().position(|it| path::file_name(it) == path::file_name(&item.key));
        (!keys.is_empty()).then(|| keys.swap_remove(namesake.unwrap_or(0)))
    }
}

/// Whether a file of an earlier tree is the one that a page was read against.
pub fn is_as_read(read: &Read, then: &dyn Db, path: &str) -> bool {
    let symbol_digest =
        |name| crate::symbol::digest(then, path, &[Symbol::new(path, name)]).map(content::short);
    let lines = read.files.range(path.to_owned()..).take_while(|it| it.0.starts_with(path));
    lines.filter(|it| file_of(it.0) == path).any(|(key, seen)| match Symbol::split(key).1 {
        Some(name) => {
            versions(seen).iter().any(|it| Some(&it.digest) == symbol_digest(name).as_ref())
        }
        None => Item::of_file(then, Source::at(then, path))
            .is_some_and(|it| it.unread_parts(then, &versions(seen)).is_empty()),
    })
}

/// The functions, types and constants in which two versions of a file differ.
pub fn changed_symbols(then: &dyn Db, now: &dyn Db, path: &str) -> Vec<String> {
    let [old, new] = [then, now].map(|db| content::parts(db, Source::at(db, path)));
    content::unread_parts(new, &[old]).into_iter().filter(|it| !it.is_empty()).collect()
}
