//! The verbs that reach the board and the trunk.

use std::time::Duration;

use headwater_harness::run::board::{Checks, Edit, Ticket, board};
use headwater_harness::run::wait::MOST_SECONDS;
use headwater_harness::run::{Run, Settings, integrate};
use headwater_report::one_line;
use serde_json::json;

use super::record::Plain;
use crate::context::{Context, Outcome, status};

#[derive(clap::Args)]
pub(crate) struct BoardArgs {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    output: Plain,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the open issues
    List,
    /// Print an issue with its comments
    Show {
        /// The issue's number
        issue: u32,
    },
    /// Take an issue to build it. Exits 1 if another builder has it
    Take {
        /// The issue's number
        issue: u32,
    },
    /// Add a comment to an issue
    Comment {
        /// The issue's number
        issue: u32,
        /// The comment
        text: String,
    },
    /// Give an issue a label
    Label {
        /// The issue's number
        issue: u32,
        /// The label
        name: String,
    },
    /// Move an issue to a milestone
    Milestone {
        /// The issue's number
        issue: u32,
        /// The milestone
        name: String,
    },
    /// Close an issue that needs no branch
    Close {
        /// The issue's number
        issue: u32,
    },
    /// Offer a branch, and print its pull request or `local`
    Propose {
        /// The issue's number
        #[arg(long, value_name = "N")]
        issue: u32,
        /// The branch that holds the change
        #[arg(long)]
        branch: String,
    },
    /// Say how the checks of an issue's branch ended. Exits 1 while they run
    Checks {
        /// The issue's number
        #[arg(long, value_name = "N")]
        issue: u32,
    },
}

impl BoardArgs {
    pub(super) fn run(self, cx: &Context) -> Outcome {
        let run = Run::open(&cx.root()?)?;
        let settings = Settings::load(run.checkout())?;
        let board = board(&run, &settings);
        let recorded = |()| (json!({"recorded": true}), "Recorded.\n".to_owned());
        let (value, text) = match self.action {
            Action::List => {
                let line = |it: &Ticket| {
                    let marks: String = it.marks.iter().map(|it| format!(" [{it}]")).collect();
                    one_line(&format!("#{} {}{marks}", it.number, it.title)) + "\n"
                };
                let issues = board.list()?;
                if issues.is_empty() {
                    cx.note("No issue is open. The local board has only those that are committed.");
                }
                (json!({"issues": issues}), issues.iter().map(line).collect())
            }
            Action::Show { issue } => {
                board.show(issue).map(|it| (json!({"issue": issue, "text": it}), it))?
            }
            Action::Take { issue } => {
                run.take(issue, &cx.root()?, &settings)?;
                board.take(issue).inspect_err(|_| run.give_back(issue)).map(recorded)?
            }
            Action::Label { issue, name } => board.edit(issue, &Edit::Label(name)).map(recorded)?,
            Action::Milestone { issue, name } => {
                board.edit(issue, &Edit::Milestone(name)).map(recorded)?
            }
            Action::Close { issue } => board.edit(issue, &Edit::Close).map(recorded)?,
            Action::Comment { issue, text } => board.comment(issue, &text).map(recorded)?,
            Action::Propose { issue, branch } => {
                let pr = board.propose(issue, &branch)?;
                (json!({"pr": pr}), pr.map_or("local\n".into(), |it| format!("{it}\n")))
            }
            Action::Checks { issue } => {
                let issue = run.issue(issue)?;
                let checks = match run.trespass(&issue, &settings)? {
                    Some(reason) => Checks::Settled(vec![reason]),
                    None => board.checks(&issue)?,
                };
                let (text, failed) = match checks {
                    Checks::Pending => {
                        self.output.print(cx, json!({"settled": false}), "PENDING\n")?;
                        return Ok(status(false));
                    }
                    Checks::None => ("NONE: nothing checks this branch".into(), Vec::new()),
                    Checks::Settled(failed) if failed.is_empty() => ("PASS".into(), failed),
                    Checks::Settled(failed) => (format!("FAIL {}", failed.join(", ")), failed),
                };
                (json!({"settled": true, "failed": failed}), one_line(&text) + "\n")
            }
        };
        self.output.print(cx, value, &text)
    }
}

#[derive(clap::Args)]
pub(crate) struct IntegrateArgs {
    /// How long to wait for a merge queue
    #[arg(long, default_value_t = 240, value_parser = clap::value_parser!(u64).range(..=MOST_SECONDS))]
    seconds: u64,
    #[command(flatten)]
    output: Plain,
}

impl IntegrateArgs {
    pub(super) fn run(self, cx: &Context) -> Outcome {
        let run = Run::open(&cx.root()?)?;
        let (settings, patience) =
            (Settings::load(run.checkout())?, Duration::from_secs(self.seconds));
        let done =
            integrate(&run, &settings, patience, |it| cx.note(&format!("landing issue {it}")))?;
        let list = |items: &[(u32, String)]| {
            let items: Vec<_> =
                items.iter().map(|(number, it)| format!("#{number} {it}")).collect();
            if items.is_empty() { "none".into() } else { one_line(&items.join("; ")) }
        };
        let regenerated = one_line(done.regenerated.as_deref().unwrap_or("none"));
        let text = format!(
            "MERGED: {}\nREGENERATED: {regenerated}\nLEFT: {}\n",
            list(&done.merged),
            list(&done.left)
        );
        let value = json!({
            "merged": Vec::from_iter(done.merged.iter().map(|it| json!({"issue": it.0, "commit": it.1}))),
            "regenerated": done.regenerated,
            "left": Vec::from_iter(done.left.iter().map(|it| json!({"issue": it.0, "reason": it.1}))),
        });
        self.output.print(cx, value, &text)
    }
}
