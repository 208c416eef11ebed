//! Finds the repository around a folder, as git would.

use std::{env, fs};

use camino::{Utf8Path, Utf8PathBuf};

use crate::{Fault, FaultKind};

#[derive(Clone, Debug)]
pub(super) struct Location {
    pub(super) top: Utf8PathBuf,
    pub(super) git_dir: Utf8PathBuf,
    /// Differs from `git_dir` in a linked worktree.
    pub(super) common_dir: Utf8PathBuf,
}

impl Location {
    pub(super) fn around(folder: &Utf8Path) -> Option<Location> {
        folder.ancestors().find_map(Location::at)
    }

    pub(super) fn require(folder: &Utf8Path) -> Result<Location, Fault> {
        Location::around(folder).ok_or_else(|| {
            let message = format!("{folder} is in no git repository");
            Fault::new(message, "run this inside a git checkout").of_kind(FaultKind::NoRepository)
        })
    }

    /// The repository whose worktree starts exactly here.
    pub(super) fn at(top: &Utf8Path) -> Option<Location> {
        let dot_git = top.join(".git");
        let git_dir = match named_by_environment("GIT_WORK_TREE") {
            Some(it) if it == top => named_by_environment("GIT_DIR").unwrap_or(dot_git),
            _ if dot_git.metadata().ok()?.is_dir() => dot_git,
            _ => top.join(first_line(&dot_git)?.strip_prefix("gitdir: ")?),
        };
        git_dir.join("HEAD").symlink_metadata().ok()?;
        let common_dir = first_line(&git_dir.join("commondir"))
            .and_then(|it| git_dir.join(it).canonicalize_utf8().ok())
            .unwrap_or_else(|| git_dir.clone());
        Some(Location { top: top.to_owned(), git_dir, common_dir })
    }

    /// The way down to a folder: empty, or with a final slash.
    pub(super) fn prefix_of(&self, folder: &Utf8Path) -> String {
        folder.strip_prefix(&self.top).into_iter().flatten().flat_map(|it| [it, "/"]).collect()
    }

    /// Whether git's variables speak of this repository. A hook inherits them, and may go on to
    /// look at a submodule or at another worktree.
    pub(super) fn owns_environment(&self) -> bool {
        let here = Utf8Path::new(".").canonicalize_utf8().ok();
        let here = here.and_then(|it| Location::around(&it));
        here.is_some_and(|here| self.top.canonicalize_utf8().is_ok_and(|it| it == here.top))
    }

    /// During `git commit -a` or `git commit PATH`, this is a temporary file that holds the commit.
    pub(super) fn index_path(&self) -> Utf8PathBuf {
        match env::var("GIT_INDEX_FILE") {
            Ok(path) if !path.is_empty() && self.owns_environment() => self.top.join(path),
            _ => self.git_dir.join("index"),
        }
    }
}

fn named_by_environment(variable: &str) -> Option<Utf8PathBuf> {
    Utf8PathBuf::from(env::var(variable).ok()?).canonicalize_utf8().ok()
}

fn first_line(file: &Utf8Path) -> Option<String> {
    Some(fs::read_to_string(file).ok()?.lines().next()?.to_owned())
}
