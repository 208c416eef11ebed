//! The numbers that new rows claim, and the commands that measure them.

use std::collections::{HashMap, HashSet};
use std::process::Command;
use std::time::Duration;

use headwater_engine::process::{Ending, stream_lines};
use headwater_engine::{Fault, git};

use super::{Context, Entry};
use crate::config::CONFIG_PATH;

/// A count of these is a claim even if nothing measures it.
const TESTS: &str = "tests";
/// Beside one of these words, a number is a difference and no total.
const DIFFERENCES: &[&str] = &[
    "add", "adds", "added", "new", "more", "fewer", "remove", "removes", "removed", "fix", "fixed",
    "fixes",
];
/// These may stand between a number and what it counts.
const QUALIFIERS: &[&str] = &["passing", "green"];

/// Takes each measurement once at most, and only if a row needs it.
pub(super) struct Meter<'a> {
    cx: &'a Context<'a>,
    taken: HashMap<&'a str, Result<f64, String>>,
}

impl<'a> Meter<'a> {
    pub(super) fn new(cx: &'a Context<'a>) -> Meter<'a> {
        Meter { cx, taken: HashMap::new() }
    }

    /// Only the newest row that claims a measurement speaks of the tree as it is now.
    pub(super) fn check(&mut self, rows: &[Entry<'_>]) -> Vec<Fault> {
        let cx = self.cx;
        let mut names: Vec<_> = cx.config.measurements.keys().map(String::as_str).collect();
        if !names.iter().any(|it| singular(it) == singular(TESTS)) {
            names.push(TESTS);
        }
        let (mut faults, mut settled) = (Vec::new(), HashSet::new());
        for (row, [_, _, landed, proof]) in rows {
            for &name in &names {
                let claimed = [landed, proof].map(|it| claims(&it.plain, name)).concat();
                if claimed.is_empty() || !settled.insert(name) {
                    continue;
                }
                let measured = self.taken.entry(name).or_insert_with(|| measure(cx, name));
                let wrong = claimed.into_iter().filter_map(|it| compare(it, name, measured));
                faults.extend(wrong.map(|it| it.at(row.span)));
            }
        }
        faults
    }
}

fn compare(claim: f64, name: &str, measured: &Result<f64, String>) -> Option<Fault> {
    let but = |problem| format!("this row claims {claim} {name}, but {problem}");
    match measured {
        Ok(measured) if *measured == claim => None,
        Ok(measured) => {
            let message = but(format!("the measurement gives {measured}"));
            Some(Fault::new(message, "write what was measured"))
        }
        Err(why) => Some(Fault::new(
            but(format!("it cannot be measured: {why}")),
            format!("reword the row, or give `measurements.{name}` in {CONFIG_PATH} a `command`"),
        )),
    }
}

fn measure(cx: &Context<'_>, name: &str) -> Result<f64, String> {
    let measurement = cx.config.measurements.get(name).ok_or("no measurement is configured")?;
    let (script, seconds) = (&measurement.command, measurement.timeout.unwrap_or(600));
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(cx.db.root());
    // In a commit hook these would point a suite's scratch repositories at the user's index.
    for variable in git::LOCAL_VARIABLES {
        command.env_remove(variable);
    }
    let mut last = String::new();
    let ending = stream_lines(command, b"", Duration::from_secs(seconds.into()), |line| {
        if !line.trim_ascii().is_empty() {
            last = String::from_utf8_lossy(line).into_owned();
        }
    });
    match ending.map_err(|error| format!("`sh` did not start: {error}"))? {
        Ending::TimedOut => Err(format!("`{script}` ran for more than {seconds} s")),
        Ending::Exited(status) if !status.success() => {
            Err(format!("`{script}` ended with {status}"))
        }
        Ending::Exited(_) => match Vec::from_iter(tokens(&last).into_iter().filter_map(number))[..]
        {
            [number] => Ok(number),
            _ => Err(format!("the last line of `{script}` does not hold exactly one number")),
        },
    }
}

/// The numbers in `42 tests`, `42 passing tests`, `42/42 tests` and `tests: 42`.
fn claims(text: &str, name: &str) -> Vec<f64> {
    let text = text.to_lowercase();
    let mut tokens = tokens(&text);
    tokens.retain(|it| !QUALIFIERS.contains(it));
    let name: Vec<_> = name.split([' ', '_']).map(singular).collect();
    let at =
        |index: Option<usize>| index.and_then(|it| tokens.get(it)).copied().unwrap_or_default();
    let claim = |start: usize| {
        let end = start + name.len();
        tokens
            .get(start..end)
            .filter(|it| it.iter().map(|it| singular(it)).eq(name.iter().cloned()))?;
        if matches!(at(Some(end)), ":" | "=")
            && let Some(number) = number(at(Some(end + 1)))
        {
            return Some(number);
        }
        let is_difference =
            [start.checked_sub(2), Some(end)].iter().any(|it| DIFFERENCES.contains(&at(*it)));
        number(at(start.checked_sub(1))).filter(|_| !is_difference)
    };
    (0..tokens.len()).filter_map(claim).collect()
}

/// Words, numbers and the marks between them. `PAY-3` and `tests/a.rs` are words.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for word in text.split_inclusive([' ', '\t', ':', '=', '(']).map(str::trim) {
        let bare = word.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '%' && c != '/');
        tokens.extend([bare, &word[bare.len()..]].into_iter().filter(|it| !it.is_empty()));
    }
    tokens
}

fn number(token: &str) -> Option<f64> {
    let total =
        token.rsplit_once('/').filter(|it| it.0.parse::<u64>().is_ok()).map_or(token, |it| it.1);
    let digits = total.trim_end_matches('%').replace([',', '_'], "");
    digits.starts_with(|c: char| c.is_ascii_digit()).then(|| digits.parse().ok()).flatten()
}

fn singular(word: &str) -> String {
    word.to_lowercase().trim_end_matches('s').to_owned()
}
