//! Builds the tree from parser events, and words each way that YAML goes wrong.

use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, StructureStyle};
use rustc_hash::FxHashMap;

use super::{Member, Node, Style, Value, quote};
use crate::{Fault, Lines, Span};

const MAX_DEPTH: usize = 128;
/// Aliases of aliases grow exponentially.
const MAX_COPIED_BYTES: usize = 4 << 20;

/// Parses a whole file. One with no content is an empty mapping.
pub fn parse(text: &str) -> Result<Node, Fault> {
    let lines = Lines::new(text);
    parse_part(&lines, lines.range(1).start..text.len())
}

/// Parses some lines of a file, with spans that point into the whole file.
pub fn parse_part(lines: &Lines<'_>, part: Range<usize>) -> Result<Node, Fault> {
    read(lines, part, None)
}

/// As [`parse_part`], with each alias and merge key expanded. The taxonomy's formats forbid those.
pub(crate) fn parse_with_aliases(lines: &Lines<'_>, part: Range<usize>) -> Result<Node, Fault> {
    read(lines, part, Some(FxHashMap::default()))
}

fn read(lines: &Lines<'_>, part: Range<usize>, anchors: Option<Anchors>) -> Result<Node, Fault> {
    let parser = Parser::new_from_str(&lines.source()[part.clone()]);
    let mut reader = Reader { parser, lines, part, anchors, copied: 0 };
    // A marker can parse as a key or as text, so it is looked for either way.
    match reader.conflict_marker() {
        Some(fault) => Err(fault),
        None => reader.document(),
    }
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    lines: &'a Lines<'a>,
    part: Range<usize>,
    /// `None` where aliases are refused.
    anchors: Option<Anchors>,
    /// The weight of all that was copied for anchors and aliases.
    copied: usize,
}

type Anchors = FxHashMap<usize, Node>;

impl<'a> Reader<'a> {
    fn document(&mut self) -> Result<Node, Fault> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(root.unwrap_or_else(Node::empty_map)),
                (Event::DocumentStart { .. }, span) if root.is_some() => {
                    let remedy = "keep one document: remove this separator";
                    return Err(Fault::new("a second YAML document starts here", remedy).at(span));
                }
                (event, span) if event.is_node() => root = Some(self.node(event, span, 0)?),
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Fault> {
        match self.parser.next() {
            Some(Ok((event, span))) => {
                let range = span.byte_range().unwrap_or_default();
                Ok((event, self.lines.span(self.offset(range.start)..self.offset(range.end))))
            }
            Some(Err(error)) => Err(self.syntax_fault(&error)),
            None => Err(Fault::new("the YAML ends too early", "complete it")),
        }
    }

    fn offset(&self, in_part: usize) -> usize {
        self.lines.source().floor_char_boundary(self.part.end.min(self.part.start + in_part))
    }

    fn node(&mut self, event: Event<'a>, mut span: Span, depth: usize) -> Result<Node, Fault> {
        if depth > MAX_DEPTH {
            return Err(too_deep(span));
        }
        let anchor = match event {
            Event::Scalar { anchor_id, .. }
            | Event::SequenceStart { anchor_id, .. }
            | Event::MappingStart { anchor_id, .. } => anchor_id,
            _ => 0,
        };
        let start = span;
        let refusal = || unsupported("anchors and aliases (`&name`, `*name`)", start);
        let value = match event {
            _ if anchor != 0 && self.anchors.is_none() => return Err(refusal()),
            Event::Alias { anchor_id, .. } => {
                let named =
                    self.anchors.as_ref().and_then(|it| it.get(&anchor_id)).ok_or_else(refusal)?;
                count_copy(&mut self.copied, named, depth, span)?;
                named.value.clone()
            }
            Event::Scalar { tag: None, value, style, .. } => {
                let (text, style) = match style {
                    // The parser spells an absent value `~`, though nothing is written.
                    ScalarStyle::Plain { implicit: true, .. } => {
                        span.end = span.start;
                        (String::new(), Style::Plain)
                    }
                    ScalarStyle::Plain { .. } => (value.into_owned(), Style::Plain),
                    ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => {
                        (value.into_owned(), Style::Quoted)
                    }
                    _ => (value.into_owned(), Style::Block),
                };
                Value::Scalar { text, style }
            }
            Event::SequenceStart { tag: None, style, .. } => {
                let items = self.children(&mut span, style, depth)?;
                Value::List(items)
            }
            Event::MappingStart { tag: None, style, .. } => Value::Map(members(
                self.children(&mut span, style, depth)?,
                self.anchors.is_some(),
            )?),
            Event::Scalar { tag: Some(_), .. }
            | Event::SequenceStart { tag: Some(_), .. }
            | Event::MappingStart { tag: Some(_), .. } => {
                return Err(unsupported("tags (`!name`)", span));
            }
            _ => return Err(refusal()),
        };
        let node = Node { value, span };
        if let Some(anchors) = self.anchors.as_mut().filter(|_| anchor != 0) {
            count_copy(&mut self.copied, &node, depth, span)?;
            anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    /// Reads up to the end of a collection, and stretches its span that far.
    fn children(
        &mut self,
        span: &mut Span,
        style: StructureStyle,
        depth: usize,
    ) -> Result<Vec<Node>, Fault> {
        let mut children: Vec<Node> = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, end) => {
                    // A block ends where the next token starts, past any comments.
                    let last = children.last().filter(|_| style == StructureStyle::Block);
                    span.end = last.map_or(end.end, |last| last.span.end).max(span.start);
                    return Ok(children);
                }
                (event, span) => children.push(self.node(event, span, depth + 1)?),
            }
        }
    }

    fn conflict_marker(&self) -> Option<Fault> {
        let part = &self.lines.source()[self.part.clone()];
        let at = memchr::memmem::find_iter(part.as_bytes(), "<<<<<<<")
            .find(|&at| at == 0 || part[..at].ends_with(['\n', '\r']))?;
        let span = self.lines.span(self.lines.range(self.lines.line_of(self.offset(at))));
        let remedy = "finish the merge: keep one side and remove the markers";
        Some(Fault::new("a merge conflict marker is left here", remedy).at(span))
    }

    fn syntax_fault(&self, error: &ScanError) -> Fault {
        let at = self.offset(error.marker().byte_offset().unwrap_or_default());
        let span = self.lines.span(at..at);
        let line = self.lines.text(span.line);
        if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
            return too_deep(span);
        }
        if line.trim_start_matches(' ').starts_with('\t') {
            return Fault::new("a tab indents this line, which YAML forbids", "indent with spaces")
                .at(self.lines.span(self.lines.range(span.line)));
        }
        if let Some(fault) = self.pasted_text(span.line) {
            return fault;
        }
        let message = format!("invalid YAML: {}", error.info());
        match self.value_that_needs_quotes(span.line) {
            Some((lead, value)) => {
                let quoted = with_quotes(&self.lines.source()[value.range()]);
                Fault::new(message, format!("put the value in quotes: `{lead} {quoted}`")).at(value)
            }
            None => Fault::new(message, "check the indentation, quotes and colons here").at(span),
        }
    }

    /// What copying from a web page leaves behind, at or just above a line.
    fn pasted_text(&self, line: u32) -> Option<Fault> {
        let first = self.lines.line_of(self.part.start).max(line.saturating_sub(1));
        (first..=line).find_map(|line| {
            let text = self.lines.text(line);
            let starts_with_nbsp = |it: &str| it.trim_start_matches(' ').starts_with('\u{a0}');
            let fault = if text.starts_with("```") {
                Fault::new("a Markdown code fence is no YAML", "remove the lines of backticks")
            } else if starts_with_nbsp(text) || text.split_once(':')?.1.starts_with('\u{a0}') {
                let message = "this line has a no-break space (U+00A0) where YAML needs a space";
                Fault::new(message, "type an ordinary space in its place")
            } else {
                return None;
            };
            Some(fault.at(self.lines.span(self.lines.range(line))))
        })
    }

    /// The nearest `key: value` or `- value` at or just above a line whose value YAML cannot read alone.
    /// The parser often notices such a value only on the line after it.
    fn value_that_needs_quotes(&self, line: u32) -> Option<(&'a str, Span)> {
        let first = self.lines.line_of(self.part.start).max(line.saturating_sub(1));
        (first..=line).rev().find_map(|line| {
            let text = self.lines.text(line).trim_end();
            let item = || text.trim_start().starts_with("- ").then(|| text.find('-'))?;
            let (lead, value) = text.split_at(text.find(": ").or_else(item)? + 1);
            let (lead, value) = (lead.trim_start(), value.trim_start());
            let end = self.lines.range(line).start + text.len();
            // An open quote or bracket may be meant to go on, and quoting it would hide the slip.
            let is_open = value.starts_with(['"', '\'']) && !value[1..].contains(&value[..1])
                || value.starts_with(['[', '{']) && !value.contains([']', '}']);
            (is_broken(value) && !is_open).then(|| (lead, self.lines.span(end - value.len()..end)))
        })
    }
}

fn is_broken(value: &str) -> bool {
    Parser::new_from_str(&format!("k: {value}")).any(|event| event.is_err())
}

/// A list of bare items stays a list.
fn with_quotes(value: &str) -> String {
    let inside = value.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    let Some(items) = inside.filter(|it| !it.contains(['[', ']', '{', '}', '"', '\''])) else {
        return quote(value);
    };
    let spell = |item: &str| if is_broken(item) { quote(item) } else { item.to_owned() };
    format!("[{}]", items.split(',').map(str::trim).map(spell).collect::<Vec<_>>().join(", "))
}

/// Pairs up keys and values.
fn members(nodes: Vec<Node>, may_merge: bool) -> Result<Vec<Member>, Fault> {
    let mut lines_by_key = FxHashMap::default();
    for key in nodes.iter().step_by(2) {
        let Some(text) = key.scalar() else {
            let remedy = "put the text in quotes, if it is meant as text";
            return Err(
                Fault::new(format!("{} is used as a key", key.describe()), remedy).at(key.span)
            );
        };
        if key.plain() == Some("<<") && !may_merge {
            return Err(unsupported("merge keys (`<<`)", key.span));
        }
        if let Some(first) = lines_by_key.insert(text, key.span.line) {
            let remedy = format!("keep either this one or the one on line {first}");
            return Err(Fault::new(format!("the key `{text}` is repeated"), remedy).at(key.span));
        }
    }

    let mut members = Vec::with_capacity(nodes.len() / 2);
    let mut nodes = nodes.into_iter();
    while let (Some(key), Some(mut value)) = (nodes.next(), nodes.next()) {
        if value.plain() == Some("") {
            value.span = key.span;
        }
        if let Value::Scalar { text, .. } = key.value {
            members.push(Member { key: text, key_span: key.span, value });
        }
    }
    if let Some(at) = members.iter().position(|it| may_merge && it.key == "<<") {
        // A key of its own wins, and then that of the earlier mapping.
        let merged = members.remove(at).value;
        let mut taken: rustc_hash::FxHashSet<_> = members.iter().map(|it| it.key.clone()).collect();
        let lent = merged.one_or_many().iter().flat_map(Node::members);
        members.extend(lent.filter(|it| taken.insert(it.key.clone())).cloned());
    }
    Ok(members)
}

/// Adds the bytes that a copy of a node takes, and refuses one past the limits.
fn count_copy(total: &mut usize, node: &Node, depth: usize, at: Span) -> Result<(), Fault> {
    *total += size_of::<Member>() + node.scalar().map_or(0, str::len);
    if depth > MAX_DEPTH {
        return Err(too_deep(at));
    } else if *total > MAX_COPIED_BYTES {
        let message =
            format!("the aliases expand to more than the limit of {} MiB", MAX_COPIED_BYTES >> 20);
        return Err(Fault::new(message, "write the values out, or use fewer").at(at));
    }
    *total += node.members().iter().map(|it| it.key.len()).sum::<usize>();
    let mut children =
        node.list().into_iter().flatten().chain(node.members().iter().map(|it| &it.value));
    children.try_for_each(|it| count_copy(total, it, depth + 1, at))
}

fn unsupported(feature: &str, span: Span) -> Fault {
    let remedy = "write the value out in full, in quotes if it starts with `&`, `*` or `!`";
    Fault::new(format!("YAML {feature} are not supported"), remedy).at(span)
}

fn too_deep(span: Span) -> Fault {
    let message = format!("the YAML nests deeper than the limit of {MAX_DEPTH} levels");
    Fault::new(message, "flatten it").at(span)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(text: &str) -> (u32, String) {
        let fault = parse(text).unwrap_err();
        (fault.span.line, fault.to_string())
    }

    #[test]
    fn keeps_text_order_and_spans() {
        let text = "\u{feff}b: 1.10\r\na:\t'é' # note\r\nc:\r\nd: ~\r\ne:\r\n  - [x]\r\n# end\r\n";
        let root = parse(text).unwrap();
        let read: Vec<_> = (root.members().iter())
            .map(|it| (it.key.as_str(), it.value.scalar(), &text[it.value.span.range()]))
            .collect();
        assert_eq!(
            read,
            [
                ("b", Some("1.10"), "1.10"),
                ("a", Some("é"), "'é'"),
                ("c", Some(""), "c"),
                ("d", Some("~"), "~"),
                ("e", None, "- [x]"),
            ]
        );
    }

    #[test]
    fn a_value_that_needs_quotes_is_shown_with_them() {
        for value in ["[WIP] Fees", "@ops", "Fees: a guide", "`x` first", "\"a\" and b", "Why:"] {
            let (line, message) = fault(&format!("a: 1\ntitle: {value}\nb: 2\n"));
            assert_eq!(line, 2, "{message}");
            assert!(message.ends_with(&format!("`title: {}`", quote(value))), "{message}");
        }
    }

    #[test]
    fn names_the_cause_on_its_line() {
        for (text, line, cause) in [
            ("a: 1\na: 2\n", 2, "repeated"),
            ("a: [b, **/*.sh]\n", 1, r#"`a: [b, "**/*.sh"]`"#),
            ("a:\n  - **/*.sh\n", 2, r#"`- "**/*.sh"`"#),
            ("a:\n\t- b\n", 2, "tab"),
            ("a: 1\n<<<<<<< HEAD\nb: 2\n", 2, "conflict"),
            ("a: &d 1\nb: *d\n", 1, "anchors"),
            ("a: 1\nb:\u{a0}2\nc: 3\n", 2, "no-break space"),
            ("a:\u{a0}1\nb: 2\n", 1, "no-break space"),
            ("```yaml\na: 1\n```\n", 1, "code fence"),
            ("a: !!str 1\n", 1, "tags"),
            ("a: 1\n---\nb: 2\n", 2, "second"),
            (&format!("a: {}", "[".repeat(100_000)), 1, "128 levels"),
        ] {
            let (found, message) = fault(text);
            assert!(found == line && message.contains(cause), "{found}: {message}");
        }
    }
}
