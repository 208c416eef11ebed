//! `supersede`: both halves of a succession, and the state and date that follow.

use headwater_engine::graph::{incoming, outgoing};
use headwater_engine::page::outline;
use headwater_engine::page::state_in_body;
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::{End, Family, Role, Stage};
use headwater_engine::{Database, Db, Fault, suggest};
use rustc_hash::FxHashSet;

use super::revise::{Document, try_out};
use crate::reading::dead_end;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Succession {
    pub plan: Plan,
    pub old: String,
    pub new: String,
    pub relation: String,
    /// The state that the plan gives the old document.
    pub state: Option<String>,
    /// The state of the new document, if that is a draft, which replaces nothing yet.
    pub draft: Option<String>,
    /// What `check` will newly warn of.
    pub warnings: Vec<String>,
    /// What the plan leaves to the author.
    pub by_hand: Option<Fault>,
}

pub fn supersede(
    db: &mut Database,
    old: &str,
    new: &str,
    relation: Option<&str>,
) -> Result<Succession, Fault> {
    let mut succession = db.answer(|db| propose(db, old, new, relation))?;
    succession.warnings = try_out(db, &succession.plan)?;
    Ok(succession)
}

fn propose(db: &dyn Db, old: &str, new: &str, wanted: Option<&str>) -> Result<Succession, Fault> {
    let (taxonomy, old, new) =
        (db.taxonomy(), Document::named(db, old)?, Document::named(db, new)?);
    if old.page == new.page {
        let message = format!("`{}` cannot take its own place", old.id);
        return Err(Fault::new(message, "name the old document, and then the new one"));
    }
    let name = choose_relation(db, old, new, wanted)?;
    ensure_no_cycle(db, name, old, new)?;

    let (relation, mut plan) = (&taxonomy.relations[name], Plan::default());
    new.name(&mut plan, name, old)?;
    if let Some(inverse) = &relation.inverse {
        old.name(&mut plan, inverse, new)?;
    }

    let (current, successor) = (outline(db, old.page).state.as_deref(), outline(db, new.page));
    let draft =
        successor.state.clone().filter(|_| successor.stage(taxonomy) == Some(Stage::Initial));
    let mut state = None;
    if let Some(next) = relation.sets_state().filter(|&it| current != Some(it)) {
        ensure_step(db, old, current, next)?;
        if let Some(state) = dead_end(db, new.page) {
            let message = format!("`{}` is `{state}`, so it cannot replace `{}`", new.id, old.id);
            return Err(Fault::new(message, "name a successor that is in force"));
        }
        if draft.is_none() && old.set_facet(&mut plan, Role::State, next)?.is_some() {
            old.set_facet(&mut plan, Role::StateEntered, &db.today().to_string())?;
            state = Some(next.to_owned());
        }
    }
    let by_hand = state.as_deref().and_then(|it| stale_prose(db, old, it));
    let [old, new, relation] = [old.id, new.id, name].map(str::to_owned);
    Ok(Succession { plan, old, new, relation, state, draft, warnings: Vec::new(), by_hand })
}

/// Records often give their state in prose too, which only their author can reword.
fn stale_prose(db: &dyn Db, old: Document<'_>, state: &str) -> Option<Fault> {
    let stated = state_in_body(db, old.page).filter(|it| !it.eq_ignore_ascii_case(state))?;
    let message = format!("the text still gives the status `{stated}`");
    Some(Fault::new(message, format!("make that `{state}` by hand")).in_file(old.page.path(db)))
}

fn choose_relation<'db>(
    db: &'db dyn Db,
    old: Document<'_>,
    new: Document<'_>,
    wanted: Option<&str>,
) -> Result<&'db str, Fault> {
    let relations = &db.taxonomy().relations;
    let successions = relations.iter().filter(|(_, it)| it.family == Family::Succession);
    let mut names: Vec<_> = successions.map(|(name, _)| name.as_str()).collect();
    if names.is_empty() {
        let remedy = "declare one with `family: succession`";
        return Err(Fault::new("the taxonomy has no relation of succession", remedy));
    }
    if let Some(wanted) = wanted {
        if !names.contains(&wanted) {
            let message = format!("`{wanted}` is no relation of succession");
            return Err(Fault::new(message, suggest::one_of(wanted, names)));
        }
        names.retain(|&it| it == wanted);
    }
    // One that sets no state, as an amendment, leaves the old document standing.
    if names.iter().any(|&it| relations[it].sets_state().is_some()) {
        names.retain(|&it| relations[it].sets_state().is_some());
    }
    let fits = |name| new.ensure_admitted(name, End::From).and(old.ensure_admitted(name, End::To));
    let fitting: Vec<_> = names.iter().copied().filter(|it| fits(it).is_ok()).collect();
    match fitting[..] {
        [] => fits(names[0]).map(|()| names[0]),
        [name] => Ok(name),
        _ => Err(Fault::new(
            "several relations of succession fit these documents",
            format!("give `--relation` with {}", suggest::alternatives(fitting)),
        )),
    }
}

/// Refuses if `old` succeeds `new` already, by however many steps. Drafts count too.
pub(super) fn ensure_no_cycle(
    db: &dyn Db,
    relation: &str,
    old: Document<'_>,
    new: Document<'_>,
) -> Result<(), Fault> {
    let is_step = |half: &headwater_engine::graph::Half, end| {
        let entry = half.entry(db);
        let retires = entry.declaration(db.taxonomy()).sets_state().is_some()
            && entry.declaration(db.taxonomy()).family == Family::Succession;
        entry.end == end && (retires || entry.relation == relation)
    };
    let (mut seen, mut pending) = (FxHashSet::default(), vec![new.page]);
    while let Some(page) = pending.pop() {
        if page == old.page {
            let message = format!("`{}` succeeds `{}`, so this would be a cycle", old.id, new.id);
            return Err(Fault::new(message, "check which of the two is the newer"));
        }
        let named = outgoing(db, page).filter(|it| is_step(it, End::To));
        let naming = incoming(db, page).iter().filter(|it| is_step(it, End::From));
        let newer = named.filter_map(|it| it.target(db).node()).chain(naming.map(|it| it.writer));
        pending.extend(newer.filter(|&it| seen.insert(it)));
    }
    Ok(())
}

/// A document that states no state may enter any that its lifecycle has.
fn ensure_step(
    db: &dyn Db,
    old: Document<'_>,
    current: Option<&str>,
    next: &str,
) -> Result<(), Fault> {
    let Some(lifecycle) = db.taxonomy().lifecycle_of(old.kind) else { return Ok(()) };
    let (id, kind) = (old.id, old.kind);
    if !lifecycle.names(next) {
        let message = format!("the lifecycle of the kind `{kind}` has no state `{next}`");
        return Err(Fault::new(message, "add that state to the taxonomy"));
    }
    let Some(current) = current else { return Ok(()) };
    let remedy = match lifecycle.exits(current) {
        exits if exits.iter().any(|it| it == next) => return Ok(()),
        [] => "that state is final, so leave the document as it is".to_owned(),
        exits => format!("from there it can become {}", suggest::alternatives(exits)),
    };
    let message = format!("`{id}` is `{current}`, and its lifecycle has no step to `{next}`");
    Err(Fault::new(message, remedy))
}
