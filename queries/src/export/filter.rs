//! Refuses a filter with a slip in it. Values are compared exactly, so a misspelt `exclude` would
//! let out what it is there to withhold.

use std::collections::BTreeSet;

use headwater_engine::corpus::pages;
use headwater_engine::page::fields;
use headwater_engine::taxonomy::Filter;
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Fault, suggest};

use crate::wording::is_slip;

pub(crate) fn validate(db: &dyn Db, filter: &Filter) -> Result<(), Fault> {
    filter.validate(db.taxonomy())?;
    for (facet, listed) in filter.include.iter().chain(&filter.exclude) {
        let values: Vec<_> =
            db.taxonomy().facets[facet].values.iter().map(|it| it.text()).collect();
        if !values.is_empty()
            && let Some(value) = listed.iter().find(|it| !values.contains(&it.as_str()))
        {
            let message = format!("the filter lists `{value}`, which is not a value of `{facet}`");
            return Err(Fault::new(message, suggest::one_of(value, values)));
        }
    }
    filter.exclude.iter().try_for_each(|(facet, listed)| near_miss(db, filter, facet, listed))
}

/// Looks for a document that stays only because it, or the filter, spells a value in another way.
fn near_miss(db: &dyn Db, filter: &Filter, facet: &str, listed: &[String]) -> Result<(), Fault> {
    let held: Vec<_> = (pages(db).iter().filter_map(|&page| Some((page, fields(db, page)?))))
        .flat_map(|(page, fields)| {
            let values = fields.get(facet).into_iter().flat_map(Node::one_or_many);
            values.filter_map(move |it| Some((page, fields, it.scalar()?)))
        })
        .collect();
    let in_use: BTreeSet<_> = held.iter().map(|&(.., value)| value).collect();
    let declared = &db.taxonomy().facets[facet].values;
    for &(page, fields, value) in &held {
        // Where no values are declared, two that are both in use may be `team-a` and `team-b`.
        let is_meant = |it: &&String| {
            let may_be_misspelt = !declared.is_empty() || !in_use.contains(it.as_str());
            suggest::fold(value.trim()) == suggest::fold(it)
                || may_be_misspelt && is_slip(value, it)
        };
        if !declared.iter().any(|it| it.text() == value)
            && filter.withholds(fields).is_none()
            && let Some(excluded) = listed.iter().find(is_meant)
        {
            let path = page.path(db);
            let message =
                format!("the filter excludes `{facet}: {excluded}`, but {path} has `{value}`");
            let remedy = "spell the two alike or, if they differ, declare both as its `values`";
            return Err(Fault::new(message, remedy));
        }
    }
    Ok(())
}
