//! Dates. A spelling that has two readings is not guessed at.

use headwater_engine::taxonomy::{Role, ValueType};

use super::{Document, Finding, Rule};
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
