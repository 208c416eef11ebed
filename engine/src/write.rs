//! Writes that an interruption cannot tear, and that no symbolic link leads out of the repository.
//!
//! A change to the repository's own files goes through a [`Plan`](crate::plan::Plan).

#![expect(clippy::disallowed_methods, reason = "this is where files are written")]

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

use crate::{Fault, Logged, git};

/// Where a write to a path from the root lands, with symbolic links followed.
///
/// Anybody can commit a link, so one that leaves the checkout or enters `.git` is refused. A path
/// that does so as it is spelled, as that of a git hook does, is the caller's own choice.
pub fn destination(root: &Utf8Path, path: &str) -> Result<Utf8PathBuf, Fault> {
    let real = real_path(&root.join(path)).map_err(Fault::cannot("follow", path.as_ref()))?;
    let top = git::top(root).unwrap_or_else(|| root.to_owned());
    let top = real_path(&top).map_err(Fault::cannot("open", &top))?;
    if !is_plain(path.as_ref()) || real.strip_prefix(top).is_ok_and(is_plain) {
        return Ok(real);
    }
    let message = format!(
        "a symbolic link leads this to {real}, outside the repository, so nothing was written"
    );
    Err(Fault::new(message, "put the real file or folder in place of the link").in_file(path))
}

/// Whether a path stays below its start, and out of git's own folder.
pub(crate) fn is_plain(path: &Utf8Path) -> bool {
    path.components().all(|it| match it {
        Utf8Component::Normal(name) => !name.eq_ignore_ascii_case(".git"),
        other => other == Utf8Component::CurDir,
    })
}

/// Like `canonicalize`, for a path whose end need not exist.
fn real_path(path: &Utf8Path) -> io::Result<Utf8PathBuf> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match (path.canonicalize_utf8(), path.parent().zip(path.file_name())) {
        (Err(error), Some((parent, name))) if matches!(error.kind(), NotFound | NotADirectory) => {
            let parent = real_path(if parent == "" { ".".into() } else { parent })?;
            // A loop of links is another kind of error, so this ends.
            match parent.join(name).read_link_utf8() {
                Ok(target) => real_path(&parent.join(target)),
                Err(_) => Ok(parent.join(name)),
            }
        }
        (real, _) => real,
    }
}

/// Replaces or creates a file of our own in one step. A symbolic link there is replaced too.
pub fn atomically(path: &Utf8Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    into_existing_folder(path, bytes)
}

/// The same, but it fails if the folder is gone.
pub(crate) fn into_existing_folder(path: &Utf8Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Utf8Path::new("."));
    // Creating the file ourselves gives it the user's default mode, not a private one.
    let mut draft = tempfile::Builder::new()
        .prefix(".headwater-")
        .make_in(folder, |at| fs::File::create_new(at))?;
    fill(draft.as_file_mut(), bytes, path)?;
    Ok(draft.into_temp_path().persist(path)?)
}

/// Writes a new file that is to replace `old`, gives it that one's mode and owner, and waits for
/// the disk.
pub(crate) fn fill(file: &mut fs::File, bytes: &[u8], old: &Utf8Path) -> io::Result<()> {
    if let Some(old) = old.symlink_metadata().ok().filter(fs::Metadata::is_file) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but anybody may choose among their own groups.
            let owned = fchown(&*file, Some(old.uid()), Some(old.gid()));
            owned.or_else(|_| fchown(&*file, None, Some(old.gid()))).logged();
        }
        file.set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()
}

/// Adds a line to a file, or creates it, and waits for the disk. A last line that a kill left
/// unfinished is ended first, so that it does not swallow this one.
pub fn append_line(path: &Utf8Path, line: &str) -> io::Result<()> {
    append_line_to(&mut open_to_append(path)?, line)
}

pub(crate) fn open_to_append(path: &Utf8Path) -> io::Result<fs::File> {
    fs::File::options().create(true).read(true).append(true).open(path)
}

pub(crate) fn append_line_to(file: &mut fs::File, line: &str) -> io::Result<()> {
    let mut last = *b"\n";
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    let gap = if last == *b"\n" { "" } else { "\n" };
    file.write_all(format!("{gap}{line}\n").as_bytes())?;
    file.sync_data()
}

/// A number that tells this folder from any copy of it, and that nobody can know in advance.
pub(crate) fn identity(folder: &Utf8Path) -> io::Result<u64> {
    let metadata = folder.metadata()?;
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0;
    Ok(xxhash_rust::xxh3::xxh3_64(format!("{inode} {:?}", metadata.created().ok()).as_bytes()))
}
