//! Puts a route together from its three groups of pointers.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::mem::discriminant;

use headwater_engine::corpus::page_at;
use headwater_engine::graph::Half;
use headwater_engine::page::outline;
use headwater_engine::taxonomy::{Stage, Taxonomy};
use headwater_engine::{Db, Source};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{IdKey, Phrases, identifiers};
use super::paths::Mention;
use super::question::Question;
use super::score::{Candidate, rank};
use super::search::{Document, documents};
use super::{Evidence, MatchedPurpose, Offer, Route, Silence, order, purposes};
use crate::governance::{
    Ungoverned, edges_onto, formerly_governing, governing, in_scope, is_placeholder, suspect,
};
use crate::pointer::pointer_to;
use crate::tokens;

/// All that can be read from a task without the repository's files.
pub(super) struct Task<'a> {
    text: &'a str,
    question: Question,
    matched: Vec<MatchedPurpose>,
    identifiers: FxHashMap<IdKey, &'a str>,
    phrases: Phrases<'a>,
}

impl<'a> Task<'a> {
    pub(super) fn read(taxonomy: &Taxonomy, text: &'a str) -> Self {
        let (question, matched) = (Question::new(text), purposes::matched(taxonomy, text));
        Task {
            text,
            question,
            matched,
            identifiers: identifiers(text),
            phrases: Phrases::new(text),
        }
    }
}

/// It is no query: a task seldom comes twice, and a server would keep each one for good.
pub(super) fn assembled(db: &dyn Db, task: Task<'_>, mentions: &[Mention], budget: usize) -> Route {
    let Task { text: task, question, matched, identifiers, phrases } = task;
    let documents = documents(db);
    let (ranking, hits) = rank(db, &documents, &question);
    let mut seen = FxHashSet::default();
    let paths = mentions.iter().flat_map(Mention::paths);
    let anchors: Vec<_> = paths
        .filter(|it| {
            seen.insert(*it)
                && !(edges_onto(db, it).is_empty() && formerly_governing(db, it).is_empty())
        })
        .collect();

    let mut offers = Offers::new(&documents);
    let governors = by_anchor(db, &anchors).into_iter().filter(|it| !is_placeholder(db, it.0));
    for (page, evidence) in
        governors.chain(by_name(db, &documents, &identifiers, &phrases, mentions))
    {
        offers.add(db, page, evidence);
    }
    for &path in &anchors {
        for page in formerly_governing(db, path) {
            let evidence = Evidence::Anchor { anchors: vec![path.to_owned()], suspect: Vec::new() };
            offers.add_heirs(db, page, &evidence);
        }
    }
    let room = budget.max(offers.list.len());

    let mut ranked = order::shortlist(db, &ranking.candidates, &matched);
    ranked.retain(|it| !offers.list.contains_key(&it.page));
    let ranks: FxHashMap<_, _> = ranked.iter().map(|it| it.page).zip(1..).collect();
    let mut in_turns = order::in_turns(db, &ranked, &matched).into_iter();
    while offers.list.len() < room
        && let Some(Candidate { page, document, .. }) = in_turns.next()
    {
        let is_shared = |&it: &usize| {
            hits[it].binary_search_by_key(&(document as u32), |it| it.document).is_ok()
        };
        let terms = question.subjects_giving((0..hits.len()).filter(is_shared));
        offers.add(db, page, Evidence::Terms { terms, rank: ranks[&page], of: ranked.len() });
    }
    offers.put_live_first(db);
    offers.list.truncate(room);

    let silence = offers.list.is_empty().then(|| {
        if db.taxonomy().purposes.is_empty() {
            Silence::NoPurposes
        } else if question.terms.is_empty() {
            Silence::NoTerms
        } else {
            Silence::NoDocumentReached
        }
    });
    Route {
        task: task.to_owned(),
        distinctive: question.terms_giving(ranking.distinctive),
        separating: question.terms.iter().filter(|it| !tokens::is_stop_word(it)).cloned().collect(),
        terms: question.terms,
        anchors: anchors.into_iter().map(str::to_owned).collect(),
        matched,
        withheld: ranked.iter().filter(|it| !offers.list.contains_key(&it.page)).count(),
        pointers: offers.list.into_values().collect(),
        ungoverned: ungoverned(db, mentions),
        silence,
        tombstones: Vec::new(),
    }
}

struct Offers {
    list: IndexMap<Source, Offer>,
    /// The documents at either end of a succession. Following one reads every outline.
    in_succession: FxHashSet<Source>,
}

impl Offers {
    fn new(documents: &[Document<'_>]) -> Offers {
        let named: FxHashSet<_> = documents.iter().flat_map(|it| &it.terms.succession).collect();
        let ends = documents.iter().filter(|it| {
            !it.terms.succession.is_empty() || it.terms.id.is_some_and(|it| named.contains(&it))
        });
        Offers { list: IndexMap::new(), in_succession: ends.map(|it| it.page).collect() }
    }

    /// A superseded document brings its successors, ahead of itself. A document stays where it was
    /// first put, but evidence of its own replaces what it was lent.
    fn add(&mut self, db: &dyn Db, page: Source, evidence: Evidence) {
        self.add_heirs(db, page, &evidence);
        self.put(db, page, evidence, None);
    }

    fn add_heirs(&mut self, db: &dyn Db, page: Source, evidence: &Evidence) {
        let outline = outline(db, page);
        if self.in_succession.contains(&page)
            && !matches!(outline.stage(db.taxonomy()), Some(Stage::Live | Stage::Initial))
        {
            for heir in order::heirs(db, page) {
                self.put(db, heir, evidence.clone(), outline.id.clone().map(String::from));
            }
        }
    }

    fn put(&mut self, db: &dyn Db, page: Source, evidence: Evidence, succeeds: Option<String>) {
        let Some(pointer) = pointer_to(db, page).clone() else { return };
        let is_better = |old: &Offer| {
            old.succeeds.is_some()
                && succeeds.is_none()
                && discriminant(&old.evidence) == discriminant(&evidence)
        };
        if self.list.get(&page).is_none_or(is_better) {
            self.list.insert(page, Offer { pointer, evidence, succeeds });
        }
    }

    /// Moves a record in force ahead of one that has ended, if one of them claims to succeed the other.
    fn put_live_first(&mut self, db: &dyn Db) {
        let mut index = 0;
        while let Some((&page, offer)) = self.list.get_index(index) {
            let has_ended =
                offer.pointer.terminal_state.is_some() && self.in_succession.contains(&page);
            let relatives = has_ended.then(|| order::in_succession(db, page)).into_iter().flatten();
            let later = relatives
                .filter_map(|it| self.list.get_full(&it))
                .filter(|it| it.0 > index && it.2.pointer.terminal_state.is_none());
            match later.map(|it| it.0).min() {
                Some(live) => self.list.move_index(live, index),
                None => index += 1,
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
fn by_name(
    db: &dyn Db,
    documents: &[Document<'_>],
    identifiers: &FxHashMap<IdKey, &str>,
    phrases: &Phrases<'_>,
    mentions: &[Mention],
) -> Vec<(Source, Evidence)> {
    let words_of =
        |text| tokens::words(text).filter_map(tokens::term).map(Cow::into_owned).collect();
    let paths = mentions.iter().flat_map(Mention::paths);
    let mut exact: Vec<_> = paths.filter_map(|it| Some((page_at(db, it)?, words_of(it)))).collect();
    let mut titled = Vec::new();
    for &Document { page, terms, original } in documents {
        exact.extend(terms.id.and_then(|it| Some((page, words_of(identifiers.get(&it)?)))));
        let name = terms.name.filter(|_| original.is_none() && !terms.is_past);
        titled.extend(name.and_then(|it| Some((page, phrases.find(it)?))));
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
