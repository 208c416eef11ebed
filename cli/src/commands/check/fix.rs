//! `--fix` and `--diff`, the part of `headwater check` that changes files.

use headwater_engine::Database;
use headwater_queries::check::{Severity, check};
use headwater_queries::fix;
use headwater_report::fix::account;

use crate::context::{self, Context, Outcome, Refusal};

/// Writes the fixes, and tells of them on standard error.
pub(super) fn write(cx: &Context, db: &mut Database) -> Result<(), Refusal> {
    cx.note(&account(&fix::apply(db)?, "Fixed"));
    Ok(())
}

/// Prints the patch in place of the report, so that it can be piped.
pub(super) fn preview(cx: &Context, db: &mut Database, strict: bool) -> Outcome {
    let fixes = fix::plan(db)?;
    cx.print(fixes.plan.diff())?;
    cx.note(&account(&fixes, "Would fix"));
    let mut is_clean =
        || fixes.plan.is_empty() && db.answer(|db| check(db).count(Severity::Error)) == 0;
    Ok(context::status(!strict || is_clean()))
}
