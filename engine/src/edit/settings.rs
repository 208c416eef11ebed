//! Edits of a whole YAML file that keep every other byte. Each gives the new text.

use super::TextEdit;
use super::data::Data;
use super::layout::{Layout, Place};
use crate::Fault;
use crate::yaml::{self, Node};

/// Sets the value under some keys, and adds the mappings that are missing on the way.
pub fn set_text(text: &str, keys: &[&str], value: &str) -> Result<String, Fault> {
    let layout = Layout::of_file(text)?;
    let mut meant = Data::of(&layout.fields);
    *meant.slot_under(keys) = Data::text(value);
    confirm(text, &layout.put_under(layout.root(), keys, Data::text(value)), &meant)
}

/// Adds an item to the list under some keys, which is made if it is missing.
pub fn push_item(text: &str, keys: &[&str], item: &Node) -> Result<String, Fault> {
    push_all(text, keys, vec![Data::of(item)])
}

pub(super) fn push_all(text: &str, keys: &[&str], items: Vec<Data>) -> Result<String, Fault> {
    let layout = Layout::of_file(text)?;
    let mut meant = Data::of(&layout.fields);
    items.iter().for_each(|it| meant.slot_under(keys).push(it.clone()));
    // Between the brackets of `[]` there is no room for an item of several lines.
    let is_tall = items.iter().any(|it| it.tall_members().is_some());
    let has_room = |list: &Place<'_>| !is_tall || list.node.list() != Some(&[]);
    let list = keys.iter().try_fold(layout.root(), |map, key| layout.child(map, key));
    let edit = match list.filter(has_room) {
        Some(list) => layout.push(list, &items),
        None => layout.put_under(layout.root(), keys, Data::List(items)),
    };
    confirm(text, &edit, &meant)
}

/// Removes what stands under some keys, or one item of it. Whatever that leaves empty goes too.
pub fn remove_key(text: &str, keys: &[&str], item: Option<usize>) -> Result<String, Fault> {
    match Layout::of_file(text)?.removal(keys, item) {
        Some((edit, meant)) => confirm(text, &edit, &meant),
        None => Ok(text.to_owned()),
    }
}

fn confirm(text: &str, edit: &TextEdit, meant: &Data) -> Result<String, Fault> {
    let edited = edit.apply(text);
    if yaml::parse(&edited).is_ok_and(|it| Data::of(&it) == *meant) {
        return Ok(edited);
    }
    let message = "the file is laid out in a way that cannot be edited safely";
    let span = crate::Lines::new(text).span(edit.range.clone());
    Err(Fault::new(message, "make this change by hand").at(span))
}
