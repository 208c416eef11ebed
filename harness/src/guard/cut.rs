//! A branch that brings or edits a child plan is held to the paths under its `## Cut`.

use headwater_engine::{Fault, OWN_FOLDER, Span, path};
use headwater_queries::check::{Finding, Rule};

use super::Context;
use super::branch::Branch;
use super::record::Record;
use crate::areas::{covers, documents_of_kind, is_record};

pub(super) fn check(cx: &Context<'_>) -> Result<Vec<Finding>, Fault> {
    let (db, mut children) = (cx.db, documents_of_kind(cx.db, "child_plan"));
    if children.is_empty() {
        return Ok(Vec::new());
    }
    let changed = Branch::new(cx)?.changed()?;
    children.retain(|it| changed.contains(it.path(db)));
    let mut cut = Vec::new();
    for &child in &children {
        let record = Record::read(db, child)?;
        let written = record.section("Cut").flat_map(|it| &it.text.code);
        cut.extend(written.filter_map(|it| path::normalize(it).ok()));
    }
    let Some(plan) = children.first().filter(|_| !cut.is_empty()) else { return Ok(Vec::new()) };
    let is_allowed = |file: &str| {
        cut.iter().any(|it| covers(it, file))
            || path::is_under(file, OWN_FOLDER)
            || is_record(db, file)
    };
    let finding = |file: &String| {
        let message = format!("this file changed, and lies outside the cut of `{}`", plan.path(db));
        Finding::new(Rule::GuardPlan, file, Span::WHOLE_FILE, message, "leave it to another plan")
    };
    Ok(changed.iter().filter(|it| !is_allowed(it)).map(finding).collect())
}
