//! `headwater new`: write a document that passes `check`.

use headwater_queries::author::new::{Request, create, parse_pair, propose};
use headwater_queries::capture::Surface;
use headwater_report as report;

use super::writing::Writing;
use crate::clock::Clock;
use crate::context::{Context, Outcome};
use crate::flags::parse_prose;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// One of the kinds that `headwater taxonomy kinds` lists
    kind: String,
    /// The title, which also names the file
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = parse_prose)]
    title: String,
    /// One sentence that tells a reader whether to open the document
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = parse_prose)]
    summary: Option<String>,
    /// Set a facet that the kind requires or lists as optional
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_pair)]
    facet: Vec<(String, String)>,
    /// Declare an edge to an identifier, a path or a glob
    #[arg(long, value_name = "RELATION=TARGET", value_parser = parse_pair)]
    relates: Vec<(String, String)>,
    /// The folder, from the repository's root, where the shelves leave a choice
    #[arg(long, value_name = "DIR")]
    directory: Option<String>,
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let mut request = Request::default();
        (request.kind, request.title, request.summary) = (self.kind, self.title, self.summary);
        (request.facets, request.relates) = (self.facet, self.relates);
        request.directory = self.directory;

        let (proposal, unrecorded) = cx.with_database(self.clock.today(), |db| {
            if self.writing.dry_run {
                propose(db, &request, Surface::Terminal).map(|it| (it, None))
            } else {
                create(db, &request, Surface::Terminal).map(|it| (it.proposal, it.unrecorded))
            }
        })??;
        let (account, members) = (report::new::text(&proposal), report::new::value(&proposal));
        let reported = self.writing.report(cx, &proposal.plan, &account, members);
        unrecorded.map_or(reported, |fault| Err(fault.into()))
    }
}
