//! Starts one parent session after another, so that none grows long and dear.

use std::fs;
use std::mem;
use std::process::Command;
use std::time::Duration;

use headwater_engine::process::{Ending, stream_lines};
use headwater_engine::{Fault, FileLock};
use serde_json::Value;

use super::settings::Supervision;
use super::state::{Event, State};
use super::{Run, SETTINGS_PATH, Settings};
use crate::shell::cannot_run;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Finished,
    /// The run was closed with issues that were never begun.
    Closed,
    Budget,
    /// There is a budget, and a session did not say what it cost.
    UnknownCost,
    Sessions,
    Stalled,
}

pub fn supervise(
    run: &Run,
    settings: &Settings,
    mut show: impl FnMut(&str),
) -> Result<Stop, Fault> {
    let limits = &settings.supervise;
    let script = limits.command.as_deref().ok_or_else(|| {
        let remedy = "set `supervise.command` to one that prints the agent's event stream";
        Fault::new("no command starts a parent session", remedy).in_file(SETTINGS_PATH)
    })?;
    let _lock = take_charge(run)?;
    let mut stalls = 0;
    loop {
        let before = run.state()?;
        let cost_is_known = before.sessions.last().is_none_or(Option::is_some);
        let stops = [
            (before.is_finished(), Stop::Finished),
            (run.is_closed(), Stop::Closed),
            (limits.budget_cents.is_some_and(|it| before.spent_cents() >= it.into()), Stop::Budget),
            (limits.budget_cents.is_some() && !cost_is_known, Stop::UnknownCost),
            (
                limits.max_sessions.is_some_and(|it| before.sessions.len() >= it as usize),
                Stop::Sessions,
            ),
            (stalls >= limits.stalls.max(1), Stop::Stalled),
        ];
        let _ = fs::remove_file(run.drain_path());
        if let Some((_, stop)) = stops.into_iter().find(|it| it.0) {
            return Ok(stop);
        }
        show(&format!("session {}: {} merged so far", before.sessions.len() + 1, before.merged()));
        run.record(|_| Ok(Some(Event::SessionStart)))?;
        let cost = session(run, script, limits, before.merged(), &mut show)?;
        let after = run.record(|_| Ok(cost.map(|cents| Event::SessionCost { cents })))?;
        stalls = if after.moves > before.moves { 0 } else { stalls + 1 };
    }
}

/// Records what the last session cost, if it ended without saying.
pub fn settle_cost(run: &Run, cents: u64) -> Result<(), Fault> {
    let _lock = take_charge(run)?;
    let settle = |state: &State| match state.sessions.last() {
        Some(None) => Ok(Some(Event::SessionCost { cents })),
        _ => Err(Fault::new("no session has an unknown cost", "leave out `--last-cost`")),
    };
    run.record(settle).map(drop)
}

/// Runs one session, and returns its cost in cents if it told it.
fn session(
    run: &Run,
    script: &str,
    limits: &Supervision,
    merged_before: usize,
    show: &mut impl FnMut(&str),
) -> Result<Option<u64>, Fault> {
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(run.checkout());
    let (mut cost, mut drained, mut last_words) = (None, None, String::new());
    let mut folded = 0;
    let mut has_merged_enough = || {
        let size = run.events_size();
        mem::replace(&mut folded, size) != size
            && run.state().is_ok_and(|it| it.merged() >= merged_before + limits.merges as usize)
    };
    let watch = |line: &[u8]| {
        let Ok(event) = serde_json::from_slice::<Value>(line) else {
            if !line.trim_ascii().is_empty() {
                last_words = format!(", after `{}`", String::from_utf8_lossy(line).trim());
            }
            return;
        };
        // The figure is a running total.
        cost = event["total_cost_usd"].as_f64().map(cents).or(cost);
        if drained.is_some() {
            return;
        }
        let why = if context_of(&event) >= limits.context_tokens.into() {
            "the context is long"
        } else if has_merged_enough() {
            "it has merged its share"
        } else {
            return;
        };
        show(&format!("draining the session: {why}"));
        drained = Some(run.replace("drain", &format!("{why}\n")));
    };
    let ending = stream_lines(command, b"", Duration::from_secs(limits.timeout.into()), watch)
        .map_err(cannot_run("sh"))?;
    match ending {
        Ending::TimedOut => show("the session timed out"),
        Ending::Exited(status) if !status.success() => {
            show(&format!("the session failed ({status}){last_words}; see `supervise.command`"))
        }
        Ending::Exited(_) => {}
    }
    drained.transpose()?;
    Ok(cost)
}

/// Rounds up, but not for the error of a float, in which 0.07 times 100 is over 7.
fn cents(dollars: f64) -> u64 {
    (dollars * 100.0 - 1e-6).ceil() as u64
}

/// The tokens that a call of the parent read. A subagent's calls do not count.
fn context_of(event: &Value) -> u64 {
    if event["type"] != "assistant" || !event["parent_tool_use_id"].is_null() {
        return 0;
    }
    let parts = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
    parts
        .iter()
        .filter_map(|it| event["message"]["usage"][it].as_u64())
        .fold(0, u64::saturating_add)
}

fn take_charge(run: &Run) -> Result<FileLock, Fault> {
    let busy = Fault::new("this run has a supervisor", "end that one first");
    FileLock::take(&run.folder().join("supervisor"), busy)
}
