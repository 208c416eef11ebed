//! The guards, which judge the record that agents keep.

mod address;
mod branch;
mod context;
mod hazards;
mod ledger;
pub(crate) mod local;
mod map;
mod plan;
pub mod reach;
mod record;

use std::str::FromStr;

use headwater_engine::{Db, Fault, suggest};
use headwater_queries::check::{Finding, Rule};
use serde::Deserialize;

use crate::config::{CONFIG_PATH, Config};
use context::Context;
pub(crate) use ledger::Measurement;
pub use plan::CONTRACT;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Guard {
    Map,
    Ledger,
    Plan,
    Reach,
    Hazards,
    Local,
}

impl Guard {
    pub fn all() -> Vec<Guard> {
        use Guard::*;
        vec![Map, Ledger, Plan, Reach, Hazards, Local]
    }

    pub fn name(self) -> &'static str {
        self.rule().id().trim_start_matches("guard.")
    }

    pub fn rule(self) -> Rule {
        match self {
            Guard::Map => Rule::GuardMap,
            Guard::Ledger => Rule::GuardLedger,
            Guard::Plan => Rule::GuardPlan,
            Guard::Reach => Rule::GuardReach,
            Guard::Hazards => Rule::GuardHazards,
            Guard::Local => Rule::GuardLocal,
        }
    }

    fn check(self, cx: &Context<'_>) -> Result<Vec<Finding>, Fault> {
        match self {
            Guard::Map => map::check(cx),
            Guard::Ledger => ledger::check(cx),
            Guard::Plan => plan::check(cx),
            Guard::Reach => reach::check(cx),
            Guard::Hazards => hazards::check(cx),
            Guard::Local => local::check(cx),
        }
    }

    fn cannot_run(self, fault: Fault) -> Finding {
        let message = format!("the {} guard cannot run: {}", self.name(), fault.message);
        let path = fault.path.as_deref().unwrap_or(CONFIG_PATH);
        Finding::new(self.rule(), path, fault.span, message, fault.remedy)
    }
}

impl FromStr for Guard {
    type Err = String;

    fn from_str(name: &str) -> Result<Guard, String> {
        let named = Guard::all().into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
        let names = || suggest::alternatives(Guard::all().into_iter().map(Guard::name));
        named.ok_or_else(|| format!("a guard is one of {}", names()))
    }
}

/// The findings of some guards, sorted. A guard that cannot run gives an error, so it fails closed.
pub fn run(
    db: &dyn Db,
    config: &Config,
    guards: &[Guard],
    base: Option<&str>,
    is_verb: fn(&str) -> bool,
) -> Vec<Finding> {
    let cx = Context { db, config, base, is_verb };
    let judge = |guard: &Guard| guard.check(&cx).unwrap_or_else(|it| vec![guard.cannot_run(it)]);
    let mut findings: Vec<_> = guards.iter().flat_map(judge).collect();
    findings.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
    findings
}
