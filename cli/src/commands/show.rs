//! `headwater show`: the bytes of one file of the corpus.

use headwater_engine::Fault;
use headwater_queries::explain::corpus_file;

use super::explain::ask_about;
use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// An identifier, or the path of a file under the corpus root
    target: String,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let path = ask_about(cx, &self.target, corpus_file)?;
        let bytes = std::fs::read(cx.root()?.join(&path)).map_err(|error| {
            Fault::new(format!("cannot read `{path}`: {error}"), "check its permissions")
        })?;
        cx.succeed(bytes)
    }
}
