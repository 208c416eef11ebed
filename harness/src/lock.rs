//! Locks on files. The system frees one when its holder dies, so none is ever stale.

use std::fs::{File, TryLockError};

use camino::Utf8Path;
use headwater_engine::Fault;

pub(crate) fn wait(path: &Utf8Path) -> Result<File, Fault> {
    let file = File::options().create(true).append(true).open(path);
    file.and_then(|it| it.lock().map(|()| it)).map_err(Fault::cannot("lock", path))
}

/// Fails with `when_held` in place of waiting.
pub(crate) fn take(path: &Utf8Path, when_held: Fault) -> Result<File, Fault> {
    let file = File::options()
        .create(true)
        .append(true)
        .open(path)
        .map_err(Fault::cannot("open", path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(when_held),
        Err(TryLockError::Error(error)) => Err(Fault::cannot("lock", path)(error)),
    }
}
