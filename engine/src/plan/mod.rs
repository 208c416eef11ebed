//! Changes to several files, which are shown as a patch or written all or not at all.

#![expect(
    clippy::disallowed_methods,
    reason = "a plan is held against the disk when it is written"
)]

mod commit;
mod diff;
mod failpoint;
mod journal;
mod rename;
mod step;

use std::collections::{BTreeMap, BTreeSet};

pub use journal::recover;
pub use rename::Rename;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    files: BTreeMap<String, FileChange>,
    renames: Vec<Rename>,
    executables: BTreeSet<String>,
}

/// The contents of a file before and after. `None` is no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Plan {
    /// Plans one change. A path that is planned already keeps its first `old`.
    pub fn change(&mut self, path: &str, old: Option<String>, new: Option<String>) {
        let old = self.files.remove(path).map_or(old, |it| it.old);
        if old != new {
            self.files.insert(path.to_owned(), FileChange { old, new });
        }
    }

    /// Plans a rename. Renames are made last, so a change names its file by the old path.
    pub fn rename(&mut self, rename: Rename) {
        self.renames.push(rename);
    }

    /// Has a file written as an executable, even if its text stays the same.
    pub fn make_executable(&mut self, path: &str, text: &str) {
        let same = || FileChange { old: Some(text.to_owned()), new: Some(text.to_owned()) };
        self.files.entry(path.to_owned()).or_insert_with(same);
        self.executables.insert(path.to_owned());
    }

    pub fn file(&self, path: &str) -> Option<&FileChange> {
        self.files.get(path)
    }

    pub fn renames(&self) -> &[Rename] {
        &self.renames
    }

    /// By path from the repository root, before any rename.
    pub fn files(&self) -> impl ExactSizeIterator<Item = (&str, &FileChange)> {
        self.files.iter().map(|(path, change)| (path.as_str(), change))
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.renames.is_empty()
    }
}
