//! `headwater infer`.

use headwater_engine::{Fault, Options, Sweep};
use headwater_queries::check::{check, infer};
use headwater_report as report;
use jiff::civil::Date;

use crate::clock::Clock;
use crate::context::{self, Context, Outcome};
use crate::flags::{parse_date, parse_owner};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Who answers for the tasks
    #[arg(long, value_name = "NAME", value_parser = parse_owner)]
    owner: Option<String>,
    /// The last day on which the tasks hold [default: 90 days from now]
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_date)]
    until: Option<Date>,
    #[command(flatten)]
    clock: Clock,
    /// Add the tasks to the lock
    #[arg(long, requires = "owner")]
    write: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let now = self.clock.today();
        let until = self.until.unwrap_or_else(|| self.clock.end_of_adoption());
        if until < now {
            let message = format!("`--until {until}` is past, so the tasks would hold nothing");
            return Err(Fault::new(message, format!("give {now} or a later day")).into());
        }
        let owner = self.owner.unwrap_or_default();
        let mut db = cx.open(Options::new(now, true))?;
        let proposal = db.answer(|db| infer(db, check(db).findings.iter(), &owner, until));
        let plan = self.write.then(|| db.answer(|db| proposal.plan(db)));
        context::finish(db, Sweep::Whole)?;
        if let Some(plan) = plan {
            plan?.commit(&cx.root()?)?;
        }
        let render = if self.json { report::infer::json } else { report::infer::text };
        cx.succeed(render(&proposal, self.write))
    }
}
