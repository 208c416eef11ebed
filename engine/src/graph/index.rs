//! Indexes over all entries. Pages read them only through look-ups of one key, so that a changed
//! index wakes just the readers whose answer moved.

use rustc_hash::FxHashMap;

use super::{Half, Target, node};
use crate::corpus::pages;
use crate::interned::PathKey;
use crate::page::{Entry, is_excluded, outline};
use crate::{Db, Source, glob, path};

fn all_entries(db: &dyn Db) -> impl Iterator<Item = (Half, &Entry)> {
    pages(db).iter().flat_map(move |&writer| {
        let entries = outline(db, writer).entries.iter().enumerate();
        entries.map(move |(index, entry)| (Half { writer, index }, entry))
    })
}

/// The halves that name each identifier.
#[salsa::tracked]
fn mention_index(db: &dyn Db) -> FxHashMap<String, Vec<Half>> {
    let taxonomy = db.taxonomy();
    let mut index = FxHashMap::<_, Vec<_>>::default();
    for (half, entry) in all_entries(db) {
        if let Some(id) = entry.identifier(taxonomy) {
            index.entry(id.to_owned()).or_default().push(half);
        }
    }
    index
}

/// The halves that bind to a page, by the path of their writer.
#[salsa::tracked(returns(deref))]
pub fn incoming(db: &dyn Db, page: Source) -> Vec<Half> {
    let id = outline(db, page).id.as_deref().filter(|id| node(db, id) == Some(page));
    let mut halves = id.and_then(|id| mention_index(db).get(id).cloned()).unwrap_or_default();
    halves.retain(|it| !it.entry(db).is_implied || it.target(db).node().is_some());
    halves
}

/// The halves that one page writes to another.
pub fn between(db: &dyn Db, writer: Source, named: Source) -> &[Half] {
    by_target(db, writer).get(&named).map_or(&[], Vec::as_slice)
}

/// Each partner of a page asks about it, so a scan of its entries would be quadratic.
#[salsa::tracked]
fn by_target(db: &dyn Db, writer: Source) -> FxHashMap<Source, Vec<Half>> {
    let mut index = FxHashMap::<_, Vec<_>>::default();
    for (at, target) in super::targets(db, writer).iter().enumerate() {
        if let Some(named) = target.node() {
            index.entry(named).or_default().push(Half { writer, index: at });
        }
    }
    index
}

/// The halves that may bind to files, with their normalized patterns. Listing them reads no file.
#[salsa::tracked(returns(deref))]
fn pattern_index(db: &dyn Db) -> Vec<(Half, Vec<String>)> {
    let taxonomy = db.taxonomy();
    let admits_anchors =
        |it: &Entry| it.far_kinds(taxonomy).iter().any(|it| taxonomy.anchors.contains_key(it));
    let patterns =
        |it: &Entry| it.targets.iter().filter_map(|it| path::normalize(it).ok()).collect();
    all_entries(db)
        .filter(|(_, it)| admits_anchors(it))
        .map(|(half, it)| (half, patterns(it)))
        .collect()
}

/// Every half that binds to files, unless its writer is retired.
#[salsa::tracked(returns(deref))]
pub fn anchored(db: &dyn Db) -> Vec<Half> {
    pattern_index(db).iter().map(|(half, _)| *half).filter(|it| is_in_force(db, *it)).collect()
}

/// The bound halves with a pattern that matches a normalized path, which need not exist.
pub fn onto_path<'db>(db: &'db dyn Db, path: &str) -> &'db [Half] {
    onto_path_query(db, PathKey::new(db, path))
}

#[salsa::tracked(returns(deref))]
fn onto_path_query<'db>(db: &'db dyn Db, path: PathKey<'db>) -> Vec<Half> {
    matching(db, path.text(db)).filter(|it| is_in_force(db, *it)).collect()
}

/// The same, of retired writers.
pub fn formerly_onto_path(db: &dyn Db, path: &str) -> Vec<Half> {
    matching(db, path).filter(|it| outline(db, it.writer).is_retired(db.taxonomy())).collect()
}

fn matching(db: &dyn Db, path: &str) -> impl Iterator<Item = Half> {
    let matches = move |patterns: &[String]| patterns.iter().any(|it| glob::matches(it, path));
    let halves = pattern_index(db).iter().filter(move |(_, it)| matches(it)).map(|(half, _)| *half);
    halves.filter(move |it| !is_excluded(&it.entry(db).excluded, path))
}

fn is_in_force(db: &dyn Db, half: Half) -> bool {
    !outline(db, half.writer).is_retired(db.taxonomy())
        && matches!(half.target(db), Target::Anchor(_))
}
