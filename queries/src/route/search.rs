//! Finds the documents that have each key of a task.

use headwater_engine::corpus::pages;
use headwater_engine::{Db, Source, site};
use rustc_hash::FxHashMap;

use super::fields::Field;
use super::keys::{self, TermKey};
use super::question::{Question, Shape};
use super::terms::{Posting, Terms, pairs_of, terms_of, words_of};

#[derive(Clone, Copy)]
pub(super) struct Document<'db> {
    pub(super) page: Source,
    pub(super) terms: &'db Terms,
    /// The index of the document that it is a translation or an old version of.
    pub(super) original: Option<usize>,
}

/// Every page that has a kind, by path.
pub(super) fn documents(db: &dyn Db) -> Vec<Document<'_>> {
    let document = |&page| Some(Document { page, terms: terms_of(db, page)?, original: None });
    let mut all: Vec<_> = pages(db).iter().filter_map(document).collect();
    if all.iter().any(|it| it.terms.edition.rank > 0) {
        let mut firsts = FxHashMap::default();
        for (index, it) in all.iter().enumerate() {
            let first = firsts.entry(it.terms.edition.work).or_insert((u32::MAX, index));
            *first = (*first).min((it.terms.edition.rank, index));
        }
        for it in &mut all {
            let (rank, index) = firsts[&it.terms.edition.work];
            it.original = (rank < it.terms.edition.rank).then_some(index);
        }
    }
    all
}

/// One needle in one document.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) document: u32,
    /// Weighted by field.
    pub(super) count: f32,
    pub(super) is_cue: bool,
}

/// For each needle its hits, by document. Pairs have none yet.
pub(super) fn search(
    db: &dyn Db,
    documents: &[Document<'_>],
    question: &Question,
) -> Vec<Vec<Hit>> {
    let words = Needles::new(question, |it| !matches!(it, Shape::Pair(_)));
    let mut hits = vec![Vec::new(); question.needles.len()];
    let links = links_by_target(documents, |it| words.find(it));
    let has_sites = !site::sites(db).is_empty();
    let root = &db.consumer().root;
    let found = db.map(documents, |db, it| {
        let mut found = Vec::new();
        words.each_in(&words_of(db, it.page, root), |needle, it| found.push((needle, it)));
        found
    });
    for ((document, Document { page, terms, .. }), found) in (0..).zip(documents).zip(found) {
        let mut add =
            |needle: usize, count, is_cue| add(&mut hits[needle], Hit { document, count, is_cue });
        found.into_iter().for_each(|(needle, it)| add(needle, it.count(), it.is_cue()));
        for label in if has_sites { site::navigation_labels(db, *page) } else { &[] } {
            keys::read(label, false, |key, _| {
                words.find(key).inspect(|&it| add(it, Field::Navigation.weight(3), true));
            });
        }
        for (&needle, &count) in links.get(&terms.link_name).into_iter().flatten() {
            add(needle, Field::Links.weight(1) * (count as f32).ln_1p(), false);
        }
    }
    hits
}

/// Adds the hits of the pairs in some documents, which are sorted.
pub(super) fn search_pairs(
    db: &dyn Db,
    documents: impl Iterator<Item = (usize, Source)>,
    question: &Question,
    hits: &mut [Vec<Hit>],
) {
    let pairs = Needles::new(question, |it| matches!(it, Shape::Pair(_)));
    for (document, page) in documents.filter(|_| !pairs.keys.is_empty()) {
        let document = document as u32;
        pairs.each_in(&pairs_of(db, page, &db.consumer().root), |needle, it| {
            // The hashes are short, so a pair without its words is another pair.
            let is_here = |it: usize| hits[it].binary_search_by_key(&document, |it| it.document).is_ok();
            if matches!(question.needles[needle].shape, Shape::Pair(words) if words.into_iter().all(is_here)) {
                hits[needle].push(Hit { document, count: it.count(), is_cue: it.is_cue() });
            }
        });
    }
}

fn add(hits: &mut Vec<Hit>, new: Hit) {
    match hits.last_mut().filter(|it| it.document == new.document) {
        Some(old) => {
            *old = Hit { count: old.count + new.count, is_cue: old.is_cue || new.is_cue, ..new }
        }
        None => hits.push(new),
    }
}

/// For each name that links lead to, how many pages have each needle in the text of such a link.
pub(super) fn links_by_target(
    documents: &[Document<'_>],
    find: impl Fn(TermKey) -> Option<usize>,
) -> FxHashMap<u32, FxHashMap<usize, u32>> {
    let mut counts = FxHashMap::<_, FxHashMap<_, u32>>::default();
    for &(key, target) in
        documents.iter().filter(|it| it.original.is_none()).flat_map(|it| &it.terms.links)
    {
        find(key)
            .inspect(|&needle| *counts.entry(target).or_default().entry(needle).or_default() += 1);
    }
    counts
}

/// Some needles of a task, made quick to find.
struct Needles {
    keys: FxHashMap<TermKey, usize>,
    /// One bit for the start of each key, which turns away nearly every posting of a page.
    sieve: Vec<u64>,
}

impl Needles {
    const SIEVE_BITS: u32 = 16;

    fn new(question: &Question, is_wanted: fn(Shape) -> bool) -> Needles {
        let wanted = question.needles.iter().zip(0..).filter(|((_, it), _)| is_wanted(it.shape));
        let keys: FxHashMap<_, _> = wanted.map(|((&key, _), index)| (key, index)).collect();
        let mut sieve = vec![0; 1 << (Needles::SIEVE_BITS - 6)];
        for bit in keys.keys().map(|it| it.0 >> (32 - Needles::SIEVE_BITS)) {
            sieve[bit as usize / 64] |= 1 << (bit % 64);
        }
        Needles { keys, sieve }
    }

    #[inline]
    fn find(&self, key: TermKey) -> Option<usize> {
        let bit = key.0 >> (32 - Needles::SIEVE_BITS);
        if self.sieve[bit as usize / 64] & (1 << (bit % 64)) == 0 {
            None
        } else {
            self.keys.get(&key).copied()
        }
    }

    fn each_in(&self, postings: &[Posting], mut take: impl FnMut(usize, Posting)) {
        // A short task is quicker to look up in a page than the page is to read through.
        if self.keys.len() * 16 < postings.len() {
            for (&key, &needle) in &self.keys {
                if let Ok(at) = postings.binary_search_by_key(&key, |it| it.key()) {
                    take(needle, postings[at]);
                }
            }
            return;
        }
        for &posting in postings {
            self.find(posting.key()).inspect(|&needle| take(needle, posting));
        }
    }
}
