//! `headwater check --gate`, whose exit status tells a refusal from the lack of a verdict.

use std::process::ExitCode;

use headwater_engine::{Database, FaultKind, Options, Sweep, Tree};
use headwater_queries::check::check;
use headwater_report::check::gate::refusal;

use super::trees::Trees;
use crate::context::{self, Context, Outcome};

/// Not 1, which every verb exits with when it cannot run, nor 2, which a shell does.
const REFUSED: u8 = 3;

pub(super) fn run(cx: &Context, trees: Trees, options: impl Fn() -> Options) -> Outcome {
    let root = cx.root()?;
    let open = |tree: Option<Tree>| {
        let mut options = options();
        options.tree = tree;
        Database::open(&root, options)
    };
    let mut db = match open(trees.judged(&root)?) {
        Ok(db) => db,
        Err(fault) => {
            // A commit that breaks the lock would switch the gate off for all that follow it.
            let bases = trees.bases(&root)?;
            let was_sound = !bases.is_empty() && bases.into_iter().all(|it| open(Some(it)).is_ok());
            cx.error(&fault);
            let is_refused = was_sound && fault.kind == FaultKind::Invalid;
            return Ok(if is_refused { REFUSED.into() } else { ExitCode::FAILURE });
        }
    };
    let comparison = trees.compare(&mut db, &root)?;
    let refusal = db.answer(|db| {
        let only_new = comparison.as_ref().map(|it| it.check(db));
        refusal(only_new.as_ref().unwrap_or_else(|| check(db)), cx.palette())
    });
    context::finish(db, Sweep::Whole)?;
    let Some(refusal) = refusal else { return Ok(ExitCode::SUCCESS) };
    cx.print(refusal)?;
    Ok(REFUSED.into())
}
