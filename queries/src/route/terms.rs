//! The index of one page, as one small stored value.

use std::sync::LazyLock;

use headwater_engine::page::{links, outline, role_value};
use headwater_engine::taxonomy::{Family, Role};
use headwater_engine::{Db, Key, Source, naming, path};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::editions::Edition;
use super::fields::{self, Field};
use super::keys::{self, TermKey};
use super::names::{IdKey, Phrase};
use crate::{past, tokens};

/// Two words seldom stand side by side in a text by chance, so once is nearly as good as often.
const PAIR_IN_BODY: f32 = 7.0;
/// A page with fewer words is a placeholder if it says so.
const FEW_WORDS: u32 = 40;
const OF_PLACEHOLDERS: [&str; 7] =
    ["coming soon", "has moved", "moved to", "tbd", "to be written", "todo", "work in progress"];

/// A key with, in the bits that it leaves free, its weighted count and whether a cue has it.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
)]
pub(super) struct Posting(u32);

impl Posting {
    const CUE: u32 = 1 << (TermKey::FREE_BITS - 1);

    /// The count is kept as a logarithm, with three steps to a doubling.
    fn new(key: TermKey, count: f32, is_cue: bool) -> Posting {
        let step = (count.log2() * 3.0 + 16.0).round().clamp(0.0, (Posting::CUE - 1) as f32);
        Posting(key.0 | step as u32 | if is_cue { Posting::CUE } else { 0 })
    }

    #[inline]
    pub(super) fn key(self) -> TermKey {
        TermKey::within(self.0)
    }

    pub(super) fn count(self) -> f32 {
        static COUNTS: LazyLock<[f32; Posting::CUE as usize]> =
            LazyLock::new(|| std::array::from_fn(|step| ((step as f32 - 16.0) / 3.0).exp2()));
        COUNTS[(self.0 % Posting::CUE) as usize]
    }

    pub(super) fn is_cue(self) -> bool {
        self.0 & Posting::CUE != 0
    }
}

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(super) struct Terms {
    /// Each word in the text of a link, with the [`link_name`] of where that leads.
    pub(super) links: Vec<(TermKey, u32)>,
    pub(super) link_name: u32,
    pub(super) name: Option<Phrase>,
    pub(super) id: Option<IdKey>,
    /// The identifiers that it names under a relation of succession.
    pub(super) succession: Vec<IdKey>,
    pub(super) edition: Edition,
    pub(super) is_past: bool,
    pub(super) is_placeholder: bool,
}

/// `None` for a page that has no kind, so that ranking needs no outline.
#[salsa::tracked(returns(as_ref))]
pub(super) fn terms_of(db: &dyn Db, page: Source) -> Option<Terms> {
    let root = &db.consumer().root;
    key(db, page, root).get_or_compute(|| {
        outline(db, page).kind.as_ref()?;
        let Counted { length, .. } = counted(db, page, root.clone());
        // Stored now, while the page is at hand.
        words_of(db, page, root);
        pairs_of(db, page, root);
        let says_so = || {
            let text = page.text(db).unwrap_or_default().to_lowercase();
            OF_PLACEHOLDERS.iter().any(|it| text.contains(it))
        };
        let path = page.path(db);
        Some(Terms {
            links: words_of_links(db, page),
            link_name: link_name(path),
            name: role_value(db, page, Role::Name).and_then(Phrase::of_name),
            id: outline(db, page).id.as_deref().map(IdKey::of),
            succession: succession(db, page),
            edition: Edition::of(path),
            is_past: past::is_record_of_changes(path.strip_prefix(root).unwrap_or(path))
                && naming::Naming::of(naming::place(path).1).number().is_none(),
            is_placeholder: *length < FEW_WORDS && says_so(),
        })
    })
}

/// Its words and names, sorted. This is no query: a copy that is searched at once and dropped stays
/// in the processor's cache, where those of all pages would not.
pub(super) fn words_of(db: &dyn Db, page: Source, root: &str) -> Vec<Posting> {
    key(db, page, root).get_or_compute(|| counted(db, page, root.to_owned()).words.clone())
}

/// Sorted. They are twice as many as the words, so they are loaded only for the best documents.
pub(super) fn pairs_of(db: &dyn Db, page: Source, root: &str) -> Vec<Posting> {
    key(db, page, root).get_or_compute(|| counted(db, page, root.to_owned()).pairs.clone())
}

fn key<'db>(db: &'db dyn Db, page: Source, root: &str) -> Key<'db> {
    Key::bytes(db, page).and_path().and_text(root).and_taxonomy()
}

#[derive(PartialEq)]
struct Counted {
    words: Vec<Posting>,
    pairs: Vec<Posting>,
    /// The words of its prose and its examples.
    length: u32,
}

#[salsa::tracked]
fn counted(db: &dyn Db, page: Source, root: String) -> Counted {
    let mut counts: [FxHashMap<_, [f32; Field::OWN]>; 2] = Default::default();
    let (mut fields, mut lengths) = ([Field::Name; Field::OWN], [0; Field::OWN]);
    fields::read(db, page, &root, |field, text| {
        fields[field as usize] = field;
        lengths[field as usize] += keys::read(text, field == Field::Code, |key, is_pair| {
            let count = if is_pair && !field.is_cue() { PAIR_IN_BODY } else { 1.0 };
            counts[usize::from(is_pair)].entry(key).or_default()[field as usize] += count;
        });
    });
    let weights = fields.map(|it| it.weight(lengths[it as usize]));
    let posting = |(key, counts): (TermKey, [f32; Field::OWN])| {
        let is_cue = counts.iter().zip(fields).any(|(&count, field)| count > 0.0 && field.is_cue());
        Posting::new(
            key,
            counts.iter().zip(weights).map(|(count, weight)| count * weight).sum(),
            is_cue,
        )
    };
    let [words, pairs] = counts.map(|it| {
        let mut postings: Vec<_> = it.into_iter().map(posting).collect();
        postings.sort_unstable();
        postings
    });
    Counted {
        words,
        pairs,
        length: lengths[Field::Prose as usize] + lengths[Field::Examples as usize],
    }
}

fn succession(db: &dyn Db, page: Source) -> Vec<IdKey> {
    let (taxonomy, entries) = (db.taxonomy(), outline(db, page).entries.iter());
    let entries = entries.filter(|it| it.declaration(taxonomy).family == Family::Succession);
    entries.filter_map(|it| it.identifier(taxonomy)).map(IdKey::of).collect()
}

fn words_of_links(db: &dyn Db, page: Source) -> Vec<(TermKey, u32)> {
    let links = links(db, page).iter().filter(|it| !it.written_path().is_empty());
    let words = links.flat_map(|link| {
        let target = link_name(&link.decoded_path());
        tokens::tokens(&link.text).map(move |it| (TermKey::of(it.stem), target))
    });
    let mut words: Vec<_> = words.collect();
    words.sort_unstable();
    words.dedup();
    words
}

/// How a link ends that leads to a page, by its path or its address. To follow each link by its
/// site's rules would cost more than all the rest of a route.
fn link_name(path: &str) -> u32 {
    let mut names = path::without_extension(path.trim_end_matches('/')).rsplit('/');
    xxh3_64(names.find(|it| !naming::is_front_page(it)).unwrap_or_default().as_bytes()) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_posting_keeps_its_count_within_an_eighth() {
        for count in [0.03, 0.3, 1.0, 2.5, 7.0, 30.0] {
            let kept = Posting::new(TermKey::within(u32::MAX), count, true).count();
            assert!((kept / count - 1.0).abs() < 0.125, "{count} became {kept}");
        }
    }
}
