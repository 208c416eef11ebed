//! `headwater probe`: whether agents use the corpus.

use crate::context::{Context, Outcome};

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    // verbs
}

impl Action {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let _ = cx;
        match self {
            // dispatch
        }
    }
}
