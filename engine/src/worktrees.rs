//! The other checkouts of the repository, and taking turns with the writers in all of them.

use std::fs::{self, File};

use camino::{Utf8Path, Utf8PathBuf};

use crate::{Fault, git};

/// The folders that stand where `root` does in each of git's worktrees, the main one first.
pub fn checkouts(root: &Utf8Path) -> Result<Vec<Utf8PathBuf>, Fault> {
    let prefix = git::prefix(root)?;
    // Without `-z`, which git knows only from 2.36 on.
    let listing = git::text(root, &["worktree", "list", "--porcelain"])?;
    let tops = listing.lines().filter_map(|line| line.strip_prefix("worktree "));
    Ok(tops.map(|top| Utf8Path::new(top).join(&prefix).components().collect()).collect())
}

/// The checkouts other than `root` that exist. Without git there are none.
pub fn siblings(root: &Utf8Path) -> Vec<Utf8PathBuf> {
    let here = root.canonicalize_utf8().ok();
    let folders =
        checkouts(root).into_iter().flatten().filter_map(|it| it.canonicalize_utf8().ok());
    folders.filter(|it| Some(it) != here.as_ref()).collect()
}

/// The sole right to hand out identifiers. It ends when it is dropped, or when the process does.
#[must_use]
pub struct Turn {
    _lock: File,
}

impl Turn {
    /// Waits for the writers that came first, in any worktree.
    pub fn wait(root: &Utf8Path) -> Result<Turn, Fault> {
        let lock = |folder: Utf8PathBuf| {
            fs::create_dir_all(&folder)?;
            let file =
                File::options().append(true).create(true).open(folder.join("headwater-turn"));
            file.and_then(|file| file.lock().map(|()| Turn { _lock: file }))
        };
        // A sandbox may let a process write the checkout but not git's own folder.
        let common = git::common_folder(root).ok();
        if let Some(turn) = common.and_then(|it| lock(it).ok()) {
            return Ok(turn);
        }
        lock(root.join(".headwater/cache")).map_err(|error| {
            let message = format!("cannot lock a file in `.headwater/cache`: {error}");
            Fault::new(message, "check the folder's permissions")
        })
    }
}
