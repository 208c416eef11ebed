//! The guards, which judge the record that agents keep.

mod address;
mod branch;
mod context;
mod hazards;
mod ledger;
mod local;
mod map;
mod plan;
pub mod reach;
mod record;

use headwater_engine::{Db, Fault};
use headwater_queries::check::Finding;

pub use crate::config::Guard;
use crate::config::{CONFIG_PATH, Config};
use context::Context;
pub use plan::CONTRACT;

impl Guard {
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

/// The findings of some guards, sorted. A guard that cannot run gives an error, so it fails closed.
pub fn run(
    db: &dyn Db,
    config: &Config,
    guards: &[Guard],
    base: Option<&str>,
    is_verb: fn(&str) -> bool,
) -> Vec<Finding> {
    let cx = Context::new(db, config, base, is_verb);
    let judge = |guard: &Guard| guard.check(&cx).unwrap_or_else(|it| vec![guard.cannot_run(it)]);
    let mut findings: Vec<_> = guards.iter().flat_map(judge).collect();
    findings.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
    findings
}
