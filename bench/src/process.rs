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

/// Prints the median of each column, and its ratio to the first.
pub fn print_medians(names: &[impl AsRef<str>], rounds: &[Vec<Duration>]) {
    let median = |column: usize| median(rounds.iter().map(|it| it[column].as_secs_f64()));
    for (column, name) in names.iter().enumerate() {
        let (time, name) = (median(column), name.as_ref());
        println!("{:7.1} ms  {:5.2}x  {name}", time * 1000.0, time / median(0));
    }
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
