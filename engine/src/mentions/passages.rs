//! Cuts a page into passages, and hands the code in each to the readers of names.

use std::ops::Range;

use headwater_code::words;
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::chains::Scope;
use super::lexer::Syntax;
use super::model::{Form, Found, Mention, Mentions, Passage, Place, Role};
use super::{is_distinctive, shell};
use crate::Lines;
use crate::page::events;

/// An example with more lines is cut at its blank ones.
const LONGEST_EXAMPLE: u32 = 24;
const DEEPEST_DIRECTIVE: usize = 4;
/// Directives of MyST that hold code. The others hold Markdown.
const OF_CODE: [&str; 4] = ["{code", "{sourcecode", "{eval-rst", "{literalinclude"];

pub(super) fn read(text: &str, start: usize) -> Mentions {
    let mut reader = Reader {
        lines: Lines::new(text),
        page: Mentions::default(),
        scope: Scope::default(),
        headings: Vec::new(),
    };
    reader.read_markdown(&text[start..], start, 0);
    let Reader { mut page, scope, .. } = reader;
    page.mentions.retain(|it| !scope.hides(it));
    page.mentions.sort_by_key(|it| (it.passage, it.start));
    page
}

struct Reader<'a> {
    lines: Lines<'a>,
    page: Mentions,
    scope: Scope,
    /// The open sections, each with its level and its passage.
    headings: Vec<(u8, u32)>,
}

impl Reader<'_> {
    /// `markdown` stands at `offset` in the page, though its indentation may be masked.
    fn read_markdown(&mut self, markdown: &str, offset: usize, depth: usize) {
        // For each open block: its passage, if it is one.
        let (mut open, mut block) = (Vec::<Option<u32>>::new(), 0);
        let (mut prose, mut link) = (0..0, None);
        for (event, local) in events(markdown, 0) {
            let range = local.start + offset..local.end + offset;
            let current = open.iter().rev().find_map(|it| *it);
            // The parser cuts a text at each mark that might have been emphasis.
            if matches!(event, Event::Text(_)) && range.start == prose.end {
                prose.end = range.end;
                continue;
            }
            let ended = std::mem::replace(&mut prose, 0..0);
            current.filter(|_| !ended.is_empty()).inspect(|&it| self.read_prose(ended, it));
            if open.is_empty() {
                block = self.page.passages.len() as u32;
            }
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    self.read_block(&kind, &markdown[local], range, block, depth);
                    open.push(Some(u32::MAX));
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    let at = markdown[local].rfind(&*dest_url).map(|at| range.start + at);
                    if let (Some(at), Some(passage), true) =
                        (at, current, shell::is_url_of_code(&dest_url))
                    {
                        self.add([Found::new(&dest_url, Role::Path, 0)], at, Place::Prose, passage);
                    }
                    let is_external = dest_url.contains("://");
                    link = is_external.then_some((self.page.mentions.len(), dest_url));
                    open.push(None);
                }
                Event::End(TagEnd::Link) => {
                    // What links to another site is most likely that site's.
                    if let Some((first, url)) = link.take() {
                        let names = self.page.mentions[first..].iter_mut();
                        names
                            .filter(|it| it.origin.is_empty())
                            .for_each(|it| it.origin = url.to_string());
                    }
                    open.pop();
                }
                Event::Start(tag) => {
                    let form = match tag {
                        Tag::Heading { .. } => Some(Form::Heading),
                        Tag::Paragraph | Tag::HtmlBlock if current.is_none() => {
                            Some(Form::Paragraph)
                        }
                        Tag::Item => Some(Form::Item),
                        Tag::TableRow | Tag::TableHead => Some(Form::Row),
                        _ => None,
                    };
                    if let Tag::Heading { level, .. } = tag {
                        self.headings.retain(|it| it.0 < level as u8);
                    }
                    open.push(form.map(|it| self.open(it, range, block)));
                }
                Event::End(end) => {
                    if let (Some(Some(passage)), TagEnd::Heading(level)) = (open.pop(), end) {
                        self.headings.push((level as u8, passage));
                    }
                }
                Event::Code(_) => {
                    current.into_iter().for_each(|it| self.read_span(range.clone(), it))
                }
                Event::Text(_) => prose = range,
                _ => {}
            }
        }
    }

    fn open(&mut self, form: Form, range: Range<usize>, block: u32) -> u32 {
        let end = range.start + self.lines.source()[range.clone()].trim_end().len();
        self.page.passages.push(Passage {
            form,
            start: range.start as u32,
            end: end as u32,
            line: self.lines.line_of(range.start),
            end_line: self.lines.line_of(end.max(range.start + 1) - 1),
            block,
            heading: self.headings.last().map(|it| it.1),
        });
        self.page.passages.len() as u32 - 1
    }

    fn add(
        &mut self,
        found: impl IntoIterator<Item = Found>,
        offset: usize,
        place: Place,
        passage: u32,
    ) {
        self.page.mentions.extend(found.into_iter().map(|it| Mention {
            name: it.name,
            owner: it.owner,
            origin: it.origin,
            role: it.role,
            place: if it.is_in_signature { Place::Span } else { place },
            start: (offset + it.start) as u32,
            passage,
        }));
    }

    fn read_span(&mut self, range: Range<usize>, passage: u32) {
        let code = &self.lines.source()[range.clone()];
        let found = self.scope.read(&code.replace('`', " "), Syntax::Span);
        self.add(found, range.start, Place::Span, passage);
    }

    fn read_prose(&mut self, range: Range<usize>, passage: u32) {
        let text = &self.lines.source()[range.clone()];
        // The text of a fenced block has been read with its block.
        let Some(&Passage { form, start, .. }) = self.page.passages.get(passage as usize) else {
            return;
        };
        let leads =
            || !self.lines.source()[start as usize..range.start].contains(char::is_alphabetic);
        let is_one_name = !text.split('(').next().unwrap_or(text).trim().contains(' ');
        if form == Form::Heading && is_one_name && leads() && text.contains(['(', '.', '_', '-']) {
            return self.read_span(range, passage);
        }
        let name = |(at, word): (usize, &str)| {
            let (before, after) = (&text[..at], &text[at + word.len()..]);
            let is_quoted = before.ends_with('"') && after.starts_with('"');
            let is_label = word.len() == text.trim().len() && form != Form::Paragraph && leads();
            let is_in_path = before.ends_with(['/', '@']) || after.starts_with('/');
            let role = if is_quoted { Role::Text } else { Role::Name };
            let owner = before
                .strip_suffix('.')
                .and_then(|it| it.rsplit(|c| !words::is_word_char(c)).next());
            let found = || Found {
                owner: owner.unwrap_or_default().to_owned(),
                ..Found::new(word, role, at)
            };
            ((is_quoted || is_label || is_distinctive(word)) && !is_in_path).then(found)
        };
        let names: Vec<_> =
            words::split(text).filter_map(name).chain(shell::in_prose(text)).collect();
        self.add(names, range.start, Place::Prose, passage);
    }

    fn read_block(
        &mut self,
        kind: &CodeBlockKind<'_>,
        text: &str,
        range: Range<usize>,
        block: u32,
        depth: usize,
    ) {
        let (info, body) = match kind {
            CodeBlockKind::Fenced(info) => {
                let start = text.find('\n').map_or(text.len(), |it| it + 1);
                (&**info, start..text.trim_end().trim_end_matches(['`', '~']).len().max(start))
            }
            CodeBlockKind::Indented => ("", 0..text.len()),
        };
        let (code, offset) = (&text[body.clone()], range.start + body.start);
        let is_directive = info.starts_with('{') && !OF_CODE.iter().any(|it| info.starts_with(it));
        if depth < DEEPEST_DIRECTIVE && is_directive {
            return self.read_markdown(code, offset, depth + 1);
        } else if depth < DEEPEST_DIRECTIVE
            && *kind == CodeBlockKind::Indented
            && code.contains('`')
        {
            // The content of an admonition or a tab. As a quotation it keeps its offsets.
            let before = offset - self.lines.range(self.lines.line_of(offset)).start;
            let indented = format!("{:before$}{code}", "");
            let quoted = indented.split_inclusive('\n').map(|it| match before {
                4.. if it.starts_with("    ") => format!(">{}", &it[1..]),
                _ => it.to_owned(),
            });
            return self.read_markdown(&quoted.collect::<String>(), offset - before, depth + 1);
        }
        let Some(syntax) = Syntax::of(info) else { return };
        let first = self.page.passages.len() as u32;
        let [top, bottom] = [range.start, range.end].map(|it| self.lines.line_of(it));
        let mut start = range.start;
        for line in (top + 2..bottom.saturating_sub(2)).filter(|_| bottom - top > LONGEST_EXAMPLE) {
            if self.lines.text(line).trim().is_empty()
                && !self.lines.text(line + 1).trim().is_empty()
            {
                let end = self.lines.range(line + 1).start;
                self.open(Form::Example, start..end, block);
                start = end;
            }
        }
        self.open(Form::Example, start..range.end, block);
        for found in self.scope.read(code, syntax) {
            let parts = &self.page.passages[first as usize..];
            let part = parts.partition_point(|it| it.start as usize <= offset + found.start);
            self.add([found], offset, Place::Example, first + part as u32 - 1);
        }
    }
}
