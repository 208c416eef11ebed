//! `headwater check --gate`, whose exit status tells a refusal from the lack of a verdict.

use std::process::ExitCode;

use headwater_engine::{Database, FaultKind, Logged, Options, Sweep, Tree};
use headwater_probes::result::results;
use headwater_queries::check::{Moves, check};
use headwater_queries::generate;
use headwater_report::check::gate::{refusal, stale_files, suspects};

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
    let (refusal, notice) = db.answer(|db| {
        let report = &comparison.as_ref().map_or_else(|| check(db), |it| it.check(db).into());
        (refusal(&Moves::default().apply(db, report), cx.palette()), suspects(report))
    });
    // What cannot be generated at all is for `generate` to report.
    let stale_in = |db: &mut Database| generate::stale(db, results).logged().unwrap_or_default();
    let mut stale = if trees.is_commit() { stale_in(&mut db) } else { Vec::new() };
    context::finish(db, Sweep::Whole)?;
    for base in if stale.is_empty() { Vec::new() } else { trees.bases(&root)? } {
        let older = open(Some(base)).map(|mut it| stale_in(&mut it)).unwrap_or_default();
        stale.retain(|it| !older.contains(it));
    }

    let refusal = String::from_iter(refusal.into_iter().chain(stale_files(&stale)));
    if refusal.is_empty() {
        return cx.succeed(notice.filter(|_| trees.is_commit()).unwrap_or_default());
    }
    cx.print(refusal)?;
    Ok(REFUSED.into())
}
