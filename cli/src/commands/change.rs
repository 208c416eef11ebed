//! `headwater change`.

use camino::Utf8PathBuf;
use headwater_engine::manifest;
use serde_json::json;

use crate::context::{self, Context, Outcome};
use crate::report;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The git revision to compare the working tree with
    base: String,
    /// Where to write the manifest and the earlier files, outside the repository
    out_dir: Utf8PathBuf,
    /// Somebody re-read this document
    #[arg(long, value_name = "DOC")]
    verified: Vec<String>,
    /// Somebody re-read this one edge
    #[arg(long, num_args = 2, value_names = ["DOC", "TARGET"])]
    verified_edge: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let documents = self.verified.iter().map(|it| (it.as_str(), None));
        let edges = self
            .verified_edge
            .as_chunks()
            .0
            .iter()
            .map(|[page, target]| (page.as_str(), Some(target.as_str())));
        let verified: Vec<_> = documents.chain(edges).collect();
        manifest::record(&cx.root()?, &self.base, &self.out_dir, &verified)?;
        let manifest = self.out_dir.join("manifest");
        cx.print(match self.json {
            true => report::versioned(json!({"manifest": manifest.as_str()})),
            false => format!("{manifest}\n"),
        })?;
        Ok(context::status(true))
    }
}
