//! Tells an author what ranked a page, or why it is missing.

use std::collections::BTreeMap;

use headwater_engine::corpus::page_at;
use headwater_engine::{Database, Db, Fault, Source, site};

use super::fields::{self, Field};
use super::keys;
use super::question::{Question, Shape};
use super::score::{Candidate, GATE, Handicap, Ranking, rank};
use super::search::{Document, Hit, documents, links_by_target};
use super::{Route, order, purposes};
use crate::target::{Located, locate};

/// How many pages that are not offered are explained unasked.
const RUNNERS_UP: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Why {
    pub path: String,
    pub verdict: Verdict,
    pub handicap: Option<Handicap>,
    /// The terms of the task in each field that has some.
    pub evidence: BTreeMap<Field, Vec<String>>,
    /// The task's words that it has nowhere.
    pub lacks: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// At this place, counted from 1.
    Offered(usize),
    OverBudget,
    /// Another page matches much better.
    Outranked,
    /// No page passes the gate.
    Gated,
    NoSharedWord,
    /// It is no page of the corpus, or has no kind.
    NotIndexed,
}

/// For the pages that a route offers, and then for those `expected` or else the next best.
pub fn why(db: &Database, route: &Route, expected: &[String]) -> Result<Vec<Why>, Fault> {
    let db: &dyn Db = db;
    let (question, documents) = (Question::new(&route.task), documents(db));
    let (Ranking { candidates, .. }, hits) = rank(db, &documents, &question);
    let shortlist =
        order::shortlist(db, &candidates, &purposes::matched(db.taxonomy(), &route.task));

    let mut paths: Vec<_> = route.pointers.iter().map(|it| it.pointer.path.clone()).collect();
    let path_of = |written: &String| {
        locate(db, written).map(|(Located::Corpus(path) | Located::Code(path))| path)
    };
    let mut others = expected.iter().map(path_of).collect::<Result<Vec<_>, _>>()?;
    if expected.is_empty() {
        let next = candidates
            .iter()
            .map(|it| it.page.path(db).to_owned())
            .filter(|it| !paths.contains(it));
        others.extend(next.take(RUNNERS_UP));
    }
    others.retain(|it| !paths.contains(it));
    paths.extend(others);

    let explain = |(place, path): (usize, String)| {
        let index =
            page_at(db, &path).and_then(|page| documents.iter().position(|it| it.page == page));
        let candidate = candidates.iter().find(|it| Some(it.document) == index);
        let verdict = match (index, candidate) {
            _ if place < route.pointers.len() => Verdict::Offered(place + 1),
            (None, _) => Verdict::NotIndexed,
            (_, None) => Verdict::NoSharedWord,
            (_, Some(it)) if shortlist.iter().any(|other| other.page == it.page) => {
                Verdict::OverBudget
            }
            _ if candidates.iter().any(|it: &Candidate| it.confidence >= GATE) => {
                Verdict::Outranked
            }
            _ => Verdict::Gated,
        };
        let evidence = index.map(|it| evidence(db, &question, &documents, it)).unwrap_or_default();
        let lacks = index.map(|it| lacks(&question, &hits, it)).unwrap_or_default();
        Why { path, verdict, handicap: candidate.and_then(|it| it.handicap), evidence, lacks }
    };
    Ok(paths.into_iter().enumerate().map(explain).collect())
}

fn evidence(
    db: &dyn Db,
    question: &Question,
    documents: &[Document<'_>],
    index: usize,
) -> BTreeMap<Field, Vec<String>> {
    let (page, find): (Source, _) =
        (documents[index].page, |key| question.needles.get_index_of(&key));
    let mut found = BTreeMap::<_, Vec<_>>::new();
    let mut take = |field, text: &str| {
        keys::read(text, field == Field::Code, |key, _| {
            found.entry(field).or_default().extend(find(key))
        });
    };
    fields::read(db, page, &db.consumer().root, &mut take);
    site::navigation_labels(db, page).iter().for_each(|it| take(Field::Navigation, it));
    let links = links_by_target(documents, find).remove(&documents[index].terms.link_name);
    found.insert(Field::Links, links.unwrap_or_default().into_keys().collect());
    let terms = found.into_iter().map(|(field, needles)| (field, question.terms_giving(needles)));
    terms.filter(|it| !it.1.is_empty()).collect()
}

fn lacks(question: &Question, hits: &[Vec<Hit>], index: usize) -> Vec<String> {
    let is_lacking = |&it: &usize| {
        question.needles[it].shape == Shape::Word
            && hits[it].iter().all(|it| it.document as usize != index)
    };
    question.subjects_giving((0..hits.len()).filter(is_lacking))
}
