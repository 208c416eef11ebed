//! `headwater verify`.

use headwater_queries::author::verify::verify;
use headwater_report as report;

use super::writing::Writing;
use crate::clock::Clock;
use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Documents by identifier or path, code whose documents were read, or both for those edges alone
    #[arg(required_unless_present = "all", value_name = "DOCUMENT|PATH")]
    operands: Vec<String>,
    /// Every edge that is suspect
    #[arg(long, conflicts_with = "operands")]
    all: bool,
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let now = self.clock.today();
        let verification = cx.with_database(now, |db| {
            db.answer(|db| verify(db, &cx.operands(db, &self.operands)))
        })??;
        self.writing.commit(&cx.root()?, &verification.plan)?;
        let account = report::verify::text(&verification, now, cx.palette());
        // The patch is for `git apply`, and a person at a terminal wants the change to the code.
        if self.writing.dry_run
            && !self.writing.json
            && std::io::IsTerminal::is_terminal(&std::io::stdout())
        {
            return cx.succeed(format!("Nothing was written. A real run would say:\n{account}\n"));
        }
        self.writing.report(
            cx,
            &verification.plan,
            &account,
            report::verify::value(&verification, now),
        )
    }
}
