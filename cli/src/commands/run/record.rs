//! The verbs that read and write the run directory.

use headwater_engine::Fault;
use headwater_harness::run::{Issue, Note, Phase, Ruling, Run, Settings, Stage, authority};
use headwater_report as report;
use serde_json::{Value, json};

use crate::context::{Context, Outcome, status};
use crate::flags::parse_prose;
use crate::input;

#[derive(clap::Args)]
pub(crate) struct Plain {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

impl Plain {
    pub(super) fn print(&self, cx: &Context, value: Value, text: &str) -> Outcome {
        cx.succeed(if self.json { report::versioned(value) } else { text.to_owned() })
    }

    pub(super) fn start(self, cx: &Context) -> Outcome {
        Run::start(&cx.root()?)?;
        self.status(cx)
    }

    pub(super) fn status(self, cx: &Context) -> Outcome {
        let run = open(cx)?;
        let (state, settings) = (run.state()?, Settings::load(run.checkout())?);
        let text = report::run::text(&run, &state);
        self.print(cx, report::run::value(&run, &state, &settings), &text)
    }

    pub(super) fn finish(self, cx: &Context) -> Outcome {
        let run = open(cx)?;
        run.finish()?;
        let issues = run.state()?.issues.into_iter();
        let left: Vec<_> = issues.filter(|it| it.1.phase == Phase::Queued).map(|it| it.0).collect();
        let mut text = "The run is closed.\n".to_owned();
        text.extend(left.iter().map(|it| format!("#{it} was never begun.\n")));
        self.print(cx, json!({"finished": run.folder().as_str(), "never_begun": left}), &text)
    }

    pub(super) fn order(self, cx: &Context) -> Outcome {
        let order = open(cx)?.order()?;
        let text: String = order.iter().map(|it| format!("{it}\n")).collect();
        self.print(cx, json!({"order": order}), &text)
    }

    fn moved(&self, cx: &Context, number: u32, issue: &Issue) -> Outcome {
        let value = report::run::issue_value(number, issue);
        self.print(cx, value, &report::run::issue_line(number, issue))
    }

    fn done(&self, cx: &Context) -> Outcome {
        self.print(cx, json!({"recorded": true}), "Recorded.\n")
    }
}

#[derive(clap::Args)]
pub(crate) struct ClaimArgs {
    /// The issue's number
    #[arg(long, value_name = "N")]
    issue: u32,
    /// The branch that will hold the change
    #[arg(long)]
    branch: String,
    /// Files or folders, with spaces or commas between them
    #[arg(value_name = "PATH", required = true, value_delimiter = ',')]
    paths: Vec<String>,
    #[command(flatten)]
    output: Plain,
}

impl ClaimArgs {
    pub(super) fn run(self, cx: &Context) -> Outcome {
        let written = self.paths.iter().map(|it| it.trim()).filter(|it| !it.is_empty());
        let paths: Vec<_> =
            written.map(|it| cx.locate(it.as_ref()).unwrap_or_else(|| it.to_owned())).collect();
        let waits_on = open(cx)?.claim(self.issue, &self.branch, &paths)?;
        let text = waits_on.first().map_or("CLAIMED\n".into(), |it| format!("WAITS-ON {it}\n"));
        self.output.print(cx, json!({"claimed": waits_on.is_empty(), "waits_on": waits_on}), &text)
    }
}

#[derive(clap::Args)]
pub(crate) struct ReleaseArgs {
    /// The issue's number
    #[arg(long, value_name = "N")]
    issue: u32,
    #[command(flatten)]
    output: Plain,
}

impl ReleaseArgs {
    pub(super) fn run(self, cx: &Context) -> Outcome {
        open(cx)?.release(self.issue)?;
        self.output.print(cx, json!({"released": self.issue}), "RELEASED\n")
    }
}

#[derive(clap::Args)]
pub(crate) struct ReportArgs {
    /// queue, adjudicate, iterate, build, verify or integrate
    stage: Stage,
    /// The issue's number, for all stages but queue and integrate
    #[arg(long, value_name = "N")]
    issue: Option<u32>,
    #[command(flatten)]
    output: Plain,
}

impl ReportArgs {
    pub(super) fn run(self, cx: &Context) -> Outcome {
        match self.issue.zip(open(cx)?.report(self.stage, self.issue, &input::read()?)?) {
            Some((number, issue)) => self.output.moved(cx, number, &issue),
            None => self.output.done(cx),
        }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Word {
    /// Let the integrator land it
    Merge,
    /// Send it back as a failed verify
    Veto,
    /// Take up a refused, stopped or ejected issue again
    Retry,
    /// Leave it out of this run, and free its claims
    Drop,
}

#[derive(clap::Args)]
pub(crate) struct RuleArgs {
    #[arg(ignore_case = true)]
    /// What becomes of the issue
    ruling: Word,
    /// The issue's number
    #[arg(long, value_name = "N")]
    issue: u32,
    /// Why. A veto needs one
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = parse_prose)]
    reason: Option<String>,
    #[command(flatten)]
    output: Plain,
}

impl RuleArgs {
    pub(super) fn run(self, cx: &Context) -> Outcome {
        let ruling = match self.ruling {
            Word::Merge => Ruling::Merge,
            Word::Veto => Ruling::Veto,
            Word::Retry => Ruling::Retry,
            Word::Drop => Ruling::Drop,
        };
        let issue = open(cx)?.rule(self.issue, ruling, &self.reason.unwrap_or_default())?;
        self.output.moved(cx, self.issue, &issue)
    }
}

#[derive(clap::Args)]
pub(crate) struct NoteArgs {
    /// What to record
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// The issue that it is about
    #[arg(long, value_name = "N")]
    issue: Option<u32>,
    #[command(flatten)]
    output: Plain,
}

impl NoteArgs {
    pub(super) fn run(self, note: Note, cx: &Context) -> Outcome {
        open(cx)?.note(note, self.issue, &self.text)?;
        self.output.done(cx)
    }
}

#[derive(clap::Args)]
pub(crate) struct HandoverArgs {
    /// The issue's number
    #[arg(long, value_name = "N")]
    issue: u32,
    /// Print the handover, and write nothing
    #[arg(long)]
    show: bool,
    #[command(flatten)]
    output: Plain,
}

impl HandoverArgs {
    pub(super) fn run(self, cx: &Context) -> Outcome {
        let run = open(cx)?;
        if self.show {
            let text = run.handover(self.issue);
            return self.output.print(cx, json!({"handover": text}), &text.unwrap_or_default());
        }
        run.hand_over(self.issue, &input::read()?)?;
        self.output.done(cx)
    }
}

#[derive(clap::Args)]
pub(crate) struct PermitArgs {
    /// The agent's name, such as hw-verify
    agent: String,
    #[command(flatten)]
    output: Plain,
}

impl PermitArgs {
    pub(super) fn run(self, cx: &Context) -> Outcome {
        let refusal = authority::refusal(&self.agent, &input::read()?);
        let text = refusal.as_ref().map(|it| report::one_line(it) + "\n").unwrap_or_default();
        self.output.print(cx, json!({"refusal": refusal}), &text)?;
        Ok(status(refusal.is_none()))
    }
}

fn open(cx: &Context) -> Result<Run, Fault> {
    Run::open(&cx.root()?)
}
