//! Edits of front matter that keep every other byte, as pure functions of a document's text.
//!
//! Each one reads its own result, and refuses unless that is the old data with the one change.

pub mod adoption;
mod data;
mod layout;
pub mod settings;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use data::scalar;

use crate::Fault;
use crate::page::FrontMatter;
use data::Data;
use layout::Layout;

const RELATIONS: &str = "relations";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    /// In bytes.
    pub range: Range<usize>,
    pub replacement: String,
}

impl TextEdit {
    pub fn new(range: Range<usize>, replacement: impl Into<String>) -> TextEdit {
        TextEdit { range, replacement: replacement.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> TextEdit {
        TextEdit::new(at..at, text)
    }

    /// The one edit that turns `old` into `new`, less what they share at both ends.
    pub fn between(old: &str, new: &str) -> TextEdit {
        fn shared(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
            a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
        }
        let start = shared(old.chars(), new.chars());
        let tail = shared(old[start..].chars().rev(), new[start..].chars().rev());
        TextEdit::new(start..old.len() - tail, &new[start..new.len() - tail])
    }

    pub fn apply(&self, text: &str) -> String {
        apply(text, [self])
    }
}

/// Applies edits that are in order and do not overlap.
pub fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a TextEdit>) -> String {
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        edited.extend([&text[done..edit.range.start], &edit.replacement]);
        done = edit.range.end;
    }
    edited + &text[done..]
}

/// Sets a top-level key to a text. A new key goes last.
pub fn set_key(text: &str, key: &str, value: &str) -> Result<TextEdit, Fault> {
    set_under(text, &[key], value)
}

/// Sets a top-level key to a number or a truth value, which takes no quotes.
pub fn set_bare(text: &str, key: &str, value: &str) -> Result<TextEdit, Fault> {
    let TextEdit { range, replacement } = set_key(text, key, value)?;
    Ok(TextEdit::new(range, replacement.replacen(&crate::yaml::quote(value), value, 1)))
}

/// Sets the text under some keys, and adds the mappings that are missing on the way.
pub fn set_under(text: &str, keys: &[&str], value: &str) -> Result<TextEdit, Fault> {
    if let Some(opened) = with_empty_block(text) {
        return Ok(TextEdit::between(text, &set_under(&opened, keys, value)?.apply(&opened)));
    }
    let layout = Layout::read(text)?;
    let mut meant = Data::of(&layout.fields);
    *meant.slot_under(keys) = Data::text(value);
    confirm(text, layout.put_under(layout.root(), keys, Data::text(value)), &meant)
}

/// Removes what stands under some keys, or one item of it. Whatever that leaves empty goes too.
pub fn remove(text: &str, keys: &[&str], item: Option<usize>) -> Result<TextEdit, Fault> {
    let layout = Layout::read(text)?;
    let Some((edit, meant)) = layout.removal(keys, item) else {
        return Ok(TextEdit::insert(0, ""));
    };
    let edited = confirm(text, edit, &meant)?.apply(text);
    let lines = crate::Lines::new(&edited);
    let block = lines.range(1).start..lines.range(3).start;
    let is_empty = lines.text(2).trim_end() == "---";
    Ok(TextEdit::between(text, &apply(&edited, &is_empty.then(|| TextEdit::new(block, "")))))
}

/// Adds a bare target after the others under one key of `relations`.
pub fn add_entry(text: &str, key: &str, target: &str) -> Result<TextEdit, Fault> {
    add_entries(text, key, &[target])
}

pub fn add_entries(text: &str, key: &str, targets: &[&str]) -> Result<TextEdit, Fault> {
    if let Some(opened) = with_empty_block(text) {
        return Ok(TextEdit::between(text, &add_entries(&opened, key, targets)?.apply(&opened)));
    }
    let layout = Layout::read(text)?;
    let items = || targets.iter().map(|it| Data::text(it)).collect::<Vec<_>>();
    let list = Data::List(items());
    let edit = match layout.child(layout.root(), RELATIONS) {
        None => layout.put(layout.root(), RELATIONS, &Data::map([(key, list)])),
        Some(block) if block.node.map().is_none() => {
            let message = format!("`{RELATIONS}` is {}, not a mapping", block.node.describe());
            let remedy = "put each relation under it as `name: [targets]`";
            return Err(Fault::new(message, remedy).at(block.node.span));
        }
        Some(block) => match layout.child(block, key) {
            Some(entries) => layout.push(entries, &items()),
            None => layout.put(block, key, &list),
        },
    };
    let mut meant = Data::of(&layout.fields);
    items().into_iter().for_each(|it| meant.slot(RELATIONS).slot(key).push(it));
    confirm(text, edit, &meant)
}

/// Sets one attribute on several entries, each given by its key under `relations`, its index there
/// and its value. A bare target becomes a mapping with `to`.
pub fn set_attributes(
    text: &str,
    name: &str,
    entries: &[(&str, usize, &str)],
) -> Result<TextEdit, Fault> {
    set_on_entries(text, name, entries.iter().map(|&(key, index, it)| (key, index, Data::text(it))))
}

/// The same for one entry, and an attribute that is a list.
pub fn set_list(
    text: &str,
    name: &str,
    (key, index): (&str, usize),
    items: &[String],
) -> Result<TextEdit, Fault> {
    let list = Data::List(items.iter().map(|it| Data::text(it)).collect());
    set_on_entries(text, name, [(key, index, list)])
}

fn set_on_entries<'a>(
    text: &str,
    name: &str,
    entries: impl IntoIterator<Item = (&'a str, usize, Data)>,
) -> Result<TextEdit, Fault> {
    let layout = Layout::read(text)?;
    let (mut edits, mut meant) = (Vec::new(), Data::of(&layout.fields));
    for (key, index, value) in entries {
        let list = layout.child(layout.root(), RELATIONS).and_then(|it| layout.child(it, key));
        let Some(entry) = list.and_then(|it| layout.item(it, index)) else {
            let message = format!("`{key}` has no entry number {}", index + 1);
            return Err(Fault::new(message, "declare the edge first"));
        };
        edits.push(match entry.node.map() {
            Some(_) => layout.put(entry, name, &value),
            None => layout.expand(entry, name, &value),
        });

        let entry = match meant.slot(RELATIONS).slot(key) {
            Data::List(items) => &mut items[index],
            only => only,
        };
        if !matches!(entry, Data::Map(_)) {
            *entry = Data::map([("to", std::mem::take(entry))]);
        }
        *entry.slot(name) = value;
    }
    confirm(text, merge(text, edits), &meant)
}

/// One edit that makes them all. Of two that overlap, as through an alias, it makes the first.
fn merge(text: &str, mut edits: Vec<TextEdit>) -> TextEdit {
    edits.sort_by_key(|it| it.range.start);
    edits.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    let (start, end) =
        (edits.first().map_or(0, |it| it.range.start), edits.last().map_or(0, |it| it.range.end));
    TextEdit::new(start..end, &apply(&text[..end], &edits)[start..])
}

/// The text under empty front matter, if it has none and nothing that was meant as some.
fn with_empty_block(text: &str) -> Option<String> {
    let front_matter = FrontMatter::parse(text);
    let (mark, body) = text.split_at(front_matter.body_start(text));
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    matches!(front_matter, FrontMatter::Absent(fault) if fault.span.line == 0)
        .then(|| format!("{mark}---{newline}---{newline}{body}"))
}

fn confirm(text: &str, edit: TextEdit, meant: &Data) -> Result<TextEdit, Fault> {
    if FrontMatter::parse(&edit.apply(text)).fields().is_some_and(|it| Data::of(it) == *meant) {
        return Ok(edit);
    }
    let message = "the front matter is laid out in a way that cannot be edited safely";
    let span = crate::Lines::new(text).span(edit.range);
    Err(Fault::new(message, "make this change by hand").at(span))
}
