//! Byte offsets as the editor counts them, and back.

use std::ops;

use gen_lsp_types::{Position, Range};
use headwater_engine::{Lines, Span};

/// The unit of a column.
#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    pub(crate) fn named(name: &str) -> Option<Encoding> {
        [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32].into_iter().find(|it| it.name() == name)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "utf-8",
            Encoding::Utf16 => "utf-16",
            Encoding::Utf32 => "utf-32",
        }
    }

    fn width(self, c: char) -> usize {
        match self {
            Encoding::Utf8 => c.len_utf8(),
            Encoding::Utf16 => c.len_utf16(),
            Encoding::Utf32 => 1,
        }
    }
}

pub(crate) struct Positions<'a> {
    pub(crate) lines: Lines<'a>,
    encoding: Encoding,
    /// Editors hide a byte order mark. One that sends it to us counts it too.
    counts_mark: bool,
    /// Where each character starts that has more bytes than columns, and how many more there are
    /// up to its end. With these, a position on a huge line costs no more than one on a short line.
    surplus: Vec<(usize, usize)>,
}

impl Positions<'_> {
    pub(crate) fn new(text: &str, encoding: Encoding, counts_mark: bool) -> Positions<'_> {
        let mut total = 0;
        let surplus = text.char_indices().filter_map(|(at, c)| {
            let more = c.len_utf8() - encoding.width(c);
            total += more;
            (more > 0).then_some((at, total))
        });
        Positions { lines: Lines::new(text), encoding, counts_mark, surplus: surplus.collect() }
    }

    /// A column past the end of its line stands for that end.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let number = position.line.saturating_add(1);
        let (line, start) = (self.lines.range(number), self.start_of(number));
        let mut column = 0;
        let found = self.lines.source()[start..line.end].char_indices().find(|&(_, c)| {
            column += self.encoding.width(c);
            column > position.character as usize
        });
        found.map_or(line.end, |(at, _)| start + at).max(line.start)
    }

    pub(crate) fn range(&self, bytes: ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// What to underline. A span of no bytes gets the rest of its line, so that it can be seen.
    pub(crate) fn mark(&self, span: Span) -> Range {
        if !span.range().is_empty() {
            return self.range(span.range());
        }
        let line = self.lines.range(span.line);
        self.range((span.start as usize).clamp(line.start, line.end)..line.end)
    }

    fn position(&self, offset: usize) -> Position {
        let number = self.lines.line_of(offset);
        let (start, end) = (self.start_of(number), self.lines.range(number).end);
        let character = self.units_before(offset.clamp(start, end)) - self.units_before(start);
        Position { line: number - 1, character: character as u32 }
    }

    fn units_before(&self, offset: usize) -> usize {
        let offset = self.lines.source().ceil_char_boundary(offset);
        let wide = &self.surplus[..self.surplus.partition_point(|(at, _)| *at < offset)];
        offset - wide.last().map_or(0, |(_, total)| *total)
    }

    fn start_of(&self, line: u32) -> usize {
        if line == 1 && self.counts_mark { 0 } else { self.lines.range(line).start }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_follow_the_encoding_both_ways() {
        for (text, encoding, counts_mark, line, character) in [
            ("a\r\né😀x", Encoding::Utf8, false, 1, 6),
            ("a\r\né😀x", Encoding::Utf16, false, 1, 3),
            ("é😀\né😀xé", Encoding::Utf16, false, 1, 3),
            ("a\ré😀x", Encoding::Utf32, false, 1, 2),
            ("\u{feff}éx", Encoding::Utf16, false, 0, 1),
            ("\u{feff}éx", Encoding::Utf16, true, 0, 2),
        ] {
            let positions = Positions::new(text, encoding, counts_mark);
            let (offset, position) = (text.find('x').unwrap(), Position { line, character });
            assert_eq!(positions.position(offset), position, "{text:?}");
            assert_eq!(positions.offset(position), offset, "{text:?}");
            assert_eq!(positions.offset(Position { line, character: 99 }), text.len());
            assert_eq!(positions.offset(Position { line: u32::MAX, character: 0 }), text.len());
        }
    }
}
