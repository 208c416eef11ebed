//! Turns a generator's own Markdown into CommonMark of the same length.
//!
//! A dialect notes what its own syntax says and overwrites that syntax with spaces. Every other
//! byte keeps its offset, so one parser serves all dialects and each span points into the file.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use pulldown_cmark::Options;

use super::link::{Link, LinkForm, is_external};
use crate::Lines;

/// Deeper fences count as code.
const DEEPEST_FENCE: usize = 32;
/// How far a tag, a list of attributes or a code span is followed.
const REACH: usize = 2000;

pub(crate) struct Dialect {
    /// Tells the dialects apart in the keys of stored values.
    pub(crate) name: &'static str,
    pub(crate) options: Options,
    /// Schemes that a link into the site may have.
    pub(crate) own_schemes: &'static [&'static str],
    pub(crate) prepare: fn(&mut Scan<'_>),
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Dialect) -> bool {
        self.name == other.name
    }
}

impl Eq for Dialect {}

impl Hash for Dialect {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

/// Each `part` that a method takes is a slice of the page's text.
pub(crate) struct Scan<'a> {
    lines: &'a Lines<'a>,
    start: usize,
    masked: Vec<u8>,
    pub(super) links: Vec<Link>,
    /// The tags that were hidden, whose attributes are still to be read.
    pub(super) tags: Vec<Range<usize>>,
    pub(crate) ids: Vec<String>,
    pub(crate) terms: Vec<String>,
    pub(crate) objects: Vec<String>,
    pub(crate) is_open: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// Trimmed.
    pub(crate) text: &'a str,
    pub(crate) indent: usize,
}

pub(crate) struct Fence<'a, 'b> {
    pub(crate) mark: char,
    pub(crate) info: &'a str,
    pub(crate) lines: &'b [Line<'a>],
}

#[derive(PartialEq)]
pub(crate) enum Holds {
    Code,
    Markdown,
}

impl<'a> Scan<'a> {
    pub(super) fn new(lines: &'a Lines<'a>, start: usize) -> Scan<'a> {
        let masked = lines.source().as_bytes().to_vec();
        let (links, tags, ids, terms, objects) = Default::default();
        Scan { lines, start, masked, links, tags, ids, terms, objects, is_open: false }
    }

    pub(super) fn take_text(&mut self) -> String {
        String::from_utf8(std::mem::take(&mut self.masked))
            .expect("only whole characters are hidden")
    }

    fn range(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.lines.source().as_ptr().addr();
        start..start + part.len()
    }

    pub(crate) fn link(&mut self, form: LinkForm, part: &str, text: &str) {
        if !part.is_empty() && !is_external(part) {
            self.links.push(Link::at(self.lines, self.range(part), form, text));
        }
    }

    pub(crate) fn hide(&mut self, part: &str) {
        let range = self.range(part);
        self.masked[range].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ');
    }

    /// Overwrites a part with `start`, and then with its last character again and again.
    pub(crate) fn fill(&mut self, part: &str, start: &str) {
        let (range, last) = (self.range(part), start.bytes().last().unwrap_or(b' '));
        let filler = start.bytes().chain(std::iter::repeat(last));
        self.masked[range].iter_mut().zip(filler).for_each(|(byte, new)| *byte = new);
    }

    fn is_hidden(&self, part: &str) -> bool {
        let at = self.range(part).start;
        self.masked.get(at) != self.lines.source().as_bytes().get(at)
    }

    /// Every line of the body, code too.
    pub(crate) fn lines(&self) -> Vec<Line<'a>> {
        let line = |whole: &'a str| {
            let margin = &whole[..whole.len() - whole.trim_start().len()];
            let indent = margin.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();
            Line { text: whole.trim(), indent }
        };
        self.lines.source()[self.start..].lines().map(line).collect()
    }

    /// Hides fenced code, and returns the other lines.
    pub(crate) fn prose(&mut self) -> Vec<Line<'a>> {
        self.prose_by("`~", |_, _| Holds::Code)
    }

    /// As [`Scan::prose`], where some fences hold Markdown.
    pub(crate) fn prose_by(
        &mut self,
        marks: &str,
        mut read: impl FnMut(&mut Scan<'a>, &Fence<'a, '_>) -> Holds,
    ) -> Vec<Line<'a>> {
        let (lines, mut prose) = (self.lines(), Vec::new());
        let (mut at, mut ends) = (0, Vec::new());
        while let Some(&line) = lines.get(at) {
            at += 1;
            if ends.last() == Some(&(at - 1)) {
                ends.retain(|&it| it >= at);
                self.hide(line.text);
                continue;
            }
            let Some((mark, length, info)) = fence(line.text, marks) else {
                prose.push(line);
                continue;
            };
            let margin = line.indent + line.text.find(mark).unwrap_or(0);
            let closes = |it: &Line<'_>| {
                let rest = it.text.trim_start_matches(['>', ' ']);
                it.indent < margin + 4 && rest.len() >= length && rest.chars().all(|c| c == mark)
            };
            let limit = ends.last().copied().unwrap_or(lines.len());
            let end = lines[at..limit].iter().position(closes).map_or(limit, |it| at + it);
            let holds = read(self, &Fence { mark, info, lines: &lines[at..end] });
            self.hide(line.text);
            if holds == Holds::Code || ends.len() == DEEPEST_FENCE {
                lines[at..end].iter().for_each(|it| self.hide(it.text));
                at = end;
            }
            ends.push(end);
        }
        prose
    }

    /// What lies between each `open` and the next `close`, with and without them. Code spans and
    /// what is hidden are passed over.
    pub(crate) fn enclosed(&self, open: &str, close: &str) -> Vec<(&'a str, &'a str)> {
        let (text, mut found, mut from) = (self.lines.source(), Vec::new(), self.start);
        while let Some(start) = text[from..].find(open).map(|it| from + it) {
            from = start + open.len();
            if self.is_hidden(&text[start..]) || self.is_in_code(start) {
                continue;
            }
            let Some(end) = text[from..].find(close).map(|it| from + it) else { break };
            found.push((&text[start..end + close.len()], &text[from..end]));
            from = end + close.len();
        }
        found
    }

    fn is_in_code(&self, at: usize) -> bool {
        let before = &self.masked[at.saturating_sub(REACH)..at];
        let line = &before[memchr::memrchr(b'\n', before).map_or(0, |it| it + 1)..];
        let runs = line.chunk_by(|a, b| a == b).filter(|it| it[0] == b'`').map(<[u8]>::len);
        let toggle =
            |open: Option<usize>, run| open.map_or(Some(run), |it| (it != run).then_some(it));
        runs.fold(None, toggle).is_some()
    }

    /// Whether a part is all that its lines hold.
    pub(crate) fn stands_alone(&self, part: &str) -> bool {
        let (text, range) = (self.lines.source(), self.range(part));
        let before = text[..range.start].trim_end_matches([' ', '\t']);
        let after = text[range.end..].trim_start_matches([' ', '\t', '\r']);
        (before.is_empty() || before.ends_with('\n'))
            && (after.is_empty() || after.starts_with('\n'))
    }

    /// Hides the tags that a line starts with, so that what they enclose is read as Markdown.
    pub(crate) fn hide_tags(&mut self, line: Line<'a>) {
        let mut rest = &self.lines.source()[self.range(line.text).start..];
        while let Some(length) = tag_length(rest).filter(|_| !self.is_hidden(rest)) {
            self.tags.push(self.range(&rest[..length]));
            self.hide(&rest[..length]);
            rest = rest[length..].trim_start_matches([' ', '\t']);
        }
    }

    /// Notes the id in each list of attributes, such as `{#id}` or `{: .wide #id }`.
    pub(crate) fn read_attribute_lists(&mut self) {
        let text = self.lines.source();
        for at in memchr::memchr_iter(b'}', &self.masked) {
            let before = &text[text.floor_char_boundary(at.saturating_sub(200))..at];
            self.ids.extend(before.rsplit_once('{').and_then(|it| id_in(it.1)).map(str::to_owned));
        }
    }

    /// Moves the margin of each line to the end of the line above, so that none is indented code.
    pub(crate) fn dedent(&mut self) {
        let bytes = &mut self.masked;
        let mut at = self.start;
        while at < bytes.len() {
            let margin = bytes[at..].iter().take_while(|it| matches!(it, b' ' | b'\t')).count();
            let first = at + margin;
            if margin > 0 && !matches!(bytes.get(first), None | Some(b'\n' | b'\r')) {
                let line_end = bytes[self.start..at].iter_mut().rev().take(2).enumerate();
                line_end
                    .filter(|(back, it)| *back == 0 || **it == b'\r')
                    .for_each(|(_, it)| *it = b' ');
                bytes[first - 1] = b'\n';
            }
            at = memchr::memchr(b'\n', &bytes[first..]).map_or(bytes.len(), |it| first + it + 1);
        }
    }
}

/// The mark, its count and the info string of a line that opens a fence.
fn fence<'a>(line: &'a str, marks: &str) -> Option<(char, usize, &'a str)> {
    // It may be the first thing in a quote or in the item of a list.
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || ">-*+.) ".contains(c));
    let mark = line.chars().next().filter(|&it| marks.contains(it))?;
    let info = line.trim_start_matches(mark);
    let length = line.len() - info.len();
    (length >= 3 && !(mark == '`' && info.contains('`'))).then(|| (mark, length, info.trim()))
}

/// The length of the tag that a text starts with. Its attributes may be JavaScript in braces.
fn tag_length(text: &str) -> Option<usize> {
    let name = text.strip_prefix('<')?.trim_start_matches('/');
    let after = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-.".contains(c));
    if !after.starts_with(|c: char| c.is_whitespace() || "/>".contains(c))
        || !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '>')
    {
        return None;
    }
    let (mut depth, mut quote) = (0usize, None);
    for (at, byte) in text.bytes().enumerate().take(REACH) {
        match (byte, quote) {
            (_, Some(open)) => quote = quote.filter(|_| byte != open),
            (b'"' | b'\'', _) if depth == 0 => quote = Some(byte),
            (b'{', _) => depth += 1,
            (b'}', _) => depth = depth.saturating_sub(1),
            (b'>', _) if depth == 0 => return Some(at + 1),
            _ => {}
        }
    }
    None
}

/// The id that a list of attributes sets.
pub(super) fn id_in(attributes: &str) -> Option<&str> {
    let mut words = attributes.trim_start_matches(':').split_whitespace();
    let id = words.find_map(|it| it.strip_prefix('#').or_else(|| it.strip_prefix("id=")))?;
    Some(id.trim_matches(['"', '\''])).filter(|it| !it.is_empty())
}
