//! A wait that ends while the agent's prompt cache is still warm.

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use headwater_engine::Fault;
use headwater_engine::process::{Ending, stream_lines};

use crate::shell::cannot_run;

/// A subagent's cache lasts five minutes, and its next turn has to start within them.
pub const MOST_SECONDS: u64 = 270;
pub(super) const FIRST_PAUSE: Duration = Duration::from_millis(100);
pub(super) const LONGEST_PAUSE: Duration = Duration::from_secs(15);

#[non_exhaustive]
pub struct Waited {
    pub is_met: bool,
    /// What the last attempt printed.
    pub output: String,
}

/// Repeats a command until it succeeds or the time is up.
pub fn wait(program: &str, args: &[String], seconds: u64) -> Result<Waited, Fault> {
    if seconds > MOST_SECONDS {
        let message = format!("a wait of over {MOST_SECONDS} s would outlast the prompt cache");
        return Err(Fault::new(message, "wait for less, and then again"));
    }
    let deadline = Instant::now() + Duration::from_secs(seconds);
    let left = || deadline.saturating_duration_since(Instant::now());
    let mut pause = FIRST_PAUSE;
    loop {
        let (mut command, mut output) = (Command::new(program), String::new());
        command.args(args);
        let keep = |line: &[u8]| output.extend([&*String::from_utf8_lossy(line), "\n"]);
        let ending = stream_lines(command, b"", left(), keep).map_err(cannot_run(program))?;
        let is_met = matches!(ending, Ending::Exited(status) if status.success());
        if is_met || left() <= pause {
            return Ok(Waited { is_met, output });
        }
        thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}
