//! Where new YAML goes, and how it is laid out to match what is there.

use std::ops::Range;

use super::TextEdit;
use super::data::{Data, scalar};
use crate::page::FrontMatter;
use crate::yaml::{self, Member, Node, Style, Value};
use crate::{Fault, Lines};

pub(super) struct Layout<'a> {
    text: &'a str,
    lines: Lines<'a>,
    pub(super) fields: Node,
    /// The end of the last line, above any closing `---`.
    end: usize,
    newline: &'a str,
}

/// A node, with what surrounds it.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) node: &'a Node,
    within: Within,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Nothing,
    BlockMap,
    BlockList,
    Flow,
}

impl<'a> Layout<'a> {
    pub(super) fn read(text: &'a str) -> Result<Layout<'a>, Fault> {
        let (fields, body_start) = match FrontMatter::parse(text) {
            FrontMatter::Parsed { fields, body_start } => (fields, body_start as usize),
            FrontMatter::Absent(fault) | FrontMatter::Broken(fault) => return Err(fault),
        };
        let lines = Lines::new(&text[..body_start]);
        if lines.text(1).trim_end() != "---" {
            let message = "only front matter in YAML can be edited";
            return Err(Fault::new(message, "make this change by hand").at(crate::Span::FIRST_LINE));
        }
        let end = lines.range(lines.line_of(body_start - 1) - 1).end;
        let newline = &text[lines.range(1).end..lines.range(2).start];
        Ok(Layout { text, lines, fields, end, newline })
    }

    /// A file that is YAML throughout.
    pub(super) fn of_file(text: &'a str) -> Result<Layout<'a>, Fault> {
        let (fields, lines) = (yaml::parse(text)?, Lines::new(text));
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(Layout { text, lines, fields, end: text.trim_end().len(), newline })
    }

    pub(super) fn root(&self) -> Place<'_> {
        Place { node: &self.fields, within: Within::Nothing }
    }

    /// The value under a key, unless it is null.
    pub(super) fn child<'n>(&self, map: Place<'n>, key: &str) -> Option<Place<'n>> {
        let within = if self.is_flow(map) { Within::Flow } else { Within::BlockMap };
        map.node.get(key).filter(|it| !it.is_null()).map(|node| Place { node, within })
    }

    /// An item of a list. Any other node is its own first item.
    pub(super) fn item<'n>(&self, list: Place<'n>, index: usize) -> Option<Place<'n>> {
        let Some(items) = list.node.list() else { return (index == 0).then_some(list) };
        let within = if self.is_flow(list) { Within::Flow } else { Within::BlockList };
        items.get(index).map(|node| Place { node, within })
    }

    /// Sets a key of a mapping.
    pub(super) fn put(&self, map: Place<'_>, key: &str, value: &Data) -> TextEdit {
        let members = map.node.members();
        if let Some(member) = map.node.member(key) {
            return self.replace(member, self.is_flow(map), value);
        }
        if self.is_bracketed(map.node) {
            let last = members.last().map(|it| it.key_span.start as usize..self.member_end(it));
            return self.append_in_brackets(map.node, last, &value.flow_member(key));
        }
        if map.within == Within::Flow {
            // The lone pair of `[to: a]` has no braces yet.
            let range = self.range(map.node);
            let pair = &self.text[range.clone()];
            return TextEdit::new(range, format!("{{{pair}, {}}}", value.flow_member(key)));
        }
        let at = match map.within {
            Within::Nothing => self.end,
            _ => self.line_end(self.range(map.node).end),
        };
        let indent = members.first().map_or(0, indent_of);
        TextEdit::insert(at, self.block_member(indent, key, value))
    }

    /// Sets the value under some keys, and adds the mappings that are missing on the way.
    pub(super) fn put_under(&self, map: Place<'_>, keys: &[&str], value: Data) -> TextEdit {
        let (key, rest) = keys.split_first().expect("there is a key");
        match self.child(map, key).filter(|it| !rest.is_empty() && !it.node.members().is_empty()) {
            Some(inner) => self.put_under(inner, rest, value),
            None => {
                let nest = |inner, key: &&str| Data::map([(key, inner)]);
                self.put(map, key, &rest.iter().rfold(value, nest))
            }
        }
    }

    /// Removes a value or one of its items, with what that leaves empty. Also gives the data then.
    pub(super) fn removal(&self, keys: &[&str], item: Option<usize>) -> Option<(TextEdit, Data)> {
        let mut places = vec![self.root()];
        for key in keys {
            places.push(self.child(*places.last()?, key)?);
        }
        let (depth, index) = match item.filter(|_| places[keys.len()].node.one_or_many().len() > 1)
        {
            Some(index) => (keys.len(), index),
            None => {
                let has_others = |&it: &usize| it == 0 || places[it].node.members().len() > 1;
                let depth = (0..keys.len()).rfind(has_others)?;
                (depth, places[depth].node.members().iter().position(|it| it.key == keys[depth])?)
            }
        };
        let mut meant = Data::of(&self.fields);
        meant.slot_under(&keys[..depth]).remove(index);
        Some((TextEdit::new(self.child_range(places[depth], index)?, ""), meant))
    }

    /// The bytes of an item or a member, with its comma or its whole lines.
    fn child_range(&self, parent: Place<'_>, index: usize) -> Option<Range<usize>> {
        let range = |index: usize| match parent.node.list() {
            Some(items) => items.get(index).map(|it| self.range(it)),
            None => parent
                .node
                .members()
                .get(index)
                .map(|it| it.key_span.start as usize..self.member_end(it)),
        };
        let this = range(index)?;
        Some(match index.checked_sub(1) {
            _ if !self.is_flow(parent) => {
                let [first, last] = [this.start, this.end].map(|it| self.lines.line_of(it));
                self.lines.range(first).start..self.lines.range(last + 1).start
            }
            Some(before) => range(before)?.end..this.end,
            None => this.start..range(1).map_or(this.end, |it| it.start),
        })
    }

    /// Adds items to a list, or makes a list of a lone entry and the items.
    pub(super) fn push(&self, list: Place<'_>, new: &[Data]) -> TextEdit {
        let (node, range) = (list.node, self.range(list.node));
        let in_flow = new.iter().map(Data::flow).collect::<Vec<_>>().join(", ");
        match &node.value {
            Value::List(items) if self.is_flow(list) => {
                self.append_in_brackets(node, items.last().map(|it| self.range(it)), &in_flow)
            }
            Value::List(_) => {
                let line = self.lines.text(node.span.line);
                let indent = line.len() - line.trim_start().len();
                let gap = line[indent..].bytes().skip(1).take_while(|&it| it == b' ').count();
                TextEdit::insert(
                    self.line_end(range.end),
                    self.block_items(indent, gap.max(1), new),
                )
            }
            Value::Map(members) if !self.is_flow(list) => {
                let range = range.start..self.line_end(range.end);
                let deeper = format!("{}  ", self.newline);
                let first = self.text[range.clone()].replace(self.newline, &deeper);
                let added = self.block_items(members.first().map_or(0, indent_of), 1, new);
                TextEdit::new(range, format!("- {first}{added}"))
            }
            _ => TextEdit::new(range, format!("[{}, {in_flow}]", self.as_flow(node))),
        }
    }

    /// Turns a bare target into a mapping with one attribute.
    pub(super) fn expand(&self, entry: Place<'_>, name: &str, value: &Data) -> TextEdit {
        let range = self.range(entry.node);
        if entry.within == Within::BlockList {
            let range = range.start..self.line_end(range.end);
            let attribute = self.block_member(entry.node.span.column as usize - 1, name, value);
            return TextEdit::new(range.clone(), format!("to: {}{attribute}", &self.text[range]));
        }
        let (target, attribute) = (self.as_flow(entry.node), value.flow_member(name));
        TextEdit::new(range, format!("{{to: {target}, {attribute}}}"))
    }

    fn replace(&self, member: &Member, in_flow: bool, value: &Data) -> TextEdit {
        let old = &member.value;
        let whole = self.after_colon(member)..self.member_end(member);
        let written = &self.text[self.range(old)];
        let is_quoted = matches!(old.value, Value::Scalar { style: Style::Quoted, .. });
        let spelled = match value {
            Data::Text(text) if is_quoted => {
                let fits = written.starts_with('\'') && !text.contains(char::is_control);
                if fits { format!("'{}'", text.replace('\'', "''")) } else { yaml::quote(text) }
            }
            _ if in_flow => value.flow(),
            Data::Text(text) => scalar(text),
            _ => {
                // A comment stays on the line of its key.
                let rest = whole.end..self.line_end(whole.end);
                let below = self.block_value(indent_of(member), value);
                return TextEdit::new(whole.start..rest.end, [&self.text[rest], &below].concat());
            }
        };
        if is_quoted || self.is_bracketed(old) || old.plain().is_some_and(|it| !it.is_empty()) {
            TextEdit::new(self.range(old), spelled)
        } else {
            // The header of a block scalar may have a comment after it.
            let header = &self.text[whole.start..self.line_end(whole.start).min(whole.end)];
            let comment =
                header.find(" #").map_or("", |at| &header[header[..at].trim_end().len()..]);
            TextEdit::new(whole, format!(" {spelled}{comment}"))
        }
    }

    fn append_in_brackets(&self, node: &Node, last: Option<Range<usize>>, new: &str) -> TextEdit {
        let Some(last) = last else { return TextEdit::insert(node.span.start as usize + 1, new) };
        let before = &self.text[self.lines.range(self.lines.line_of(last.start)).start..last.start];
        if !before.trim().is_empty() {
            return TextEdit::insert(last.end, format!(", {new}"));
        }
        // One item a line. The comma and comment of the last one stay with it.
        let (line, end) = (self.line(before.len()), self.line_end(last.end));
        let rest = &self.text[last.end..end];
        if node.span.end as usize <= end {
            TextEdit::insert(last.end, format!(",{line}{new}"))
        } else if rest.trim_start().starts_with(',') {
            TextEdit::insert(end, format!("{line}{new},"))
        } else {
            TextEdit::new(last.end..end, format!(",{rest}{line}{new}"))
        }
    }

    fn block_member(&self, indent: usize, key: &str, value: &Data) -> String {
        format!("{}{}:{}", self.line(indent), scalar(key), self.block_value(indent, value))
    }

    /// Items on lines of their own, each `gap` spaces after a dash at `indent`.
    fn block_items(&self, indent: usize, gap: usize, items: &[Data]) -> String {
        let member =
            |(key, value): &(String, Data)| self.block_member(indent + 1 + gap, key, value);
        let spell = |item: &Data| match (item, item.tall_members()) {
            (_, Some(members)) => members.iter().map(member).collect(),
            (Data::Text(text), _) => scalar(text),
            _ => item.flow(),
        };
        let dash = format!("{}-{:gap$}", self.line(indent), "");
        items.iter().map(|it| dash.clone() + spell(it).trim_ascii_start()).collect()
    }

    /// What follows the colon of a key at `indent`.
    fn block_value(&self, indent: usize, value: &Data) -> String {
        let step = || indent_step(&self.fields).unwrap_or(2);
        match value {
            Data::Null => String::new(),
            Data::Text(text) => format!(" {}", scalar(text)),
            Data::List(items) if items.is_empty() => " []".to_owned(),
            Data::List(items) => self.block_items(
                indent + self.dash_step(&self.fields).unwrap_or_else(step),
                1,
                items,
            ),
            Data::Map(members) => members
                .iter()
                .map(|(key, it)| self.block_member(indent + step(), key, it))
                .collect(),
        }
    }

    /// How far the first block list stands to the right of its key.
    fn dash_step(&self, map: &Node) -> Option<usize> {
        map.members().iter().find_map(|member| match &member.value {
            value if self.is_bracketed(value) => None,
            value if value.list().is_none() => self.dash_step(value),
            value => self.lines.text(value.span.line).find('-')?.checked_sub(indent_of(member)),
        })
    }

    /// A node of a block, as it has to be written between brackets.
    fn as_flow(&self, node: &Node) -> String {
        match node.plain() {
            Some(text) if text.contains([',', '[', ']', '{', '}']) => yaml::quote(text),
            _ => self.text[self.range(node)].to_owned(),
        }
    }

    fn is_flow(&self, place: Place<'_>) -> bool {
        place.within == Within::Flow || self.is_bracketed(place.node)
    }

    fn is_bracketed(&self, node: &Node) -> bool {
        // A list whose dashes are not indented starts where its first item does.
        let first = node.list().and_then(<[_]>::first);
        node.scalar().is_none()
            && first.is_none_or(|it| it.span.start != node.span.start)
            && self.text[node.span.range()].starts_with(['[', '{'])
    }

    /// The bytes of a node, without the blank lines that end a block scalar.
    fn range(&self, node: &Node) -> Range<usize> {
        let start = node.span.start as usize;
        let end = match (node.members().last(), node.list().and_then(<[_]>::last)) {
            _ if self.is_bracketed(node) => node.span.end as usize,
            (Some(last), _) => self.member_end(last),
            (_, Some(last)) => self.range(last).end,
            _ => self.text[..node.span.end as usize].trim_ascii_end().len(),
        };
        start.min(end)..end
    }

    fn member_end(&self, member: &Member) -> usize {
        self.range(&member.value).end.max(self.after_colon(member))
    }

    fn after_colon(&self, member: &Member) -> usize {
        let end = member.key_span.end as usize;
        let rest = self.text[end..].trim_start_matches([' ', '\t']).strip_prefix(':');
        rest.map_or(end, |rest| self.text.len() - rest.len())
    }

    fn line_end(&self, at: usize) -> usize {
        self.lines.range(self.lines.line_of(at)).end.max(at)
    }

    /// The start of a new line.
    fn line(&self, indent: usize) -> String {
        format!("{}{:indent$}", self.newline, "")
    }
}

fn indent_of(member: &Member) -> usize {
    member.key_span.column as usize - 1
}

/// How far the first thing that starts below its key is indented.
fn indent_step(map: &Node) -> Option<usize> {
    let below = map.members().iter().filter(|it| it.value.span.line > it.key_span.line);
    let mut steps = below.map(|it| it.value.span.column.saturating_sub(it.key_span.column));
    steps.find(|&it| it > 1).map(|it| it as usize)
}
