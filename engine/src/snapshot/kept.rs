//! Values and notes that a later process asks for by name. Each has a file in `kept/`, for a week.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use camino::Utf8PathBuf;
use rkyv::rancor::Failure;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Snapshot, Storable, ensure_folder, to_bytes};
use crate::Logged;

const WEEK: Duration = Duration::from_secs(7 * 24 * 60 * 60);

impl Snapshot {
    /// Keeps a value in a file of its own for a week. Unlike a save, this never gives way.
    pub(crate) fn keep<T: Storable>(&self, name: &str, version: u64, value: &T) -> io::Result<()> {
        self.expire(".kept", fs::remove_file)?;
        let path = self.kept_path(name);
        let bytes = to_bytes(value).ok_or(io::ErrorKind::InvalidData)?;
        let seal = self.seal(version, xxh3_64(&bytes));
        // The seal tells a torn file, so nothing waits for the disk.
        let folder = path.with_file_name("");
        let mut draft = tempfile::Builder::new()
            .suffix(".kept")
            .make_in(folder, |it| fs::File::create_new(it))?;
        [&seal.to_le_bytes(), &*bytes].iter().try_for_each(|it| draft.write_all(it))?;
        // Renaming over a file would make ext4 write the new one out at once.
        let _ = fs::remove_file(&path);
        Ok(draft.into_temp_path().persist(path)?)
    }

    pub(crate) fn recall<T: Storable>(&self, name: &str, version: u64) -> Option<T> {
        let bytes = fs::read(Some(self.kept_path(name)).filter(|it| it.is_file())?).logged()?;
        let (seal, bytes) = bytes.split_first_chunk()?;
        let is_sealed = u64::from_le_bytes(*seal) == self.seal(version, xxh3_64(bytes));
        is_sealed.then(|| rkyv::from_bytes::<T, Failure>(bytes).logged())?
    }

    /// Notes a key under a name, for a week. Of those who note one key at once, one gets `true`.
    pub(crate) fn note(&self, name: &str, key: &str) -> io::Result<bool> {
        if !self.notes_path(name).is_dir() {
            self.expire(".notes", fs::remove_dir_all)?;
            ensure_folder(&self.notes_path(name))?;
        }
        let file = format!("{:016x}", xxh3_64_with_seed(key.as_bytes(), self.build));
        match fs::File::create_new(self.notes_path(name).join(file)) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            result => result.map(|_| true),
        }
    }

    pub(crate) fn forget_notes(&self, name: &str) {
        fs::remove_dir_all(self.notes_path(name)).logged();
    }

    /// Makes sure that `kept/` may be written, and removes what has lain there for a week.
    fn expire(&self, suffix: &str, remove: impl Fn(PathBuf) -> io::Result<()>) -> io::Result<()> {
        self.create_folder()?;
        let folder = self.destination("kept")?;
        ensure_folder(&folder)?;
        for old in fs::read_dir(folder).into_iter().flatten().flatten() {
            let is_ours = old.file_name().to_str().is_some_and(|it| it.ends_with(suffix));
            // Another process may just have removed it.
            let age = || old.metadata().ok()?.modified().ok()?.elapsed().ok();
            if is_ours && age().is_some_and(|it| it > WEEK) {
                remove(old.path()).logged();
            }
        }
        Ok(())
    }

    /// The name is sealed too, so no folder or link that came with a clone can have it.
    fn notes_path(&self, name: &str) -> Utf8PathBuf {
        self.kept_path(&format!("{} {name}", self.build)).with_extension("notes")
    }

    fn kept_path(&self, name: &str) -> Utf8PathBuf {
        self.folder.join(format!("kept/{:016x}.kept", xxh3_64(name.as_bytes())))
    }
}
