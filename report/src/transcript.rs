//! The reports of `probe record`, `grade` and `stale`, which read transcripts back.

use headwater_engine::{Database, Fault};
use headwater_probes::config::Config;
use headwater_probes::document::{Probes, probes};
use headwater_probes::intake::{Run, transcripts};
use headwater_probes::stale::Staleness;
use headwater_probes::transcript::Transcript;
use headwater_probes::{behaviour, grade};
use serde_json::{Value, json};

use crate::{count, one_line};

/// An answer in both of its forms.
pub struct Report {
    pub text: String,
    pub json: Value,
}

/// A file that was named, and what it holds.
pub type Named = (String, Result<Transcript, Fault>);

pub fn record(db: &Database, file: &Named) -> Result<Report, Fault> {
    let probes = probes(db);
    let run = admit(db, &probes, file)?;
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
}

/// Grades the first file, against the others and those in the corpus.
pub fn grade(db: &Database, config: &Config, files: &[Named]) -> Result<Report, Fault> {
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

pub fn stale(db: &Database) -> Report {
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

pub fn refused(fault: &Fault) -> Report {
    Report {
        text: text(&[format!("refused: {fault}")]),
        json: json!({"refusal": fault.to_string()}),
    }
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
