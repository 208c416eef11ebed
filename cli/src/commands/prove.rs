//! `headwater prove`: whether a test goes red when each guard is broken.

use headwater_harness::prove::{check, prove};
use headwater_report as report;

use crate::clock::today;
use crate::context::{Context, Outcome, status};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The mutations to try, by their name or their guard [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// Run nothing, and fail only if a mutation does not fit or a guard has none
    #[arg(long)]
    check: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let root = cx.root()?;
        let found = if self.check {
            check(&root, today(), &self.names)?
        } else {
            prove(&root, today(), &self.names, |step| cx.note(&report::prove::progress(&step)))?
        };
        cx.print(if self.json {
            report::versioned(report::prove::value(&found))
        } else {
            report::prove::text(&found)
        })?;
        Ok(status(found.passes()))
    }
}
