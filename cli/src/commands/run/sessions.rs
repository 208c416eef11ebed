//! The verbs that run other programs for a while.

use headwater_harness::run::supervise::{Stop, settle_cost, supervise};
use headwater_harness::run::wait::{MOST_SECONDS, wait};
use headwater_harness::run::{Run, Settings};
use serde_json::json;

use super::record::Plain;
use crate::context::{Context, Outcome, status};

#[derive(clap::Args)]
pub(crate) struct WaitArgs {
    /// How long to try
    #[arg(long, default_value_t = MOST_SECONDS, value_parser = clap::value_parser!(u64).range(1..))]
    seconds: u64,
    /// A program and its arguments. It exits 0 once the condition holds
    #[arg(last = true, required = true)]
    command: Vec<String>,
    #[command(flatten)]
    output: Plain,
}

impl WaitArgs {
    pub(super) fn run(self, cx: &Context) -> Outcome {
        let it = wait(&self.command[0], &self.command[1..], self.seconds)?;
        let last = if it.is_met { "MET" } else { "NOT-YET: wait again" };
        let value = json!({"met": it.is_met, "output": it.output});
        self.output.print(cx, value, &format!("{}{last}\n", it.output))?;
        Ok(status(it.is_met))
    }
}

#[derive(clap::Args)]
pub(crate) struct SuperviseArgs {
    /// What the last session cost, if it ended without saying
    #[arg(long, value_name = "CENTS")]
    last_cost: Option<u64>,
    #[command(flatten)]
    output: Plain,
}

impl SuperviseArgs {
    pub(super) fn run(self, cx: &Context) -> Outcome {
        let run = Run::start(&cx.root()?)?;
        self.last_cost.map_or(Ok(()), |cents| settle_cost(&run, cents))?;
        let stop = supervise(&run, &Settings::load(run.checkout())?, |it| cx.note(it))?;
        let (key, words) = match stop {
            Stop::Finished => ("finished", "no issue is left"),
            Stop::Closed => ("closed", "the run was closed before its queue was done"),
            Stop::Budget => ("budget", "the budget is spent; raise `budget_cents` to go on"),
            Stop::UnknownCost => {
                ("unknown_cost", "a session told no cost; give it with `--last-cost`")
            }
            Stop::Sessions => ("sessions", "`max_sessions` is reached; raise it to go on"),
            Stop::Stalled => ("stalled", "the sessions move no issue; see `headwater run status`"),
        };
        self.output.print(cx, json!({"stop": key}), &format!("Stopped: {words}.\n"))?;
        Ok(status(stop == Stop::Finished))
    }
}
