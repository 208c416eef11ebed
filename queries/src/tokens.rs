//! Turns text into words, and words into the stems that tasks and documents are compared by.

use std::borrow::Cow;

use headwater_engine::suggest::fold;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A longer run is data, such as a digest, and its pieces mean nothing.
const LONGEST_COMPOUND: usize = 64;

/// The hash of a stemmed word. Its low bits are clear, to leave room for counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Stem(pub(crate) u64);

impl Stem {
    pub(crate) const FREE_BITS: u32 = 21;

    /// Stems by the script of the word. Accents do not count, since people often leave them out.
    pub(crate) fn of(folded: &str) -> Stem {
        // The stemmer is quadratic, and no language has a word this long.
        if folded.len() > 4 * LONGEST_COMPOUND {
            return Stem::within(xxh3_64(folded.as_bytes()));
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
        Stem::within(xxh3_64(Stemmer::create(language).stem(&bare).as_bytes()))
    }

    /// The stem of two words that stand side by side.
    pub(crate) fn followed_by(self, next: Stem) -> Stem {
        Stem::within(xxh3_64_with_seed(&next.0.to_le_bytes(), self.0))
    }

    pub(crate) fn within(bits: u64) -> Stem {
        Stem(bits >> Stem::FREE_BITS << Stem::FREE_BITS)
    }
}

/// The runs of letters and digits, as written. A script that puts no spaces between its words gives
/// each pair of neighbouring characters instead.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_inside = |c: char| c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c));
    let mut rest = text;
    std::iter::from_fn(move || {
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
    matches!(c as u32, 0xe00..=0xeff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3041..=0x30fa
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
}

pub(crate) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let pieces = words(text).flat_map(|word| {
        let is_compound = parts(word).next().is_some_and(|it| it.len() < word.len());
        let parts = parts(word).filter(move |_| is_compound).map(move |part| (word, part, true));
        std::iter::once((word, word, !is_compound)).chain(parts)
    });
    let mut last = None;
    pieces.filter_map(move |(word, piece, is_in_order)| {
        let stem = Stem::of(&term(piece).filter(|it| !is_stop_word(it))?);
        Some(Token { stem, word, previous: if is_in_order { last.replace(stem) } else { None } })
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
    STOP_WORDS.binary_search(&term).is_ok()
}

/// English words that carry grammar and no subject, with the halves of contractions. Sorted.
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
    fn stop_words_are_sorted() {
        assert!(STOP_WORDS.is_sorted());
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
