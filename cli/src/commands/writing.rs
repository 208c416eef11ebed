//! What the verbs that write have in common: `--dry-run`, `--json`, and all or nothing.

use camino::Utf8Path;
use headwater_engine::Fault;
use headwater_engine::plan::Plan;
use headwater_report as report;
use serde::Serialize;

use crate::context::{self, Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Writing {
    /// Print the patch, and write nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

impl Writing {
    pub(crate) fn commit(&self, root: &Utf8Path, plan: &Plan) -> Result<(), Fault> {
        if self.dry_run { Ok(()) } else { plan.commit(root) }
    }

    /// Reports a plan. `account` tells it in prose, and `members` are the verb's own in the JSON.
    /// A dry run keeps standard output for the patch, so that it can be piped.
    pub(crate) fn report(
        &self,
        cx: &Context,
        plan: &Plan,
        account: &str,
        members: impl Serialize,
    ) -> Outcome {
        if self.json {
            cx.print(report::plan::json(plan, self.dry_run, members))?;
        } else if self.dry_run {
            cx.print(plan.diff())?;
            cx.note(&format!("Nothing was written. A real run would say:\n{}", account.trim_end()));
        } else {
            cx.print(format!("{}\n", account.trim_end()))?;
        }
        Ok(context::status(true))
    }
}
