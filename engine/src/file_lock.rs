//! Locks on files. The system frees one when its holder dies, so none is ever stale.

#![expect(clippy::disallowed_methods, reason = "a lock is no input")]

use std::fs::{File, TryLockError};

use camino::{Utf8Path, Utf8PathBuf};

use crate::{Fault, Logged};

/// A lock that ends when it is dropped.
#[must_use]
pub struct FileLock {
    pub(crate) path: Utf8PathBuf,
    pub(crate) file: File,
}

impl FileLock {
    /// Waits to be the only holder. The file is created if it is absent.
    pub fn wait(path: &Utf8Path) -> Result<FileLock, Fault> {
        let lock = FileLock::open(path)?;
        lock.file.lock().map_err(Fault::cannot("lock", path))?;
        Ok(lock)
    }

    /// Waits to be the only holder of a folder. On Unix that needs no file, and no right to write.
    pub(crate) fn wait_for_folder(folder: &Utf8Path) -> Result<FileLock, Fault> {
        let in_a_file = || {
            let identity = crate::write::identity(folder).map_err(Fault::cannot("open", folder))?;
            let name = std::env::temp_dir().join(format!("headwater-{identity:x}.lock"));
            FileLock::wait(Utf8Path::new(&name.to_string_lossy()))
        };
        // Windows opens no folder, and NFS locks only what is open for writing.
        let file = File::open(folder).and_then(|it| it.lock().map(|()| it)).logged();
        file.map_or_else(in_a_file, |file| Ok(FileLock { path: folder.to_owned(), file }))
    }

    /// Fails with `when_held` in place of waiting.
    pub fn take(path: &Utf8Path, when_held: Fault) -> Result<FileLock, Fault> {
        let lock = FileLock::open(path)?;
        match lock.file.try_lock() {
            Ok(()) => Ok(lock),
            Err(TryLockError::WouldBlock) => Err(when_held),
            Err(TryLockError::Error(error)) => Err(Fault::cannot("lock", path)(error)),
        }
    }

    /// Waits until no writer holds the file, which has to exist. Other readers may hold it too.
    pub fn wait_to_read(path: &Utf8Path) -> Result<FileLock, Fault> {
        let file = File::open(path).map_err(Fault::cannot("open", path))?;
        file.lock_shared().map_err(Fault::cannot("lock", path))?;
        Ok(FileLock { path: path.to_owned(), file })
    }

    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    fn open(path: &Utf8Path) -> Result<FileLock, Fault> {
        let file = crate::write::open_to_append(path).map_err(Fault::cannot("open", path))?;
        Ok(FileLock { path: path.to_owned(), file })
    }
}
