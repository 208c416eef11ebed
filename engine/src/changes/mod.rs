//! What differs between two trees of one root.

mod renames;

use std::collections::BTreeMap;

pub use renames::find_renames;

use crate::files::{EntryKind, is_submodule, walk};
use crate::tree::Form;
use crate::{Db, Fault, Source, glob};

/// By path. A renamed file is listed under its new one.
pub type Changes = BTreeMap<String, Difference>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Difference {
    Added,
    Modified,
    Removed,
    /// From this path, and perhaps modified too. Only [`find_renames`] tells it.
    Renamed(String),
}

impl Difference {
    /// Where the file that is listed under `path` lay before, unless it is new.
    pub fn earlier_path<'a>(&'a self, path: &'a str) -> Option<&'a str> {
        match self {
            Difference::Added => None,
            Difference::Modified | Difference::Removed => Some(path),
            Difference::Renamed(from) => Some(from),
        }
    }
}

/// Every file that differs. A submodule counts as one file, which holds the id of its commit.
pub fn all_changes(before: &dyn Db, after: &dyn Db) -> Result<Changes, Fault> {
    changes(before, after, "", |_, _| true)
}

/// The files that differ among those that some normalized patterns match.
pub(crate) fn changes_matching(
    before: &dyn Db,
    after: &dyn Db,
    patterns: &[String],
) -> Result<Changes, Fault> {
    let mut all = Changes::new();
    for pattern in patterns {
        let start = glob::base_folder(pattern);
        all.extend(changes(before, after, start, |path, kind| match kind {
            EntryKind::Folder => glob::reaches_into(pattern, path),
            _ => glob::matches(pattern, path),
        })?);
    }
    Ok(all)
}

/// The files below a folder that differ. `wanted` chooses them, as in a [`walk`].
pub fn changes(
    before: &dyn Db,
    after: &dyn Db,
    start: &str,
    wanted: impl Fn(&str, EntryKind) -> bool,
) -> Result<Changes, Fault> {
    let [old, new] = [before, after].map(|db| entries(db, start, &wanted));
    let (mut changes, mut in_doubt) = (Changes::new(), Vec::new());
    let (mut old, mut were, mut are) = (old.iter().peekable(), Vec::new(), Vec::new());
    for (path, kind) in &new {
        while let Some((gone, _)) = old.next_if(|(it, _)| it < path) {
            changes.insert(gone.clone(), Difference::Removed);
        }
        match old.next_if(|(it, _)| it == path) {
            Some((_, old_kind)) => {
                were.push((path.as_str(), *old_kind));
                are.push((path.as_str(), *kind));
            }
            None => _ = changes.insert(path.clone(), Difference::Added),
        }
    }
    changes.extend(old.map(|(gone, _)| (gone.clone(), Difference::Removed)));

    let ids = before.files().ids(&were).into_iter().zip(after.files().ids(&are));
    for ((old_id, id), (&(path, old_kind), &(_, kind))) in ids.zip(were.iter().zip(&are)) {
        match old_id.zip(id) {
            Some((old_id, id)) if old_id == id => {}
            None if old_kind == kind => in_doubt.push(path),
            _ => _ = changes.insert(path.to_owned(), Difference::Modified),
        }
    }

    let files = Source::all(before, &in_doubt).into_iter().zip(Source::all(after, &in_doubt));
    for (path, (old, new)) in in_doubt.into_iter().zip(files) {
        if !is_same((before, old), (after, new)) {
            changes.insert(path.to_owned(), Difference::Modified);
        }
    }
    before.ensure_readable().and(after.ensure_readable()).map(|()| changes)
}

fn entries(
    db: &dyn Db,
    start: &str,
    wanted: impl Fn(&str, EntryKind) -> bool,
) -> Vec<(String, EntryKind)> {
    let mut submodules = Vec::new();
    let mut found = walk(db, start, |path, kind| {
        let is_wanted = wanted(path, kind);
        if is_wanted && kind == EntryKind::Folder && is_submodule(db, path) {
            submodules.push((path.to_owned(), kind));
            return false;
        }
        is_wanted
    });
    found.retain(|(_, kind)| !matches!(kind, EntryKind::Folder | EntryKind::Unavailable));
    found.extend(submodules);
    found.sort();
    found
}

/// A checkout may convert line ends, and put the content in place of a pointer of Git LFS.
fn is_same(old: (&dyn Db, Source), new: (&dyn Db, Source)) -> bool {
    let spellings = |(db, file): (&dyn Db, Source)| {
        let hashes = file.hashes_at_any_size(db)?;
        let is_converted = db.tree().is_disk() || matches!(hashes.form, Form::LfsPointer(_));
        Some([hashes.exact, if is_converted { hashes.normal() } else { hashes.exact }])
    };
    match (spellings(old), spellings(new)) {
        (Some(old), Some(new)) => old.iter().any(|it| new.contains(it)),
        (old, new) => old.is_none() && new.is_none(),
    }
}
