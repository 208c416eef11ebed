//! Tries plans in unsaved buffers, so that queries see the repository as the plans would leave it.

use headwater_engine::plan::Plan;
use headwater_engine::{Change, Database, Fault};

pub(crate) struct Rehearsal<'db> {
    db: &'db mut Database,
    staged: Vec<String>,
}

/// However `run` ends, the files that it staged are afterwards read from disk again.
pub(crate) fn rehearse<T>(
    db: &mut Database,
    run: impl FnOnce(&mut Rehearsal<'_>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let mut rehearsal = Rehearsal { db, staged: Vec::new() };
    let outcome = run(&mut rehearsal);
    rehearsal.db.apply(rehearsal.staged.into_iter().map(|path| Change::Buffer(path, None)))?;
    outcome
}

impl Rehearsal<'_> {
    pub(crate) fn answer<T>(&mut self, ask: impl FnMut(&Database) -> T) -> T {
        self.db.answer(ask)
    }

    /// Stages one step of a longer plan, and adds it to that.
    pub(crate) fn stage_step(&mut self, step: &Plan, whole: &mut Plan) -> Result<(), Fault> {
        for (path, change) in step.files() {
            whole.change(path, change.old.clone(), change.new.clone());
        }
        self.stage(step)
    }

    pub(crate) fn stage(&mut self, plan: &Plan) -> Result<(), Fault> {
        self.staged.extend(plan.files().map(|(path, _)| path.to_owned()));
        self.db
            .apply(plan.files().map(|(path, it)| Change::Buffer(path.to_owned(), it.new.clone())))
    }
}
