//! `headwater generate`: write the projections, the corpus descriptor and the rule files.

use headwater_queries::generate::{self, Generated};
use headwater_report::generated::changes;
use headwater_report::{count, faults, one_per_line};
use serde_json::json;

use super::writing::Writing;
use crate::clock;
use crate::context::{self, Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write nothing, and fail if a generated file is out of date
    #[arg(long, conflicts_with = "dry_run")]
    check: bool,
    /// With --check, pass in a repository that has asked for no generated file
    #[arg(long, requires = "check", conflicts_with_all = ["rule_files", "json"])]
    if_used: bool,
    /// Look only at the rule files. With `--check`, going over the budget fails too
    #[arg(long)]
    rule_files: bool,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        if self.if_used {
            let stale = cx.with_database(clock::today(), |db| {
                generate::stale(db, headwater_probes::result::results)
            })??;
            cx.print(headwater_report::check::gate::stale_files(&stale).unwrap_or_default())?;
            return Ok(context::status(stale.is_empty()));
        }
        cx.governed_root()?;
        let generated = cx.with_database(clock::today(), |db| match self.rule_files {
            true => db.answer(generate::plan_rule_files),
            false => generate::plan(db, headwater_probes::result::results),
        })??;
        let Generated { plan, outputs, declined, orphans, over_budget, .. } = &generated;

        let writing = Writing { dry_run: self.writing.dry_run || self.check, ..self.writing };
        writing.commit(&cx.root()?, plan)?;
        let account = self.account(&generated);
        if self.check && !writing.json {
            cx.print(account)?;
        } else {
            let members = json!({
                "outputs": outputs,
                "declined": faults(declined),
                "orphans": faults(orphans),
                "over_budget": faults(over_budget),
            });
            writing.report(cx, plan, &account, members)?;
        }
        let is_current = plan.is_empty() && (!self.rule_files || over_budget.is_empty());
        Ok(context::status(orphans.is_empty() && (is_current || !self.check)))
    }

    fn account(&self, generated: &Generated) -> String {
        let mut lines = changes(&generated.plan, self.check, "generate");
        for (label, faults) in [
            ("declined", &generated.declined),
            ("over budget", &generated.over_budget),
            ("orphan", &generated.orphans),
        ] {
            lines.extend(faults.iter().map(|it| format!("{label}: {it}")));
        }
        // A hook shows the agent whatever is printed, so it gets nothing if all is well.
        if generated.plan.is_empty() && !(self.check && self.rule_files) {
            lines.push(format!("{} up to date", count(generated.outputs.len(), "generated file")));
        }
        one_per_line(lines)
    }
}
