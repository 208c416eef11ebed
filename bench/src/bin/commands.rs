//! Times whole commands in turns on a repository, and prints each median beside the first.
//!
//! `commands FILE COMMAND…` appends a line to FILE and stages it before each round, so every
//! command answers after one edit. With `--cold` in place of FILE, it deletes the cache instead. Run
//! it in a scratch clone.

use std::io::Write;
use std::process::ExitCode;
use std::{env, fs, io};

use headwater_bench::process::{forget_cache, print_medians, time};

const ROUNDS: usize = 41;

fn main() -> io::Result<ExitCode> {
    let args: Vec<_> = env::args().skip(1).collect();
    let Some((file, commands @ [_, ..])) = args.split_first() else {
        eprintln!("usage: commands FILE|--cold COMMAND…");
        return Ok(ExitCode::FAILURE);
    };
    let round = |number| {
        let run = |command: &String| {
            if file == "--cold" {
                forget_cache();
            } else {
                writeln!(fs::File::options().append(true).open(file)?, "\nEdit {number}.")?;
                time(&["git", "add", file])?;
            }
            time(&command.split_whitespace().collect::<Vec<_>>())
        };
        commands.iter().map(run).collect()
    };
    // The first round fills the caches.
    let rounds = (0..=ROUNDS).map(round).collect::<io::Result<Vec<_>>>()?;
    print_medians(commands, &rounds[1..]);
    Ok(ExitCode::SUCCESS)
}
