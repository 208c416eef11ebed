//! Times the installed hooks over whole turns of an agent, and prints each median beside `git status`.
//!
//! `hooks FILE` names FILE in a prompt, reads it and appends a line to it. Run it in a scratch clone,
//! after `headwater install claude-code`.

use std::io::Write;
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, io};

use headwater_bench::process::{print_medians, time};
use serde_json::{Value, json};

const TURNS: usize = 21;

fn fire(script: &str, event: &str, mut payload: Value) -> io::Result<Duration> {
    payload["cwd"] = json!(env::current_dir()?);
    let start = Instant::now();
    let mut hook = Command::new("sh")
        .args([&format!(".headwater/hooks/{script}.sh"), "claude-code", event])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    serde_json::to_writer(hook.stdin.take().expect("it is piped"), &payload)?;
    match hook.wait_with_output()?.status.success() {
        true => Ok(start.elapsed()),
        false => Err(io::Error::other(format!("{script}.sh failed"))),
    }
}

fn turn(file: &str, number: usize) -> io::Result<Vec<Duration>> {
    let session = format!("bench-{}-{number}", std::process::id());
    let prompt = format!("raise the gas cost of storage writes in {file}");
    let tool =
        |name| json!({"session_id": session, "tool_name": name, "tool_input": {"file_path": file}});
    let mut times = vec![
        time(&["git", "status"])?,
        fire("intent", "UserPromptSubmit", json!({"session_id": session, "prompt": prompt}))?,
        fire("read", "PreToolUse", tool("Read"))?,
        fire("write", "PreToolUse", tool("Edit"))?,
    ];
    writeln!(fs::File::options().append(true).open(file)?, "\n// Edit {session}.")?;
    times.push(fire("write", "PostToolUse", tool("Edit"))?);
    times.push(fire("review", "Stop", json!({"session_id": session, "stop_hook_active": false}))?);
    Ok(times)
}

fn main() -> io::Result<ExitCode> {
    let Some(file) = env::args().nth(1) else {
        eprintln!("usage: hooks FILE");
        return Ok(ExitCode::FAILURE);
    };
    // The first turn fills the caches.
    turn(&file, 0)?;
    let turns = (1..=TURNS).map(|it| turn(&file, it)).collect::<io::Result<Vec<_>>>()?;
    let names = ["git status", "intent", "read", "before an edit", "after an edit", "review"];
    print_medians(&names, &turns);
    Ok(ExitCode::SUCCESS)
}
