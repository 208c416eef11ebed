//! `headwater route`: the documents to read before a task.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use headwater_queries::export::View;
use headwater_queries::route::{BUDGET, route};
use headwater_report as report;

use crate::context::{Context, Outcome};
use crate::flags::parse_count;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The task in your own words, with any paths that it touches. `-` reads standard input
    #[arg(required = true, value_name = "WORD")]
    words: Vec<String>,
    /// How many documents to offer. Those that the task names or that govern its paths are never cut
    #[arg(long, value_name = "N", default_value_t = BUDGET, value_parser = parse_count)]
    budget: NonZeroUsize,
    /// Offer only what this export profile lets out
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let task =
            if self.words == ["-"] { super::json::read_input()? } else { self.words.join(" ") };
        let budget = self.budget.get();
        let route = cx.ask(|db| {
            let view = self.profile.as_ref().map_or(Ok(None), |it| View::new(db, it));
            view.map(|view| match view {
                Some(view) => view.route(db, &task, budget),
                None => route(db, &task, budget),
            })
        })??;
        cx.print(if self.json {
            report::route::json(&route)
        } else {
            report::route::text(&route, cx.palette())
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
