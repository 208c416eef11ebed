//! The repository's own files, and what their paths say about them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use headwater_engine::files::{EntryKind, Folder, is_ignored, is_submodule, walk};
use headwater_engine::{Db, Fault, Source, glob, path, without_bom};

pub(super) struct Files<'db> {
    db: &'db dyn Db,
    paths: BTreeSet<String>,
    /// What was needed and could not be read. A template's manifest must not stop the walk.
    unreadable: RefCell<BTreeMap<String, Fault>>,
}

impl<'db> Files<'db> {
    pub(super) fn list(db: &'db dyn Db) -> Files<'db> {
        // These mark a virtual environment and a tool's cache.
        const FOREIGN: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];
        let found = walk(db, "", |path, kind| match kind {
            EntryKind::Folder => {
                path::file_name(path) != "node_modules"
                    && !is_ignored(db, path, true)
                    && !is_submodule(db, path)
                    && FOREIGN.iter().all(|it| Folder::at(db, path).kind_of(db, it).is_none())
            }
            _ => kind.is_file(),
        });
        let paths = found.into_iter().filter(|(_, kind)| kind.is_file()).map(|(path, _)| path);
        Files { db, paths: paths.collect(), unreadable: RefCell::default() }
    }

    pub(super) fn has(&self, path: &str) -> bool {
        self.paths.contains(path)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(String::as_str)
    }

    pub(super) fn starting(&self, prefix: &str) -> impl Iterator<Item = &str> {
        let from = self.paths.range(prefix.to_owned()..).map(String::as_str);
        from.take_while(move |it| it.starts_with(prefix))
    }

    pub(super) fn matching(&self, pattern: &str) -> Vec<String> {
        let near = self.starting(glob::literal_prefix(pattern));
        near.filter(|it| glob::matches(pattern, it)).map(str::to_owned).collect()
    }

    /// The manifests with one of these names. One among the fixtures is data, and starts nothing.
    pub(super) fn manifests(&self, names: &[&str]) -> Vec<&str> {
        self.all().filter(|it| names.contains(&path::file_name(it)) && !is_test(it)).collect()
    }

    /// For a file that is only looked into, in case it starts something.
    pub(super) fn peek(&self, path: &str) -> Option<&'db str> {
        Source::at(self.db, path).text(self.db).ok().map(without_bom)
    }

    pub(super) fn text(&self, path: &str) -> Option<&'db str> {
        let text = Source::at(self.db, path).text(self.db);
        self.note(path, text.map(without_bom).map_err(|it| it.fault()))
    }

    pub(super) fn manifest<T, E: Display>(
        &self,
        path: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<T> {
        let refuse = |error| {
            let message = format!("the entry points cannot be read from this manifest: {error}");
            Fault::new(message, "correct its syntax")
        };
        self.note(path, parse(self.text(path)?).map_err(refuse))
    }

    pub(super) fn toml(&self, path: &str) -> Option<toml::Value> {
        let parse = |text: &str| toml::from_str(text).map_err(|it| it.message().to_owned());
        self.manifest(path, parse).map(toml::Value::Table)
    }

    pub(super) fn unreadable(&self) -> BTreeMap<String, Fault> {
        self.unreadable.borrow().clone()
    }

    fn note<T>(&self, path: &str, read: Result<T, Fault>) -> Option<T> {
        read.map_err(|fault| self.unreadable.borrow_mut().insert(path.to_owned(), fault)).ok()
    }
}

/// Where a relative path leads from a folder. Outside the repository, that is a path of no file.
pub(super) fn resolve(folder: &str, written: &str) -> String {
    match path::normalize(&format!("./{folder}/{written}")) {
        Ok(path) => path,
        Err(path::Outside::Empty) => String::new(),
        Err(_) => "..".to_owned(),
    }
}

/// The folders above a path, nearest first.
pub(super) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path::ancestors(path::parent(path))
}

pub(super) fn extension(path: &str) -> &str {
    path::file_name(path).rsplit_once('.').map_or("", |(_, it)| it)
}

/// Whether a file is a test or a test's data, by the names that test runners go by.
pub(super) fn is_test(path: &str) -> bool {
    let is_test_folder = |name: &str| {
        let last_word = name.trim_matches('_').rsplit(['-', '_']).next().unwrap_or(name);
        matches!(last_word, "test" | "tests" | "fixtures" | "mocks" | "testdata" | "e2e")
            || matches!(name, "spec" | "cypress")
    };
    let stem = path::without_extension(path::file_name(path));
    path::parent(path).split('/').any(is_test_folder)
        || match extension(path) {
            "rs" => false,
            "py" => {
                stem.starts_with("test_")
                    || stem.ends_with("_test")
                    || matches!(stem, "conftest" | "test" | "tests")
            }
            _ => {
                matches!(stem, "test" | "setupTests")
                    || matches!(extension(stem), "test" | "spec" | "test-d" | "cy" | "stories")
            }
        }
}
