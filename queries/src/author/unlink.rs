//! `unlink`: takes back what `link` or `supersede` wrote.

use headwater_engine::graph::{Half, between, successors};
use headwater_engine::page::outline;
use headwater_engine::plan::Plan;
use headwater_engine::symbol::Symbol;
use headwater_engine::taxonomy::End;
use headwater_engine::{Database, Db, Fault, path, suggest};

use super::accept::live_state;
use super::revise::{Document, try_out};
use crate::rehearsal::rehearse;
use crate::target::from_root;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Unlinked {
    pub plan: Plan,
    /// The documents that nothing replaces any more, each with the state that it has again.
    pub restored: Vec<(String, String)>,
    pub warnings: Vec<String>,
}

pub fn unlink(
    db: &mut Database,
    document: &str,
    key: &str,
    targets: &[String],
) -> Result<Unlinked, Fault> {
    let mut all = Unlinked::default();
    rehearse(db, |db| {
        for target in targets {
            let Unlinked { plan, restored, .. } =
                db.answer(|db| propose(db, document, key, target.trim()))?;
            db.stage_step(&plan, &mut all.plan)?;
            all.restored.extend(restored);
        }
        Ok(())
    })?;
    all.warnings = try_out(db, &all.plan)?;
    Ok(all)
}

fn propose(db: &dyn Db, document: &str, key: &str, target: &str) -> Result<Unlinked, Fault> {
    let (document, mut it) = (Document::named(db, document)?, Unlinked::default());
    if let Some(glob) = target.strip_prefix('!').and_then(|it| from_root(db, it).ok()) {
        for half in document.halves(key).filter(|it| it.entry(db).excluded.contains(&glob)) {
            let others = half.entry(db).excluded.iter().filter(|it| **it != glob).cloned();
            document.set_excluded(&mut it.plan, half, &Vec::from_iter(others))?;
        }
    }
    let other = Document::named(db, target).ok();
    let is_meant = |half: &Half| {
        other.is_some_and(|it| half.target(db).node() == Some(it.page)) || lists(db, *half, target)
    };
    let halves: Vec<_> = document.halves(key).filter(is_meant).collect();
    document.remove(&mut it.plan, halves.iter().copied())?;
    if it.plan.is_empty() {
        let written = Vec::from_iter(document.halves(key).map(|it| it.entry(db).written_target()));
        let remedy = match written.is_empty() {
            true => "`headwater related` lists its edges".to_owned(),
            false => suggest::one_of(target, written.iter().map(String::as_str)),
        };
        return Err(Fault::new(
            format!("`{}` has no `{target}` under `{key}`", document.id),
            remedy,
        ));
    }
    if let Some((half, other)) = halves.first().zip(other) {
        let entry = half.entry(db);
        let is_its_half = |it: &Half| {
            it.entry(db).relation == entry.relation
                && (it.entry(db).end != entry.end
                    || entry.declaration(db.taxonomy()).reciprocal.as_deref() == Some("symmetric"))
        };
        other.remove(
            &mut it.plan,
            between(db, other.page, document.page).iter().copied().filter(is_its_half),
        )?;
        let (new, old) = if entry.end == End::From { (document, other) } else { (other, document) };
        it.restored.extend(restore(db, &mut it.plan, *half, old, new)?);
    }
    Ok(it)
}

/// Plans to put a document back in force, if only this edge had taken it out.
pub(super) fn restore(
    db: &dyn Db,
    plan: &mut Plan,
    half: Half,
    old: Document<'_>,
    new: Document<'_>,
) -> Result<Option<(String, String)>, Fault> {
    let set = half.entry(db).declaration(db.taxonomy()).sets_state();
    let is_its_doing = set.is_some()
        && set == outline(db, old.page).state.as_deref()
        && successors(db, old.page) == [new.page];
    let Some(state) = live_state(db, old).filter(|_| is_its_doing) else { return Ok(None) };
    old.enter(plan, state).map(|_| Some((old.id.to_owned(), state.to_owned())))
}

/// Whether an entry is written as the target, which need not exist any more.
fn lists(db: &dyn Db, half: Half, target: &str) -> bool {
    let (entry, (file, symbol)) = (half.entry(db), Symbol::split(target));
    let is_same = |written: &String| {
        let paths = path::normalize(written).ok().zip(from_root(db, file).ok());
        paths.is_some_and(|(it, file)| it == file || it.strip_suffix("/**") == Some(&file))
    };
    entry.written_target() == target
        || symbol.is_none() && matches!(&entry.targets[..], [only] if is_same(only))
}
