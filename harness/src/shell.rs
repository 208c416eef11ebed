//! Runs the user's commands in a copy of the tree, and tells a red suite from one that did not finish.

use std::collections::VecDeque;
use std::io;
use std::process::Command;
use std::time::Duration;

use camino::Utf8Path;
use headwater_engine::process::{Ending, stream_lines};
use headwater_engine::{Fault, git};

const KEPT_LINES: usize = 20;
const KEPT_BYTES_OF_LINE: usize = 400;

/// Each would lead a tool back to the user's repository, or leave a mutated build in its cache.
const WAYS_BACK: [&str; 4] =
    ["CARGO_BUILD_BUILD_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_TARGET_DIR", "OLDPWD"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Green,
    Red,
    TimedOut,
    Signalled,
    NotRun,
}

pub(crate) struct Run {
    pub(crate) end: End,
    pub(crate) last_lines: Vec<String>,
}

impl End {
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            End::Green => "passed",
            End::Red => "failed",
            End::TimedOut => "timed out",
            End::Signalled => "was ended by a signal",
            End::NotRun => "names a command that is missing or cannot run",
        }
    }
}

pub(crate) fn run(folder: &Utf8Path, script: &str, timeout: Duration) -> Result<Run, Fault> {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {script}")]).current_dir(folder).env("PWD", folder);
    for name in WAYS_BACK.iter().chain(&git::LOCAL_VARIABLES) {
        shell.env_remove(name);
    }
    let mut lines = VecDeque::new();
    let keep = |line: &[u8]| {
        if lines.len() == KEPT_LINES {
            lines.pop_front();
        }
        let line = &line[..line.len().min(KEPT_BYTES_OF_LINE)];
        lines.push_back(String::from_utf8_lossy(line).into_owned());
    };
    let end = match stream_lines(shell, b"", timeout, keep).map_err(cannot_run("sh"))? {
        Ending::TimedOut => End::TimedOut,
        Ending::Exited(status) => match status.code() {
            Some(0) => End::Green,
            Some(126 | 127) => End::NotRun,
            // A shell reports the signal that ended its child as 128 and the signal's number.
            None | Some(129..=192) => End::Signalled,
            Some(_) => End::Red,
        },
    };
    Ok(Run { end, last_lines: lines.into() })
}

pub(crate) fn cannot_run(program: &str) -> impl Fn(io::Error) -> Fault {
    move |error| {
        Fault::new(format!("cannot run `{program}`: {error}"), "see that it is on the PATH")
    }
}
