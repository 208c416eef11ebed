//! The text of a paragraph, heading, list item or table cell, without its markup.

use std::ops::Range;

use headwater_engine::page::events;
use pulldown_cmark::{Event, Tag, TagEnd};

/// Stands for each byte that is not the author's own. No rule matches it.
const HIDDEN: &str = "\0";

/// Where a byte of the text comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Text,
    Link,
    Code,
    Html,
}

#[derive(Default)]
pub(super) struct Block {
    pub(super) text: String,
    /// The author's own words in lower case, at the same offsets as in `text`.
    pub(super) own: String,
    /// One for each byte of `text`.
    pub(super) marks: Vec<Mark>,
    /// A heading or a table cell.
    pub(super) is_label: bool,
    pieces: Vec<Piece>,
}

/// The text of one event.
struct Piece {
    text: Range<usize>,
    source: Range<usize>,
    is_verbatim: bool,
    /// The text of an autolink, which is also where it leads.
    is_address: bool,
}

impl Block {
    /// The bytes of the file that a non-empty range of the text was read from.
    pub(super) fn source(&self, range: Range<usize>) -> Range<usize> {
        let locate = |piece: &Piece, at: usize, otherwise| {
            if piece.is_verbatim { piece.source.start + at - piece.text.start } else { otherwise }
        };
        let (first, last) = (self.piece(range.start), self.piece(range.end - 1));
        locate(first, range.start, first.source.start)..locate(last, range.end, last.source.end)
    }

    /// Whether a byte is in an autolink or in a bare URL, which the parser takes for text.
    pub(super) fn is_address(&self, at: usize) -> bool {
        let before = self.text[..at].rsplit(char::is_whitespace).next().unwrap_or_default();
        self.piece(at).is_address || before.contains("://") || before.contains("www.")
    }

    fn piece(&self, at: usize) -> &Piece {
        &self.pieces[self.pieces.partition_point(|it| it.text.end <= at)]
    }

    /// Fills `own`: code, HTML and closed quotations are somebody else's words.
    fn find_own_words(&mut self) {
        fold_into(&self.text, &mut self.own);
        let (mut straight, mut curly) = (None, Vec::new());
        let mut hidden = Vec::new();
        let mut start = 0;
        for run in self.marks.chunk_by(|a, b| a == b) {
            let range = start..start + run.len();
            start = range.end;
            if matches!(run[0], Mark::Code | Mark::Html) {
                hidden.push(range);
                continue;
            }
            for (at, quote) in self.text[range.clone()].match_indices(['"', '“', '”']) {
                let at = range.start + at;
                let opening = match quote {
                    "“" => {
                        curly.push(at);
                        None
                    }
                    "”" => curly.pop(),
                    _ if straight.is_some() => straight.take(),
                    _ => straight.replace(at),
                };
                hidden.extend(opening.map(|opening| opening..at + quote.len()));
            }
        }
        // Quotations nest, and no byte should be written twice.
        hidden.sort_unstable_by_key(|it| it.start);
        let mut done = 0;
        for range in hidden {
            if range.end > done {
                let range = range.start.max(done)..range.end;
                done = range.end;
                self.own.replace_range(range.clone(), &HIDDEN.repeat(range.len()));
            }
        }
    }
}

/// Appends `text` in lower case, but for the few letters whose length in bytes would change.
pub(super) fn fold_into(text: &str, folded: &mut String) {
    if text.is_ascii() {
        let start = folded.len();
        folded.push_str(text);
        folded[start..].make_ascii_lowercase();
    } else {
        let lower = |c: char| c.to_lowercase().next().filter(|it| it.len_utf8() == c.len_utf8());
        folded.extend(text.chars().map(|c| lower(c).unwrap_or(c)));
    }
}

/// Gathers events into blocks, in one buffer.
pub(super) struct Blocks<'a> {
    source: &'a str,
    block: Block,
    /// How many block quotes and code blocks are open.
    unread_depth: usize,
    link_depth: usize,
    in_autolink: bool,
}

impl<'a> Blocks<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Blocks {
            source,
            block: Block::default(),
            unread_depth: 0,
            link_depth: 0,
            in_autolink: false,
        }
    }

    pub(super) fn read_all(source: &'a str, mut visit: impl FnMut(&Block)) {
        let mut blocks = Blocks::new(source);
        events(source, 0).for_each(|(event, range)| blocks.read(event, range, &mut visit));
    }

    /// Calls `visit` if the event ends a block.
    pub(super) fn read(
        &mut self,
        event: Event<'_>,
        range: Range<usize>,
        visit: impl FnOnce(&Block),
    ) {
        let mark = if self.link_depth > 0 { Mark::Link } else { Mark::Text };
        match event {
            Event::Text(text) => self.push(&text, mark, range),
            Event::Code(code) => self.push(&code, Mark::Code, range),
            Event::InlineHtml(markup) => self.push(&markup, Mark::Html, range),
            Event::FootnoteReference(_) => self.push(&self.source[range.clone()], mark, range),
            Event::SoftBreak | Event::HardBreak => self.push(" ", Mark::Text, range),
            Event::Start(Tag::Link { link_type, .. } | Tag::Image { link_type, .. }) => {
                use pulldown_cmark::LinkType::{Autolink, Email};
                self.link_depth += 1;
                self.in_autolink = matches!(link_type, Autolink | Email);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                self.link_depth -= 1;
                self.in_autolink = false;
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough) => {}
            _ => {
                self.close(visit);
                self.block.is_label =
                    matches!(event, Event::Start(Tag::Heading { .. } | Tag::TableCell));
                match event {
                    Event::Start(Tag::BlockQuote(_) | Tag::CodeBlock(_)) => self.unread_depth += 1,
                    Event::End(TagEnd::BlockQuote(_) | TagEnd::CodeBlock) => self.unread_depth -= 1,
                    _ => {}
                }
            }
        }
    }

    fn push(&mut self, text: &str, mark: Mark, source: Range<usize>) {
        if self.unread_depth > 0 {
            return;
        }
        let block = &mut self.block;
        let start = block.text.len();
        block.text.push_str(text);
        block.marks.resize(block.text.len(), mark);
        block.pieces.push(Piece {
            text: start..block.text.len(),
            is_verbatim: self.source[source.clone()] == *text,
            is_address: self.in_autolink,
            source,
        });
    }

    fn close(&mut self, visit: impl FnOnce(&Block)) {
        let block = &mut self.block;
        if !block.text.is_empty() {
            block.find_own_words();
            visit(block);
        }
        block.text.clear();
        block.own.clear();
        block.marks.clear();
        block.pieces.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_authors_words_are_kept() {
        for (markdown, expected) in [
            ("A `b` <i>É</i>", "a _ ___é____"),
            ("A \"b\" c \"d", "a ___ c \"d"),
            ("“a “b” c” d", "_________________ d"),
            ("“a\" b", "“a\" b"),
            ("\"a `\"` b", "\"a _ b"),
            ("- a\n  - b\n\n> c\n\n    d", "a|b"),
            ("a[^1]\n\n[^1]: B c", "a[^1]|b c"),
        ] {
            let mut own = Vec::new();
            Blocks::read_all(markdown, |block| own.push(block.own.replace(HIDDEN, "_")));
            assert_eq!(own.join("|"), expected, "{markdown}");
        }
    }
}
