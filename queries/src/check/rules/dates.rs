//! Dates. A spelling that has two readings is not guessed at.

use headwater_engine::page::outline;
use headwater_engine::readings::read_by;
use headwater_engine::taxonomy::{Role, ValueType};
use headwater_engine::{Db, Source, shell_word};

use super::{Document, Finding, Rule, key_span, label};
use crate::reading::day;

pub(super) fn check(document: &Document<'_>, found: &mut Vec<Finding>) {
    for (name, facet) in &document.taxonomy.facets {
        let is_date = facet.value_type == Some(ValueType::Date)
            || matches!(facet.role, Some(Role::StateEntered | Role::Created | Role::Freshness));
        if is_date
            && let Some(value) = document.fields.get(name)
            && !value.is_null()
            && day(value).is_none()
            && !document.taxonomy.forbids(document.kind, name)
        {
            let written = value.text().map_or(value.describe().to_owned(), |it| format!("`{it}`"));
            let message = format!("`{name}` is {written}, which cannot be read as a date");
            let remedy = "write a day of the calendar as YYYY-MM-DD";
            found.push(document.finding(Rule::DateInvalid, value.span, message, remedy));
        }
    }
}

/// A document that nobody has verified for longer than the taxonomy allows.
pub(super) fn check_freshness(db: &dyn Db, page: Source) -> Option<Finding> {
    let (taxonomy, outline) = (db.taxonomy(), outline(db, page));
    let key = taxonomy.key_of(Role::Freshness)?;
    let allowed = taxonomy.facets[key].stale_after_days?;
    outline
        .typed_kind()
        .filter(|it| !taxonomy.forbids(it, key) && !outline.is_retired(taxonomy))?;
    let latest = outline.verified_on.max(read_by(db, page).latest)?;
    let age = db.today().duration_since(latest).as_hours() / 24;
    (age > allowed).then(|| {
        let message = format!("this was last verified on {latest}, more than {allowed} days ago");
        let remedy =
            format!("read it again, and run `headwater verify {}`", shell_word(label(db, page)));
        Finding::new(Rule::FreshnessStale, page.path(db), key_span(db, page, key), message, remedy)
    })
}
