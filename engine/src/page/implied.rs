//! The kind, the identifier and the edges of a page that does not write them, where a repository
//! infers.

use super::prose::{may_be_record, stated};
use super::relations::Entry;
use crate::naming::{self, Naming};
use crate::taxonomy::{Piece, Placement, Taxonomy};
use crate::{Db, Source, glob, path};

/// The kind of a page that is no record.
pub const PAGE: &str = "page";

/// `shelved` is the kind that its shelf gives it, if any.
pub(super) fn kind<'db>(
    db: &'db dyn Db,
    page: Source,
    shelved: Option<&'db str>,
    has_id: bool,
) -> Option<&'db str> {
    let (taxonomy, path) = (db.taxonomy(), page.path(db));
    let declared = |name| taxonomy.kinds.contains_key(name).then_some(name);
    let is_in_series = Naming::of(naming::place(path).1) != Naming::Free;
    let record =
        || may_be_record(db, page).then(|| stated(db, page)).filter(|it| it.state.is_some());
    if db.is_governed() {
        // As the README in a folder of numbered records is.
        let is_numbered =
            matches!(taxonomy.placement(path), Placement::Shelf(_, it) if it.layout.is_some());
        let is_stray = is_numbered && !is_in_series && !has_id && record().is_none();
        return declared(PAGE).filter(|_| is_stray).or(shelved);
    }
    let names_decisions = |it: &str| ["adr", "adrs", "decisions"].contains(&&*it.to_lowercase());
    let is_decision = record().is_some_and(|it| it.has_decision_heading)
        || is_in_series && path::parent(path).split('/').any(names_decisions);
    declared(if is_decision { "decision" } else { PAGE })
}

/// Whether a written `id` is one of ours. A site generator may have its own use for the key.
pub(super) fn is_own_id(taxonomy: &Taxonomy, kind: Option<&str>, id: &str) -> bool {
    let pattern = kind.and_then(|it| taxonomy.scheme_of(it)?.1.id_pattern().ok());
    let is_namespace =
        |it: &str| it.starts_with(char::is_uppercase) && !it.contains(char::is_lowercase);
    pattern.is_some_and(|it| it.matches(id)) || id.split('-').next().is_some_and(is_namespace)
}

/// What follows from the path: its number or its name in the kind's scheme, or else the path itself.
pub fn implied_id(taxonomy: &Taxonomy, kind: &str, path: &str) -> String {
    let Some(pattern) = taxonomy.scheme_of(kind).and_then(|(_, it)| it.id_pattern().ok()) else {
        return path.to_owned();
    };
    let folder = match taxonomy.placement(path) {
        Placement::Shelf(_, shelf) if shelf.carries(kind) && glob::has_wildcard(&shelf.path) => {
            glob::literal_prefix(&shelf.path)
        }
        _ => "",
    };
    let within = path.strip_prefix(folder).unwrap_or(path);
    let slug = naming::slug(within.rsplit_once('.').map_or(within, |(name, _)| name));
    let spell = |piece: &Piece| match (piece, Naming::of(naming::place(path).1).number()) {
        (Piece::Literal(text), _) => text.clone(),
        (Piece::Sequence(width), Some(number)) => format!("{number:0width$}"),
        _ => slug.clone(),
    };
    pattern.pieces.iter().map(spell).collect()
}

/// The edges that its status lines state, under the keys that it does not write.
pub(super) fn entries(db: &dyn Db, page: Source, kind: &str, written: &[Entry]) -> Vec<Entry> {
    let (taxonomy, path) = (db.taxonomy(), page.path(db));
    if kind == PAGE || !may_be_record(db, page) {
        return Vec::new();
    }
    let entry = |(key, target): &(String, String)| {
        let (relation, _, end) = taxonomy.relation_written_as(key)?;
        let target = match target.parse::<u64>() {
            // Only a scheme of numbers tells which record has one.
            Ok(number) => taxonomy
                .scheme_of(kind)
                .map(|_| path::join(path::parent(path), &format!("{number}.md")))?,
            Err(_) => path::resolve(path, &target.split('#').next()?.replace("%20", " "))?,
        };
        let is_other = target != path && path::is_markdown(&target);
        let is_written = written.iter().any(|it| it.key(taxonomy) == key);
        (is_other && !is_written)
            .then(|| Entry::implied(relation, end, implied_id(taxonomy, kind, &target)))
    };
    let mut entries: Vec<_> = stated(db, page).edges.iter().filter_map(entry).collect();
    entries.dedup();
    entries
}
