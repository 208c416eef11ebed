//! `headwater route`: the documents to read before a task.

use std::num::NonZeroUsize;

use headwater_engine::{Db, Fault};
use headwater_queries::explain::typed_in;
use headwater_queries::export::View;
use headwater_queries::route::{BUDGET, Evidence, route_from, why};
use headwater_report as report;

use crate::context::{Context, Outcome};
use crate::flags::parse_count;
use crate::input;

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
    /// Also show the evidence for each page, and why the next best are missing
    #[arg(long, conflicts_with = "profile")]
    why: bool,
    /// As --why, for a page that you expected
    #[arg(long, value_name = "DOC", conflicts_with = "profile")]
    expect: Vec<String>,
    /// Print nothing if there is no pointer, and no more than a hook may say
    #[arg(long, short, conflicts_with_all = ["json", "why", "expect"])]
    quiet: bool,
    /// Have `explain --once` with this name leave out the governing documents that are offered here
    #[arg(long, value_name = "NAME")]
    once: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let task = input::task(&self.words)?;
        let (budget, folder) = (self.budget.get(), cx.subfolder());
        let (route, pages) = cx.ask(|db| {
            let route = match self.profile.as_ref().map_or(Ok(None), |it| View::new(db, it))? {
                Some(view) => view.route(db, &task, budget),
                None => route_from(db, &folder, &task, budget),
            };
            for offer in
                route.pointers.iter().filter(|it| matches!(it.evidence, Evidence::Anchor { .. }))
            {
                self.once
                    .iter()
                    .for_each(|name| _ = <dyn Db>::is_news(db, name, &offer.pointer.path));
            }
            let expected: Vec<_> = self.expect.iter().map(|it| typed_in(db, &folder, it)).collect();
            let pages = (self.why || !expected.is_empty())
                .then(|| why(db, &route, &expected))
                .transpose()?;
            Ok::<_, Fault>((route, pages))
        })??;
        cx.succeed(match (self.json, pages) {
            _ if self.quiet => report::route::brief(&route, cx.palette()),
            (true, None) => report::route::json(&route),
            (true, Some(pages)) => report::route::why_json(&route, &pages),
            (false, pages) => {
                report::route::text(&route, cx.palette())
                    + &report::route::why_text(&pages.unwrap_or_default(), cx.palette())
            }
        })
    }
}
