//! `headwater probe power`: how many sessions it takes to show an effect.

use headwater_engine::Fault;
use headwater_probes::stats::sessions_per_arm;
use headwater_report as report;
use serde_json::json;

use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rate that you expect in the control arm, from 0 to 1
    control: f64,
    /// The rate that you expect in the treated arm
    treated: f64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let Args { control, treated, json } = self;
        let sessions = sessions_per_arm(control, treated).ok_or_else(|| {
            let message = format!("{control} and {treated} are not two distinct rates from 0 to 1");
            Fault::new(message, "write 50% and 75% as `0.5 0.75`")
        })?;
        cx.succeed(match json {
            true => report::versioned(json!({
                "control": control,
                "treated": treated,
                "power": 0.8,
                "level": 0.05,
                "sessions_per_arm": sessions,
            })),
            false => format!(
                "{sessions} sessions per arm tell {control} from {treated}, \
                 with 80% power at a two-sided 5% level\n"
            ),
        })
    }
}
