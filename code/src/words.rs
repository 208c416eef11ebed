//! Words and phrases, read in the same way from code and from pages so that they can be compared.

use xxhash_rust::xxh3::xxh3_64;

pub const PHRASE_LENGTH: usize = 5;

/// A run of [`PHRASE_LENGTH`] words.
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
pub struct Phrase {
    pub hash: u32,
    /// Where its middle word stands: a line of code, or an offset in a page.
    pub at: u32,
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn hash(word: &str) -> u32 {
    xxh3_64(word.as_bytes()) as u32
}

/// Each word with its offset.
pub fn split(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|c| !is_word_char(c)).filter(|it| !it.is_empty());
    words.map(|it| (it.as_ptr() as usize - text.as_ptr() as usize, it))
}

/// The words of a text, and the names that several of them make, as `max-retries` and `a.b` do.
pub fn spellings(text: &str) -> impl Iterator<Item = &str> {
    let joined = |marks: &'static str| {
        let names = text.split(move |c| !is_word_char(c) && !marks.contains(c));
        names.filter(move |it| it.contains(|c| marks.contains(c)))
    };
    let is_joined = text.len() > 2 && text.contains(['-', '.']);
    let joined = is_joined.then(|| joined("-").chain(joined("-."))).into_iter().flatten();
    split(text).map(|it| it.1).chain(joined)
}

/// What is left of a name in any case and with any separators.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| !"-_".contains(*c)).flat_map(char::to_lowercase).collect()
}

/// The first version number, such as `3.8` in `>=3.8,<4`.
pub fn version_in(text: &str) -> Option<&str> {
    let rest = &text[text.find(|c: char| c.is_ascii_digit())?..];
    let end = rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len());
    Some(rest[..end].trim_end_matches('.'))
}

/// Gathers the phrases of a stream of words. Punctuation and line breaks play no part.
#[derive(Default)]
pub struct Phrases {
    /// The hash and the place of the latest words, newest last.
    window: [(u64, u32); PHRASE_LENGTH],
    filled: usize,
    found: Vec<Phrase>,
}

impl Phrases {
    pub fn push(&mut self, word: &str, at: u32) {
        // Underscores mark emphasis in Markdown.
        self.window.rotate_left(1);
        self.window[PHRASE_LENGTH - 1] = (xxh3_64(word.trim_matches('_').as_bytes()), at);
        self.filled += 1;
        if self.filled >= PHRASE_LENGTH {
            let hash = self.window.iter().fold(0u64, |all, it| all.rotate_left(11) ^ it.0);
            self.found.push(Phrase { hash: hash as u32, at: self.window[PHRASE_LENGTH / 2].1 });
        }
    }

    /// Pushes the words of a text that starts on this line.
    pub fn read(&mut self, text: &str, first_line: u32) {
        for (line, text) in (first_line..).zip(text.split('\n')) {
            text.split("\\n").flat_map(split).for_each(|(_, word)| self.push(word, line));
        }
    }

    /// No phrase runs across this.
    pub(crate) fn interrupt(&mut self) {
        self.filled = 0;
    }

    pub fn finish(self) -> Vec<Phrase> {
        self.found
    }
}
