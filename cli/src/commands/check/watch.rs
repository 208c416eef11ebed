//! `headwater check --watch`. It changes no mode of the terminal, so Ctrl-C has nothing to undo.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use camino::Utf8Path;
use crossbeam_channel::{Receiver, select};
use headwater_engine::resident::{Resident, guarded};
use headwater_engine::watch::Watcher;
use headwater_engine::{Change, Database, Db, Fault, Sweep};
use headwater_queries::check::{Finding, check};
use headwater_report::check::{Format, Style, render, watch};

use crate::clock::Clock;
use crate::context::{Context, Outcome, Refusal};

const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub(super) fn run(
    cx: &Context,
    root: &Utf8Path,
    cache: bool,
    style: Style,
    clock: Clock,
) -> Outcome {
    let mut resident = Resident::new(root, clock.today(), cache);
    let mut watcher = Watcher::new(root);
    let mut screen = Screen::new(cx, style);
    let reader_gone = reader_gone();
    let mut changes = Vec::new();
    loop {
        let (started, today) = (Instant::now(), clock.today());
        changes.push(Change::Today(today));
        let checked = resident.update(changes).and_then(|()| recheck(&mut resident, style));
        // With no database there is nothing to watch, so that is a refusal.
        let Some(db) = resident.database() else {
            return Err(Refusal(Vec::from_iter(checked.err())));
        };
        match checked {
            Ok((report, findings)) => {
                screen.show_report(db, report, findings, started)?;
                // A cache that is not saved is only slower.
                let _ = guarded(|| db.save(Sweep::Whole));
            }
            Err(fault) => screen.show_fault(fault)?,
        }
        if let Some(warning) = watcher.sync(db) {
            cx.warn(&warning);
            screen.warning = Some(warning);
        }
        changes = loop {
            select! {
                recv(watcher.changes()) -> batch => break batch.expect("the watcher is alive"),
                recv(reader_gone) -> _ => return Err(Refusal(Vec::new())),
                default(until_next_minute()) => {}
            }
            if clock.today() != today {
                break Vec::new();
            }
        };
    }
}

/// The report as it is printed, and its live findings.
fn recheck(resident: &mut Resident, style: Style) -> Result<(String, Vec<Finding>), Fault> {
    let ask = |db: &Database| {
        let report = check(db);
        (render(db, &report, style), report.live().cloned().collect())
    };
    let outcome = guarded(|| resident.database().expect("it has been updated").answer(ask));
    resident.vouch(outcome)
}

/// What the user was last told. Nothing is told twice, so output that goes to a file inside the
/// repository does not feed the watcher for ever.
struct Screen<'a> {
    cx: &'a Context,
    style: Style,
    redraws: bool,
    report: String,
    findings: Option<Vec<Finding>>,
    /// Why there is no report for now.
    fault: Option<Fault>,
    /// Shown again under each redraw, which wipes it.
    warning: Option<Fault>,
}

impl<'a> Screen<'a> {
    fn new(cx: &'a Context, style: Style) -> Screen<'a> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|it| it == "dumb");
        let redraws = style.format == Format::Text && io::stdout().is_terminal() && !is_dumb;
        let report = String::new();
        Screen { cx, style, redraws, report, findings: None, fault: None, warning: None }
    }

    fn show_report(
        &mut self,
        db: &dyn Db,
        report: String,
        findings: Vec<Finding>,
        started: Instant,
    ) -> Result<(), Refusal> {
        let has_recovered = self.fault.take().is_some();
        if !has_recovered && self.findings.is_some() && report == self.report {
            return Ok(());
        }
        let mut output = report.clone();
        if self.style.format == Format::Text {
            let (before, took) = (self.findings.as_deref(), started.elapsed());
            output += &watch::footer(before, &findings, took, self.style);
        }
        (self.report, self.findings) = (report, Some(findings));
        self.draw(&output)?;
        if self.redraws {
            let mismatch = db.consumer().engine_mismatch();
            self.warning.iter().chain(&mismatch).for_each(|it| self.cx.warn(it));
        }
        Ok(())
    }

    fn show_fault(&mut self, fault: Fault) -> Result<(), Refusal> {
        if self.fault.as_ref() != Some(&fault) {
            self.draw("")?;
            self.cx.error(&fault);
            self.cx.note("Still watching. Checks resume once this is fixed.");
            self.fault = Some(fault);
        }
        Ok(())
    }

    fn draw(&self, text: &str) -> Result<(), Refusal> {
        self.cx.print([if self.redraws { CLEAR_SCREEN } else { "" }, text].concat())
    }
}

/// One timer set for midnight would ring late on a machine that has slept.
fn until_next_minute() -> Duration {
    Duration::from_secs(60 - jiff::Timestamp::now().as_second().rem_euclid(60).unsigned_abs())
}

/// Fires when the other end of standard output closes, which a write would tell only after the
/// next change.
#[cfg(unix)]
fn reader_gone() -> Receiver<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    let (sender, receiver) = crossbeam_channel::bounded(0);
    std::thread::spawn(move || {
        let stdout = io::stdout();
        let mut polled = [PollFd::new(&stdout, PollFlags::empty())];
        let _ = rustix::io::retry_on_intr(|| poll(&mut polled, None));
        if !polled[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
            // This output cannot be polled. Dropping the sender would fire the receiver.
            std::mem::forget(sender);
        }
    });
    receiver
}

#[cfg(not(unix))]
fn reader_gone() -> Receiver<()> {
    crossbeam_channel::never()
}
