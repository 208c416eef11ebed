//! The files that are computed from the lock and the documents.

mod derived;
mod descriptor;
mod exports;
mod identity;
mod index;
mod marker;
mod nav;
mod orphans;
mod results;
mod rule_files;
mod shelves;

use std::collections::BTreeMap;

use headwater_engine::files::entry_kind;
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::Projection;
use headwater_engine::{Database, Db, Fault, Source, path};

use crate::reading::read_outlines;
use crate::rehearsal::{Rehearsal, rehearse};

pub use derived::{Derived, DerivedFile, Shape, derived, rebuilt_by};
pub use exports::plan_exports;
pub use results::{Grader, ProbeResult};
pub use rule_files::budget_faults;
pub(crate) use rule_files::overruns;

const MAX_PASSES: usize = 4;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Generated {
    /// What differs from the disk.
    pub plan: Plan,
    /// Every file that is produced, changed or not.
    pub outputs: Vec<String>,
    /// Why a declared file is not produced.
    pub declined: Vec<Fault>,
    /// Marked files under the corpus root that nothing produces.
    pub orphans: Vec<Fault>,
    /// What the rule files had to leave out.
    pub over_budget: Vec<Fault>,
}

/// An output path with its text, or with the reason that it is declined.
type Output = (String, Result<String, Fault>);

/// Works out every generated file, and writes nothing. Afterwards the files that it tried are read
/// from disk again.
pub fn plan(db: &mut Database, grader: Grader) -> Result<Generated, Fault> {
    rehearse(db, |db| settle(db, grader))
}

/// The same for the rule files alone.
pub fn plan_rule_files(db: &Database) -> Result<Generated, Fault> {
    rule_files::plan(db)
}

/// Generated files can feed each other, so passes repeat until one changes nothing.
fn settle(db: &mut Rehearsal<'_>, grader: Grader) -> Result<Generated, Fault> {
    let mut all = db.answer(plan_rule_files)?;
    for number in 1.. {
        let Generated { plan, outputs, declined, .. } = db.answer(|db| pass(db, grader))?;
        let Some((first, _)) = plan.files().next() else {
            all.outputs.extend(outputs);
            all.declined = declined;
            break;
        };
        if number == MAX_PASSES {
            let message = format!("this file still changes after {MAX_PASSES} passes");
            let remedy = "look for projections that feed each other, and remove one";
            return Err(Fault::new(message, remedy).in_file(first));
        }
        for (path, change) in plan.files() {
            all.plan.change(path, change.old.clone(), change.new.clone());
        }
        db.stage(&plan)?;
    }
    all.outputs.sort();
    all.orphans = db.answer(|db| orphans::find(db, &all.outputs));
    Ok(all)
}

fn pass(db: &Database, grader: Grader) -> Result<Generated, Fault> {
    read_outlines(db);
    let db: &dyn Db = db;
    let mut generated = Generated::default();
    let mut texts = BTreeMap::from([(descriptor::PATH.to_owned(), descriptor::render(db))]);
    for projection in db.taxonomy().projections.iter().filter(|it| it.is_committed()) {
        for (path, text) in render(db, projection, grader) {
            match text {
                Err(why) => generated.declined.push(why.in_file(path)),
                Ok(_) if texts.contains_key(&path) => {
                    let remedy = "give each an `output` of its own";
                    return Err(Fault::new("two projections write this file", remedy).in_file(path));
                }
                Ok(text) => {
                    ensure_suits(projection, &path)?;
                    texts.insert(path, text);
                }
            }
        }
    }
    for (path, text) in texts {
        generated.produce(db, path, &text)?;
    }
    Ok(generated)
}

fn render(db: &dyn Db, projection: &Projection, grader: Grader) -> Vec<Output> {
    let text = match projection.kind.as_str() {
        "shelf_index" | "shelf_sections" => return index::render(db, projection),
        results::KIND => return results::render(db, projection, grader),
        "site_nav" => nav::render(db, projection),
        "graph_export" => crate::export::render(db, projection, None),
        "agent_rules" => Err(Fault::new(
            "each host has its own place for rule files",
            "name the hosts under `rule_files` in the settings",
        )),
        kind => Err(Fault::new(format!("`{kind}` is not built"), "remove the projection")),
    };
    vec![(output_path(&projection.output), text)]
}

fn output_path(written: &str) -> String {
    path::normalize(written.trim_start_matches('/')).unwrap_or_else(|_| written.to_owned())
}

fn ensure_suits(projection: &Projection, path: &str) -> Result<(), Fault> {
    let extensions: &[_] = match projection.kind.as_str() {
        "site_nav" => &[".yml", ".yaml"],
        "graph_export" => &[".json"],
        _ => &[".md", ".markdown"],
    };
    if extensions.iter().any(|it| path.ends_with(it)) {
        return Ok(());
    }
    let message = format!("a `{}` does not suit this type of file", projection.kind);
    Err(Fault::new(message, format!("end its `output` in `{}`", extensions[0])).in_file(path))
}

/// The text at a path, if a readable file is there.
fn existing<'db>(db: &'db dyn Db, path: &str) -> Option<&'db str> {
    entry_kind(db, path).filter(|it| it.is_file())?;
    Source::at(db, path).text(db).ok()
}

impl Generated {
    /// Plans a file. It keeps the notice and the line ends that it has.
    fn produce(&mut self, db: &dyn Db, path: String, text: &str) -> Result<(), Fault> {
        let old = existing(db, &path).filter(|it| marker::kind(it).is_some());
        if old.is_none() && entry_kind(db, &path).is_some() {
            let message =
                "something without the marker of a generated file is here, so nothing was written";
            return Err(Fault::new(message, "move it away, or generate elsewhere").in_file(path));
        }
        let mut new = marker::with_notice_of(old.unwrap_or_default(), text);
        if old.is_some_and(|it| it.contains("\r\n")) {
            new = new.replace('\n', "\r\n");
        }
        if let Some(old) = old.filter(|it| crate::export::differs_only_in_wording(it, &new)) {
            new = old.to_owned();
        }
        self.plan.change(&path, old.map(str::to_owned), Some(new));
        self.outputs.push(path);
        Ok(())
    }
}
