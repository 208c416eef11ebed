//! Refuses a filter with a typo in it. Values are compared exactly, so a misspelt `exclude` would
//! let out what it is there to withhold.

use std::collections::BTreeSet;

use headwater_engine::corpus::pages;
use headwater_engine::page::fields;
use headwater_engine::taxonomy::Filter;
use headwater_engine::yaml::{Member, Node, Value};
use headwater_engine::{Db, Fault, suggest};

use crate::wording::is_typo;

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
    filter.exclude.iter().try_for_each(|(facet, listed)| {
        near_miss(db, filter, facet, listed)?;
        unclear_marking(db, filter, facet, listed)
    })
}

/// Looks for a document that stays although it may be meant to go: its value is not declared, or an
/// excluded one stands among other words, deeper down or under a misspelt key.
fn unclear_marking(
    db: &dyn Db,
    filter: &Filter,
    facet: &str,
    listed: &[String],
) -> Result<(), Fault> {
    let facets = &db.taxonomy().facets;
    let declared = &facets[facet].values;
    let is_declared = |value: &str| declared.iter().any(|it| it.text() == value);
    let holds_excluded = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_');
        let mut parts = words.chain(text.split([',', ';', '/', '|']).map(str::trim));
        parts.any(|part| listed.iter().any(|it| suggest::fold(part) == suggest::fold(it)))
    };
    let is_unclear_value = |node: &Node| match node.scalar() {
        _ if node.is_null() => false,
        Some(value) if declared.is_empty() => holds_excluded(value),
        Some(value) => !is_declared(value),
        None => true,
    };
    let is_stray_marking = |member: &Member| {
        let key = suggest::fold(member.key.trim());
        (member.key == facet || !facets.contains_key(&member.key))
            && strsim::osa_distance(&key, &suggest::fold(facet)) <= 1 + facet.len() / 6
            && member.value.one_or_many().iter().filter_map(Node::scalar).any(holds_excluded)
    };
    for &page in pages(db) {
        let Some(fields) = fields(db, page).filter(|it| filter.withholds(it).is_none()) else {
            continue;
        };
        let own =
            fields.member(facet).filter(|it| it.value.one_or_many().iter().any(is_unclear_value));
        let stray = |it: &Member| {
            is_stray_marking(it) && !fields.member(facet).is_some_and(|own| std::ptr::eq(own, it))
        };
        if let Some(Member { key, .. }) = own.or_else(|| find_member(fields, &stray)) {
            let path = page.path(db);
            let message =
                format!("the filter excludes by `{facet}`, and cannot judge the `{key}` of {path}");
            let remedy = format!(
                "write it as `{facet}: {}`, or with another of its values",
                listed.first().map_or("", String::as_str)
            );
            return Err(Fault::new(message, remedy));
        }
    }
    Ok(())
}

/// The first such member at any depth.
fn find_member<'a>(node: &'a Node, is_it: &dyn Fn(&Member) -> bool) -> Option<&'a Member> {
    match &node.value {
        Value::Scalar { .. } => None,
        Value::List(items) => items.iter().find_map(|it| find_member(it, is_it)),
        Value::Map(members) => members
            .iter()
            .find_map(|it| if is_it(it) { Some(it) } else { find_member(&it.value, is_it) }),
    }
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
                || may_be_misspelt && is_typo(value, it)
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
