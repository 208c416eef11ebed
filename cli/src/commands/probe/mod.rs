//! `headwater probe`: whether agents use the corpus.

mod plan;
mod run;

use crate::context::{Context, Outcome};

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Fix the sessions, identity and cost of a run, or say why it does not start
    Plan(plan::Args),
    /// Run the planned sessions with your agent, and write a transcript for each arm
    Run(run::Args),
    // verbs
}

impl Action {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        match self {
            Action::Plan(args) => args.run(cx),
            Action::Run(args) => args.run(cx),
            // dispatch
        }
    }
}
