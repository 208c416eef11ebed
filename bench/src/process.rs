//! What the benchmarks of whole processes share.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io};

/// The wall time of a command. Status 2 is how a link checker says that it found a dead link.
pub fn time(words: &[&str]) -> io::Result<Duration> {
    let start = Instant::now();
    let status = Command::new(words[0]).args(&words[1..]).stdout(Stdio::null()).status()?;
    match status.success() || status.code() == Some(2) {
        true => Ok(start.elapsed()),
        false => Err(io::Error::other(format!("`{}` failed", words.join(" ")))),
    }
}

/// Deletes the cache of the repository in the working directory.
pub fn forget_cache() {
    for folder in [".git/headwater-cache", ".headwater/cache"] {
        // At most one of them is there.
        let _ = fs::remove_dir_all(folder);
    }
}
