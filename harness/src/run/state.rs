//! The events of a run, and where they leave each issue.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// This many failed verifications stop an issue.
const MOST_FAILS: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(super) enum Event {
    Queue { issues: Vec<u32> },
    Step { issue: u32, step: Step },
    Claim { issue: u32, branch: String, paths: BTreeSet<String>, waits_on: BTreeSet<u32> },
    Release { issue: u32 },
    SessionStart,
    SessionCost { cents: u64 },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Step {
    Adjudicated { footprint: String },
    Refused { why: String },
    Built { branch: String, commit: String, pr: Option<u32> },
    Verified { commit: String, unchecked: String },
    Failed { commit: String, fired: String },
    Passed,
    Stopped,
    Ruled { ruling: Ruling, reason: String },
    Ejected { reason: String },
    Landed { commit: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ruling {
    Merge,
    Veto,
    Retry,
    Drop,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    #[default]
    Queued,
    Adjudicated,
    Refused,
    Built,
    Failed,
    Verified,
    Passed,
    Stopped,
    Ruled,
    Ejected,
    Merged,
    Dropped,
}

impl Phase {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// What the parent dispatches next, or `rule` if it has to decide.
    pub fn next(self) -> Option<&'static str> {
        match self {
            Phase::Queued => Some("adjudicate"),
            Phase::Adjudicated | Phase::Built | Phase::Failed | Phase::Verified => Some("iterate"),
            Phase::Refused | Phase::Passed | Phase::Stopped | Phase::Ejected => Some("rule"),
            Phase::Ruled => Some("integrate"),
            Phase::Merged | Phase::Dropped => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Issue {
    pub phase: Phase,
    pub branch: Option<String>,
    /// The commit last built. From `Verified` on, it is the one that passed.
    pub commit: Option<String>,
    pub pr: Option<u32>,
    pub fails: u32,
    /// Its footprint, with the paths that it still waits for.
    pub claims: BTreeSet<String>,
    pub waits_on: BTreeSet<u32>,
    /// What the next stage has to know: a footprint, a finding, a veto's reason, what is unchecked.
    pub note: String,
    pub(super) steps: usize,
    pub(super) last: Option<Step>,
}

impl Issue {
    pub(super) fn is_in_flight(&self) -> bool {
        self.phase != Phase::Queued && self.phase.next().is_some()
    }

    /// Whether it takes up one of the run's `width` places.
    pub(super) fn has_agents(&self) -> bool {
        self.phase.next() == Some("iterate")
    }

    /// Where a step leads, or `None` if it is out of turn.
    pub(super) fn after(&self, step: &Step) -> Option<Phase> {
        use Phase::*;
        let failed = if self.fails + 1 >= MOST_FAILS { Stopped } else { Failed };
        Some(match (step, self.phase) {
            (_, Merged) => return None,
            (Step::Adjudicated { .. }, Queued | Adjudicated) => Adjudicated,
            (Step::Refused { .. }, Queued) => Refused,
            (Step::Built { .. }, Adjudicated | Failed | Built) => Built,
            (Step::Verified { .. }, Built) => Verified,
            (Step::Failed { .. }, Built) => failed,
            (Step::Passed, Verified) => Passed,
            (Step::Stopped, Adjudicated | Built | Failed | Verified | Stopped) => Stopped,
            (Step::Ruled { ruling, .. }, phase) => match (ruling, phase) {
                (Ruling::Merge, Passed | Ejected) => Ruled,
                (Ruling::Veto, Passed | Ruled | Ejected) => failed,
                (Ruling::Retry, Refused | Dropped) => Queued,
                (Ruling::Retry, Stopped | Ejected) => Failed,
                (Ruling::Drop, _) => Dropped,
                _ => return None,
            },
            (Step::Ejected { .. }, Ruled) => Ejected,
            // A merge is a fact, whatever was ruled while it landed.
            (Step::Landed { .. }, _) => Merged,
            _ => return None,
        })
    }

    fn take(&mut self, step: Step, phase: Phase) {
        match &step {
            Step::Failed { .. } | Step::Ruled { ruling: Ruling::Veto, .. } => self.fails += 1,
            Step::Ruled { ruling: Ruling::Retry, .. } if self.fails >= MOST_FAILS => self.fails = 0,
            Step::Built { branch, commit, pr } => {
                (self.branch, self.commit) = (Some(branch.clone()), Some(commit.clone()));
                self.pr = *pr;
            }
            _ => {}
        }
        if let Step::Adjudicated { footprint: note }
        | Step::Refused { why: note }
        | Step::Verified { unchecked: note, .. }
        | Step::Failed { fired: note, .. }
        | Step::Ruled { reason: note, .. }
        | Step::Ejected { reason: note } = &step
            && !note.is_empty()
        {
            self.note.clone_from(note);
        }
        self.steps += 1;
        (self.phase, self.last) = (phase, Some(step));
    }
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct State {
    pub issues: BTreeMap<u32, Issue>,
    /// The order of the last queue report.
    pub queue: Option<Vec<u32>>,
    /// What each supervised session cost, in cents, if it said.
    pub sessions: Vec<Option<u64>>,
    /// Grows only when an issue moves.
    pub(super) moves: usize,
}

impl State {
    pub(super) fn apply(&mut self, event: Event) {
        match event {
            Event::Queue { issues } => {
                // What was never begun, and is no longer eligible, leaves the run.
                self.issues.retain(|_, it| it.last.is_some() || !it.claims.is_empty());
                issues.iter().for_each(|&it| _ = self.issues.entry(it).or_default());
                self.queue = Some(issues);
            }
            Event::Step { issue: number, step } => {
                let issue = self.issues.entry(number).or_default();
                let Some(phase) = issue.after(&step) else { return };
                self.moves += usize::from(phase != issue.phase);
                issue.take(step, phase);
                if phase.next().is_none() {
                    self.apply(Event::Release { issue: number });
                }
            }
            Event::Claim { issue, branch, paths, waits_on } => {
                let issue = self.issues.entry(issue).or_default();
                issue.branch.get_or_insert(branch);
                issue.claims.extend(paths);
                issue.waits_on.extend(waits_on);
            }
            Event::Release { issue } => {
                self.issues.values_mut().for_each(|it| _ = it.waits_on.remove(&issue));
                if let Some(issue) = self.issues.get_mut(&issue) {
                    issue.claims.clear();
                    issue.waits_on.clear();
                }
            }
            Event::SessionStart => self.sessions.push(None),
            Event::SessionCost { cents } => {
                self.sessions.last_mut().into_iter().for_each(|it| *it = Some(cents));
            }
        }
    }

    pub fn merged(&self) -> usize {
        self.issues.values().filter(|it| it.phase == Phase::Merged).count()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.queue.is_some() && self.issues.values().all(|it| it.phase.next().is_none())
    }

    pub fn spent_cents(&self) -> u64 {
        self.sessions.iter().flatten().copied().fold(0, u64::saturating_add)
    }
}
