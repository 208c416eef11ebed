//! An amount of money.

use std::{fmt, iter};

use serde::{Deserialize, Serialize};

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

    pub(super) fn checked_sub(self, other: Cost) -> Option<Cost> {
        self.0.checked_sub(other.0).map(Cost)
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
