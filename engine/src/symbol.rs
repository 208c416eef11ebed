//! A definition that an edge names in place of its whole file, as `src/client.py#Client.send`.

use headwater_code::{Definition, Kind, Language};

use crate::{Db, Digest, Source, code, glob, path};

#[derive(Clone, Debug, PartialEq, Eq, Hash, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Symbol {
    /// Normalized, unless it lies outside.
    pub path: String,
    /// With as many of its owners as were written.
    pub name: String,
}

impl Symbol {
    pub fn new(file: &str, name: &str) -> Symbol {
        Symbol {
            path: path::normalize(file).unwrap_or_else(|_| file.to_owned()),
            name: name.replace("::", "."),
        }
    }

    /// A target's path, and its symbol if it has one. A path may have a `#` of its own.
    pub fn split(target: &str) -> (&str, Option<&str>) {
        let is_one = |&(file, name): &(&str, &str)| {
            Language::of(file).is_some()
                && !glob::has_wildcard(file)
                && !name.is_empty()
                && !name.contains('/')
        };
        target
            .split_once('#')
            .filter(is_one)
            .map_or((target, None), |(file, name)| (file, Some(name)))
    }

    /// Its overloads, and its members wherever they stand in the file.
    fn definitions<'db>(&self, db: &'db dyn Db) -> Vec<&'db Definition> {
        let all = declared(db, &self.path);
        let suffix = format!(".{}", self.name);
        let names = || all.iter().map(|it| it.full_name());
        let Some(name) = names()
            .find(|it| *it == self.name)
            .or_else(|| names().find(|it| it.ends_with(&suffix)))
        else {
            return Vec::new();
        };
        all.into_iter().filter(|it| it.full_name() == name || it.owner == name).collect()
    }

    /// Whether its file reads whole, and defines no such name.
    pub fn is_missing(&self, db: &dyn Db) -> bool {
        let is_sound = code::facts(db, Source::at(db, &self.path)).is_some_and(|it| !it.has_errors);
        is_sound && self.definitions(db).is_empty()
    }

    /// The full names that it might have meant.
    pub fn alternatives(&self, db: &dyn Db) -> Vec<String> {
        declared(db, &self.path).iter().map(|it| it.full_name()).collect()
    }
}

fn declared<'db>(db: &'db dyn Db, file: &str) -> Vec<&'db Definition> {
    let all = code::facts(db, Source::at(db, file)).into_iter().flat_map(|it| &it.definitions);
    all.filter(|it| matches!(it.kind, Kind::Type | Kind::Function | Kind::Value | Kind::Release))
        .collect()
}

/// What stands for a file in a revision, if some of the symbols lie in it and all of those are found.
pub(crate) fn digest(db: &dyn Db, file: &str, symbols: &[Symbol]) -> Option<Digest> {
    let mut parts = Vec::new();
    for symbol in symbols.iter().filter(|it| it.path == file) {
        let definitions = Some(symbol.definitions(db)).filter(|it| !it.is_empty())?;
        parts.extend(definitions.iter().map(|it| [it.name.as_bytes(), &it.fingerprint].concat()));
    }
    // To move a method within its file changes nothing.
    parts.sort();
    parts.dedup();
    (!parts.is_empty()).then(|| Digest::of(parts.concat()))
}
