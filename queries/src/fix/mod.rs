//! `check --fix`: the bytes that each fix stands for, and the rounds that apply them all.

mod rounds;

use std::ops::Range;

use headwater_engine::edit::{self, TextEdit};
use headwater_engine::files::{Unreadable, entry_kind};
use headwater_engine::page::{FrontMatter, VERIFIED_REVISION, declared_entries};
use headwater_engine::{Db, Fault, Source};
use rustc_hash::FxHashMap;

pub use rounds::{Fixes, apply, plan};

use crate::check::{Finding, Fix};

/// A change to some bytes of a file. A new file is an insertion at 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileEdit {
    pub path: String,
    pub range: Range<usize>,
    pub replacement: String,
}

/// The edits that fix one finding. There are none if it has no fix that can be made safely.
pub fn edits(db: &dyn Db, finding: &Finding) -> Vec<FileEdit> {
    let edit = finding.fix.as_ref().and_then(|fix| {
        let path = path_of(finding, fix);
        let text = contents(db, path).ok()?.unwrap_or_default();
        let TextEdit { range, replacement } = text_edit(db, fix, text).ok()?;
        Some(FileEdit { path: path.to_owned(), range, replacement })
    });
    Vec::from_iter(edit)
}

/// The file that a fix changes.
fn path_of<'a>(finding: &'a Finding, fix: &'a Fix) -> &'a str {
    match fix {
        Fix::AddHalf { page: path, .. } | Fix::WriteClaim { claim: path, .. } => path,
        Fix::Replace { .. }
        | Fix::Retarget { .. }
        | Fix::Insert { .. }
        | Fix::Stamp { .. }
        | Fix::SetFacets(_) => &finding.path,
    }
}

fn contents<'db>(db: &'db dyn Db, path: &str) -> Result<Option<&'db str>, Fault> {
    match Source::at(db, path).text(db) {
        Ok(text) => Ok(Some(text)),
        Err(Unreadable::Absent) => ensure_free(db, path).map(|()| None),
        Err(reason) => Err(reason.fault()),
    }
}

fn ensure_free(db: &dyn Db, path: &str) -> Result<(), Fault> {
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    let obstacle = folders.find(|it| entry_kind(db, it).is_some_and(|kind| !kind.is_folder()));
    match obstacle.or(entry_kind(db, path).map(|_| path)) {
        Some(obstacle) => {
            let message =
                format!("`{obstacle}` is in the way of this file, so nothing was written");
            Err(Fault::new(message, "move or remove it"))
        }
        None => Ok(()),
    }
}

fn text_edit(db: &dyn Db, fix: &Fix, text: &str) -> Result<TextEdit, Fault> {
    match fix {
        Fix::Replace { span, with } | Fix::Retarget { span, with, .. } => {
            Ok(TextEdit::new(span.range(), with))
        }
        Fix::Insert { at, text } => Ok(TextEdit::insert(*at as usize, text)),
        Fix::AddHalf { key, target, .. } => edit::add_entry(text, key, target),
        Fix::Stamp { entry, revision } => {
            set_attributes(db, text, VERIFIED_REVISION, &[(*entry as usize, revision)])
        }
        Fix::SetFacets(facets) => {
            let edited = facets.iter().try_fold(text.to_owned(), |text, (key, value)| {
                edit::set_key(&text, key, value).map(|it| it.apply(&text))
            })?;
            Ok(TextEdit::between(text, &edited))
        }
        Fix::WriteClaim { holder, .. } if text.is_empty() => {
            Ok(TextEdit::insert(0, format!("{holder}\n")))
        }
        Fix::WriteClaim { holder, .. } => {
            Ok(TextEdit::new(headwater_engine::Lines::new(text).range(1), holder))
        }
    }
}

/// Sets one attribute on several entries, each given by its index among all of a page's.
pub(crate) fn set_attributes(
    db: &dyn Db,
    text: &str,
    name: &str,
    values: &[(usize, &str)],
) -> Result<TextEdit, Fault> {
    let places = places(db, text);
    let locate = |&(entry, value): &(usize, _)| {
        places.get(entry).map(|(key, index)| (&**key, *index, value))
    };
    let entries = values.iter().map(locate).collect::<Option<Vec<_>>>();
    let entries = entries.ok_or_else(|| Fault::new("the entry to edit is gone", "try again"))?;
    edit::set_attributes(text, name, &entries)
}

/// For each entry of a page, its key under `relations` and its place among all that is written there.
pub(crate) fn places(db: &dyn Db, text: &str) -> Vec<(String, usize)> {
    let front_matter = FrontMatter::parse(text);
    let Some(fields) = front_matter.fields() else { return Vec::new() };
    let lists = fields.get("relations").into_iter().flat_map(|it| it.members());
    let mut places: FxHashMap<_, _> = (lists.flat_map(|list| {
        let items = list.value.one_or_many().iter().enumerate();
        items.map(|(index, node)| (std::ptr::from_ref(node), (list.key.clone(), index)))
    }))
    .collect();
    let declared = declared_entries(db.taxonomy(), fields).entries;
    declared.iter().filter_map(|it| places.remove(&std::ptr::from_ref(it.1))).collect()
}
