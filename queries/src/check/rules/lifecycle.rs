//! States, and what edges require of them.

use headwater_engine::corpus::pages;
use headwater_engine::page::{Class, fields, outline, role_value};
use headwater_engine::taxonomy::{End, Family, Role, Stage, Taxonomy};
use headwater_engine::{Db, Source, Span, glob, graph, shell_word, suggest};

use super::pair::Pair;
use super::{Document, Finding, Rule, key_span};
use crate::check::{Fix, Severity};
use crate::reading::{day, dead_end};

pub(super) fn check_state(document: &Document<'_>, found: &mut Vec<Finding>) {
    let Document { db, taxonomy, page, kind, .. } = *document;
    if let Some((state, lifecycle)) =
        outline(db, page).state.as_deref().zip(taxonomy.lifecycle_of(kind))
        && !lifecycle.names(state)
    {
        let message = format!("the lifecycle of the kind `{kind}` has no state `{state}`");
        let remedy = format!("use {}", suggest::alternatives(lifecycle.states()));
        found.push(document.finding(Rule::StateNotAdmitted, state_span(db, page), message, remedy));
    }
}

pub(super) fn state_span(db: &dyn Db, page: Source) -> Span {
    key_span(db, page, db.taxonomy().key_of(Role::State).unwrap_or_default())
}

pub(super) fn depends_on_initial(pair: &Pair<'_>) -> Option<Finding> {
    let (here, there) = (pair.entry.end, pair.entry.end.other());
    if pair.relation.on_target.is_some()
        || pair.stage(there)? != Stage::Initial
        || pair.stage(here)? != Stage::Live
    {
        return None;
    }
    let (named, state) = (pair.label(there), pair.outline(there).state.as_deref()?);
    let message = format!("this document is in force, but `{named}` is still `{state}`");
    Some(pair.finding(
        Rule::DependsOnInitial,
        message,
        "promote that document, or remove the entry until then",
    ))
}

pub(super) fn depends_on_terminal(pair: &Pair<'_>) -> Option<Finding> {
    let state = pair.outline(End::To).state.as_deref()?;
    let applies = pair.taxonomy.is_lifecycle_sensitive(pair.relation)
        && pair.stage(End::From)? == Stage::Live
        && pair.stage(End::To)? == Stage::Terminal
        && pair.relation.sets_state() != Some(state)
        && target_admits(pair, state);
    applies.then(|| {
        let (source, relation, target) =
            (pair.label(End::From), &pair.entry.relation, pair.label(End::To));
        let message =
            format!("`{source}` is in force and {relation} `{target}`, which is `{state}`");
        pair.finding(
            Rule::DependsOnTerminal,
            message,
            "name what took its place, or remove the edge",
        )
    })
}

pub(super) fn state_not_set(pair: &Pair<'_>) -> Option<Finding> {
    let (db, wanted, target) = (pair.db, pair.relation.sets_state()?, pair.outline(End::To));
    let state = target.state.as_deref()?;
    pair.outline(End::From).state.as_ref()?;
    if state == wanted
        || target.class == Class::Generated
        || [End::From, End::To].iter().any(|&end| pair.stage(end) == Some(Stage::Initial))
        || !(target_admits(pair, state) && target_admits(pair, wanted))
    {
        return None;
    }
    let (page, key) = (pair.page(End::To), pair.taxonomy.key_of(Role::State)?);
    let message = format!(
        "`{}` {} this document, which is still `{state}`",
        pair.label(End::From),
        pair.entry.relation
    );
    let [old, new] = [End::To, End::From].map(|end| shell_word(pair.label(end)));
    let is_succession = pair.relation.family == Family::Succession;
    let ended = dead_end(db, pair.page(End::From)).filter(|_| is_succession);
    let remedy = match ended {
        Some(ended) => format!(
            "{new} is itself `{ended}`, so remove that edge, or else write `{key}: {wanted}`"
        ),
        None if is_succession && pair.stage(End::To) == Some(Stage::Live) => {
            format!("run `headwater supersede {old} {new}` to write `{key}: {wanted}`")
        }
        None => format!("write `{key}: {wanted}`, or remove that edge"),
    };
    let finding =
        Finding::new(Rule::StateNotSet, page.path(db), state_span(db, page), message, remedy);
    if pair.stage(End::To) != Some(Stage::Live) {
        return Some(finding.with_severity(Severity::Warn));
    }
    let fix = || {
        let since = pair.taxonomy.key_of(Role::StateEntered)?;
        let date = day(fields(db, pair.page(End::From))?.get(since)?)?;
        role_value(db, page, Role::StateEntered)?;
        Some(Fix::SetFacets(vec![(key.into(), wanted.into()), (since.into(), date.to_string())]))
    };
    Some(finding.with_fix(fix().filter(|_| ended.is_none())))
}

fn target_admits(pair: &Pair<'_>, state: &str) -> bool {
    let lifecycle =
        pair.outline(End::To).kind.as_deref().and_then(|it| pair.taxonomy.lifecycle_of(it));
    lifecycle.is_none_or(|it| it.names(state))
}

/// A producer takes the state of a page from the edges onto it, so they have to agree.
pub(super) fn check_set_twice(db: &dyn Db, found: &mut Vec<Finding>) {
    let taxonomy = db.taxonomy();
    if taxonomy.projections.is_empty() {
        return;
    }
    let Some(key) = taxonomy.key_of(Role::State) else { return };
    for &page in pages(db) {
        let outline = outline(db, page);
        if outline.class != Class::Generated
            || !outline.kind.as_ref().is_some_and(|it| taxonomy.required_facets(it).contains(&key))
            || !is_projected(taxonomy, page.path(db))
        {
            continue;
        }
        let entries =
            graph::incoming(db, page).iter().filter(|it| it.writer != page).map(|it| it.entry(db));
        let forward = entries.filter(|it| it.end == End::From);
        let states: std::collections::BTreeSet<_> =
            forward.filter_map(|it| it.declaration(taxonomy).sets_state()).collect();
        if states.len() > 1 {
            let message = format!(
                "edges disagree on the state of this generated document: {}",
                suggest::alternatives(states)
            );
            let remedy = "keep only the edges that set one of them";
            found.push(Finding::new(
                Rule::StateSetTwice,
                page.path(db),
                state_span(db, page),
                message,
                remedy,
            ));
        }
    }
}

fn is_projected(taxonomy: &Taxonomy, path: &str) -> bool {
    let folders = taxonomy.shelves.values().map(|it| glob::literal_prefix(&it.path));
    taxonomy
        .projections
        .iter()
        .any(|it| folders.clone().any(|folder| it.output.replace("{shelf}", folder) == path))
}
