//! The manifest of a change, straight from two trees.

use super::{Earlier, Manifest};
use crate::changes::{Changes, Difference, changes, changes_matching, find_renames};
use crate::corpus::page_at;
use crate::files::EntryKind;
use crate::graph::outgoing;
use crate::page::fields;
use crate::{Db, Fault, Source, path};

/// The Markdown files under the corpus root that differ from those of an earlier tree.
pub fn changed_pages(before: &dyn Db, db: &dyn Db) -> Result<Changes, Fault> {
    let is_wanted = |path: &str, kind| kind == EntryKind::Folder || path::is_markdown(path);
    let mut pages = changes(before, db, &db.consumer().root, is_wanted)?;
    find_renames(before, db, &mut pages);
    Ok(pages)
}

impl Manifest {
    /// Lists these pages, and the changed files that their edges reach. No rule asks of others.
    pub fn of_pages(before: &dyn Db, db: &dyn Db, pages: &Changes) -> Result<Manifest, Fault> {
        let halves = pages.keys().filter_map(|it| page_at(db, it)).flat_map(|it| outgoing(db, it));
        let stamped = halves.filter(|it| crate::readings::is_stamped(db, *it));
        let patterns = stamped.filter_map(|it| it.target(db).tree_patterns()).flatten();
        let code = changes_matching(before, db, &patterns.cloned().collect::<Vec<_>>())?;
        let earlier = |(path, difference): (&String, &Difference)| {
            let earlier = match difference.earlier_path(path) {
                None => Earlier::Absent,
                Some(it) if !path::is_markdown(it) => Earlier::Other,
                Some(it) => fields(before, Source::at(before, it))
                    .cloned()
                    .map_or(Earlier::Other, Earlier::Parsed),
            };
            (path.clone(), earlier)
        };
        Ok(Manifest {
            files: code.iter().chain(pages).map(earlier).collect(),
            ..Manifest::default()
        })
    }
}
