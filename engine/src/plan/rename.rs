//! One entry of a folder under a new path. Bytes, modes and symbolic links go along unread.

use std::{fs, io};

use camino::Utf8Path;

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

    /// Where a path will be, if it goes along.
    pub fn carry(&self, path: &str) -> Option<String> {
        let goes = path == self.from || path::is_under(path, &self.from);
        goes.then(|| format!("{}{}", self.to, &path[self.from.len()..]))
    }

    /// The old and the new path of each file.
    pub fn moved_files(&self) -> impl Iterator<Item = (&str, String)> {
        self.files.iter().filter_map(|it| Some((it.as_str(), self.carry(it)?)))
    }

    pub(super) fn prepare(&self, root: &Utf8Path) -> io::Result<()> {
        root.join(&self.from).symlink_metadata()?;
        self.ensure_free(root)?;
        fs::create_dir_all(root.join(path::parent(&self.to)))
    }

    pub(super) fn take(&self, root: &Utf8Path) -> io::Result<()> {
        self.ensure_free(root)?;
        fs::rename(root.join(&self.from), root.join(&self.to))
    }

    pub(super) fn undo(&self, root: &Utf8Path) -> io::Result<()> {
        fs::rename(root.join(&self.to), root.join(&self.from))
    }

    fn ensure_free(&self, root: &Utf8Path) -> io::Result<()> {
        // Where letter case is ignored, the old entry answers to the new name, but is not listed by it.
        let is_itself = || {
            let is_new_name = |it: fs::DirEntry| it.file_name() == path::file_name(&self.to);
            self.from.to_lowercase() == self.to.to_lowercase()
                && fs::read_dir(root.join(path::parent(&self.to)))
                    .is_ok_and(|it| !it.flatten().any(is_new_name))
        };
        if root.join(&self.to).symlink_metadata().is_ok() && !is_itself() {
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, "something is already there"));
        }
        Ok(())
    }
}
