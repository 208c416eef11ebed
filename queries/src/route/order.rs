//! The order of the ranked documents: purposes and kinds take turns, and precedence breaks ties.

use std::collections::VecDeque;

use headwater_engine::page::outline;
use headwater_engine::taxonomy::{Family, Stage};
use headwater_engine::{Db, Source, graph};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::MatchedPurpose;
use super::score::{Candidate, GATE, RIVAL};

/// Scores count shared words, so a smaller difference than this says nothing.
const TIE: f32 = 0.9;
/// A document takes a turn ahead of a better one only with this share of the best score.
const TURN: f32 = 0.6;

/// The candidates that pass the gate, in score order with ties broken.
///
/// A purpose that the task asks after is held to its own best, so that a better match which does
/// not answer the question cannot crowd it out.
pub(super) fn shortlist(
    db: &dyn Db,
    candidates: &[Candidate],
    matched: &[MatchedPurpose],
) -> Vec<Candidate> {
    let is_asked =
        |it: &Candidate| !matched.is_empty() && asked_score(db, it.page, matched).is_some();
    let mut confident = candidates.iter().filter(|it| it.confidence >= GATE).peekable();
    if confident.peek().is_none() {
        return Vec::new();
    }
    let best = candidates[0].score;
    let best_asked = confident.find(|it| is_asked(it)).map_or(best, |it| it.score);
    let is_good = |it: &&Candidate| {
        it.score >= RIVAL * best || (it.score >= RIVAL * best_asked && is_asked(it))
    };
    let mut good: Vec<_> = candidates.iter().filter(is_good).copied().collect();
    // Each of these reads outlines, which is not worth it far down a long list.
    let rest = good.split_off(good.len().min(MOST_ORDERED));
    for equals in good.chunk_by_mut(|a, b| a.score == b.score) {
        equals.sort_by_key(|it| has_ended(db, it.page));
    }
    [by_precedence(db, &good), rest].concat()
}

const MOST_ORDERED: usize = 32;

fn has_ended(db: &dyn Db, page: Source) -> bool {
    outline(db, page).stage(db.taxonomy()) == Some(Stage::Terminal)
}

/// The latest records in force that have replaced a page or, if all have ended, the latest of those.
pub(super) fn heirs(db: &dyn Db, page: Source) -> Vec<Source> {
    let (mut seen, mut pending, mut live) = (FxHashSet::from_iter([page]), vec![page], Vec::new());
    while let Some(older) = pending.pop() {
        for &newer in graph::successors(db, older).iter().filter(|&&it| seen.insert(it)) {
            live.extend((!has_ended(db, newer)).then_some(newer));
            pending.push(newer);
        }
    }
    live.retain(|&it| graph::successors(db, it).iter().all(|&it| has_ended(db, it)));
    live.sort_by_key(|it| it.path(db));
    if live.is_empty() { graph::latest_successors(db, page).to_vec() } else { live }
}

/// The records that a page claims to succeed, or that claim to succeed it.
pub(super) fn in_succession(db: &dyn Db, page: Source) -> impl Iterator<Item = Source> {
    let halves = graph::outgoing(db, page).chain(graph::incoming(db, page).iter().copied());
    let halves =
        halves.filter(|it| it.entry(db).declaration(db.taxonomy()).family == Family::Succession);
    halves.filter_map(
        move |it| if it.writer == page { it.target(db).node() } else { Some(it.writer) },
    )
}

/// Moves a document ahead of one that ties with it, if an edge says that it is read first.
fn by_precedence(db: &dyn Db, candidates: &[Candidate]) -> Vec<Candidate> {
    let scores: FxHashMap<_, _> = candidates.iter().map(|it| (it.page, *it)).collect();
    // To bind the entries would read every outline, and only these documents matter.
    let by_id = candidates.iter().filter_map(|it| Some((outline(db, it.page).id.as_deref()?, it)));
    let (by_id, taxonomy) = (FxHashMap::from_iter(by_id), db.taxonomy());
    let mut leaders = FxHashMap::<_, Vec<_>>::default();
    for writer in candidates {
        for entry in &outline(db, writer.page).entries {
            let named = entry.identifier(taxonomy).and_then(|it| by_id.get(it));
            let Some((&named, end)) = named.zip(entry.declaration(taxonomy).governing_end()) else {
                continue;
            };
            let (first, second) = if end == entry.end { (writer, named) } else { (named, writer) };
            if first.score >= TIE * second.score {
                leaders.entry(second.page).or_default().push(first.page);
            }
        }
    }
    let (mut ordered, mut seen) = (Vec::new(), FxHashSet::default());
    for start in candidates.iter().map(|it| it.page) {
        let mut waiting = Vec::from_iter(seen.insert(start).then_some(start));
        while let Some(page) = waiting.last() {
            match leaders.get_mut(page).and_then(Vec::pop) {
                Some(leader) => waiting.extend(seen.insert(leader).then_some(leader)),
                None => ordered.extend(waiting.pop().map(|it| scores[&it])),
            }
        }
    }
    ordered
}

/// The purposes that the task asks after take turns first, and then the others. Inside a purpose,
/// its kinds take turns.
pub(super) fn in_turns(
    db: &dyn Db,
    ranked: &[Candidate],
    matched: &[MatchedPurpose],
) -> Vec<Candidate> {
    let best = ranked.iter().map(|it| it.score).fold(0.0, f32::max);
    let (mut purposes, mut weaker) = (IndexMap::<_, IndexMap<_, Vec<_>>>::new(), Vec::new());
    for (index, &it) in ranked.iter().enumerate() {
        let is_asked = || it.confidence >= GATE && asked_score(db, it.page, matched).is_some();
        if index < MOST_ORDERED && (it.score >= TURN * best || is_asked()) {
            let kinds = purposes.entry(purpose_of(db, it.page)).or_default();
            kinds.entry(outline(db, it.page).kind.as_deref()).or_default().push(it);
        } else {
            weaker.push(it);
        }
    }
    let mut queues: Vec<_> =
        purposes.into_values().map(|kinds| interleave(kinds.into_values())).collect();
    queues.sort_by_key(|it| std::cmp::Reverse(asked_score(db, it[0].page, matched)));
    let others = queues
        .split_off(queues.partition_point(|it| asked_score(db, it[0].page, matched).is_some()));
    [interleave(queues), interleave(others), weaker].concat()
}

fn purpose_of(db: &dyn Db, page: Source) -> Option<&str> {
    Some(db.taxonomy().purpose_of(outline(db, page).kind.as_deref()?)?.0)
}

fn asked_score(db: &dyn Db, page: Source, matched: &[MatchedPurpose]) -> Option<usize> {
    let purpose = purpose_of(db, page)?;
    matched.iter().find(|it| it.purpose == purpose).map(|it| it.score)
}

fn interleave(queues: impl IntoIterator<Item = Vec<Candidate>>) -> Vec<Candidate> {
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
