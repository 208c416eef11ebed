//! `headwater probe record`, `grade` and `stale`: the verbs that read transcripts back.

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::{Database, Fault, graph};
use headwater_probes::config::config;
use headwater_probes::transcript::Transcript;
use headwater_report as report;
use headwater_report::transcript::{self, Named, Report};

use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct RecordArgs {
    /// The transcript: a file or an identifier
    file: Utf8PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(crate) struct GradeArgs {
    /// The transcript: a file or an identifier
    file: Utf8PathBuf,
    /// Another arm or an earlier run, besides those in the corpus
    #[arg(long, value_name = "FILE")]
    against: Vec<Utf8PathBuf>,
    /// Print a web page, with a plot of the rates
    #[arg(long, conflicts_with = "json")]
    html: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(crate) struct StaleArgs {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl RecordArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let file = read(cx, &self.file)?;
        let answer = cx.ask(|db| transcript::record(db, &file))?;
        print(cx, self.json, answer)
    }
}

impl GradeArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let files = [&self.file].into_iter().chain(&self.against).map(|it| read(cx, it));
        let files = files.collect::<Result<Vec<_>, _>>()?;
        let answer =
            cx.ask(|db| config(db).map(|_| transcript::grade(db, &files, self.html)))??;
        print(cx, self.json, answer)
    }
}

impl StaleArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let answer = cx.ask(|db| config(db).map(|_| transcript::stale(db)))??;
        print(cx, self.json, Ok(answer))
    }
}

fn read(cx: &Context, file: &Utf8Path) -> Result<Named, Fault> {
    let by_id = |db: &Database| {
        let page = graph::node(db, file.as_str())?;
        let text = page.text(db).map_err(|it| it.fault());
        Some((page.path(db).to_owned(), text.and_then(Transcript::parse)))
    };
    if !file.exists()
        && let Some(named) = cx.ask(by_id)?
    {
        return Ok(named);
    }
    let text = std::fs::read_to_string(file).map_err(Fault::cannot("read", file))?;
    Ok((file.to_string(), Transcript::parse(&text)))
}

/// A refused transcript is an answer too, so the status is 0.
fn print(cx: &Context, as_json: bool, answer: Result<Report, Fault>) -> Outcome {
    let report = answer.unwrap_or_else(|fault| transcript::refused(&fault));
    cx.succeed(if as_json { report::versioned(report.json) } else { report.text })
}
