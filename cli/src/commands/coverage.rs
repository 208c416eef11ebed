//! `headwater coverage`: how much of the governed scope has a document.

use headwater_queries::coverage::coverage;
use headwater_report as report;

use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        cx.succeed(cx.ask(|db| {
            if self.json {
                report::versioned(report::coverage::value(coverage(db)))
            } else {
                report::coverage::text(coverage(db))
            }
        })?)
    }
}
