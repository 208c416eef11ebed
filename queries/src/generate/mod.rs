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
mod table;

use std::collections::BTreeMap;

use headwater_engine::files::entry_kind;
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::Projection;
use headwater_engine::{Database, Db, Fault, Source, path};

use crate::export::View;
use crate::reading::read_outlines;
use crate::rehearsal::{Rehearsal, rehearse};

pub use derived::{Derived, DerivedFile, Shape, derived, rebuilt_by};
pub use exports::plan_exports;
pub use results::{Grader, ProbeResult};
pub(crate) use rule_files::overruns;
pub use rule_files::{budget_faults, plan_rule_files};

const MAX_PASSES: usize = 4;
const DEFAULT_PROFILE: &str = "default";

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
    /// The declined files of filtered profiles.
    to_withdraw: Vec<String>,
}

/// An output path with its text, or with the reason that it is declined.
type Output = (String, Result<String, Fault>);

/// Works out every generated file, and writes nothing. Afterwards the files that it tried are read
/// from disk again.
pub fn plan(db: &mut Database, grader: Grader) -> Result<Generated, Fault> {
    rehearse(db, |db| settle(db, grader))
}

/// Whether the repository has asked for any generated file.
pub(crate) fn is_in_use(db: &dyn Db) -> bool {
    db.is_governed()
        && (db.taxonomy().projections.iter().any(Projection::is_committed)
            || crate::settings::settings(db).rule_files.is_some()
            || entry_kind(db, descriptor::PATH).is_some()
            || table::hosts(db).next().is_some())
}

/// The generated files that are out of date. A descriptor that was never written is not missed.
pub fn stale(db: &mut Database, grader: Grader) -> Result<Vec<String>, Fault> {
    if !db.answer(|db| is_in_use(db)) {
        return Ok(Vec::new());
    }
    let Generated { plan, .. } = plan(db, grader)?;
    let files = plan.files().filter(|(path, it)| it.old.is_some() || *path != descriptor::PATH);
    Ok(files.map(|it| it.0.to_owned()).collect())
}

/// Whether `generate` writes a file, or a table in it.
pub(crate) fn writes(db: &dyn Db, file: Source) -> bool {
    rebuilt_by(db, file.path(db)).is_some()
        || path::is_markdown(file.path(db)) && table::is_host(db, file)
}

/// Generated files can feed each other, so passes repeat until one changes nothing.
fn settle(db: &mut Rehearsal<'_>, grader: Grader) -> Result<Generated, Fault> {
    let mut all = db.answer(plan_rule_files)?;
    for number in 1.. {
        let Generated { plan, outputs, declined, to_withdraw, .. } =
            db.answer(|db| pass(db, grader))?;
        let Some((first, _)) = plan.files().next() else {
            all.outputs.extend(outputs);
            (all.declined, all.to_withdraw) = (declined, to_withdraw);
            break;
        };
        if number == MAX_PASSES {
            let message = format!("this file still changes after {MAX_PASSES} passes");
            let remedy = "look for projections that feed each other, and remove one";
            return Err(Fault::new(message, remedy).in_file(first));
        }
        db.stage_step(&plan, &mut all.plan)?;
    }
    all.outputs.sort();
    all.orphans = db.answer(|db| orphans::find(db, &all.outputs));
    db.answer(|db| all.withdraw(db));
    Ok(all)
}

fn pass(whole: &Database, grader: Grader) -> Result<Generated, Fault> {
    read_outlines(whole);
    let db: &dyn Db = whole;
    let (mut generated, mut views) = (Generated::default(), BTreeMap::new());
    let mut texts = BTreeMap::from([(descriptor::PATH.to_owned(), descriptor::render(db))]);
    for projection in db.taxonomy().projections.iter().filter(|it| it.is_committed()) {
        let profile = projection.profile_name();
        let outputs = match projection.kind.as_str() {
            // It also counts what is withheld, which a view does not know.
            "graph_export" => {
                vec![(output_path(&projection.output), crate::export::render(db, projection, None))]
            }
            _ => match views.entry(profile).or_insert_with(|| View::new(whole, profile)) {
                Ok(Some(view)) => render(view.database(), db, projection, grader),
                Ok(None) => render(db, db, projection, grader),
                Err(why) => {
                    let outputs = render(db, db, projection, grader).into_iter();
                    outputs.map(|(path, _)| (path, Err(why.clone()))).collect()
                }
            },
        };
        for (path, text) in outputs {
            match text {
                Err(why) => generated.decline(db, projection, path, why),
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
    let has_default = db.taxonomy().profile_names().contains(&DEFAULT_PROFILE);
    for page in table::hosts(db) {
        let view = has_default.then(|| {
            views.entry(DEFAULT_PROFILE).or_insert_with(|| View::new(whole, DEFAULT_PROFILE))
        });
        let text = match view {
            Some(Ok(Some(view))) => table::render(view.database(), db, page),
            Some(Err(why)) => Err(why.clone()),
            _ => table::render(db, db, page),
        };
        let path = page.path(db);
        generated.plan.change(
            path,
            existing(db, path).map(str::to_owned),
            Some(text.map_err(|it| it.in_file(path))?),
        );
        generated.outputs.push(path.to_owned());
    }
    Ok(generated)
}

/// `db` has the documents that the profile lets out. `whole` is only for the files generated before.
fn render(db: &dyn Db, whole: &dyn Db, projection: &Projection, grader: Grader) -> Vec<Output> {
    let text = match projection.kind.as_str() {
        "shelf_index" | "shelf_sections" => return index::render(db, whole, projection),
        results::KIND => return results::render(db, projection, grader),
        "site_nav" => nav::render(db, whole, projection),
        "agent_rules" => match rule_files::projected(db, &output_path(&projection.output)) {
            Ok(files) => return files.into_iter().map(|(path, text)| (path, Ok(text))).collect(),
            Err(fault) => Err(fault),
        },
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

fn is_filtered(db: &dyn Db, projection: &Projection) -> bool {
    !db.taxonomy().profile_of(projection).filter.is_empty()
}

impl Generated {
    fn decline(&mut self, db: &dyn Db, projection: &Projection, path: String, why: Fault) {
        let old_kind = existing(db, &path).and_then(marker::kind);
        if is_filtered(db, projection) && old_kind == Some(&projection.kind) {
            self.to_withdraw.push(path.clone());
        }
        self.declined.push(why.in_file(path));
    }

    /// Removes what a filtered profile can no longer produce, since the old text may tell of a
    /// document that has been withheld since.
    fn withdraw(&mut self, db: &dyn Db) {
        for path in self.to_withdraw.iter().filter(|it| !self.outputs.contains(it)) {
            self.plan.change(path, existing(db, path).map(str::to_owned), None);
            self.orphans.retain(|it| it.path.as_deref() != Some(path));
        }
    }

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
