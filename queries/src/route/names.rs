//! Finds the names and identifiers of documents that occur in a task.

use std::borrow::Cow;

use headwater_engine::suggest::fold;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::common::Commonness;
use crate::tokens::{is_unspaced, stems, term, words};

/// A run of words, known by its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(super) struct Phrase {
    /// That of its first two words.
    opening: u32,
    hash: u64,
    length: u32,
}

impl Phrase {
    /// A name without its leading number. One term is too little to name a document.
    pub(super) fn of_name(name: &str) -> Option<Phrase> {
        let words = words(name).skip_while(|it| it.chars().all(char::is_numeric));
        let words: Vec<_> = words.map(fold).collect();
        let has_two_terms = words.iter().filter_map(|it| term(it)).nth(1).is_some();
        // "Running tests" is in many a task that has nothing to do with that page.
        let has_subject = words
            .iter()
            .flat_map(|it| stems(it))
            .any(|it| Commonness::of(it) == Commonness::Subject);
        let hashes: Vec<_> = words.iter().map(|it| xxh3_64(it.as_bytes())).collect();
        (has_two_terms && has_subject).then(|| Phrase {
            opening: opening(&hashes),
            hash: hash(&hashes),
            length: words.len() as u32,
        })
    }
}

/// An identifier without its letter case and leading zeros, so that `adr-8` finds `ADR-0008`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
pub(super) struct IdKey(u64);

impl IdKey {
    pub(super) fn of(id: &str) -> IdKey {
        let id = fold(id.trim());
        let runs = id.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        IdKey(runs.fold(0, |seed, run| {
            xxh3_64_with_seed(&run[run.iter().take_while(|&&it| it == b'0').count()..], seed)
        }))
    }
}

/// The words of a task that may be identifiers. A plain word or number may be one only if it is the
/// whole task, since `caching` and `2` are far more often meant as they stand.
pub(super) fn identifiers(task: &str) -> FxHashMap<IdKey, &str> {
    let is_inside = |c: char| (c.is_alphanumeric() && !is_unspaced(c)) || "-_./:#".contains(c);
    let runs = task.split(|c| !is_inside(c));
    let readings = runs.flat_map(|run| std::iter::once(run).chain(run.split(['/', ':', '#'])));
    let words = readings.map(|it| it.trim_matches(|c: char| !c.is_alphanumeric()));
    let is_coined =
        |it: &&str| it.contains(char::is_alphabetic) && !it.chars().all(char::is_alphabetic);
    words.filter(is_coined).chain([task.trim()]).map(|it| (IdKey::of(it), it)).collect()
}

pub(super) struct Phrases<'a> {
    words: Vec<Cow<'a, str>>,
    hashes: Vec<u64>,
    /// The opening at each word, and its place. Sorted.
    starts: Vec<(u32, usize)>,
}

impl<'a> Phrases<'a> {
    /// A paste may repeat an opening without end.
    const MOST_TRIES: usize = 64;

    pub(super) fn new(task: &'a str) -> Self {
        let words: Vec<_> = words(task).map(fold).collect();
        let hashes: Vec<_> = words.iter().map(|it| xxh3_64(it.as_bytes())).collect();
        let mut starts: Vec<_> = hashes.windows(2).map(opening).zip(0..).collect();
        starts.sort_unstable();
        Phrases { words, hashes, starts }
    }

    /// The terms of the phrase, if the task has it. Single characters have to match too, or
    /// `Phase 1 rollout` would name `Phase 2 rollout`.
    pub(super) fn find(&self, phrase: Phrase) -> Option<Vec<String>> {
        let starts = &self.starts[self.starts.partition_point(|it| it.0 < phrase.opening)..];
        let starts = starts.iter().take_while(|it| it.0 == phrase.opening).take(Self::MOST_TRIES);
        let mut runs = starts.map(|it| it.1..it.1 + phrase.length as usize);
        let run = runs.find(|it| self.hashes.get(it.clone()).map(hash) == Some(phrase.hash))?;
        Some(self.words[run].iter().filter_map(|it| term(it)).map(Cow::into_owned).collect())
    }
}

fn opening(words: &[u64]) -> u32 {
    (hash(&words[..2]) >> 32) as u32
}

fn hash(words: &[u64]) -> u64 {
    words
        .iter()
        .fold(0, |seed, word| (seed.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}
