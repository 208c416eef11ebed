//! `headwater change`.

use camino::Utf8PathBuf;
use headwater_engine::{Fault, manifest};
use headwater_queries::explain::{corpus_file, typed_in};
use headwater_report as report;
use serde_json::json;

use crate::context::{Context, Outcome};
use crate::flags::parse_path;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The git revision to compare the working tree with
    base: String,
    /// Where to write the manifest and the earlier files, outside the repository
    #[arg(value_parser = parse_path)]
    out_dir: Utf8PathBuf,
    /// Somebody re-read this document, by identifier or path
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
        let verified = self.verified(cx)?;
        let verified: Vec<_> = verified.iter().map(|(page, it)| (&**page, it.as_deref())).collect();
        manifest::record(&cx.root()?, &self.base, &self.out_dir, &verified)?;
        let manifest = self.out_dir.join("manifest");
        cx.succeed(match self.json {
            true => report::versioned(json!({"manifest": manifest.as_str()})),
            false => format!("{manifest}\n"),
        })
    }

    /// Each document that was re-read, by its path from the root, and perhaps one of its targets.
    fn verified(&self, cx: &Context) -> Result<Vec<(String, Option<String>)>, Fault> {
        let documents = self.verified.iter().map(|it| (it, None));
        let edges = self.verified_edge.as_chunks().0.iter().map(|[page, it]| (page, Some(it)));
        let written: Vec<_> = documents.chain(edges).collect();
        if written.is_empty() {
            return Ok(Vec::new());
        }
        let folder = cx.subfolder();
        cx.ask(|db| {
            let locate = |&(page, target): &(&String, Option<&String>)| {
                // The reference engine records a document that it does not know, too.
                let page = corpus_file(db, &typed_in(db, &folder, page))
                    .inspect_err(|fault| cx.warn(fault))
                    .unwrap_or_else(|_| page.clone());
                (page, target.map(|it| typed_in(db, &folder, it)))
            };
            written.iter().map(locate).collect()
        })
    }
}
