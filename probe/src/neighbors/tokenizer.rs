//! Uncased BERT tokenization.
//!
//! The words are split here, because rten-text's BERT pipeline neither drops control characters
//! nor sets ideographs apart, as the models were trained to expect.

use std::collections::HashMap;
use std::iter;

use rten_text::models::{Model, WordPiece, WordPieceOptions};
use unicode_general_category::{GeneralCategory as Category, get_general_category as category};
use unicode_normalization::UnicodeNormalization;

pub(super) struct Tokenizer {
    pieces: WordPiece,
    start: u32,
    end: u32,
    unknown: u32,
    max_tokens: usize,
}

impl Tokenizer {
    /// Takes one token a line.
    pub(super) fn new(vocabulary: &str, max_tokens: usize) -> Result<Tokenizer, String> {
        let ids: HashMap<_, _> = vocabulary.lines().map(str::to_owned).zip(0..).collect();
        let id = |token| ids.get(token).copied().ok_or_else(|| format!("it has no {token}"));
        let (start, end, unknown) = (id("[CLS]")?, id("[SEP]")?, id("[UNK]")?);
        let pieces = WordPiece::from_vocab(ids, WordPieceOptions::default());
        Ok(Tokenizer { pieces, start, end, unknown, max_tokens })
    }

    pub(super) fn ids(&self, text: &str) -> Vec<u32> {
        let inner = words(text).flat_map(|it| self.word_ids(&it)).take(self.max_tokens - 2);
        iter::once(self.start).chain(inner).chain([self.end]).collect()
    }

    /// A word with any unknown part is unknown as a whole.
    fn word_ids(&self, word: &str) -> Vec<u32> {
        let mut ids = Vec::new();
        let outcome = self.pieces.encode_with_offsets(word, &mut |_, id| ids.push(id));
        if outcome.is_err() || ids.contains(&self.unknown) { vec![self.unknown] } else { ids }
    }
}

/// Lazy, so that the part of a text past the limit costs nothing.
fn words(text: &str) -> impl Iterator<Item = String> {
    let mut chars = (text.chars().filter(|&it| !is_dropped(it)).nfd())
        .filter(|&it| category(it) != Category::NonspacingMark)
        .flat_map(char::to_lowercase)
        .peekable();
    iter::from_fn(move || {
        let first = chars.find(|it| !it.is_whitespace())?;
        let joins = |it: &char| !stands_alone(first) && !stands_alone(*it) && !it.is_whitespace();
        Some(iter::once(first).chain(iter::from_fn(|| chars.next_if(joins))).collect())
    })
}

fn is_dropped(c: char) -> bool {
    let is_unseen =
        matches!(category(c), Category::Control | Category::Format | Category::PrivateUse);
    c == char::REPLACEMENT_CHARACTER || is_unseen && !matches!(c, '\t' | '\n' | '\r')
}

fn stands_alone(c: char) -> bool {
    let is_ideograph = matches!(
        u32::from(c),
        0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF
            | 0x20000..=0x2A6DF | 0x2A700..=0x2CEAF | 0x2F800..=0x2FA1F
    );
    is_ideograph || c.is_ascii_punctuation() || category(c).abbreviation().starts_with('P')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_lose_case_and_accents_and_split_at_marks_and_ideographs() {
        let found: Vec<_> = words(" Café\u{a0}a+b—重试 so\u{ad}ft\r\n").collect();
        assert_eq!(found, ["cafe", "a", "+", "b", "—", "重", "试", "soft"]);
    }

    #[test]
    fn the_limit_counts_both_ends_and_a_half_known_word_is_unknown() {
        let tokenizer = Tokenizer::new("[CLS]\n[SEP]\n[UNK]\nloan\n##s\n", 6).unwrap();
        assert_eq!(tokenizer.ids("loans loanx"), [0, 3, 4, 2, 1]);
        assert_eq!(tokenizer.ids("loan loans loans"), [0, 3, 3, 4, 3, 1]);
    }
}
