//! Times whole commands in turns on a repository, and prints each median beside the first.
//!
//! `commands FILE COMMAND…` appends a line to FILE and stages it before each round, so every
//! command answers after one edit. With `--cold` in place of FILE, it deletes the cache instead. Run
//! it in a scratch clone.

use std::io::Write;
use std::process::ExitCode;
use std::{env, fs, io};

use headwater_bench::process::{forget_cache, time};

const ROUNDS: usize = 41;

fn main() -> io::Result<ExitCode> {
    let args: Vec<_> = env::args().skip(1).collect();
    let Some((file, commands @ [_, ..])) = args.split_first() else {
        eprintln!("usage: commands FILE|--cold COMMAND…");
        return Ok(ExitCode::FAILURE);
    };
    let mut times = vec![Vec::new(); commands.len()];
    // The first round fills the caches.
    for round in 0..=ROUNDS {
        for (command, times) in commands.iter().zip(&mut times) {
            if file == "--cold" {
                forget_cache();
            } else {
                writeln!(fs::File::options().append(true).open(file)?, "\nEdit {round}.")?;
                time(&["git", "add", file])?;
            }
            let time = time(&command.split_whitespace().collect::<Vec<_>>())?;
            times.extend((round > 0).then_some(time));
        }
    }
    times.iter_mut().for_each(|it| it.sort());
    let medians: Vec<_> = times.iter().map(|it| it[ROUNDS / 2].as_secs_f64()).collect();
    for (command, median) in commands.iter().zip(&medians) {
        println!("{:7.1} ms  {:5.2}x  {command}", median * 1000.0, median / medians[0]);
    }
    Ok(ExitCode::SUCCESS)
}
