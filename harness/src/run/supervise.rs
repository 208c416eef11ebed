//! Starts one parent session after another, since each turn of a long session costs more.

use std::cell::Cell;
use std::fs;
use std::mem;
use std::process::Command;
use std::time::Duration;

use headwater_engine::process::{Ending, stream_lines_within};
use headwater_engine::{Fault, FileLock};
use headwater_queries::host::Host;
use serde_json::Value;

use super::settings::Supervision;
use super::state::{Event, State};
use super::{Run, SETTINGS_PATH, Settings};
use crate::shell::cannot_run;

/// The variable that tells a session how many dollars it may spend.
const ALLOWANCE: &str = "HEADWATER_SESSION_USD";

/// A session may spend one of this many parts of the budget.
const SHARES: u32 = 4;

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
    let script = limits.command.as_deref().map_or_else(|| host_command(limits), Ok)?;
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
        let left = limits.budget_cents.map(|it| u64::from(it) - before.spent_cents());
        // A command that caps its own cost is charged the cap until it says what it spent. A kill
        // then costs the run one share of its budget, and needs nobody to settle it.
        let share = limits.budget_cents.map(|it| u64::from(it.div_ceil(SHARES)));
        let allowance = left.min(share).filter(|_| script.contains(ALLOWANCE));
        run.record(|_| Ok(allowance.map(|cents| Event::SessionCost { cents })))?;
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(run.checkout());
        command.envs(allowance.map(|it| (ALLOWANCE, format!("{}.{:02}", it / 100, it % 100))));
        let cost = session(run, command, limits, left, before.merged(), &mut show)?;
        let after = run.record(|_| Ok(cost.map(|cents| Event::SessionCost { cents })))?;
        stalls = if after.moves > before.moves { 0 } else { stalls + 1 };
    }
}

fn host_command(limits: &Supervision) -> Result<&'static str, Fault> {
    let refuse = |message: &str, remedy| Err(Fault::new(message, remedy).in_file(SETTINGS_PATH));
    match (limits.host, limits.budget_cents.is_some()) {
        (Host::ClaudeCode, true) => Ok(
            "claude -p /next-run --output-format stream-json --verbose --max-budget-usd \"$HEADWATER_SESSION_USD\" \
             --allowedTools Agent SendMessage Skill Read Grep Glob Edit Write Bash",
        ),
        (Host::ClaudeCode, false) => {
            refuse("an unattended run needs a budget", "set `supervise.budget_cents`")
        }
        (Host::Cursor, _) => refuse("no command is known for Cursor", "set `supervise.command`"),
        _ if limits.budget_cents.is_some() || limits.max_sessions.is_none() => refuse(
            "this host tells no cost, so only sessions can be limited",
            "replace `budget_cents` by `max_sessions`",
        ),
        (Host::Codex, _) => Ok("codex exec --json --sandbox workspace-write \
            --add-dir \"$(git rev-parse --path-format=absolute --git-common-dir)\" 'Follow the skill next-run.'"),
        (Host::Copilot, _) => {
            Ok("copilot -p 'Follow the skill next-run.' --output-format json --allow-all-tools")
        }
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
    command: Command,
    limits: &Supervision,
    cents_left: Option<u64>,
    merged_before: usize,
    show: &mut impl FnMut(&str),
) -> Result<Option<u64>, Fault> {
    let timeout = Cell::new(Duration::from_secs(limits.timeout.into()));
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
        if cost.zip(cents_left).is_some_and(|(cost, left)| cost >= left) {
            timeout.set(Duration::ZERO);
        }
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
    let ending = stream_lines_within(command, b"", &timeout, watch).map_err(cannot_run("sh"))?;
    match ending {
        Ending::TimedOut if timeout.get().is_zero() => show("the session was ended at the budget"),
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
