//! Documents that, through any number of steps, succeed themselves.

use headwater_engine::corpus::pages;
use headwater_engine::graph::{self, Half};
use headwater_engine::taxonomy::{End, Family};
use headwater_engine::{Db, Source};
use rustc_hash::FxHashMap;

use super::{Finding, Rule, label};

enum Visit {
    /// On the current path, at this depth.
    Open(usize),
    Done,
}

/// A depth-first search on a stack of its own, since a chain can be thousands of documents long.
pub(super) fn check(db: &dyn Db, found: &mut Vec<Finding>) {
    let mut predecessors = predecessors(db);
    let mut visits = FxHashMap::default();
    for &start in pages(db) {
        if !predecessors.contains_key(&start) || visits.contains_key(&start) {
            continue;
        }
        visits.insert(start, Visit::Open(0));
        let mut path = vec![start];
        while let Some(&page) = path.last() {
            let Some((next, half)) = predecessors.get_mut(&page).and_then(Vec::pop) else {
                visits.insert(page, Visit::Done);
                path.pop();
                continue;
            };
            match visits.get(&next) {
                Some(Visit::Open(depth)) => found.push(cycle(db, half, &path[*depth..])),
                Some(Visit::Done) => {}
                None => {
                    visits.insert(next, Visit::Open(path.len()));
                    path.push(next);
                }
            }
        }
    }
}

/// What each page succeeds, with one half that says so.
fn predecessors(db: &dyn Db) -> FxHashMap<Source, Vec<(Source, Half)>> {
    let taxonomy = db.taxonomy();
    let mut edges = FxHashMap::<_, Vec<_>>::default();
    if !taxonomy.relations.values().any(|it| it.family == Family::Succession) {
        return edges;
    }
    for half in pages(db).iter().flat_map(|&page| graph::outgoing(db, page)) {
        let entry = half.entry(db);
        if entry.declaration(taxonomy).family == Family::Succession
            && let Some(named) = half.target(db).node().filter(|&it| it != half.writer)
        {
            let (newer, older) =
                if entry.end == End::From { (half.writer, named) } else { (named, half.writer) };
            edges.entry(newer).or_default().push((older, half));
        }
    }
    for list in edges.values_mut() {
        list.sort_by_key(|(older, half)| (older.path(db), half.entry(db).end == End::To));
        list.dedup_by_key(|(older, _)| *older);
    }
    edges
}

fn cycle(db: &dyn Db, half: Half, members: &[Source]) -> Finding {
    const SHOWN: usize = 6;
    let mut names: Vec<_> = members.iter().take(SHOWN).map(|&it| label(db, it)).collect();
    names.extend((members.len() > SHOWN).then_some("…"));
    names.push(names[0]);
    let message =
        format!("{} documents succeed each other in a cycle: {}", members.len(), names.join(" → "));
    let remedy = "remove the edge that points from an older document to a newer one";
    Finding::new(Rule::SuccessionCycle, half.writer.path(db), half.span(db), message, remedy)
}
