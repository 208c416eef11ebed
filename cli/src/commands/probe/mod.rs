//! `headwater probe`: whether agents use the corpus.

mod grade;
mod plan;
mod power;
mod run;

use crate::context::{Context, Outcome};

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Fix the sessions, identity and cost of a run, or say why it does not start
    Plan(plan::Args),
    /// Run the planned sessions with your agent, and write a transcript for each arm
    Run(run::Args),
    /// Say whether a transcript is accepted. It stores nothing and grades nothing
    Record(grade::RecordArgs),
    /// Give each session of a transcript a verdict, and compare its rate with other runs
    Grade(grade::GradeArgs),
    /// Say which transcripts the corpus has changed under
    Stale(grade::StaleArgs),
    /// Say how many sessions each arm needs to tell two rates apart
    Power(power::Args),
}

impl Action {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        match self {
            Action::Plan(args) => args.run(cx),
            Action::Run(args) => args.run(cx),
            Action::Record(args) => args.run(cx),
            Action::Grade(args) => args.run(cx),
            Action::Stale(args) => args.run(cx),
            Action::Power(args) => args.run(cx),
        }
    }
}
