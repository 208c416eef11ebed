//! Writes that an interruption cannot tear.

#![expect(clippy::disallowed_methods, reason = "this is where files are written")]

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};

use camino::Utf8Path;

/// Replaces or creates a file in one step, keeping its mode and any symbolic link to it.
pub fn atomically(path: &Utf8Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize_utf8().unwrap_or_else(|_| path.to_owned());
    Ok(draft(&path, bytes)?.persist(&path)?)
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

/// A temporary file beside `path` that holds the bytes and has its mode, ready to be renamed.
pub(crate) fn draft(path: &Utf8Path, bytes: &[u8]) -> io::Result<tempfile::TempPath> {
    let folder = path.parent().unwrap_or(Utf8Path::new("."));
    fs::create_dir_all(folder)?;
    // Creating the file ourselves gives it the user's default mode, not a private one.
    let mut draft = tempfile::Builder::new()
        .prefix(".headwater-")
        .make_in(folder, |at| fs::File::create_new(at))?;
    draft.write_all(bytes)?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    Ok(draft.into_temp_path())
}
