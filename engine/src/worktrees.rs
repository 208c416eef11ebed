//! The other checkouts of the repository, and taking turns with the writers in all of them.

#![expect(clippy::disallowed_methods, reason = "only a verb that writes asks for these")]

use camino::{Utf8Path, Utf8PathBuf};

use crate::{Fault, FaultKind, FileLock, Logged, OWN_FOLDER, git};

/// The folders that stand where `root` does in each of git's worktrees, the main one first.
pub fn checkouts(root: &Utf8Path) -> Result<Vec<Utf8PathBuf>, Fault> {
    let prefix = git::prefix(root)?;
    // Without `-z`, which git knows only from 2.36 on.
    let listing = git::text(root, &["worktree", "list", "--porcelain"])?;
    let tops = listing.lines().filter_map(|line| line.strip_prefix("worktree "));
    Ok(tops.map(|top| Utf8Path::new(top).join(&prefix).components().collect()).collect())
}

/// The checkouts other than `root` that exist. Outside a repository there are none.
pub fn siblings(root: &Utf8Path) -> Result<Vec<Utf8PathBuf>, Fault> {
    let checkouts = match checkouts(root) {
        Err(fault) if fault.kind == FaultKind::NoRepository => Vec::new(),
        listed => listed?,
    };
    let here = root.canonicalize_utf8().logged();
    let folders = checkouts.into_iter().filter_map(|it| it.canonicalize_utf8().logged());
    Ok(folders.filter(|it| Some(it) != here.as_ref()).collect())
}

/// The sole right to hand out identifiers. It ends when it is dropped, or when the process does.
#[must_use]
pub struct Turn {
    _lock: FileLock,
}

impl Turn {
    /// Waits for the writers that came first, in any worktree.
    pub fn wait(root: &Utf8Path) -> Result<Turn, Fault> {
        let shared = match git::common_folder(root) {
            Err(fault) if fault.kind == FaultKind::NoRepository => root.join(OWN_FOLDER),
            folder => folder?,
        };
        FileLock::wait_for_folder(&shared).map(|it| Turn { _lock: it })
    }
}
