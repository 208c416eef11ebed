//! Tries what is installed.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use camino::Utf8Path;
use headwater_engine::{Database, Fault, Options};
use headwater_queries::check::{Rule, check};
use headwater_queries::host::Host;
use jiff::civil::Date;
use serde::Serialize;

use crate::hosts::{self, Sample};
use crate::scripts::{GATE, GUARD, ORIENT};
use crate::{Request, Target, harness, installed, plan, read_receipt};

#[derive(Serialize)]
pub struct Probe {
    /// Absent for what every target needs.
    pub target: Option<Target>,
    pub subject: String,
    /// What is wrong, and what to do.
    pub problem: Option<String>,
}

pub fn examine(root: &Utf8Path, today: Date) -> Result<Vec<Probe>, Fault> {
    let mut probes = Vec::new();
    let mut note = |target, subject: &str, result: Result<(), String>| {
        probes.push(Probe { target, subject: subject.to_owned(), problem: result.err() });
    };
    note(None, "`headwater` for the hooks", binary(root));
    let lock = Database::open(root, Options::new(today, true));
    let has_lock = lock.is_ok();
    note(None, "the lock", lock.map_err(|it| it.to_string()).and_then(is_current));
    for target in installed(root)? {
        let files = files(root, today, target);
        // Scripts that are not as we wrote them are not ours to run, and none answers with no lock.
        let can_run = files.is_ok() && has_lock;
        note(Some(target), "files", files);
        if !can_run {
            continue;
        }
        if !matches!(target, Target::Github | Target::Orchestration) {
            note(Some(target), "the gate", gate(root));
        }
        if target == Target::Harness {
            note(Some(target), "the guards at a commit", guards(root));
            for host in harness::hosts(&read_receipt(root)?) {
                let subject = format!("the orientation gate of {}", host.name());
                note(Some(target), &subject, orientation(root, host));
            }
        }
        for sample in target.host().into_iter().flat_map(|it| hosts::samples(it, root)) {
            note(Some(target), &format!("the {} hook", sample.event), hook(root, &sample));
        }
    }
    Ok(probes)
}

fn binary(root: &Utf8Path) -> Result<(), String> {
    let version = shell(root, &with_binary("--version"), "")?.stdout;
    match String::from_utf8_lossy(&version).trim() {
        concat!("headwater ", env!("CARGO_PKG_VERSION")) => Ok(()),
        "" => {
            Err("it is neither in the project nor on the PATH, so every hook is silent; install it"
                .into())
        }
        other => Err(format!("that is `{other}`, not this program; put this one first")),
    }
}

/// A command line for the binary that the hooks would find.
fn with_binary(arguments: &str) -> String {
    format!(
        "{}\nfind_headwater \"$PWD\"; headwater {arguments}",
        include_str!("../kit/hooks/find.sh")
    )
}

fn is_current(mut db: Database) -> Result<(), String> {
    db.answer(|db| match check(db).findings.iter().find(|it| it.rule == Rule::LockStale) {
        Some(it) => Err(format!("{}; {}", it.message, it.remedy)),
        None => Ok(()),
    })
}

fn files(root: &Utf8Path, today: Date, target: Target) -> Result<(), String> {
    let site = plan(root, today, &[target], Request::Install(None)).map_err(|it| it.to_string())?;
    match Vec::from_iter(site.stale_files()).join(", ") {
        paths if paths.is_empty() => Ok(()),
        paths => Err(format!("out of date: {paths}; run `headwater install {target}`")),
    }
}

/// The gate fails open, so only the engine's own verdict shows whether its silence is right.
fn gate(root: &Utf8Path) -> Result<(), String> {
    let passes = |command: &str| shell(root, command, "").map(|it| it.status.success());
    if passes(&format!("sh {GATE}"))? == passes(&with_binary("check --gate"))? {
        return Ok(());
    }
    Err("it does not give the verdict of `headwater check --gate`; run that to see why".into())
}

fn guards(root: &Utf8Path) -> Result<(), String> {
    let output = shell(root, &format!("sh {GUARD}"), "")?;
    match output.status.success() {
        true => binary(root)
            .map_err(|_| "they do not run; check that `headwater` is on the PATH".into()),
        false => Err("they would refuse one now; run `headwater guard` to see why".into()),
    }
}

/// A malformed event has to be denied, and trying one leaves no conversation's state behind.
fn orientation(root: &Utf8Path, host: Host) -> Result<(), String> {
    let command = format!("unset HEADWATER_ORIENT; sh {ORIENT} {}", host.name());
    let payload = "no event".into();
    hook(root, &Sample { event: String::new(), command, payload, expects: "deny" })
}

fn hook(root: &Utf8Path, sample: &Sample) -> Result<(), String> {
    let output = shell(root, &sample.command, &sample.payload.to_string())?;
    let problem = if !output.status.success() || !output.stderr.is_empty() {
        format!("it failed ({}): {}", output.status, String::from_utf8_lossy(&output.stderr).trim())
    } else if !String::from_utf8_lossy(&output.stdout).contains(sample.expects) {
        format!("its answer lacks `{}`", sample.expects)
    } else {
        return Ok(());
    };
    Err(format!("{problem}; check that `headwater` is on the PATH"))
}

fn shell(root: &Utf8Path, script: &str, input: &str) -> Result<Output, String> {
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(root).env("CLAUDE_PROJECT_DIR", root);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let output = command.spawn().and_then(|mut child| {
        // A hook is free to leave its input unread.
        let _ = child.stdin.take().map(|mut it| it.write_all(input.as_bytes()));
        child.wait_with_output()
    });
    output.map_err(|error| format!("cannot run `sh`: {error}; hooks need a POSIX shell"))
}
