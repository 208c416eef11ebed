//! Lets a test fail any one operation of a commit. A release build has none of this.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// With `HEADWATER_FAIL=full:N` the Nth call fails as on a full disk, and with `kill:N` the process
/// ends there.
pub(super) fn failpoint() -> io::Result<()> {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    if !cfg!(debug_assertions) {
        return Ok(());
    }
    let number = (CALLS.fetch_add(1, Relaxed) + 1).to_string();
    match std::env::var("HEADWATER_FAIL").unwrap_or_default().split_once(':') {
        Some(("full", at)) if at == number => Err(io::ErrorKind::StorageFull.into()),
        Some(("kill", at)) if at == number => std::process::exit(137),
        _ => Ok(()),
    }
}
