//! `headwater capture`: how much of what new documents needed the engine supplied.

use headwater_queries::capture::capture;
use headwater_report as report;

use crate::context::{Context, Outcome};
use crate::flags::TextOrJson;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    format: TextOrJson,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let capture = cx.ask(|db| capture(db))??;
        cx.succeed(if self.format.is_json() {
            report::json(&report::capture::value(&capture))
        } else {
            report::capture::text(&capture)
        })
    }
}
