//! Scores documents against a task by BM25F, on a scale that means the same in any corpus.

use headwater_engine::corpus::pages;
use headwater_engine::{Db, Source};

use super::terms::{Field, Posting, Terms, terms_of};
use super::wanted::{Needle, Wanted};

/// How soon repeats of a stem stop counting: BM25's `k1`.
const SATURATION: f64 = 1.2;
/// How much a long field is marked down: BM25's `b`.
const LENGTH_PENALTY: f64 = 0.5;
/// The score that the best document needs for any to be offered. A task of one word that only one
/// document has scores 1.4 for a match in the name, 0.9 in a heading and 0.59 in inline code.
pub(super) const GATE: f64 = 0.57;
/// A document is offered beside a better one only if it has this share of that one's score.
pub(super) const RIVAL: f64 = 0.5;

fn weight(field: Field) -> f64 {
    match field {
        Field::Name => 3.0,
        Field::Summary | Field::Anchors => 1.5,
        Field::Path | Field::Facets | Field::Headings => 1.0,
        Field::Code => 0.5,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Candidate {
    pub(super) page: Source,
    pub(super) score: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Ranking {
    /// The documents that could pass the gate, best first and then by path.
    pub(super) candidates: Vec<Candidate>,
    /// The terms that reach some documents, but no more than half of them.
    pub(super) distinctive: Vec<String>,
}

/// Every page that has a kind, by path.
pub(super) fn documents(db: &dyn Db) -> impl Iterator<Item = (Source, &Terms)> {
    pages(db).iter().filter_map(move |&page| Some((page, terms_of(db, page).as_ref()?)))
}

pub(super) fn ranking(db: &dyn Db, task: &str) -> Ranking {
    let wanted = Wanted::new(task);
    let mut corpus = Statistics { holders: vec![0; wanted.needles.len()], ..Statistics::default() };
    let mut hits = Vec::new();
    for (page, terms) in documents(db) {
        corpus.add(terms);
        wanted.shared(terms, |needle, posting| {
            corpus.holders[needle] += 1;
            hits.push(Hit { page, terms, needle, posting });
        });
    }

    let needles = wanted.needles.iter().zip(&corpus.holders);
    let worth: Vec<_> = needles.map(|(it, &holders)| it.weight * corpus.rarity(holders)).collect();
    // The more a task says, the more of it a document matches by chance, so the bar rises.
    let words = wanted.needles.iter().zip(&worth).filter(|(it, _)| it.is_word());
    let bar = words.map(|(_, worth)| worth).sum::<f64>().sqrt();
    let length: f64 = wanted.needles.iter().map(Needle::word_weight).sum();
    let candidate = |hits: &[Hit<'_>]| {
        let evidence: f64 = hits.iter().map(|it| worth[it.needle] * corpus.strength(it)).sum();
        let covered =
            hits.iter().map(|it| wanted.needles[it.needle].word_weight()).sum::<f64>() / length;
        // A document that has every word of the task counts twice, and one that has half hardly more.
        Candidate { page: hits[0].page, score: evidence / bar * (1.0 + covered.powi(4)) }
    };
    let by_page = hits.chunk_by(|a, b| a.page == b.page).map(candidate);
    let mut candidates: Vec<_> = by_page.filter(|it| it.score >= RIVAL * GATE).collect();
    // The sort is stable, so equal scores stay in path order.
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));

    let is_distinctive =
        |&it: &usize| (1..=corpus.documents.div_ceil(2)).contains(&corpus.holders[it]);
    let distinctive = wanted.terms_giving((0..wanted.needles.len()).filter(is_distinctive));
    Ranking { candidates, distinctive }
}

/// One needle of the task in one document.
struct Hit<'a> {
    page: Source,
    terms: &'a Terms,
    needle: usize,
    posting: Posting,
}

#[derive(Default)]
struct Statistics {
    documents: u32,
    /// For each needle, the documents that have it.
    holders: Vec<u32>,
    /// For each field, its stems in all documents, and the documents that fill it.
    fields: [(u64, u32); Field::ALL.len()],
}

impl Statistics {
    fn add(&mut self, document: &Terms) {
        self.documents += 1;
        for ((total, filled), length) in self.fields.iter_mut().zip(document.lengths) {
            *total += u64::from(length);
            *filled += u32::from(length > 0);
        }
    }

    /// 1 for a stem that one document has, whatever the size of the corpus.
    ///
    /// A stem that none has only raises the bar. Nine documents lack most words, but a word that
    /// thousands lack suggests a task about something else, so it weighs more as the corpus grows.
    fn rarity(&self, holders: u32) -> f64 {
        let documents = f64::from(self.documents);
        let inverse_frequency = |holders: f64| ((documents + 1.0) / (holders + 0.5)).ln();
        match holders {
            0 => (documents + 1.0).log10() / 2.0,
            _ => inverse_frequency(f64::from(holders)) / inverse_frequency(1.0),
        }
    }

    /// How much a document is about a stem, from 0 to 1.
    fn strength(&self, hit: &Hit<'_>) -> f64 {
        let in_field = |field: Field| {
            let (total, filled) = self.fields[field as usize];
            let average = total as f64 / f64::from(filled);
            let relative_length = f64::from(hit.terms.lengths[field as usize]) / average;
            let dilution = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * relative_length;
            weight(field) * hit.posting.count(field) as f64 / dilution
        };
        let fields = Field::ALL.into_iter().filter(|&it| hit.posting.count(it) > 0);
        let frequency: f64 = fields.map(in_field).sum();
        frequency / (SATURATION + frequency)
    }
}
