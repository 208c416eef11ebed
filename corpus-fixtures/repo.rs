//! A scratch copy of a fixture, for the tests of every crate.

#![allow(clippy::disallowed_methods, reason = "a test is no query")]
#![allow(dead_code, reason = "several test binaries include this file, and each uses a part")]

use std::fs;
use std::path::Path;

use camino::{Utf8Path, Utf8PathBuf};
use tempfile::TempDir;

pub(crate) struct Repo {
    root: Utf8PathBuf,
    _folder: TempDir,
}

impl Repo {
    pub(crate) fn empty() -> Repo {
        let folder = TempDir::new().unwrap();
        let root = Utf8Path::from_path(folder.path()).unwrap().canonicalize_utf8().unwrap();
        Repo { root, _folder: folder }
    }

    /// A copy of `corpus-fixtures/library`, which checks clean.
    pub(crate) fn library() -> Repo {
        Repo::fixture("library")
    }

    pub(crate) fn fixture(name: &str) -> Repo {
        let repo = Repo::empty();
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus-fixtures");
        copy(&fixtures.join(name), repo.root.as_std_path());
        repo
    }

    pub(crate) fn root(&self) -> &Utf8Path {
        &self.root
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub(crate) fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Repo {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub(crate) fn append(&self, path: &str, text: &str) -> &Repo {
        self.write(path, self.read(path) + text)
    }

    /// Replaces the first `from`, which has to be there.
    #[track_caller]
    pub(crate) fn replace(&self, path: &str, from: &str, to: &str) -> &Repo {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no {from:?}");
        self.write(path, text.replacen(from, to, 1))
    }

    /// Removes a file or a whole folder.
    pub(crate) fn remove(&self, path: &str) -> &Repo {
        let path = self.root.join(path);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
        self
    }
}

/// Leaves behind any cache that a run inside the fixture has made.
fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_file() {
            fs::copy(from, to).unwrap();
        } else if !from.ends_with(".headwater/cache") {
            copy(&from, &to);
        }
    }
}
