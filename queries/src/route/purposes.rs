//! Which of the taxonomy's purposes a task asks after.

use std::cmp::Reverse;

use headwater_engine::taxonomy::Taxonomy;
use rustc_hash::FxHashSet;

use super::common::Commonness;
use crate::tokens::{self, Stem};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatchedPurpose {
    pub purpose: String,
    /// For each word that it shares with the task, one more than the purposes that lack that word.
    pub score: usize,
}

/// Best first, and then in the order of the taxonomy. Empty if the task asks no particular question.
pub(super) fn matched(taxonomy: &Taxonomy, task: &str) -> Vec<MatchedPurpose> {
    let words: FxHashSet<_> = tokens::words(task).collect();
    let asked: FxHashSet<_> = words.iter().flat_map(|it| all_stems(it)).collect();
    let openers = question_words(task);
    let vocabularies: Vec<FxHashSet<_>> = (taxonomy.purposes.iter())
        .map(|(name, it)| it.answers.iter().chain([name]).flat_map(|it| all_stems(it)).collect())
        .collect();
    let subjects: FxHashSet<_> = words
        .iter()
        .flat_map(|it| tokens::stems(it))
        .filter(|&it| Commonness::of(it) != Commonness::Chatter)
        .collect();
    let worth = |stem: &Stem| 1 + vocabularies.iter().filter(|it| !it.contains(stem)).count();

    let scored = taxonomy.purposes.keys().zip(&vocabularies).filter_map(|(name, vocabulary)| {
        let shared = vocabulary.intersection(&asked);
        // `is` and `does` tell two questions apart, but they make no question alone.
        let is_asked = shared.clone().any(|it| openers.contains(it) || subjects.contains(it));
        is_asked.then(|| MatchedPurpose { purpose: name.clone(), score: shared.map(worth).sum() })
    });
    let mut matched: Vec<_> = scored.collect();
    matched.sort_by_key(|it| Reverse(it.score));
    let best = matched.first().map_or(0, |it| it.score);
    matched.retain(|it| 2 * it.score > best);
    matched
}

/// Stop words included, since they are most of a question.
fn all_stems(text: &str) -> impl Iterator<Item = Stem> {
    tokens::words(text).filter_map(tokens::term).map(|it| Stem::of(&it))
}

/// `why` and `how` ask wherever they stand. In `crash when the cache is full`, `when` does not.
fn question_words(task: &str) -> FxHashSet<Stem> {
    let sentences = task.split_inclusive(['.', '?', '!', ':', '\n']);
    let words = sentences.flat_map(|sentence| {
        let words = tokens::words(sentence).filter(|it| it.len() > 1).enumerate();
        let words = words.filter(|(_, it)| it.starts_with(['w', 'W', 'h', 'H']));
        let terms = words.map(|(index, it)| (index, it.to_ascii_lowercase()));
        terms.filter(move |(index, term)| match &**term {
            "why" | "how" => true,
            "what" | "when" | "where" | "which" | "who" => *index == 0 || sentence.ends_with('?'),
            _ => false,
        })
    });
    words.map(|(_, term)| Stem::of(&term)).collect()
}
