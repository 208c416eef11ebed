//! Money, and whether a run can afford another session.

use std::{fmt, iter};

use headwater_engine::Fault;
use serde::{Deserialize, Serialize};

use super::journal::{Attempt, Journal};
use crate::config::CONFIG_PATH;
use crate::plan::dollars;

/// Millionths of a dollar. Rounding each session to a cent would overstate a long run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Cost(u64);

const CENT: u64 = 10_000;

impl Cost {
    pub(super) fn from_cents(cents: u64) -> Cost {
        Cost(cents.saturating_mul(CENT))
    }

    /// `None` for a number that is no price.
    pub(super) fn from_dollars(dollars: f64) -> Option<Cost> {
        (dollars >= 0.0).then(|| Cost((dollars * 1e6).round() as u64))
    }

    /// Rounded up.
    pub(super) fn cents(self) -> u64 {
        self.0.div_ceil(CENT)
    }

    /// As a limit for the agent, so rounded down.
    pub(super) fn dollars(self) -> String {
        dollars(self.0 / CENT).replace('$', "")
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&dollars(self.cents()))
    }
}

impl iter::Sum for Cost {
    fn sum<I: Iterator<Item = Cost>>(costs: I) -> Cost {
        Cost(costs.fold(0, |sum, it| sum.saturating_add(it.0)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub(super) ceiling: Cost,
    /// What the tier declares for one session.
    pub(super) declared: Cost,
}

impl Budget {
    /// What the sessions that `counts` accepts have cost, failed and interrupted starts included.
    pub(super) fn charge(self, journal: &Journal, counts: impl Fn(&str) -> bool) -> Cost {
        let estimate = self.estimate(journal);
        let attempts = journal.attempts.iter().filter(|it| counts(&it.session));
        attempts.map(|it| it.cost().unwrap_or(estimate)).sum()
    }

    /// What is left, if that is enough for another session.
    pub(super) fn allow(self, journal: &Journal) -> Result<Cost, Fault> {
        let (spent, next) = (self.charge(journal, |_| true), self.estimate(journal));
        let left = self.ceiling.0.checked_sub(spent.0).map(Cost);
        left.filter(|&left| left >= next).ok_or_else(|| {
            let message =
                format!("{spent} of {} is spent, and a session may cost {next}", self.ceiling);
            let remedy = "raise `budget_cents` and run the command again, or add `--finish`";
            Fault::new(message, remedy).in_file(CONFIG_PATH)
        })
    }

    /// What to expect where a cost is not known: the worst so far.
    fn estimate(self, journal: &Journal) -> Cost {
        journal.attempts.iter().filter_map(Attempt::cost).fold(self.declared, Cost::max)
    }
}
