//! `supersede`: both halves of a succession, and the state and date that follow.

use headwater_engine::graph::{Half, incoming, outgoing};
use headwater_engine::page::{EXCLUDE, SYMBOL, outline, state_in_body};
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::{End, Family, Stage};
use headwater_engine::{Database, Db, Fault, edit, path, suggest};
use rustc_hash::FxHashSet;

use super::revise::{Document, try_out};
use super::status;
use crate::fix;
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
    /// The relations and targets by which the old document governed code, and the new one does not.
    pub open_edges: Vec<(String, String)>,
    /// Whether the plan gives those to the new one.
    pub takes_edges: bool,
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
    takes_edges: bool,
) -> Result<Succession, Fault> {
    let mut succession = db.answer(|db| propose(db, old, new, relation, takes_edges))?;
    succession.warnings = try_out(db, &succession.plan)?;
    Ok(succession)
}

fn propose(
    db: &dyn Db,
    old: &str,
    new: &str,
    wanted: Option<&str>,
    takes_edges: bool,
) -> Result<Succession, Fault> {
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
        if draft.is_none() && old.enter(&mut plan, next)? {
            state = Some(next.to_owned());
        }
    }
    let by_hand = state.as_deref().and_then(|it| stale_prose(db, old, it));
    if takes_edges {
        for half in open_halves(db, old, new) {
            copy_edge(db, &mut plan, half, new)?;
        }
    }
    let open_edges = open_edges(db, old, new).collect();
    let [old, new, relation] = [old.id, new.id, name].map(str::to_owned);
    Ok(Succession {
        plan,
        old,
        new,
        relation,
        state,
        draft,
        open_edges,
        takes_edges,
        warnings: Vec::new(),
        by_hand,
    })
}

/// The governing edges to files that one document has and another lacks.
fn open_halves<'db>(
    db: &'db dyn Db,
    old: Document<'_>,
    new: Document<'_>,
) -> impl Iterator<Item = Half> + use<'db> {
    let taken: Vec<_> =
        outgoing(db, new.page).filter_map(|it| it.target(db).tree_patterns()).collect();
    outgoing(db, old.page).filter(move |half| {
        let patterns = half.target(db).tree_patterns();
        half.entry(db).governs(db.taxonomy()) && patterns.is_some_and(|it| !taken.contains(&it))
    })
}

pub(super) fn open_edges<'db>(
    db: &'db dyn Db,
    old: Document<'_>,
    new: Document<'_>,
) -> impl Iterator<Item = (String, String)> + use<'db> {
    open_halves(db, old, new)
        .map(|it| (it.entry(db).key(db.taxonomy()).to_owned(), it.entry(db).written_target()))
}

/// The copy has no stamp, since nobody has read the new document against the files.
fn copy_edge(db: &dyn Db, plan: &mut Plan, half: Half, new: Document<'_>) -> Result<(), Fault> {
    let (entry, key) = (half.entry(db), half.entry(db).key(db.taxonomy()));
    for target in &entry.targets {
        new.edit(plan, |text| edit::add_entry(text, key, target))?;
        let last =
            |text: &str| fix::places(db, text).iter().rfind(|it| it.0 == key).map_or(0, |it| it.1);
        let is_its = |path: &str| path::normalize(target).is_ok_and(|it| it == path);
        let symbols = entry.symbols.iter().filter(|it| is_its(&it.path)).map(|it| it.name.clone());
        for (name, items) in [(SYMBOL, symbols.collect()), (EXCLUDE, entry.excluded.clone())] {
            if !items.is_empty() {
                new.edit(plan, |text| edit::set_list(text, name, (key, last(text)), &items))?;
            }
        }
    }
    Ok(())
}

/// Records often give their state in prose too, which only their author can reword.
fn stale_prose(db: &dyn Db, old: Document<'_>, state: &str) -> Option<Fault> {
    let text = old.page.text(db).ok()?;
    // The plan rewrites a status of one word itself.
    if !status::restate(text, state).range.is_empty() {
        return None;
    }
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
    let is_step = |half: &Half, end| {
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
pub(super) fn ensure_step(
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
