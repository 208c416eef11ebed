//! Puts a route together from its three groups of pointers.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::mem::discriminant;

use headwater_engine::corpus::page_at;
use headwater_engine::graph::{Half, latest_successors};
use headwater_engine::page::outline;
use headwater_engine::taxonomy::Stage;
use headwater_engine::{Db, Source};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Phrases, identifiers};
use super::paths::Mention;
use super::score::{documents, ranking};
use super::terms::terms_of;
use super::wanted::Wanted;
use super::{Evidence, Offer, Route, Silence, order, purposes};
use crate::governance::{Ungoverned, edges_onto, governing, in_scope, suspect};
use crate::pointer::pointer_to;
use crate::tokens;

/// It is no query: a task seldom comes twice, and a server would keep each one for good.
pub(super) fn assembled(db: &dyn Db, task: &str, mentions: &[Mention], budget: usize) -> Route {
    let (wanted, ranking) = (Wanted::new(task), ranking(db, task));
    let mut seen = FxHashSet::default();
    let paths = mentions.iter().flat_map(Mention::paths);
    let anchors: Vec<_> =
        paths.filter(|it| !edges_onto(db, it).is_empty() && seen.insert(*it)).collect();

    let mut offers = Offers::default();
    for (page, evidence) in by_anchor(db, &anchors).into_iter().chain(by_name(db, task, mentions)) {
        offers.add(db, page, evidence);
    }
    let room = budget.max(offers.list.len());

    let matched = purposes::matched(db.taxonomy(), task);
    let mut ranked = order::shortlist(db, &ranking.candidates, &matched);
    ranked.retain(|it| !offers.list.contains_key(it));
    let ranks: FxHashMap<_, _> = ranked.iter().copied().zip(1..).collect();
    let mut in_turns = order::in_turns(db, &ranked, &matched).into_iter();
    while offers.list.len() < room
        && let Some(page) = in_turns.next()
    {
        let terms = terms_of(db, page).iter().flat_map(|it| wanted.terms_in(it)).collect();
        offers.add(db, page, Evidence::Terms { terms, rank: ranks[&page], of: ranked.len() });
    }
    offers.list.truncate(room);

    let silence = offers.list.is_empty().then(|| {
        if db.taxonomy().purposes.is_empty() {
            Silence::NoPurposes
        } else if wanted.terms.is_empty() {
            Silence::NoTerms
        } else {
            Silence::NoDocumentReached
        }
    });
    Route {
        task: task.to_owned(),
        separating: wanted.terms.iter().filter(|it| !tokens::is_stop_word(it)).cloned().collect(),
        terms: wanted.terms,
        distinctive: ranking.distinctive.clone(),
        anchors: anchors.into_iter().map(str::to_owned).collect(),
        matched,
        withheld: ranked.iter().filter(|it| !offers.list.contains_key(*it)).count(),
        pointers: offers.list.into_values().collect(),
        ungoverned: ungoverned(db, mentions),
        silence,
        tombstones: Vec::new(),
    }
}

#[derive(Default)]
struct Offers {
    list: IndexMap<Source, Offer>,
}

impl Offers {
    /// A superseded document brings its successors, ahead of itself. A document stays where it was
    /// first put, but evidence of its own replaces what it was lent.
    fn add(&mut self, db: &dyn Db, page: Source, evidence: Evidence) {
        let outline = outline(db, page);
        // Looking for a successor reads every outline, which a live document is spared.
        let may_be_superseded =
            !matches!(outline.stage(db.taxonomy()), Some(Stage::Live | Stage::Initial));
        let successors = if may_be_superseded { latest_successors(db, page) } else { &[] };
        let brought = successors.iter().map(|&it| (it, outline.id.clone().map(String::from)));
        for (page, succeeds) in brought.chain([(page, None)]) {
            let Some(pointer) = pointer_to(db, page).clone() else { continue };
            let offer = Offer { pointer, evidence: evidence.clone(), succeeds };
            let is_better = |old: &Offer| {
                old.succeeds.is_some()
                    && offer.succeeds.is_none()
                    && discriminant(&old.evidence) == discriminant(&evidence)
            };
            if self.list.get(&page).is_none_or(is_better) {
                self.list.insert(page, offer);
            }
        }
    }
}

/// The documents that govern any of the paths, in the order of the paths and then by their own.
fn by_anchor(db: &dyn Db, anchors: &[&str]) -> Vec<(Source, Evidence)> {
    let mut governors = FxHashMap::<_, (Vec<usize>, Vec<Half>)>::default();
    for (index, path) in anchors.iter().enumerate() {
        for half in governing(db, path) {
            let (paths, halves) = governors.entry(half.writer).or_default();
            paths.push(index);
            halves.push(half);
        }
    }
    let mut governors = Vec::from_iter(governors);
    governors.sort_by_key(|(page, (paths, _))| (paths[0], page.path(db)));
    let evidence = |(mut paths, mut halves): (Vec<usize>, Vec<Half>)| {
        paths.dedup();
        halves.sort_by_key(|it| it.index);
        halves.dedup();
        Evidence::Anchor {
            anchors: paths.into_iter().map(|it| anchors[it].to_owned()).collect(),
            suspect: halves.into_iter().filter_map(|it| suspect(db, it)).collect(),
        }
    };
    governors.into_iter().map(|(page, found)| (page, evidence(found))).collect()
}

/// The documents whose path or identifier is in the task, and then those whose name is.
fn by_name(db: &dyn Db, task: &str, mentions: &[Mention]) -> Vec<(Source, Evidence)> {
    let words_of =
        |text| tokens::words(text).filter_map(tokens::term).map(Cow::into_owned).collect();
    let paths = mentions.iter().flat_map(Mention::paths);
    let mut exact: Vec<_> = paths.filter_map(|it| Some((page_at(db, it)?, words_of(it)))).collect();
    let (identifiers, mut phrases, mut titled) =
        (identifiers(task), Phrases::new(task), Vec::new());
    for (page, terms) in documents(db) {
        exact.extend(terms.id.and_then(|it| Some((page, words_of(identifiers.get(&it)?)))));
        titled.extend(terms.name.and_then(|it| Some((page, phrases.find(it)?))));
    }
    // A name that lies inside a longer one is the weaker reading.
    titled.sort_by_key(|(_, words)| Reverse(words.len()));
    exact.into_iter().chain(titled).map(|(page, words)| (page, Evidence::Name { words })).collect()
}

fn ungoverned(db: &dyn Db, mentions: &[Mention]) -> Vec<Ungoverned> {
    let is_governed = |it: &Mention| it.paths().any(|path| governing(db, path).next().is_some());
    let mut seen = FxHashSet::default();
    let open = mentions.iter().filter(|it| it.has_slash && !is_governed(it));
    open.flat_map(Mention::paths)
        .filter(|it| seen.insert(*it))
        .filter_map(|it| in_scope(db, it))
        .collect()
}
