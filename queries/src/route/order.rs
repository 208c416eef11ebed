//! The order of the ranked documents: purposes and kinds take turns, and precedence breaks ties.

use std::collections::VecDeque;

use headwater_engine::page::outline;
use headwater_engine::taxonomy::Stage;
use headwater_engine::{Db, Source, graph};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::MatchedPurpose;
use super::score::{Candidate, GATE, RIVAL};
use crate::reading::precedence;

/// Scores count shared words, so a smaller difference than this says nothing.
const TIE: f64 = 0.9;

/// The candidates that pass the gate, in score order with ties broken.
///
/// A purpose that the task asks after is held to its own best, so that a better match which does
/// not answer the question cannot crowd it out.
pub(super) fn shortlist(
    db: &dyn Db,
    candidates: &[Candidate],
    matched: &[MatchedPurpose],
) -> Vec<Source> {
    let is_asked =
        |it: &Candidate| !matched.is_empty() && asked_score(db, it.page, matched).is_some();
    let mut confident = candidates.iter().take_while(|it| it.score >= GATE);
    let Some(best) = confident.clone().next().map(|it| it.score) else { return Vec::new() };
    let best_asked = confident.find(|it| is_asked(it)).map_or(best, |it| it.score);
    let is_good = |it: &&Candidate| {
        it.score >= RIVAL * best || (it.score >= RIVAL * best_asked && is_asked(it))
    };
    let mut good: Vec<_> = candidates.iter().filter(is_good).copied().collect();

    let is_terminal = |page| outline(db, page).stage(db.taxonomy()) == Some(Stage::Terminal);
    for equals in good.chunk_by_mut(|a, b| a.score == b.score) {
        equals.sort_by_key(|it| is_terminal(it.page));
    }
    by_precedence(db, &good)
}

/// Moves a document ahead of one that ties with it, if an edge says that it is read first.
fn by_precedence(db: &dyn Db, candidates: &[Candidate]) -> Vec<Source> {
    let scores: FxHashMap<_, _> = candidates.iter().map(|it| (it.page, it.score)).collect();
    let mut leaders = FxHashMap::<_, Vec<_>>::default();
    for half in candidates.iter().flat_map(|it| graph::outgoing(db, it.page)) {
        if let Some((first, second)) = precedence(db, half)
            && let Some((leader, follower)) = scores.get(&first).zip(scores.get(&second))
            && *leader >= TIE * follower
        {
            leaders.entry(second).or_default().push(first);
        }
    }

    let (mut ordered, mut seen) = (Vec::new(), FxHashSet::default());
    for start in candidates.iter().map(|it| it.page) {
        let mut waiting = Vec::from_iter(seen.insert(start).then_some(start));
        while let Some(page) = waiting.last() {
            match leaders.get_mut(page).and_then(Vec::pop) {
                Some(leader) => waiting.extend(seen.insert(leader).then_some(leader)),
                None => ordered.extend(waiting.pop()),
            }
        }
    }
    ordered
}

/// The purposes that the task asks after take turns first, and then the others. Inside a purpose,
/// its kinds take turns.
pub(super) fn in_turns(db: &dyn Db, ranked: &[Source], matched: &[MatchedPurpose]) -> Vec<Source> {
    let mut purposes = IndexMap::<_, IndexMap<_, Vec<_>>>::new();
    for &page in ranked {
        let kinds = purposes.entry(purpose_of(db, page)).or_default();
        kinds.entry(outline(db, page).kind.as_deref()).or_default().push(page);
    }
    let mut queues: Vec<_> =
        purposes.into_values().map(|kinds| interleave(kinds.into_values())).collect();
    queues.sort_by_key(|it| std::cmp::Reverse(asked_score(db, it[0], matched)));
    let others =
        queues.split_off(queues.partition_point(|it| asked_score(db, it[0], matched).is_some()));
    [interleave(queues), interleave(others)].concat()
}

fn purpose_of(db: &dyn Db, page: Source) -> Option<&str> {
    Some(db.taxonomy().purpose_of(outline(db, page).kind.as_deref()?)?.0)
}

fn asked_score(db: &dyn Db, page: Source, matched: &[MatchedPurpose]) -> Option<usize> {
    let purpose = purpose_of(db, page)?;
    matched.iter().find(|it| it.purpose == purpose).map(|it| it.score)
}

fn interleave(queues: impl IntoIterator<Item = Vec<Source>>) -> Vec<Source> {
    let mut queues: VecDeque<_> = queues.into_iter().map(Vec::into_iter).collect();
    let mut merged = Vec::new();
    while let Some(mut queue) = queues.pop_front() {
        if let Some(page) = queue.next() {
            merged.push(page);
            queues.push_back(queue);
        }
    }
    merged
}
