//! `accept`: puts a document in force, with all that waited for that.

use headwater_engine::edit;
use headwater_engine::graph::outgoing;
use headwater_engine::page::outline;
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::{End, Role, Stage};
use headwater_engine::{Database, Db, Fault, git};

use super::revise::{Document, try_out};
use super::supersede::{ensure_step, open_edges};

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Acceptance {
    pub plan: Plan,
    pub document: String,
    pub state: Option<String>,
    pub accepted_by: Option<String>,
    /// The documents that it now replaces, each with its new state.
    pub retired: Vec<(String, String)>,
    /// The relations and targets by which those governed code, and it does not.
    pub open_edges: Vec<(String, String)>,
    pub warnings: Vec<String>,
}

/// `by` is who accepts it. Where the document needs a name, git's user is the default.
pub fn accept(db: &mut Database, document: &str, by: Option<&str>) -> Result<Acceptance, Fault> {
    let mut acceptance = db.answer(|db| propose(db, document, by))?;
    acceptance.warnings = try_out(db, &acceptance.plan)?;
    Ok(acceptance)
}

fn propose(db: &dyn Db, document: &str, by: Option<&str>) -> Result<Acceptance, Fault> {
    let (taxonomy, document) = (db.taxonomy(), Document::named(db, document)?);
    let (facts, mut it) = (outline(db, document.page), Acceptance::default());
    it.document = document.id.to_owned();
    it.state = facts.state.clone();
    if facts.stage(taxonomy) != Some(Stage::Live)
        && let Some(state) = live_state(db, document)
    {
        ensure_step(db, document, facts.state.as_deref(), state)?;
        document.enter(&mut it.plan, state)?;
        it.state = Some(state.to_owned());
    }
    if by.is_some() || facts.warrant.as_deref() == Some("asserted") {
        let name = by.map_or_else(|| git::user_name(db.root()), |it| Ok(Some(it.to_owned())))?;
        let name = name.ok_or_else(|| Fault::new("git knows no user name", "give `--by NAME`"))?;
        for (key, value) in [("warrant", "accepted"), ("accepted_by", &name)] {
            document
                .edit(&mut it.plan, |text| edit::set_under(text, &["provenance", key], value))?;
        }
        it.accepted_by = Some(name);
    }

    for half in outgoing(db, document.page).filter(|it| !it.entry(db).is_implied) {
        let (entry, Some(page)) = (half.entry(db), half.target(db).node()) else { continue };
        let (relation, other) = (entry.declaration(taxonomy), Document::named(db, page.path(db))?);
        let other_key =
            if entry.end == End::From { relation.inverse.as_ref() } else { Some(&entry.relation) };
        if let Some(key) = other_key.filter(|_| relation.needs_both_halves()) {
            other.name(&mut it.plan, key, document)?;
        }
        let state = relation.sets_state().filter(|_| entry.end == End::From);
        if let Some(state) = state.filter(|_| !outline(db, page).is_retired(taxonomy))
            && other.enter(&mut it.plan, state)?
        {
            it.retired.push((other.id.to_owned(), state.to_owned()));
            it.open_edges.extend(open_edges(db, other, document));
        }
    }
    Ok(it)
}

/// The state in which a document is in force: one that it can reach at once, or else the first.
pub(super) fn live_state<'db>(db: &'db dyn Db, document: Document<'_>) -> Option<&'db str> {
    let taxonomy = db.taxonomy();
    let lifecycle = taxonomy.lifecycle_of(document.kind);
    let mut live = taxonomy.permitted_values(document.kind, document.key_of(Role::State)?);
    live.retain(|it| {
        taxonomy.state(it).and_then(|it| it.stage()) == Some(Stage::Live)
            && lifecycle.is_none_or(|lifecycle| lifecycle.names(it))
    });
    let current = outline(db, document.page).state.as_deref();
    let exits = lifecycle.zip(current).map_or(&[][..], |(it, current)| it.exits(current));
    live.into_iter().min_by_key(|it| (!exits.iter().any(|exit| exit == it), *it != "accepted"))
}
