//! The reports of `probe record`, `grade` and `stale`, which read transcripts back.

use headwater_engine::{Database, Fault};
use headwater_probes::document::{Probes, probes};
use headwater_probes::intake::{Run, transcripts};
use headwater_probes::stale::Staleness;
use headwater_probes::transcript::Transcript;
use headwater_probes::{behaviour, grade, recall};
use serde_json::{Value, json};

use crate::{count, one_per_line};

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
    Ok(Report { text: one_per_line(lines), json: with_intake(db, &run, json) })
}

/// Grades the first file, against the others and those in the corpus.
pub fn grade(db: &Database, files: &[Named], as_page: bool) -> Result<Report, Fault> {
    let (probes, committed) = (probes(db), committed(db));
    let files = Vec::from_iter(files.iter().map(|it| with_record(db, it.clone())));
    let named = files.iter().map(|it| admit(db, &probes, it)).collect::<Result<Vec<_>, _>>()?;
    let others = committed.iter().filter_map(|it| admit(db, &probes, it).ok());
    let mut runs = Vec::<Run<'_>>::new();
    for run in named.into_iter().chain(others) {
        if runs.iter().all(|it| {
            (&it.transcript.identity, &it.transcript.events)
                != (&run.transcript.identity, &run.transcript.events)
        }) {
            runs.push(run);
        }
    }
    let run = &runs[0];
    let (grade, routing) = (grade::grade(db, run, &runs), behaviour::routing(db, run));
    let mut json = with_intake(db, run, json!(grade));
    json["routing"] = json!(routing);
    let (staleness, mut notes) = (Staleness::of(db, run), run.notes(db));
    json["stale"] = staleness.is_stale().into();
    notes.extend(
        staleness
            .causes()
            .skip(staleness.read_set_moved.into())
            .map(|it| format!("stale: {it} has changed")),
    );
    if as_page {
        let notes: String = notes
            .iter()
            .map(|it| format!("{}\n\n", headwater_queries::markdown::text(it)))
            .collect();
        return Ok(Report { text: grade.html(&notes, routing), json });
    }
    let notes = one_per_line(notes);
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
                let causes: String = it.causes().map(|it| format!("; {it} has changed")).collect();
                lines.push(format!("{state}: {path}{causes}"));
                items.push(json!({
                    "path": path,
                    "state": state,
                    "read_set_moved": it.read_set_moved,
                    "changed": it.changed,
                    "surroundings": it.surroundings,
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
    Report { text: one_per_line(lines), json: json!({"transcripts": items}) }
}

pub fn refused(fault: &Fault) -> Report {
    Report {
        text: one_per_line([format!("refused: {fault}")]),
        json: json!({"refusal": fault.to_string()}),
    }
}

fn committed(db: &Database) -> Vec<Named> {
    transcripts(db)
        .into_iter()
        .map(|(page, it)| with_record(db, (page.path(db).to_owned(), it)))
        .collect()
}

/// A transcript that git does not have yet was made against the files as they are.
fn with_record(db: &Database, (name, mut read): Named) -> Named {
    if let Ok(transcript) = &mut read {
        recall::from_history(db, &name, transcript);
        if transcript.recorded.is_none() {
            transcript.recorded = recall::at_present(db, transcript);
        }
    }
    (name, read)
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
