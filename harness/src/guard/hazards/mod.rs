//! The hazards guard: no row looks better protected than it is.

mod command;

use headwater_engine::page::Link;
use headwater_engine::{Db, Fault, Source, Span, site};
use headwater_queries::check::{Finding, Rule};

use super::Context;
use super::record::{Record, Text, words};
use crate::areas::documents_of_kind;

pub(super) fn check(cx: &Context<'_>) -> Result<Vec<Finding>, Fault> {
    let (db, lists) = (cx.db, documents_of_kind(cx.db, "hazards"));
    if lists.is_empty() {
        let remedy = "run `headwater install harness`, or fix the list's front matter";
        return Err(Fault::new("no document has the kind `hazards`", remedy));
    }
    let mut found = Vec::new();
    for page in lists {
        let mut faults: Vec<_> =
            site::links(db, page).iter().filter_map(|it| check_link(db, page, it)).collect();
        match Record::read(db, page)?.rows(["Hazard", "Cost", "Check"]) {
            Ok(rows) => faults
                .extend(rows.into_iter().flat_map(|(row, cells)| check_row(cx, row.span, cells))),
            Err(fault) => faults.push(fault),
        }
        found.extend(
            faults.iter().map(|it| Finding::from_fault(Rule::GuardHazards, page.path(db), it)),
        );
    }
    Ok(found)
}

pub(super) fn has_rows(db: &dyn Db) -> bool {
    let mut lists =
        documents_of_kind(db, "hazards").into_iter().filter_map(|it| Record::read(db, it).ok());
    lists.any(|it| it.tables.iter().any(|it| !it.rows.is_empty()))
}

fn check_row(cx: &Context<'_>, span: Span, [hazard, cost, check]: [&Text; 3]) -> Vec<Fault> {
    const CHECK: &str = "give the command that catches it in a code span, or write None";
    let mut faults = Vec::new();
    if is_blank(hazard) {
        faults.push(Fault::new("a row names no hazard", "say what went wrong"));
    }
    if is_blank(cost) {
        faults.push(Fault::new("a hazard has no cost", "say what it cost, such as the time lost"));
    }
    let says_none = words(&check.plain).next().is_some_and(|it| it.eq_ignore_ascii_case("none"));
    if check.code.iter().all(|it| it.trim().is_empty()) && !says_none {
        faults.push(Fault::new("a hazard has no check, and does not say so", CHECK));
    }
    for code in check.code.iter().filter(|it| !it.eq_ignore_ascii_case("none")) {
        let missing = command::missing(cx, code);
        faults.extend(
            missing.map(|it| Fault::new(format!("the check `{code}` cannot run: {it}"), CHECK)),
        );
    }
    faults.into_iter().map(|it| it.at(span)).collect()
}

fn is_blank(cell: &Text) -> bool {
    words(&cell.plain).all(|it| ["tbd", "todo"].contains(&it.to_lowercase().as_str()))
}

fn check_link(db: &dyn Db, page: Source, link: &Link) -> Option<Fault> {
    let message = format!("the link to `{}` does not resolve", link.destination);
    let is_dead = site::resolve(db, page, link).is_missing();
    is_dead.then(|| Fault::new(message, "correct it, or remove it").at(link.span))
}
