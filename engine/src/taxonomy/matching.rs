//! The files that a path pattern of the taxonomy names.

use crate::files::{self, EntryKind};
use crate::{Db, Fault, glob, path};

/// The files that a pattern matches. `keep` sees them, and the folders on the way to them.
pub(super) fn matching(
    db: &dyn Db,
    pattern: &str,
    mut keep: impl FnMut(&str, EntryKind) -> bool,
) -> Result<Vec<String>, Fault> {
    let remedy = "start it with a folder of the repository, or name each file";
    let refuse = |why: &str| Fault::new(format!("`{pattern}` {why}"), remedy);
    let pattern = path::normalize(pattern).map_err(|why| refuse(&why.to_string()))?;
    let prefix = glob::literal_prefix(&pattern);
    if prefix.is_empty() {
        return Err(refuse("has a wildcard in its first segment"));
    }
    let mut visit = |path: &str, kind: EntryKind| {
        let leads_on = kind.is_folder() && glob::reaches_into(&pattern, path);
        (leads_on || kind != EntryKind::Folder && glob::matches(&pattern, path)) && keep(path, kind)
    };
    // A walk follows no link, but a pattern may spell one out.
    let start = if prefix == pattern { path::parent(prefix) } else { prefix };
    for step in path::steps(start) {
        if !files::entry_kind(db, step).is_some_and(|kind| visit(step, kind)) {
            return Ok(Vec::new());
        }
    }
    let found = files::walk(db, start, visit);
    Ok(found.into_iter().filter(|(_, kind)| kind.is_file()).map(|(path, _)| path).collect())
}

pub(super) fn matches_nothing(db: &dyn Db, pattern: &str) -> Fault {
    let prefix = glob::literal_prefix(pattern);
    let remedy = match files::nearest_path(db, prefix) {
        Some(near) if near != prefix => {
            format!("did you mean `{near}{}`?", &pattern[prefix.len()..])
        }
        _ if prefix == pattern && files::entry_kind(db, prefix) == Some(EntryKind::Folder) => {
            format!("write `{pattern}/**` for the files in this folder")
        }
        _ => "correct or remove it".to_owned(),
    };
    Fault::new(format!("`{pattern}` matches no file"), remedy)
}
