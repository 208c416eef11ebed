//! Hashes of a page's words and phrases, which tell cheaply that it has nothing to do with a change.

use headwater_code::words::{self, Phrases};

use crate::{Db, Key, Source};

#[derive(
    Clone, Debug, Default, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
pub struct Vocabulary {
    /// Sorted.
    words: Vec<u32>,
    pub phrases: Vec<u32>,
}

impl Vocabulary {
    /// Whether the page may have this name, in any case and with any separators.
    pub fn may_have(&self, name: &str) -> bool {
        parts(name).all(|it| self.words.binary_search(&it).is_ok())
    }
}

#[salsa::tracked]
pub fn vocabulary(db: &dyn Db, page: Source) -> Vocabulary {
    Key::bytes(db, page).get_or_compute(|| {
        let (mut phrases, mut distinct) = (Phrases::default(), rustc_hash::FxHashSet::default());
        for (_, word) in words::split(page.text(db).unwrap_or_default()) {
            phrases.push(word, 0);
            distinct.insert(word);
        }
        let mut words: Vec<_> = distinct.into_iter().flat_map(parts).collect();
        words.sort_unstable();
        words.dedup();
        Vocabulary { words, phrases: phrases.finish().iter().map(|it| it.hash).collect() }
    })
}

/// The hash of each part of a name in lower case, such as `max` and `retries` of `maxRetries`.
fn parts(name: &str) -> impl Iterator<Item = u32> {
    let runs = name.as_bytes().chunk_by(|a, b| {
        a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    });
    let fnv = |hash: u32, byte: &u8| {
        (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193)
    };
    runs.filter(|it| it[0].is_ascii_alphabetic()).map(move |it| it.iter().fold(0x811c_9dc5, fnv))
}
