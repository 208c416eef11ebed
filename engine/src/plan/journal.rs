//! The record of a commit in progress, by which the next run undoes one that was interrupted.
//!
//! Its first byte is `P` while the commit is pending and `D` once it is done. JSON follows.

use std::fs;
use std::io::{self, Write};

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use super::failpoint::failpoint;
use super::step::{Step, remove_if_there};
use crate::git::Repository;
use crate::{Fault, FileLock, Logged, path, write};

const JOURNAL_PATH: &str = ".headwater-journal";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    version: u32,
    /// The identity of the root. A journal from elsewhere may touch nothing outside it.
    root: u64,
    pub(super) steps: Vec<Step>,
}

/// Undoes a commit that was interrupted, if there was one, and returns whether it did.
pub fn recover(root: &Utf8Path) -> Result<bool, Fault> {
    if root.join(JOURNAL_PATH).symlink_metadata().is_err() {
        return Ok(false);
    }
    // If its writer is alive, this waits for the commit to end.
    let _lock = FileLock::wait_for_folder(root)?;
    Journal::recover(root)
}

impl Journal {
    pub(super) fn begin(root: &Utf8Path, steps: Vec<Step>) -> io::Result<Journal> {
        let journal = Journal { version: VERSION, root: write::identity(root)?, steps };
        failpoint()?;
        let mut file = fs::File::create_new(root.join(JOURNAL_PATH))?;
        let bytes = [b"P", &*serde_json::to_vec(&journal)?].concat();
        let written =
            failpoint().and_then(|()| file.write_all(&bytes)).and_then(|()| file.sync_all());
        written.inspect_err(|_| _ = fs::remove_file(root.join(JOURNAL_PATH))).map(|()| journal)
    }

    /// From here on the commit stands. Changing one byte needs no space on the disk.
    pub(super) fn mark_done(root: &Utf8Path) -> io::Result<()> {
        failpoint()?;
        let mut file = fs::File::options().write(true).open(root.join(JOURNAL_PATH))?;
        file.write_all(b"D").and_then(|()| file.sync_all())
    }

    /// Removes the backups of a commit that is done, wherever its moves have taken them.
    pub(super) fn clean_up(&self, root: &Utf8Path) -> io::Result<()> {
        let moves = self.steps.iter().filter_map(|it| match it {
            Step::Move { from, to } => Some((from, to)),
            _ => None,
        });
        let folders: Vec<_> = moves.filter(|(_, to)| root.join(to).is_dir()).collect();
        for file in self.steps.iter().flat_map(Step::scratch_files) {
            let carry =
                |file: String, (from, to): &(&String, &String)| match path::is_under(&file, from) {
                    true => format!("{to}{}", &file[from.len()..]),
                    false => file,
                };
            failpoint()?;
            remove_if_there(&root.join(folders.iter().fold(file.to_owned(), carry)))?;
        }
        failpoint()?;
        fs::remove_file(root.join(JOURNAL_PATH))
    }

    /// If a step cannot be undone, the journal stays for the next run.
    pub(super) fn roll_back(&self, root: &Utf8Path) -> Result<(), Fault> {
        for step in self.steps.iter().rev() {
            step.undo(root)
                .map_err(Fault::cannot("undo an unfinished change to", step.path().as_ref()))?;
        }
        fs::remove_file(root.join(JOURNAL_PATH))
            .map_err(Fault::cannot("remove", JOURNAL_PATH.as_ref()))
    }

    /// The caller holds the lock.
    pub(super) fn recover(root: &Utf8Path) -> Result<bool, Fault> {
        let (file, failed) = (root.join(JOURNAL_PATH), Fault::cannot("use", JOURNAL_PATH.as_ref()));
        let Ok(metadata) = file.symlink_metadata() else { return Ok(false) };
        let foreign = || {
            let message = "this record of an unfinished change comes from another checkout";
            Fault::new(message, "remove it").in_file(JOURNAL_PATH)
        };
        if !metadata.is_file() || is_tracked(root)? {
            return Err(foreign());
        }
        let bytes = fs::read(&file).map_err(failed)?;
        let Some(journal) =
            serde_json::from_slice::<Journal>(bytes.get(1..).unwrap_or_default()).logged()
        else {
            // It was cut short, and nothing is done before it is whole.
            return fs::remove_file(&file).map(|()| false).map_err(failed);
        };
        if journal.version != VERSION {
            return Err(Fault::unknown_version(VERSION).in_file(JOURNAL_PATH));
        }
        let is_inside =
            |it: &str| write::is_plain(it.as_ref()) && write::destination(root, it).is_ok();
        let is_ours = journal.root == write::identity(root).map_err(failed)?;
        if !is_ours && !journal.steps.iter().flat_map(Step::paths).all(is_inside) {
            return Err(foreign());
        }
        match bytes[0] {
            b'D' => journal.clean_up(root).map(|()| false).map_err(failed),
            _ => journal.roll_back(root).map(|()| true),
        }
    }
}

fn is_tracked(root: &Utf8Path) -> Result<bool, Fault> {
    let Some(repository) = Repository::around(root)? else { return Ok(false) };
    Ok(repository.index()?.tracks(&(repository.prefix_of(root) + JOURNAL_PATH)))
}
