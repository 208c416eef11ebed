//! What governs a path, and what to say if nothing does.

use headwater_engine::corpus::page_at;
use headwater_engine::files::{EntryKind, entry_kind, is_ignored};
use headwater_engine::graph::{Half, anchored, incoming, onto_path};
use headwater_engine::revision::{Digests, Revision, revision};
use headwater_engine::symbol::Symbol;
use headwater_engine::taxonomy::End;
use headwater_engine::{Db, Source, glob};

use crate::pointer::{Pointer, pointer_to};

/// An edge whose files have changed since its document was verified against them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspect {
    /// As written.
    pub target: String,
    pub verified: String,
    pub current: String,
}

/// A path that ought to have a document, and has none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ungoverned {
    pub path: String,
    /// The relations by which a document could govern it.
    pub relations: Vec<String>,
}

/// The halves whose writers govern a path, or the document that lies there.
pub(crate) fn governing(db: &dyn Db, path: &str) -> impl Iterator<Item = Half> {
    let onto_document = page_at(db, path).map_or(&[][..], |page| incoming(db, page));
    let halves = edges_onto(db, path).iter().chain(onto_document).copied();
    halves.filter(move |it| it.entry(db).governs(db.taxonomy()))
}

/// The documents that govern a path, by their own paths.
pub(crate) fn governors(db: &dyn Db, path: &str) -> Vec<Pointer> {
    let mut pointers: Vec<_> =
        governing(db, path).filter_map(|it| pointer_to(db, it.writer).clone()).collect();
    pointers.sort_by(|a, b| a.path.cmp(&b.path));
    pointers.dedup();
    pointers
}

/// Only a stamped edge makes this read the files that it governs.
pub(crate) fn suspect(db: &dyn Db, half: Half) -> Option<Suspect> {
    let entry = half.entry(db);
    let verified = entry.verified_revision.as_ref()?;
    let Revision::Known(current) = revision(db, half.target(db).tree_patterns()?, &entry.symbols)
    else {
        return None;
    };
    (!current.matches(verified)).then(|| Suspect {
        target: entry.written_target(),
        verified: verified.clone(),
        current: current.stamp().to_string(),
    })
}

/// The revision that a document could record for some files, or why it can record none.
pub(crate) fn to_record<'db>(
    db: &'db dyn Db,
    writer: Source,
    patterns: &[String],
    symbols: &[Symbol],
) -> Result<&'db Digests, String> {
    if patterns.iter().any(|it| glob::matches(it, writer.path(db))) {
        return Err("it matches this document, which each stamp changes, so narrow it".to_owned());
    }
    match revision(db, patterns, symbols) {
        Revision::Known(current) => Ok(current),
        Revision::Folder(it) => Err(format!("a folder has no revision, so write `{it}/**`")),
        Revision::Unavailable => {
            Err("this clone lacks some of its files, so fetch them or the submodule that has them"
                .to_owned())
        }
        _ => Err("it reaches no regular file that git would keep".to_owned()),
    }
}

/// For a path that nothing governs: whether something should.
pub(crate) fn in_scope(db: &dyn Db, path: &str) -> Option<Ungoverned> {
    let taxonomy = db.taxonomy();
    let anchors = taxonomy.anchors.iter();
    let scoped = anchors.filter(|(_, it)| it.scope.iter().any(|it| glob::matches(it, path)));
    let kinds: Vec<_> = scoped.map(|(kind, _)| kind).collect();
    if kinds.is_empty()
        || entry_kind(db, path).is_some_and(EntryKind::is_folder)
        || is_ignored(db, path, false)
    {
        return None;
    }
    let relations = relations_onto(db, |kind| kinds.contains(&kind));
    Some(Ungoverned { path: path.to_owned(), relations })
}

/// The relations by which a document can govern some kinds of anchor.
pub(crate) fn relations_onto(db: &dyn Db, is_wanted: impl Fn(&String) -> bool) -> Vec<String> {
    let relations = (db.taxonomy().relations.iter())
        .filter(|(_, it)| it.governing_end() == Some(End::From) && it.to.iter().any(&is_wanted));
    relations.map(|(name, _)| name.clone()).collect()
}

/// The bound anchor edges that match a path.
pub(crate) fn edges_onto<'db>(db: &'db dyn Db, path: &str) -> &'db [Half] {
    if may_be_anchored(db, path) { onto_path(db, path) } else { &[] }
}

/// A bound pattern starts with a name that exists. Knowing that spares most tasks the graph.
pub(crate) fn may_be_anchored(db: &dyn Db, path: &str) -> bool {
    entry_kind(db, path.split_once('/').map_or(path, |(first, _)| first)).is_some()
}

/// The governing edges to files that record no revision, and so can never turn suspect.
#[salsa::tracked(returns(deref))]
pub fn unverified_edges(db: &dyn Db) -> Vec<Half> {
    let is_unverified = |half: &Half| {
        let entry = half.entry(db);
        entry.verified_revision.is_none()
            && entry.governs(db.taxonomy())
            && half.target(db).tree_patterns().is_some()
    };
    anchored(db).iter().copied().filter(is_unverified).collect()
}
