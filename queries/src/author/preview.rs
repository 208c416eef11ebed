//! Tries a plan in unsaved buffers, to learn what `check` would say of it.

use headwater_engine::plan::Plan;
use headwater_engine::{Database, Fault};
use rustc_hash::FxHashSet;

use crate::check::{Finding, check};
use crate::rehearsal::rehearse;

/// Gives `judge` the database as the plan would leave it, and the live findings that the plan adds.
/// Afterwards the plan's files are read from disk again.
pub(super) fn preview<T>(
    db: &mut Database,
    plan: &Plan,
    judge: impl Fn(&Database, Vec<Finding>) -> T,
) -> Result<T, Fault> {
    // An edit moves lines, so a finding is known by what it says.
    let gist = |it: &Finding| (it.rule, it.path.clone(), it.message.clone());
    let before: FxHashSet<_> = db.answer(|db| check(db).live().map(gist).collect());
    rehearse(db, |db| {
        db.stage(plan)?;
        Ok(db.answer(|db| {
            judge(db, check(db).live().filter(|it| !before.contains(&gist(it))).cloned().collect())
        }))
    })
}

/// Why a plan is refused. Its entry was never written, so there is none to remove.
pub(super) fn refusal(Finding { rule, path, message, remedy, .. }: &Finding) -> Fault {
    let message =
        format!("nothing was written, since {path} would fail `{}`: {message}", rule.id());
    Fault::new(message, remedy.trim_end_matches(", or remove the entry"))
}
