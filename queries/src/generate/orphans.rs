//! Files under the corpus root that are marked as generated, and that nothing produces.

use headwater_engine::corpus::{Skipped, pages, skipped};
use headwater_engine::page::{Class, outline};
use headwater_engine::{Db, Fault};

use super::{existing, marker, output_path, rule_files};
use crate::compat::PROJECTIONS_NOT_BUILT;

/// `outputs` is sorted.
pub(super) fn find(db: &dyn Db, outputs: &[String]) -> Vec<Fault> {
    let is_built = |kind: &str| !PROJECTIONS_NOT_BUILT.contains(&kind);
    let marked = pages(db).iter().filter(|&&it| outline(db, it).class == Class::Generated);
    let others = skipped(db).iter().filter(|(_, why)| *why == Skipped::NotMarkdown);
    let others = others.map(|(path, _)| path.as_str()).filter(|it| marker::fits(it));
    let is_orphan = |path: &&str| {
        let mut uncommitted = db.taxonomy().projections.iter().filter(|it| !it.is_committed());
        outputs.binary_search_by(|it| it.as_str().cmp(path)).is_err()
            && !rule_files::is_in_place(path)
            && !uncommitted.any(|it| output_path(&it.output) == *path)
            && existing(db, path).and_then(marker::kind).is_some_and(is_built)
    };
    let orphan = |path| {
        let message = "this file is marked as generated, but no projection produces it";
        Fault::new(message, "delete it, or declare its projection").in_file(path)
    };
    marked.map(|it| it.path(db)).chain(others).filter(is_orphan).map(orphan).collect()
}
