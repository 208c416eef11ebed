//! One operation of a commit. Undoing is safe at any point, taken or not, and more than once.

use std::fs;
use std::io::{self, ErrorKind, Write};

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::failpoint::failpoint;
use crate::{Digest, path, write};

/// Paths start at the root, or are absolute.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    CreateFolder(String),
    Create {
        path: String,
        draft: String,
        digest: String,
    },
    Replace {
        path: String,
        draft: String,
        backup: String,
        digest: String,
    },
    /// For a file with several hard links, which a rename would part. The draft is renamed to
    /// `busy` while the file may be torn.
    Overwrite {
        path: String,
        draft: String,
        busy: String,
        backup: String,
        digest: String,
    },
    Remove {
        path: String,
        backup: String,
    },
    Move {
        from: String,
        to: String,
    },
}

impl Step {
    /// The file that a failure of this step is about.
    pub(super) fn path(&self) -> &str {
        self.paths()[0]
    }

    /// That file, and then every other that it touches.
    pub(super) fn paths(&self) -> Vec<&str> {
        match self {
            Step::CreateFolder(path) => vec![path],
            Step::Move { from, to } => vec![from, to],
            Step::Create { path, .. }
            | Step::Replace { path, .. }
            | Step::Overwrite { path, .. }
            | Step::Remove { path, .. } => {
                [&**path].into_iter().chain(self.scratch_files()).collect()
            }
        }
    }

    pub(super) fn scratch_files(&self) -> Vec<&str> {
        match self {
            Step::CreateFolder(_) | Step::Move { .. } => Vec::new(),
            Step::Create { draft, .. } => vec![draft],
            Step::Replace { draft, backup, .. } => vec![draft, backup],
            Step::Overwrite { draft, busy, backup, .. } => vec![draft, busy, backup],
            Step::Remove { backup, .. } => vec![backup],
        }
    }

    /// Does all that needs space on the disk, and changes no file of the user's.
    pub(super) fn prepare(
        &self,
        root: &Utf8Path,
        text: &str,
        is_executable: bool,
    ) -> io::Result<()> {
        let draft = |path: &str, draft: &str| {
            failpoint()?;
            let mut file = fs::File::create_new(root.join(draft))?;
            failpoint()?;
            write::fill(&mut file, text.as_bytes(), &root.join(path))?;
            if is_executable { make_executable(&file) } else { Ok(()) }
        };
        match self {
            Step::CreateFolder(path) => failpoint().and_then(|()| fs::create_dir(root.join(path))),
            Step::Create { path, draft: name, .. } => draft(path, name),
            Step::Replace { path, draft: name, .. } => draft(path, name),
            Step::Overwrite { path, draft: name, backup, .. } => {
                draft(path, name)?;
                failpoint()?;
                fs::copy(root.join(path), root.join(backup)).map(drop)
            }
            Step::Remove { .. } | Step::Move { .. } => Ok(()),
        }
    }

    pub(super) fn take(&self, root: &Utf8Path) -> io::Result<()> {
        let at = |path: &String| root.join(path);
        failpoint()?;
        match self {
            Step::CreateFolder(_) => Ok(()),
            Step::Create { path, draft, .. } => rename_to_free(&at(draft), &at(path)),
            Step::Replace { path, draft, backup, .. } => {
                // Some file systems have no hard links.
                fs::hard_link(at(path), at(backup))
                    .or_else(|_| fs::copy(at(path), at(backup)).map(drop))?;
                failpoint()?;
                fs::rename(at(draft), at(path))
            }
            Step::Overwrite { path, draft, busy, .. } => {
                fs::rename(at(draft), at(busy))?;
                failpoint()?;
                overwrite(&at(path), &at(busy))?;
                fs::remove_file(at(busy))
            }
            Step::Remove { path, backup } => fs::rename(at(path), at(backup)),
            Step::Move { from, to } => rename_to_free(&at(from), &at(to)),
        }
    }

    /// Leaves alone a file that somebody has edited since.
    pub(super) fn undo(&self, root: &Utf8Path) -> io::Result<()> {
        let at = |path: &String| root.join(path);
        let exists = |path: &String| at(path).symlink_metadata().is_ok();
        let holds = |path, digest: &str| {
            fs::read(at(path)).is_ok_and(|it| Digest::of(it).to_string() == digest)
        };
        match self {
            Step::Create { path, draft, digest } if !exists(draft) && holds(path, digest) => {
                fs::remove_file(at(path))?;
            }
            Step::Replace { path, draft, backup, digest }
                if !exists(draft) && exists(backup) && holds(path, digest) =>
            {
                fs::rename(at(backup), at(path))?;
            }
            Step::Overwrite { path, draft, busy, backup, digest }
                if !exists(draft) && exists(backup) && (exists(busy) || holds(path, digest)) =>
            {
                overwrite(&at(path), &at(backup))?;
            }
            Step::Remove { path, backup } if exists(backup) && !exists(path) => {
                fs::rename(at(backup), at(path))?;
            }
            Step::Move { from, to } if exists(to) && is_free(&at(to), &at(from)) => {
                fs::rename(at(to), at(from))?;
            }
            // It stays if somebody has put a file in it.
            Step::CreateFolder(path) => _ = fs::remove_dir(at(path)),
            _ => {}
        }
        // The draft goes last, because it is what shows that the step was never taken.
        self.scratch_files().into_iter().rev().try_for_each(|it| remove_if_there(&root.join(it)))
    }
}

pub(super) fn remove_if_there(path: &Utf8Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(())
        }
        removed => removed,
    }
}

/// Whether `from` can be renamed to `to` without replacing anything.
pub(super) fn is_free(from: &Utf8Path, to: &Utf8Path) -> bool {
    // Where letter case is ignored, the old entry answers to the new name, but is not listed by it.
    let is_itself = || {
        let is_new_name = |it: fs::DirEntry| it.file_name() == path::file_name(to.as_str());
        let folder = to.parent().map(Utf8PathBuf::from).unwrap_or_default();
        from.as_str().to_lowercase() == to.as_str().to_lowercase()
            && fs::read_dir(folder).is_ok_and(|it| !it.flatten().any(is_new_name))
    };
    to.symlink_metadata().is_err() || is_itself()
}

fn rename_to_free(from: &Utf8Path, to: &Utf8Path) -> io::Result<()> {
    match is_free(from, to) {
        true => fs::rename(from, to),
        false => Err(io::Error::new(ErrorKind::AlreadyExists, "something is already there")),
    }
}

fn overwrite(path: &Utf8Path, with: &Utf8Path) -> io::Result<()> {
    let (bytes, mut file) = (fs::read(with)?, fs::File::options().write(true).open(path)?);
    file.write_all(&bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

/// Whoever may read it may run it.
fn make_executable(file: &fs::File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = file.metadata()?.permissions().mode();
        file.set_permissions(fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
    }
    #[cfg(not(unix))]
    let _ = file;
    Ok(())
}
