//! One entry of a folder under a new path. Bytes, modes and symbolic links go along unread.

use crate::files::{EntryKind, entry_kind, walk_with_ignored};
use crate::{Db, path};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rename {
    pub from: String,
    pub to: String,
    /// The old path of each file that goes along, since a patch cannot name a folder.
    pub(super) files: Vec<String>,
}

impl Rename {
    pub fn new(db: &dyn Db, from: &str, to: &str) -> Rename {
        let files = match entry_kind(db, from) {
            Some(EntryKind::Folder) => {
                walk_with_ignored(db, from, |_, _| true).into_iter().map(|(path, _)| path).collect()
            }
            _ => vec![from.to_owned()],
        };
        Rename { from: from.to_owned(), to: to.to_owned(), files }
    }

    pub fn of_file(from: &str, to: &str) -> Rename {
        Rename { from: from.to_owned(), to: to.to_owned(), files: vec![from.to_owned()] }
    }

    /// Where a path will be, if it goes along.
    pub fn carry(&self, path: &str) -> Option<String> {
        let goes = path == self.from || path::is_under(path, &self.from);
        goes.then(|| format!("{}{}", self.to, &path[self.from.len()..]))
    }

    /// The old and the new path of each file.
    pub fn moved_files(&self) -> impl Iterator<Item = (&str, String)> {
        self.files.iter().filter_map(|it| Some((it.as_str(), self.carry(it)?)))
    }
}
