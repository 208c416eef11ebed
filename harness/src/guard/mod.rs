//! The guards, which judge the record that agents keep.

mod address;
mod branch;
mod constitution;
mod context;
mod cut;
mod exempt;
mod hazards;
mod ledger;
mod local;
mod map;
pub(crate) mod mutations;
mod plan;
pub mod reach;
mod record;

use headwater_engine::{Db, Fault};
use headwater_queries::check::Finding;

use crate::areas::documents_of_kind;
pub use crate::config::Guard;
use crate::config::{CONFIG_PATH, Config};
use context::Context;
pub use ledger::{NewRow, add_row};
pub use plan::CONTRACT;

impl Guard {
    fn check(self, cx: &Context<'_>) -> Result<Vec<Finding>, Fault> {
        match self {
            Guard::Map => map::check(cx),
            Guard::Ledger => ledger::check(cx),
            Guard::Plan => Ok([plan::check(cx)?, cut::check(cx)?].concat()),
            Guard::Reach => reach::check(cx),
            Guard::Hazards => hazards::check(cx),
            Guard::Local => local::check(cx),
        }
    }

    /// Whether the repository has nothing for it to judge, so that its pass means nothing.
    fn is_idle(self, cx: &Context<'_>) -> bool {
        let has_none = |kind| documents_of_kind(cx.db, kind).is_empty();
        match self {
            Guard::Map => false,
            Guard::Ledger => has_none("ledger"),
            Guard::Plan => ["master_plan", "child_plan", "overview"].into_iter().all(has_none),
            Guard::Reach => reach::a_judged_file(cx.db).is_none(),
            Guard::Hazards => !hazards::has_rows(cx.db),
            Guard::Local => cx.config.local.env.is_empty() && cx.config.local.dotenv.is_empty(),
        }
    }

    fn cannot_run(self, fault: Fault) -> Finding {
        let message = format!("the {} guard cannot run: {}", self.name(), fault.message);
        let path = fault.path.as_deref().unwrap_or(CONFIG_PATH);
        Finding::new(self.rule(), path, fault.span, message, fault.remedy)
    }
}

pub struct Judgement {
    /// Sorted.
    pub findings: Vec<Finding>,
    /// The guards that had nothing to judge.
    pub idle: Vec<Guard>,
}

/// A guard that cannot run gives an error, so it fails closed.
pub fn run(
    db: &dyn Db,
    config: &Config,
    guards: &[Guard],
    base: Option<&str>,
    is_verb: fn(&str) -> bool,
) -> Judgement {
    let cx = Context::new(db, config, base, is_verb);
    let judge = |guard: &Guard| guard.check(&cx).unwrap_or_else(|it| vec![guard.cannot_run(it)]);
    let mut findings: Vec<_> = guards.iter().flat_map(judge).collect();
    findings.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
    let is_silent = |guard: &Guard| findings.iter().all(|it| it.rule != guard.rule());
    let idle = guards.iter().copied().filter(|it| is_silent(it) && it.is_idle(&cx)).collect();
    Judgement { findings, idle }
}
