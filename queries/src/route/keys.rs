//! What a task and a page are compared by: words, pairs of words, and names from code.

use xxhash_rust::xxh3::xxh3_64;

use crate::tokens::{self, Stem};

/// The hash of a word, a pair or a name. Its low bits are clear, to leave room for a posting's.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
)]
pub(super) struct TermKey(pub(super) u32);

impl TermKey {
    pub(super) const FREE_BITS: u32 = 6;

    pub(super) fn of(stem: Stem) -> TermKey {
        TermKey::within(stem.0 as u32)
    }

    /// Two words that stand side by side, in either order.
    pub(super) fn of_pair(a: Stem, b: Stem) -> TermKey {
        TermKey::within((a.0.wrapping_add(b.0).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32)
    }

    #[inline]
    pub(super) fn within(bits: u32) -> TermKey {
        TermKey(bits >> TermKey::FREE_BITS << TermKey::FREE_BITS)
    }
}

/// The flags, the file names and the names in `snake_case` of a text, each as one key. That of
/// `max_retries` is that of `maxRetries`, and in code also that of `max-retries`.
pub(super) fn names(text: &str, is_code: bool) -> impl Iterator<Item = (TermKey, &str)> {
    let runs = text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    runs.filter(|it| it.len() < 80 && it.contains(['_', '-', '.'])).flat_map(move |run| {
        let run = run.trim_end_matches('.');
        let is_flag = run.starts_with("--") && run[2..].starts_with(char::is_alphabetic);
        let is_file = run.rsplit_once('.').is_some_and(|(stem, end)| {
            stem.len() > 1
                && (1..=4).contains(&end.len())
                && end.bytes().all(|it| it.is_ascii_lowercase())
        });
        let whole = (is_flag || is_file)
            .then(|| (TermKey::within(xxh3_64(run.to_lowercase().as_bytes()) as u32), run));
        let parts = run
            .split(move |c| c == '.' || c == '-' && !is_code && !is_flag)
            .map(|it| it.trim_matches(['_', '-']));
        let joined =
            |it: &str| Some(TermKey::of(Stem::of(&tokens::term(&it.replace(['_', '-'], ""))?)));
        whole.into_iter().chain(
            parts
                .filter(|it| it.contains(['_', '-']))
                .filter_map(move |it| Some((joined(it)?, it))),
        )
    })
}

/// Each key of a text, and whether it is a pair. Returns the number of words.
pub(super) fn read(text: &str, is_code: bool, mut take: impl FnMut(TermKey, bool)) -> u32 {
    let mut words = 0;
    for token in tokens::tokens(text) {
        take(TermKey::of(token.stem), false);
        token
            .previous
            .filter(|&it| it != token.stem)
            .inspect(|&it| take(TermKey::of_pair(it, token.stem), true));
        words += u32::from(!token.is_compound);
    }
    names(text, is_code).for_each(|(key, _)| take(key, false));
    words
}
