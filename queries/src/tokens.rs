//! Turns text into words, and words into the stems that tasks and documents are compared by.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::LazyLock;

use headwater_engine::suggest::fold;
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use xxhash_rust::xxh3::xxh3_64;

/// A longer run is data, such as a digest, and its pieces mean nothing.
const LONGEST_COMPOUND: usize = 64;

/// The hash of a stemmed word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Stem(pub(crate) u64);

impl Stem {
    /// Stems by the script of the word. Accents do not count, since people often leave them out.
    pub(crate) fn of(folded: &str) -> Stem {
        const MOST_KEPT: usize = 1 << 16;
        thread_local! {
            /// By the hash of the word. Stemming is most of the cost of an index.
            static KNOWN: RefCell<FxHashMap<u64, Stem>> = RefCell::default();
        }
        KNOWN.with_borrow_mut(|known| {
            if known.len() > MOST_KEPT {
                known.clear();
            }
            *known.entry(xxh3_64(folded.as_bytes())).or_insert_with(|| Stem::compute(folded))
        })
    }

    fn compute(folded: &str) -> Stem {
        // The stemmer is quadratic, and no language has a word this long.
        if folded.len() > 4 * LONGEST_COMPOUND {
            return Stem(xxh3_64(folded.as_bytes()));
        }
        let language = match folded.chars().next() {
            Some('\u{370}'..='\u{3ff}') => Algorithm::Greek,
            Some('\u{400}'..='\u{4ff}') => Algorithm::Russian,
            Some('\u{600}'..='\u{6ff}') => Algorithm::Arabic,
            _ => Algorithm::English,
        };
        let bare: Cow<'_, str> = if language == Algorithm::English && !folded.is_ascii() {
            folded.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).collect()
        } else {
            folded.into()
        };
        Stem(xxh3_64(Stemmer::create(language).stem(&bare).as_bytes()))
    }
}

/// The runs of letters and digits, as written. A script that puts no spaces between its words gives
/// each pair of neighbouring characters instead.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_inside = |c: char| c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c));
    let mut rest = text;
    std::iter::from_fn(move || {
        // Most text is ASCII, which needs no decoding.
        let run = |text: &str, is_in: fn(&u8) -> bool| text.bytes().take_while(is_in).count();
        rest = &rest[run(rest, |it| it.is_ascii() && !it.is_ascii_alphanumeric())..];
        let (word, after) = rest.split_at(run(rest, u8::is_ascii_alphanumeric));
        if !word.is_empty() && after.bytes().next().is_none_or(|it| it.is_ascii()) {
            rest = after;
            return Some(word);
        }
        rest = rest.trim_start_matches(|c| !is_inside(c));
        let mut chars = rest.chars();
        let first = chars.next().filter(|&c| is_unspaced(c)).map_or(0, char::len_utf8);
        let (length, step) =
            match [chars.next(), chars.next()].map(|it| it.filter(|&c| is_unspaced(c))) {
                _ if first == 0 => {
                    let end = rest.find(|c| !is_inside(c) || is_unspaced(c)).unwrap_or(rest.len());
                    (end, end)
                }
                [Some(second), Some(_)] => (first + second.len_utf8(), first),
                [Some(second), None] => (first + second.len_utf8(), first + second.len_utf8()),
                [None, _] => (first, first),
            };
        let word = &rest[..length];
        rest = &rest[step..];
        Some(word).filter(|it| !it.is_empty())
    })
}

/// Thai, Lao, Burmese, Khmer, kana and Han. Also Hangul, where particles cling to each word.
pub(crate) fn is_unspaced(c: char) -> bool {
    !c.is_ascii()
        && matches!(c as u32, 0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3041..=0x30fa
        | 0x30fc..=0x30ff | 0x3400..=0x9fff | 0xac00..=0xd7af | 0xf900..=0xfaff | 0x2_0000..=0x3_ffff)
}

/// A word as a term, unless it is a single character.
pub(crate) fn term(word: &str) -> Option<Cow<'_, str>> {
    Some(fold(word)).filter(|it| it.chars().nth(1).is_some())
}

/// The stems of a word and, if it is a compound, of its parts. Stop words have none.
pub(crate) fn stems(word: &str) -> impl Iterator<Item = Stem> {
    tokens(word).map(|it| it.stem)
}

pub(crate) struct Token<'a> {
    pub(crate) stem: Stem,
    /// The word that it comes from, as written.
    pub(crate) word: &'a str,
    /// The stem before it, stop words aside. A compound as a whole stands outside that order.
    pub(crate) previous: Option<Stem>,
    pub(crate) is_compound: bool,
}

pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let pieces = words(text).flat_map(|word| {
        let is_plain = word.bytes().all(|it| it.is_ascii_lowercase());
        let is_compound = !is_plain && parts(word).next().is_some_and(|it| it.len() < word.len());
        let parts = parts(if is_compound { word } else { "" }).map(move |part| (word, part, true));
        std::iter::once((word, word, !is_compound)).chain(parts)
    });
    let mut last = None;
    pieces.filter_map(move |(word, piece, is_in_order)| {
        let stem = Stem::of(&term(piece).filter(|it| !is_stop_word(it))?);
        let previous = if is_in_order { last.replace(stem) } else { None };
        Some(Token { stem, word, previous, is_compound: !is_in_order })
    })
}

/// `parseHTTPHeader2` gives `parse`, `HTTP`, `Header` and `2`.
fn parts(word: &str) -> impl Iterator<Item = &str> {
    let is_data = word.len() > LONGEST_COMPOUND || word.starts_with("0x");
    let mut rest = if is_data { "" } else { word };
    std::iter::from_fn(move || {
        let starts_part = |&((at, c), before): &((usize, char), char)| {
            // The `s` of `URLs` starts no word.
            let after = &rest[at + c.len_utf8()..];
            let opens_word = after.starts_with(char::is_lowercase) && after != "s";
            c.is_numeric() != before.is_numeric()
                || (c.is_uppercase() && (before.is_lowercase() || opens_word))
        };
        let boundary = rest.char_indices().skip(1).zip(rest.chars()).find(starts_part);
        let part;
        (part, rest) = rest.split_at(boundary.map_or(rest.len(), |((at, _), _)| at));
        Some(part).filter(|it| !it.is_empty())
    })
}

pub(crate) fn is_stop_word(term: &str) -> bool {
    static SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP_WORDS.iter().copied().collect());
    SET.contains(term)
}

/// English words that carry grammar and no subject, with the halves of contractions.
#[rustfmt::skip]
const STOP_WORDS: &[&str] = &[
    "about", "after", "again", "all", "also", "am", "an", "and", "any", "are", "aren", "as", "at",
    "be", "because", "been", "before", "being", "between", "both", "but", "by", "can", "cannot",
    "could", "couldn", "did", "didn", "do", "does", "doesn", "doing", "don", "during", "each",
    "either", "for", "from", "had", "has", "hasn", "have", "haven", "having", "he", "her", "here",
    "him", "his", "how", "if", "in", "into", "is", "isn", "it", "its", "itself", "just", "ll",
    "may", "me", "might", "more", "most", "much", "must", "my", "no", "nor", "not", "of", "on",
    "only", "onto", "or", "other", "our", "out", "over", "please", "re", "shall", "she", "should",
    "shouldn", "so", "some", "such", "than", "that", "the", "their", "them", "then", "there",
    "these", "they", "this", "those", "through", "to", "too", "under", "until", "up", "us", "ve",
    "very", "via", "was", "wasn", "we", "were", "what", "when", "where", "whether", "which",
    "while", "who", "whom", "whose", "why", "will", "with", "within", "without", "would", "you",
    "your",
];

#[cfg(test)]
mod tests {
    use super::*;

    fn stems_of(text: &str) -> Vec<Stem> {
        words(text).flat_map(stems).collect()
    }

    #[test]
    fn compounds_split_at_case_and_digits() {
        let split = |word| parts(word).collect::<Vec<_>>();
        assert_eq!(split("parseHTTPHeader2"), ["parse", "HTTP", "Header", "2"]);
        assert_eq!(split("URLs"), ["URLs"]);
        assert_eq!(split("étéChaud"), ["été", "Chaud"]);
    }

    #[test]
    fn spellings_of_one_word_share_a_stem() {
        assert_eq!(stems_of("the Retries"), stems_of("retrying"));
        assert_eq!(stems_of("max_delay"), stems_of("maxDelay")[1..]);
        assert_eq!(stems_of("cafe\u{301}"), stems_of("CAFÉ"));
        assert_eq!(stems_of("what about the"), []);
        assert_eq!(stems_of("cafe"), stems_of("café"));
        assert_eq!(stems_of("платежи"), stems_of("Платежей"));
    }

    #[test]
    fn unspaced_scripts_give_pairs_of_characters() {
        assert_eq!(
            words("API返金手数、金 x").collect::<Vec<_>>(),
            ["API", "返金", "金手", "手数", "金", "x"]
        );
    }
}
