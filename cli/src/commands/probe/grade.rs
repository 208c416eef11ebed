//! `headwater probe record`, `grade` and `stale`: the verbs that read transcripts back.

use std::process::ExitCode;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::{Database, Fault, graph};
use headwater_probes::config::{Config, config};
use headwater_probes::document::{Probes, probes};
use headwater_probes::intake::{Run, transcripts};
use headwater_probes::stale::Staleness;
use headwater_probes::transcript::Transcript;
use headwater_probes::{behaviour, grade};
use headwater_report::{self as report, count, one_line};
use serde_json::{Value, json};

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

/// An answer in both of its forms.
struct Report {
    text: String,
    json: Value,
}

/// A file that was named, and what it holds.
type Named = (String, Result<Transcript, Fault>);

impl RecordArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let file = read(cx, &self.file)?;
        let answer = cx.ask(|db| {
            let probes = probes(db);
            let run = admit(db, &probes, &file)?;
            let identity = &run.transcript.identity;
            let mut lines = vec![format!(
                "accepted: {} of {}, in the {} arm of the {} tier, on {}, for {}",
                count(run.sessions.len(), "session"),
                count(run.selection.len(), "probe"),
                identity.arm,
                identity.tier,
                identity.model,
                count(identity.cost_cents as usize, "cent"),
            )];
            lines.extend(run.notes(db));
            let json = json!({"identity": identity, "sessions": run.sessions.len()});
            Ok(Report { text: text(&lines), json: with_intake(db, &run, json) })
        })?;
        print(cx, self.json, answer)
    }
}

impl GradeArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let files = [&self.file].into_iter().chain(&self.against).map(|it| read(cx, it));
        let files = files.collect::<Result<Vec<_>, _>>()?;
        let answer = cx.ask(|db| config(db).map(|config| grade_first(db, &config, &files)))??;
        print(cx, self.json, answer)
    }
}

fn grade_first(db: &Database, config: &Config, files: &[Named]) -> Result<Report, Fault> {
    let (probes, committed) = (probes(db), committed(db));
    let named = files.iter().map(|it| admit(db, &probes, it)).collect::<Result<Vec<_>, _>>()?;
    let others = committed.iter().filter_map(|it| admit(db, &probes, it).ok());
    let mut runs = Vec::<Run<'_>>::new();
    for run in named.into_iter().chain(others) {
        if runs.iter().all(|it| it.transcript != run.transcript) {
            runs.push(run);
        }
    }
    let run = &runs[0];
    let (grade, routing) = (grade::grade(db, run, &runs), behaviour::routing(db, config, run));
    let mut json = with_intake(db, run, json!(grade));
    json["routing"] = json!(routing);
    let notes = text(&run.notes(db));
    let gap = if notes.is_empty() { "" } else { "\n" };
    Ok(Report { text: format!("{notes}{gap}{}", grade.markdown(Some(routing))), json })
}

impl StaleArgs {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let answer = cx.ask(|db| config(db).map(|_| stale(db)))??;
        print(cx, self.json, Ok(answer))
    }
}

fn stale(db: &Database) -> Report {
    let probes = probes(db);
    let (mut lines, mut items) = (Vec::new(), Vec::new());
    for file in &committed(db) {
        let path = &file.0;
        match admit(db, &probes, file).map(|run| Staleness::of(db, &run)) {
            Ok(it) => {
                let state = if it.is_stale() { "stale" } else { "current" };
                let moved = it.read_set_moved.then_some("a probe or what it examines");
                let causes = moved.into_iter().chain(it.changed.iter().map(String::as_str));
                let causes: String = causes.map(|it| format!("; {it} has changed")).collect();
                lines.push(format!("{state}: {path}{causes}"));
                items.push(json!({
                    "path": path,
                    "state": state,
                    "read_set_moved": it.read_set_moved,
                    "changed": it.changed,
                }));
            }
            Err(fault) => {
                lines.push(format!("undecided: {fault}"));
                items.push(
                    json!({"path": path, "state": "undecided", "refusal": fault.to_string()}),
                );
            }
        }
    }
    if lines.is_empty() {
        lines.push("the corpus has no transcript".to_owned());
    }
    Report { text: text(&lines), json: json!({"transcripts": items}) }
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

fn committed(db: &Database) -> Vec<Named> {
    transcripts(db).into_iter().map(|(page, it)| (page.path(db).to_owned(), it)).collect()
}

fn admit<'a>(db: &Database, probes: &'a Probes, (name, read): &'a Named) -> Result<Run<'a>, Fault> {
    let transcript = read.as_ref().map_err(Fault::clone);
    transcript.and_then(|it| Run::admit(db, probes, name, it)).map_err(|it| it.in_file(name))
}

fn with_intake(db: &Database, run: &Run<'_>, mut json: Value) -> Value {
    json["selection"] = run.selection.iter().map(|it| it.id.as_str()).collect();
    json["selection_recovered"] = run.is_recovered.into();
    json["read_set_moved"] = run.has_moved(db).into();
    json["dropped"] = json!(run.dropped);
    json
}

fn text(lines: &[String]) -> String {
    lines.iter().map(|it| one_line(it) + "\n").collect()
}

/// A refused transcript is an answer too, so the status is 0.
fn print(cx: &Context, as_json: bool, answer: Result<Report, Fault>) -> Outcome {
    let report = answer.unwrap_or_else(|fault| Report {
        text: text(&[format!("refused: {fault}")]),
        json: json!({"refusal": fault.to_string()}),
    });
    cx.print(if as_json { report::versioned(report.json) } else { report.text })?;
    Ok(ExitCode::SUCCESS)
}
