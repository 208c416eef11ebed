//! `headwater probe run`: record the sessions of a plan with the user's agent.

use camino::Utf8PathBuf;
use headwater_engine::Sweep;
use headwater_probes::config::config;
use headwater_probes::plan::{due_later, plan};
use headwater_probes::recorder::{Options, record};
use headwater_report::{self as report, probe_run};

use super::plan::Selection;
use crate::clock;
use crate::context::{self, Context, Outcome, Refusal};
use crate::flags::parse_path;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Where unfinished runs are kept [default: headwater-probe-runs in git's own folder]
    #[arg(long, value_name = "DIR", value_parser = parse_path)]
    journal: Option<Utf8PathBuf>,
    /// Set the unfinished run aside, and pay for every session anew
    #[arg(long, conflicts_with = "finish")]
    restart: bool,
    /// Start no session, and write what the unfinished run has observed
    #[arg(long)]
    finish: bool,
    /// Do nothing unless the tier's last run is `every_days` old, for a daily schedule
    #[arg(long)]
    if_due: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let mut db = cx.open(headwater_engine::Options::new(clock::today(), true))?;
        let (config, plan) = db.answer(|db| -> Result<_, Refusal> {
            let config = config(db)?;
            let plan = plan(db, &config, &self.selection.request())?;
            Ok((config, plan))
        })?;
        if let Some(day) =
            db.answer(|db| due_later(db, &config, plan.tier))?.filter(|_| self.if_due)
        {
            return cx.succeed(match self.json {
                true => report::versioned(serde_json::json!({"due": day.to_string()})),
                false => format!("The next {} run is due on {day}.\n", plan.tier),
            });
        }
        plan.warnings.iter().for_each(|it| cx.warn(it));
        let mut options = Options::default();
        (options.restart, options.finish) = (self.restart, self.finish);
        options.journal = self.journal;
        let run = record(&mut db, &config, &plan, &options, |it| {
            cx.note(&probe_run::progress(&plan, &it))
        })?;
        context::finish(db, Sweep::Partial)?;

        cx.print(if self.json {
            report::versioned(probe_run::value(&plan, &run))
        } else {
            probe_run::text(&plan, &run)
        })?;
        Ok(context::status(run.transcripts.inspect_err(|fault| cx.error(fault)).is_ok()))
    }
}
