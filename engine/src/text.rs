//! Positions in a text.

use std::ops::Range;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The text after the byte order mark that some editors put first.
///
/// Texts keep their mark when they are read, because spans and edits count its bytes.
pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches(BYTE_ORDER_MARK)
}

/// A range of bytes in a file, with the line and column where it starts.
///
/// Lines and columns count from 1, and columns count characters. The default span, on line 0,
/// stands for the whole file.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    pub line: u32,
    pub column: u32,
}

impl Span {
    pub const WHOLE_FILE: Span = Span { start: 0, end: 0, line: 0, column: 0 };
    pub const FIRST_LINE: Span = Span { start: 0, end: 0, line: 1, column: 1 };

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Where a text starts, after any byte order mark.
pub fn text_start(text: &str) -> usize {
    text.len() - without_bom(text).len()
}

/// Turns byte offsets into lines and columns. LF, CRLF and a lone CR each end a line.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<u32>,
    /// The characters before each block, so that a column on a huge line costs no more than one on
    /// a short line. Empty for ASCII text.
    chars_before_block: Vec<u32>,
}

const BLOCK: usize = 256;

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let first = text_start(text);
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let starts = std::iter::once(first).chain(ends.map(|at| at + 1)).map(|at| at as u32);

        let mut chars_before_block = Vec::new();
        if !text.is_ascii() {
            let mut total = 0;
            chars_before_block.push(total);
            for block in bytes.chunks(BLOCK) {
                total += count_chars(block);
                chars_before_block.push(total);
            }
        }
        Lines { text, starts: starts.collect(), chars_before_block }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        let line = self.line_of(range.start);
        let line_start = self.starts[line as usize - 1] as usize;
        let before = self.chars_before(range.start).saturating_sub(self.chars_before(line_start));
        Span { start: range.start as u32, end: range.end as u32, line, column: before + 1 }
    }

    pub fn line_of(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start as usize <= offset).max(1) as u32
    }

    /// The bytes of a line, without its line end. Past the last line, the empty end of the text.
    pub fn range(&self, line: u32) -> Range<usize> {
        let offset =
            |index| self.starts.get(index).map_or(self.text.len(), |&at: &u32| at as usize);
        let index = line.saturating_sub(1) as usize;
        let start = offset(index);
        start..start + self.text[start..offset(index + 1)].trim_end_matches(['\r', '\n']).len()
    }

    /// The text of a line, without its line end.
    pub fn text(&self, line: u32) -> &'a str {
        &self.text[self.range(line)]
    }

    /// Each line's number and text.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &'a str)> {
        (1..=self.starts.len() as u32).map(|line| (line, self.text(line)))
    }

    pub fn source(&self) -> &'a str {
        self.text
    }

    fn chars_before(&self, offset: usize) -> u32 {
        let block = offset / BLOCK;
        match self.chars_before_block.get(block) {
            Some(before) => before + count_chars(&self.text.as_bytes()[block * BLOCK..offset]),
            None => offset as u32,
        }
    }
}

fn count_chars(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0b1100_0000 != 0b1000_0000).count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position_of_x(text: &str) -> (u32, u32) {
        let at = text.find('x').unwrap();
        let span = Lines::new(text).span(at..at + 1);
        (span.line, span.column)
    }

    #[test]
    fn every_line_end_counts_once() {
        assert_eq!(position_of_x("a\nb\r\nc\rdx"), (4, 2));
        assert_eq!(Lines::new("a\r\nb\r\n").text(2), "b");
    }

    #[test]
    fn columns_count_characters_after_the_mark() {
        assert_eq!(position_of_x("\u{feff}éx"), (1, 2));
        assert_eq!(position_of_x(&format!("é\n{}x", "é".repeat(1000))), (2, 1001));
    }
}
