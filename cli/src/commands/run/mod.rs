//! `headwater run`: the bookkeeping of a loop of agents.

mod board;
mod record;
mod sessions;

use headwater_harness::run::Note;

use crate::context::{Context, Outcome};

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Begin a run, or resume the open one
    Start(record::Plain),
    /// Show each issue's stage, claims and waits, and the totals
    Status(record::Plain),
    /// Close the run, once no issue is under way
    Finish(record::Plain),
    /// Claim the paths that an issue will change
    Claim(record::ClaimArgs),
    /// Free an issue's claims
    Release(record::ReleaseArgs),
    /// List the issues that may merge, in order
    Order(record::Plain),
    /// Validate and record the block of a stage, from standard input
    Report(record::ReportArgs),
    /// Record the parent's ruling on an issue
    Rule(record::RuleArgs),
    /// Add a line to the log
    Log(record::NoteArgs),
    /// Record something that was noticed and left
    Finding(record::NoteArgs),
    /// Record a decision of the owner's
    Decision(record::NoteArgs),
    /// Record a lesson for later runs
    Lesson(record::NoteArgs),
    /// Replace what the next session is told about an issue, from standard input
    Handover(record::HandoverArgs),
    /// Read and write the issues
    Board(board::BoardArgs),
    /// Land or eject each branch that was ruled on, and regenerate
    Integrate(board::IntegrateArgs),
    /// Say whether a stage may run the command line on standard input. Exits 1 if not
    Permit(record::PermitArgs),
    /// Repeat a command until it succeeds, for less time than the prompt cache lasts
    Wait(sessions::WaitArgs),
    /// Start parent sessions until the run is over
    Supervise(sessions::SuperviseArgs),
}

impl Action {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        match self {
            Action::Start(args) => args.start(cx),
            Action::Status(args) => args.status(cx),
            Action::Finish(args) => args.finish(cx),
            Action::Claim(args) => args.run(cx),
            Action::Release(args) => args.run(cx),
            Action::Order(args) => args.order(cx),
            Action::Report(args) => args.run(cx),
            Action::Rule(args) => args.run(cx),
            Action::Log(args) => args.run(Note::Log, cx),
            Action::Finding(args) => args.run(Note::Finding, cx),
            Action::Decision(args) => args.run(Note::Decision, cx),
            Action::Lesson(args) => args.run(Note::Lesson, cx),
            Action::Handover(args) => args.run(cx),
            Action::Board(args) => args.run(cx),
            Action::Integrate(args) => args.run(cx),
            Action::Permit(args) => args.run(cx),
            Action::Wait(args) => args.run(cx),
            Action::Supervise(args) => args.run(cx),
        }
    }
}
