//! Scores documents against a task by BM25F, on a scale that means the same in any corpus.
//!
//! Each sentence is scored alone, so that talk around a task neither dilutes it nor adds up to one.

use headwater_engine::{Db, Source};

use super::question::{Question, Shape};
use super::search::{Document, Hit, search, search_pairs};
use crate::past;

/// The confidence that some document needs for any to be offered.
pub(super) const GATE: f32 = 0.77;
/// A document is offered beside a better one only if it has this share of that one's score.
pub(super) const RIVAL: f32 = 1.0 / 3.0;

/// How soon repeats of a word stop counting: BM25's `k1`.
const SATURATION: f32 = 1.2;
/// What a word that every document has is worth, beside one that a single one has.
const LEAST_RARITY: f32 = 0.6;
/// A word that no title, summary or heading has is not what any document is about.
const WITHOUT_CUE: f32 = 0.6;
/// What it adds that a document has all the words of a sentence, and that its cues do.
const COVERED: f32 = 0.5;
const COVERED_BY_CUES: f32 = 0.7;
const RARE_NAME: f32 = 0.2;
const PAST_OR_PLACEHOLDER: f32 = 1.0 / 3.0;
/// A translation counts only if it is this much better, as for a task in its language.
const BETTER_EDITION: f32 = 1.5;
/// Of more sentences, only the most promising are scored.
const MOST_SENTENCES: usize = 12;
const MOST_WITH_PAIRS: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Candidate {
    pub(super) page: Source,
    pub(super) document: usize,
    /// Over all sentences. It decides the order.
    pub(super) score: f32,
    /// For the sentence that it matches best. It decides the gate.
    pub(super) confidence: f32,
    pub(super) handicap: Option<Handicap>,
}

/// Why a document counts for less than its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handicap {
    Past,
    Placeholder,
    /// It is a translation or an old version, and is left out.
    Edition,
}

pub(super) struct Ranking {
    /// The documents that have any word of the task, best first and then by path.
    pub(super) candidates: Vec<Candidate>,
    /// The needles that reach some documents, but no more than half of them.
    pub(super) distinctive: Vec<usize>,
}

struct Scorer<'a> {
    question: &'a Question,
    hits: &'a [Vec<Hit>],
    /// How many documents there are, and how many have each needle, without editions of others.
    size: f32,
    holders: Vec<usize>,
    /// Of each needle, before its weight in a sentence.
    worth: Vec<f32>,
}

/// Ranks by words, and then again with the pairs of the best documents.
pub(super) fn rank(
    db: &dyn Db,
    documents: &[Document<'_>],
    question: &Question,
) -> (Ranking, Vec<Vec<Hit>>) {
    let mut hits = search(db, documents, question);
    let by_words = rank_hits(documents, question, &hits).candidates;
    let mut best: Vec<_> =
        by_words.iter().take(MOST_WITH_PAIRS).map(|it| (it.document, it.page)).collect();
    best.sort_unstable();
    search_pairs(db, best.into_iter(), question, &mut hits);
    (rank_hits(documents, question, &hits), hits)
}

fn rank_hits(documents: &[Document<'_>], question: &Question, hits: &[Vec<Hit>]) -> Ranking {
    let scorer = Scorer::new(documents, question, hits);
    let mut sentences: Vec<_> =
        question.sentences.iter().map(|it| (scorer.promise(it), it)).collect();
    sentences.sort_by(|a, b| b.0.total_cmp(&a.0));
    // The more sentences have a subject, the likelier one of them matches by chance.
    let tries = sentences.iter().filter(|it| it.0 >= 1.0).count().max(1);
    let caution = 1.0 + 0.05 * (tries as f32).ln();

    // For each document: its best score, and the sum of the cubes of all, in which the best lead.
    let mut totals = vec![(0.0f32, 0.0); documents.len()];
    for (_, sentence) in sentences.into_iter().take(MOST_SENTENCES) {
        for (total, score) in totals.iter_mut().zip(scorer.scores(sentence, documents.len())) {
            *total = (total.0.max(score / caution), total.1 + score.powi(3));
        }
    }
    for hit in scorer.rare_names().flatten() {
        let total = &mut totals[hit.document as usize];
        *total = (total.0.max(GATE), total.1 + (GATE / 2.0).powi(3));
    }

    let asks_for_past = question.terms.iter().any(|it| past::names_a_record(it));
    let candidate =
        |(document, (it, &(confidence, cubes))): (usize, (&Document<'_>, &(f32, f32)))| {
            let handicap = match it.original {
                Some(original) if cubes < BETTER_EDITION.powi(3) * totals[original].1 => {
                    Some(Handicap::Edition)
                }
                _ if it.terms.is_past && !asks_for_past => Some(Handicap::Past),
                _ => it.terms.is_placeholder.then_some(Handicap::Placeholder),
            };
            let (of_score, of_confidence) = match handicap {
                None => (1.0, 1.0),
                Some(Handicap::Edition) => (0.0, 0.0),
                Some(Handicap::Past) => (PAST_OR_PLACEHOLDER, PAST_OR_PLACEHOLDER),
                // It may be all that there is on the subject.
                Some(Handicap::Placeholder) => (PAST_OR_PLACEHOLDER, 1.0),
            };
            let (score, confidence) = (cubes.cbrt() * of_score, confidence * of_confidence);
            Candidate { page: it.page, document, score, confidence, handicap }
        };
    let reached = documents.iter().zip(&totals).enumerate().filter(|it| it.1.1.1 > 0.0);
    let mut candidates: Vec<_> = reached.map(candidate).collect();
    // The sort is stable, so equal scores stay in path order.
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    let is_distinctive =
        |&it: &usize| (1..=(scorer.size as usize).div_ceil(2)).contains(&scorer.holders[it]);
    Ranking { candidates, distinctive: (0..hits.len()).filter(is_distinctive).collect() }
}

impl<'a> Scorer<'a> {
    fn new(documents: &[Document<'_>], question: &'a Question, hits: &'a [Vec<Hit>]) -> Self {
        let size = documents.iter().filter(|it| it.original.is_none()).count();
        let holders = |hits: &Vec<Hit>| match size == documents.len() {
            true => hits.len(),
            false => hits
                .iter()
                .filter(|it| documents[it.document as usize].original.is_none())
                .count()
                .max(hits.len().min(1)),
        };
        let mut scorer = Scorer {
            question,
            hits,
            size: size as f32,
            holders: hits.iter().map(holders).collect(),
            worth: Vec::new(),
        };
        scorer.worth = (0..hits.len()).map(|it| scorer.worth_of(it)).collect();
        scorer
    }

    /// 1 for what one document has, and nearly 0 for what all have, whatever the size of the corpus.
    fn rarity(&self, needle: usize) -> f32 {
        let inverse_frequency = |holders: f32| ((self.size + 1.0) / (holders + 0.5)).ln();
        inverse_frequency(self.holders[needle] as f32) / inverse_frequency(1.0)
    }

    /// What no document has only raises the bar. Nine documents lack most words, but a word that
    /// thousands lack suggests a task about something else, and a name from code all the more.
    fn worth_of(&self, needle: usize) -> f32 {
        let is_name = matches!(self.question.needles[needle].shape, Shape::Name { .. });
        match self.hits[needle].iter().any(|it| it.is_cue) {
            _ if self.holders[needle] == 0 => {
                (0.2 + 0.55 * (self.size + 1.0).log10()) * if is_name { 2.0 } else { 1.0 }
            }
            is_cue => {
                (LEAST_RARITY + (1.0 - LEAST_RARITY) * self.rarity(needle))
                    * if is_cue { 1.0 } else { WITHOUT_CUE }
            }
        }
    }

    fn is_pair(&self, needle: usize) -> bool {
        matches!(self.question.needles[needle].shape, Shape::Pair(_))
    }

    /// What all the words of a sentence are worth.
    fn total(&self, sentence: &[(usize, f32)]) -> f32 {
        sentence
            .iter()
            .filter(|it| !self.is_pair(it.0))
            .map(|&(it, weight)| weight * self.worth[it])
            .sum()
    }

    /// The more a sentence says, the more of it a document matches by chance.
    fn bar(&self, sentence: &[(usize, f32)]) -> f32 {
        (self.total(sentence) + 0.6).sqrt()
    }

    /// The score of a document that had all that any has.
    fn promise(&self, sentence: &[(usize, f32)]) -> f32 {
        let found = sentence.iter().filter(|it| self.holders[it.0] > 0);
        found.map(|&(it, weight)| weight * self.worth[it]).sum::<f32>() / self.bar(sentence)
    }

    fn scores(&self, sentence: &[(usize, f32)], documents: usize) -> impl Iterator<Item = f32> {
        #[derive(Clone, Copy, Default)]
        struct Sums {
            evidence: f32,
            covered: f32,
            covered_by_cues: f32,
            names: f32,
        }
        let (total, bar) = (self.total(sentence), self.bar(sentence));
        let mut sums = vec![Sums::default(); documents];
        for &(needle, weight) in sentence {
            let worth = weight * self.worth[needle];
            let share = if self.is_pair(needle) { 0.0 } else { worth / total };
            let is_name =
                weight >= 1.0 && matches!(self.question.needles[needle].shape, Shape::Name { .. });
            let as_name = if is_name { self.rarity(needle) } else { 0.0 };
            for hit in &self.hits[needle] {
                let sums = &mut sums[hit.document as usize];
                sums.evidence += worth * hit.count / (SATURATION + hit.count);
                sums.covered += share;
                sums.covered_by_cues += if hit.is_cue { share } else { 0.0 };
                sums.names += as_name;
            }
        }
        // Among more documents, the best of the chance matches is better.
        let chance = (self.size / 30.0).powf(0.125);
        sums.into_iter().map(move |it| {
            let factor = (1.0 + COVERED * it.covered.powi(2)) / chance
                + COVERED_BY_CUES * it.covered_by_cues.powi(4);
            it.evidence / bar * factor + RARE_NAME * it.names.min(1.0)
        })
    }

    /// The hits of each function, flag or file that the task names and few documents mention.
    fn rare_names(&self) -> impl Iterator<Item = &[Hit]> {
        const FEW: usize = 5;
        let names = self.question.needles.values().zip(self.hits).zip(&self.holders);
        names
            .filter(|((it, _), holders)| {
                it.shape == Shape::Name { is_code: true } && **holders <= FEW
            })
            .map(|it| &it.0.1[..])
    }
}
