//! Times `drift` beside `git status` on each of the latest commits that changed code.
//!
//! `replay HEADWATER` checks those commits out as uncommitted changes, so run it in a scratch clone.

use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, io, thread};

use headwater_bench::process::{forget_cache, median, time};

const COMMITS: &str = "-n31";
const CODE: [&str; 5] = ["*.rs", "*.py", "*.ts", "*.js", "*.go"];

fn main() -> io::Result<ExitCode> {
    let Some(headwater) = env::args().nth(1) else {
        eprintln!("usage: replay HEADWATER");
        return Ok(ExitCode::FAILURE);
    };
    let drift = [&*headwater, "drift", "--base", "HEAD"];
    let log = Command::new("git")
        .args(["rev-list", "--first-parent", COMMITS, "HEAD", "--"])
        .args(CODE)
        .output()?;
    let (log, mut rows) = (String::from_utf8_lossy(&log.stdout), Vec::new());
    for commit in log.lines() {
        time(&["git", "checkout", "-qf", "--detach", commit])?;
        // Neither program trusts the times of files that were written within the last second.
        thread::sleep(Duration::from_millis(1100));
        time(&["git", "reset", "-q", "HEAD^"])?;
        let status = median_time(&["git", "status"], || {})?;
        rows.push([status, median_time(&drift, forget_cache)?, median_time(&drift, || {})?]);
        time(&["git", "reset", "-q", commit])?;
    }
    for (column, name) in ["git status", "cold drift", "warm drift"].iter().enumerate() {
        let millis = median(rows.iter().map(|it| it[column] * 1000.0));
        println!(
            "{millis:7.1} ms  {:5.2}x  {name}",
            median(rows.iter().map(|it| it[column] / it[0]))
        );
    }
    Ok(ExitCode::SUCCESS)
}

fn median_time(command: &[&str], prepare: fn()) -> io::Result<f64> {
    let run = |_| {
        prepare();
        time(command).map(|it| it.as_secs_f64())
    };
    Ok(median((0..5).map(run).collect::<io::Result<Vec<_>>>()?.into_iter()))
}
