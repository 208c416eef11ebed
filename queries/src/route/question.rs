//! A task as sentences, each with the keys that documents are searched for.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::common::Commonness;
use super::keys::{self, TermKey};
use crate::tokens::{self, Stem};

/// In a task with more words, chatter and words that stand apart are not worth a search.
const MANY_WORDS: usize = 100;
/// Of more words, only the start and the end are read. The middle is a paste.
const MOST_BYTES: usize = 64 << 10;
const NAME_WEIGHT: f32 = 1.5;
const NUMBER_WEIGHT: f32 = 0.5;
const PAIR_WEIGHT: f32 = 1.35;
/// That of two words with one between them.
const NEAR_PAIR_WEIGHT: f32 = 0.3;

pub(super) struct Question {
    /// Distinct, in the order of the task.
    pub(super) terms: Vec<String>,
    pub(super) needles: IndexMap<TermKey, Needle, FxBuildHasher>,
    /// For each sentence or line, the indexes of its needles with their weights.
    pub(super) sentences: Vec<Vec<(usize, f32)>>,
}

pub(super) struct Needle {
    pub(super) shape: Shape,
    /// As the task writes it, in lower case. A pair has none.
    pub(super) term: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Word,
    /// Several words in one, as in `maxRetries`. Whether it can only come from code, as a flag does.
    Name {
        is_code: bool,
    },
    /// With the indexes of its words.
    Pair([usize; 2]),
}

impl Question {
    pub(super) fn new(task: &str) -> Question {
        let mut seen = FxHashSet::default();
        let mut spellings = FxHashSet::default();
        let words = tokens::words(task).filter(|it| spellings.insert(*it));
        let terms = words.filter_map(tokens::term).filter(|it| seen.insert(it.clone()));
        let terms = terms.map(String::from).collect();
        let mut question = Question { terms, needles: IndexMap::default(), sentences: Vec::new() };
        let (head, rest) = task.split_at(task.floor_char_boundary(MOST_BYTES / 2));
        let tail = &rest[rest.floor_char_boundary(rest.len().saturating_sub(MOST_BYTES / 2))..];
        let is_long = task.split_whitespace().nth(MANY_WORDS).is_some();
        sentences(head).chain(sentences(tail)).for_each(|it| question.read(it, is_long));
        // Beside a task, "write tests and run the linter" is not what is asked about.
        let says_something =
            |it: &Vec<(usize, f32)>| it.iter().any(|it| it.1 >= Commonness::Generic.weight());
        if question.sentences.iter().any(says_something) {
            question.sentences.retain(says_something);
        }
        question
    }

    fn read(&mut self, sentence: &str, is_long: bool) {
        let mut weights = IndexMap::<_, f32, FxBuildHasher>::default();
        let mut add = |key, shape, term: Option<&str>, weight: f32| {
            let entry = self.needles.entry(key);
            let index = entry.index();
            entry.or_insert_with(|| Needle { shape, term: term.map(str::to_lowercase) });
            weights.entry(index).and_modify(|it| *it = it.max(weight)).or_insert(weight);
            index
        };
        // The latest words, each with its needle.
        let mut before = Vec::<(Stem, Commonness, usize)>::new();
        for (index, part) in sentence.split('`').enumerate() {
            let is_code = index % 2 == 1;
            // The parts of a common word such as `GitHub` are no subject either.
            let mut listed = None;
            for token in tokens::tokens(part) {
                let (key, word) = (TermKey::of(token.stem), token.word);
                // In backticks, `send` and `update` are names.
                let commonness = Commonness::of(token.stem).min(if is_code {
                    Commonness::Generic
                } else {
                    Commonness::Chatter
                });
                if token.is_compound {
                    listed = (commonness != Commonness::Subject).then_some(word);
                    let is_code = is_code
                        || word.starts_with(char::is_lowercase)
                            && word.contains(char::is_uppercase);
                    add(
                        key,
                        Shape::Name { is_code },
                        Some(word),
                        NAME_WEIGHT * commonness.weight(),
                    );
                    continue;
                } else if listed == Some(word) || is_long && commonness == Commonness::Chatter {
                    continue;
                }
                let is_number = word.bytes().all(|it| it.is_ascii_digit());
                let this = add(
                    key,
                    Shape::Word,
                    Some(word),
                    commonness.weight() * if is_number { NUMBER_WEIGHT } else { 1.0 },
                );
                let reach = if is_long { 1 } else { 2 };
                for (&(stem, other, that), weight) in before
                    .iter()
                    .rev()
                    .zip([PAIR_WEIGHT, NEAR_PAIR_WEIGHT])
                    .take(reach)
                    .filter(|it| it.0.0 != token.stem)
                {
                    // `cache key` is a subject, though `key` alone is none.
                    let both = if commonness.max(other) == Commonness::Chatter {
                        Commonness::Chatter
                    } else {
                        commonness.min(other)
                    };
                    add(
                        TermKey::of_pair(stem, token.stem),
                        Shape::Pair([that, this]),
                        None,
                        weight * both.weight(),
                    );
                }
                before.push((token.stem, commonness, this));
            }
            for (key, name) in keys::names(part, is_code) {
                add(key, Shape::Name { is_code: true }, Some(name), NAME_WEIGHT);
            }
        }
        self.sentences.extend((!weights.is_empty()).then(|| weights.into_iter().collect()));
    }

    /// As [`Question::terms_giving`], without chatter unless there is nothing else.
    pub(super) fn subjects_giving(&self, needles: impl IntoIterator<Item = usize>) -> Vec<String> {
        let is_chatter =
            |it: &String| tokens::stems(it).all(|it| Commonness::of(it) == Commonness::Chatter);
        let (chatter, subjects): (Vec<_>, Vec<_>) =
            self.terms_giving(needles).into_iter().partition(is_chatter);
        if subjects.is_empty() { chatter } else { subjects }
    }

    /// The terms that give any of these needles, in the order of the task.
    pub(super) fn terms_giving(&self, needles: impl IntoIterator<Item = usize>) -> Vec<String> {
        let mut needles: Vec<_> = needles.into_iter().collect();
        needles.sort_unstable();
        let mut seen = FxHashSet::default();
        let terms = needles.iter().filter_map(|&it| self.needles[it].term.as_deref());
        terms
            .flat_map(tokens::words)
            .filter_map(tokens::term)
            .filter(|it| seen.insert(it.clone()))
            .map(String::from)
            .collect()
    }
}

/// Each sentence of prose, and each line of a list, a trace or a diff.
fn sentences(text: &str) -> impl Iterator<Item = &str> {
    const FULL_LINE: usize = 60;
    let (mut start, mut line_start) = (0, 0);
    let marks = text.match_indices(['.', '!', '?', ';', '\n', '。']).chain([(text.len(), "")]);
    marks.filter_map(move |(at, mark)| {
        let (end, rest) = (at + mark.len(), &text[at + mark.len()..]);
        let is_wrapped =
            mark == "\n" && at - line_start >= FULL_LINE && rest.starts_with(char::is_lowercase);
        line_start = if mark == "\n" { end } else { line_start };
        let is_end = !mark.is_ascii()
            || mark == "\n" && !is_wrapped
            || mark != "\n" && rest.chars().next().is_none_or(char::is_whitespace);
        is_end.then(|| &text[std::mem::replace(&mut start, end)..end])
    })
}
