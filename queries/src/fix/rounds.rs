//! Checks and fixes in unsaved buffers until nothing is left to fix.

use std::collections::BTreeMap;

use headwater_engine::corpus::page_at;
use headwater_engine::edit::{self, TextEdit};
use headwater_engine::page::VERIFIED_REVISION;
use headwater_engine::plan::Plan;
use headwater_engine::{Change, Database, Db, Fault, path, readings};
use rustc_hash::FxHashSet;

use super::{contents, path_of, set_attributes, text_edit};
use crate::check::{Finding, Fix, Moves, check};
use crate::rehearsal::{Rehearsal, rehearse};

const MAX_ROUNDS: usize = 100;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Fixes {
    pub plan: Plan,
    /// What the plan fixes. Each place is as it was in the round that found it.
    pub fixed: Vec<Finding>,
}

/// Writes every fix, or none, and brings the database up to date.
pub fn apply(db: &mut Database) -> Result<Fixes, Fault> {
    let fixes = plan(db)?;
    fixes.plan.commit((db as &dyn Db).root())?;
    db.apply(fixes.plan.files().map(|(path, _)| Change::Path(path.to_owned())))?;
    Ok(fixes)
}

/// Works out every fix, and writes nothing. Afterwards the files that it tried are read from disk
/// again, so a caller with buffers of its own uses [`edits`](super::edits).
pub fn plan(db: &mut Database) -> Result<Fixes, Fault> {
    rehearse(db, settle)
}

fn settle(db: &mut Rehearsal<'_>) -> Result<Fixes, Fault> {
    let (mut all, moves) = (Fixes::default(), Moves::default());
    for number in 0.. {
        let Fixes { plan, fixed } = db.answer(|db| round(db, &moves))?;
        let Some(first) = fixed.first() else { break };
        if number == MAX_ROUNDS {
            let message = format!(
                "the fixes for `{}` have not settled after {MAX_ROUNDS} rounds, so nothing was written",
                first.rule.id()
            );
            let remedy =
                format!("two fixes may undo each other, so fix by hand: {}", first.message);
            return Err(Fault::new(message, remedy).in_file(&first.path));
        }
        all.fixed.extend(fixed);
        db.stage_step(&plan, &mut all.plan)?;
    }
    Ok(all)
}

fn round(db: &Database, moves: &Moves) -> Result<Fixes, Fault> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    let report = check(db);
    let report = moves.apply(db, &report);
    for finding in report.live() {
        if let Some(fix) = &finding.fix {
            by_file.entry(path_of(finding, fix)).or_default().push((finding, fix));
        }
    }
    let mut fixes = Fixes::default();
    for (path, wanted) in by_file {
        let old = contents(db, path).map_err(|it| it.in_file(path))?;
        let start = fixes.fixed.len();
        let new = apply_to(db, old.unwrap_or_default(), wanted, &mut fixes.fixed)
            .map_err(|it| it.in_file(path))?;
        fixes.plan.change(path, old.map(str::to_owned), Some(new));
        let moved = |file: &str| {
            fixes.fixed[start..].iter().find_map(|it| match &it.fix {
                Some(Fix::Retarget { from, to, .. })
                    if file == from || path::is_under(file, from) =>
                {
                    Some(([to, &file[from.len()..]].concat(), None))
                }
                _ => None,
            })
        };
        page_at(db, path).inspect(|&it| readings::carry(db, &mut fixes.plan, it, None, moved));
    }
    Ok(fixes)
}

/// Makes those fixes of one file that do not get in each other's way. The rest wait a round.
fn apply_to(
    db: &dyn Db,
    text: &str,
    mut wanted: Vec<(&Finding, &Fix)>,
    fixed: &mut Vec<Finding>,
) -> Result<String, Fault> {
    // Any edit moves spans, and a new half moves the indexes that stamps go by. Hence the order.
    wanted.sort_by_key(|(_, fix)| match fix {
        Fix::Replace { span, .. } | Fix::Retarget { span, .. } => (0, span.start),
        Fix::Insert { at, .. } => (0, *at),
        Fix::Stamp { .. } => (1, 0),
        _ => (2, 0),
    });
    let (by_span, by_name) = wanted.split_at(wanted.partition_point(|(_, it)| {
        matches!(it, Fix::Replace { .. } | Fix::Retarget { .. } | Fix::Insert { .. })
    }));

    let mut edits: Vec<TextEdit> = Vec::new();
    for &(finding, fix) in by_span {
        let edit = text_edit(db, fix, text)?;
        match edits.last() {
            // Links that share a definition ask for the same edit.
            Some(last) if *last == edit => {}
            Some(last) if edit.range.start <= last.range.end => continue,
            _ => edits.push(edit),
        }
        fixed.push(finding.clone());
    }

    let mut text = edit::apply(text, &edits);
    // Each edit by name parses the front matter, so those of one sort are made together.
    let (mut stamps, mut halves) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
    let (mut others, mut seen) = (Vec::<&Fix>::new(), FxHashSet::default());
    for &(finding, fix) in by_name {
        let is_rival = |it: &&Fix| matches!((it, fix), (Fix::SetFacets(_), Fix::SetFacets(_)));
        match fix {
            Fix::Stamp { entry, revision } => _ = stamps.insert(*entry as usize, &**revision),
            Fix::AddHalf { key, target, .. } => {
                halves
                    .entry(key)
                    .or_default()
                    .extend(seen.insert((key, target)).then_some(&**target));
            }
            _ if others.contains(&fix) => {}
            _ if others.iter().any(is_rival) => continue,
            _ => others.push(fix),
        }
        fixed.push(finding.clone());
    }
    if !stamps.is_empty() {
        text = set_attributes(db, &text, VERIFIED_REVISION, &Vec::from_iter(stamps))?.apply(&text);
    }
    for (key, targets) in halves {
        text = edit::add_entries(&text, key, &targets)?.apply(&text);
    }
    others.into_iter().try_fold(text, |text, fix| Ok(text_edit(db, fix, &text)?.apply(&text)))
}
