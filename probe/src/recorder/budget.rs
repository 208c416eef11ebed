//! Whether a run can afford another session.

use headwater_engine::Fault;

use super::cost::Cost;
use super::journal::{Attempt, Journal};
use crate::config::CONFIG_PATH;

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
        let left = self.ceiling.checked_sub(spent);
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
