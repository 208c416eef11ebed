//! Writes the row that the ledger guard asks for.

use headwater_engine::files::entry_kind;
use headwater_engine::page::outline;
use headwater_engine::plan::Plan;
use headwater_engine::{Db, Fault, Lines};
use headwater_queries::markdown;

use super::super::Context;
use super::super::branch::Branch;
use super::super::exempt::Exemptions;
use super::super::record::Record;
use super::COLUMNS;
use crate::areas::areas;
use crate::config::Config;

pub struct NewRow<'a> {
    pub landed: &'a str,
    /// Without one, the area's own.
    pub identifier: Option<&'a str>,
    /// It follows the first changed path.
    pub proof: Option<&'a str>,
}

/// Puts the row first in the ledger of each area that the branch has changed.
pub fn add_row(db: &dyn Db, base: Option<&str>, row: &NewRow<'_>) -> Result<Plan, Fault> {
    let config = Config::load(db)?;
    let cx = Context::new(db, &config, base, |_| false);
    let (changed, exemptions) = (Branch::new(&cx)?.changed()?, Exemptions::of(&cx)?);
    let mut plan = Plan::default();
    for area in areas(db) {
        let touched =
            Vec::from_iter(changed.iter().filter(|it| area.owns(it) && exemptions.needs_row(it)));
        let Some(ledger) = area.ledger.filter(|_| !touched.is_empty()) else { continue };
        let (path, text) = (ledger.path(db), ledger.text(db).map_err(|it| it.fault())?);
        let kept = touched.into_iter().find(|it| entry_kind(db, it).is_some());
        let cited = markdown::code_in_cell(kept.map_or(area.overview.path(db), String::as_str));
        let identifier = row.identifier.or(outline(db, area.overview).id.as_deref());
        let cells = [
            db.today().to_string(),
            markdown::message_in_cell(identifier.unwrap_or_default()),
            markdown::message_in_cell(row.landed),
            row.proof
                .map_or(cited.clone(), |it| format!("{cited}, {}", markdown::message_in_cell(it))),
        ];
        let record = Record::parse(text);
        record.rows(COLUMNS).map_err(|it| it.in_file(path))?;
        let Some((header, line)) = record.header_with(COLUMNS) else { continue };
        let cell = |name: &String| {
            COLUMNS.iter().position(|it| it.eq_ignore_ascii_case(name)).map_or("", |at| &cells[at])
        };
        let eol = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut new = text.to_owned();
        // After the line of hyphens.
        let at = Lines::new(text).range(line + 1).end;
        new.insert_str(
            at,
            &format!("{eol}| {} |", Vec::from_iter(header.iter().map(cell)).join(" | ")),
        );
        plan.change(path, Some(text.to_owned()), Some(new));
    }
    match plan.is_empty() {
        true => Err(Fault::new(
            "this branch has changed no area",
            "change its code first, or correct `--base`",
        )),
        false => Ok(plan),
    }
}
