//! Lands what the parent ruled on, and then regenerates once.

use std::time::{Duration, Instant};
use std::{fs, thread};

use headwater_engine::{Fault, FileLock, git};

use super::board::{Landing, Trunk, trunk};
use super::scratch::Scratch;
use super::wait::{FIRST_PAUSE, LONGEST_PAUSE};
use super::{Note, Phase, Run, Settings};

/// This file outlives a kill between the last merge and the regeneration.
const DUE: &str = "regeneration-due";

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Integration {
    /// Each issue with the commit that landed it.
    pub merged: Vec<(u32, String)>,
    pub regenerated: Option<String>,
    /// Each issue with the reason.
    pub left: Vec<(u32, String)>,
}

/// `patience` bounds the wait for a merge queue. What is still queued then is left for the next call.
pub fn integrate(
    run: &Run,
    settings: &Settings,
    patience: Duration,
    mut show: impl FnMut(u32),
) -> Result<Integration, Fault> {
    let _lock = FileLock::wait(&run.folder().with_file_name("checkout-lock"))?;
    ensure_at_rest(run, settings)?;
    let (trunk, mut done) = (trunk(run, settings), Integration::default());
    let (start, mut pause) = (Instant::now(), FIRST_PAUSE);
    loop {
        let mut is_pending = false;
        for number in run.order()? {
            let issue = &run.state()?.issues[&number];
            // A wait ends when the awaited issue lands, and that one may have been ejected.
            if issue.phase != Phase::Ruled || !issue.waits_on.is_empty() {
                continue;
            }
            show(number);
            let landing = match run.trespass(issue, settings)? {
                Some(reason) => Landing::Ejected(reason),
                None => trunk.land(number, issue)?,
            };
            match landing {
                Landing::Landed(commit) => {
                    run.replace(DUE, "")?;
                    run.landed(number, &commit)?;
                    done.merged.push((number, commit));
                }
                Landing::Ejected(reason) => {
                    trunk.withdraw(number, issue)?;
                    run.ejected(number, &reason)?;
                    done.left.push((number, format!("ejected: {}", reason.trim())));
                }
                Landing::Pending => is_pending = true,
            }
        }
        if !is_pending || start.elapsed() + pause >= patience {
            break;
        }
        thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 2);
    }
    for (number, issue) in run.state()?.issues.iter().filter(|it| it.1.phase == Phase::Ruled) {
        let waits = issue.waits_on.first().map(|it| format!("waits on {it}"));
        done.left
            .push((*number, waits.unwrap_or_else(|| "in the merge queue: integrate again".into())));
    }

    let due = run.folder().join(DUE);
    if due.exists() {
        trunk.follow()?;
        done.regenerated = regenerate(run, settings, &*trunk)?;
        fs::remove_file(&due).map_err(Fault::cannot("remove", &due))?;
    }
    Ok(done)
}

fn ensure_at_rest(run: &Run, settings: &Settings) -> Result<(), Fault> {
    let (checkout, trunk) = (run.checkout(), &settings.trunk);
    if git::text(checkout, &["branch", "--show-current"])? != *trunk {
        let message = format!("the shared checkout {checkout} is not on `{trunk}`");
        Err(Fault::new(message, "switch to that branch there, or correct `trunk`"))
    } else if !git::text(checkout, &["status", "--porcelain", "--untracked-files=no"])?.is_empty() {
        let message = format!("the shared checkout {checkout} has uncommitted changes");
        Err(Fault::new(message, "commit or stash them"))
    } else {
        Ok(())
    }
}

/// Builds first: a generator from before the merges would write the old output, and accept it.
fn regenerate(run: &Run, settings: &Settings, trunk: &dyn Trunk) -> Result<Option<String>, Fault> {
    if settings.regenerate.is_none() {
        return Ok(None);
    }
    let scratch = Scratch::at_trunk(run, settings)?;
    let give_up = |failure: String| {
        let finding = format!("not regenerated: {}", failure.trim());
        run.note(Note::Finding, None, &finding).map(|()| Some(finding))
    };
    if let Some(failure) = scratch.first_failure([&settings.build, &settings.regenerate])? {
        return give_up(failure);
    }
    git::text(&scratch.root, &["add", "-A"])?;
    let files = git::text(&scratch.root, &["diff", "--cached", "--name-only", "-z"])?;
    let files = files.trim_end_matches('\0');
    if files.is_empty() {
        return Ok(None);
    }
    git::text(&scratch.root, &["commit", "-q", "-m", "Regenerate derived files"])?;
    let commit = scratch.head()?;
    match scratch.first_failure([&settings.build, &settings.test])? {
        Some(failure) => give_up(failure),
        None => Ok(Some(format!("{} in {}", files.replace('\0', ", "), trunk.deliver(&commit)?))),
    }
}
