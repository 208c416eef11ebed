//! What governs a path, and what to say if nothing does.

use headwater_engine::changes::Difference;
use headwater_engine::corpus::{page_at, pages};
use headwater_engine::files::{EntryKind, entry_kind, is_ignored};
use headwater_engine::graph::{Half, anchored, formerly_onto_path, incoming, onto_path};
use headwater_engine::page::{Class, outline};
use headwater_engine::readings::{Changed, Standing, is_stamped, read_by, standing};
use headwater_engine::revision::{Digests, Revision, revision};
use headwater_engine::symbol::Symbol;
use headwater_engine::taxonomy::End;
use headwater_engine::{Db, Source, glob, path};

use crate::pointer::{Pointer, pointer_to};

/// An edge whose files have changed since its document was verified against them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Suspect {
    /// As written.
    pub target: String,
    /// Its stamp or, if it has only readings, the date of the latest.
    pub verified: String,
    pub current: String,
    /// Empty if only a stamp is there to compare with.
    pub changes: Vec<Changed>,
}

impl Suspect {
    /// The first few changes, as in "`a.py` (`f`, `g`), `b.py` (new)".
    pub fn summary(&self) -> Option<String> {
        const LISTED: usize = 3;
        let list = |names: Vec<String>| {
            let more = (names.len() > LISTED).then(|| format!("and {} more", names.len() - LISTED));
            Vec::from_iter(names.into_iter().take(LISTED).chain(more)).join(", ")
        };
        let file = |Changed { path, how, symbols }: &Changed| match how {
            Difference::Added => format!("`{path}` (new)"),
            Difference::Removed => format!("`{path}` (removed)"),
            _ if symbols.is_empty() => format!("`{path}`"),
            _ => {
                format!("`{path}` ({})", list(symbols.iter().map(|it| format!("`{it}`")).collect()))
            }
        };
        (!self.changes.is_empty()).then(|| list(self.changes.iter().map(file).collect()))
    }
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
    let (entry, Standing::Suspect(changes)) = (half.entry(db), standing(db, half)) else {
        return None;
    };
    let Revision::Known(current) = revision(db, half.target(db).tree_patterns()?, &entry.symbols)
    else {
        return None;
    };
    let date = || Some(read_by(db, half.writer).latest?.to_string());
    Some(Suspect {
        target: entry.written_target(),
        verified: entry.verified_revision.clone().or_else(date).unwrap_or_default(),
        current: current.stamp().to_string(),
        changes: changes.clone(),
    })
}

/// The retired documents that governed a path.
pub(crate) fn formerly_governing(db: &dyn Db, path: &str) -> Vec<Source> {
    let halves = if may_be_anchored(db, path) { formerly_onto_path(db, path) } else { Vec::new() };
    let halves = halves.into_iter().filter(|it| it.entry(db).governs(db.taxonomy()));
    let mut pages: Vec<_> = halves.map(|it| it.writer).collect();
    pages.dedup();
    pages
}

/// The documents that cannot be read, and whose front matter seems to name a path.
pub(crate) fn unreadable_naming<'db>(
    db: &'db dyn Db,
    path: &str,
) -> impl Iterator<Item = &'db str> {
    let names = |words: &[String]| words.iter().any(|it| glob::matches(it, path));
    let pages = unreadable_words(db).iter().filter(move |it| names(&it.1));
    Vec::from_iter(pages.map(|it| it.0.path(db))).into_iter()
}

#[salsa::tracked(returns(deref))]
fn unreadable_words(db: &dyn Db) -> Vec<(Source, Vec<String>)> {
    let words = |&page: &Source| {
        let (_, below) = page.text(db).ok()?.split_once("relations:")?;
        let block = below.split("\n---").next()?;
        let words = block.split(|c: char| c.is_whitespace() || ",[]{}\"'#".contains(c));
        Some((page, words.filter_map(|it| path::normalize(it).ok()).collect()))
    };
    pages(db)
        .iter()
        .filter(|&&it| outline(db, it).class == Class::Unreadable)
        .filter_map(words)
        .collect()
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
        || unreadable_naming(db, path).next().is_some()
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

/// The governing edges to files that nobody has verified, and so can never turn suspect.
#[salsa::tracked(returns(deref))]
pub fn unverified_edges(db: &dyn Db) -> Vec<Half> {
    let is_unverified = |half: &Half| {
        half.entry(db).governs(db.taxonomy())
            && half.target(db).tree_patterns().is_some()
            && !is_stamped(db, *half)
    };
    anchored(db).iter().copied().filter(is_unverified).collect()
}

/// What an area's overview says until somebody writes it.
pub const NO_DESIGN: &str = "No design is locked.";

/// Whether a document is an overview as it was installed. It owns code, and says nothing of it.
pub(crate) fn is_placeholder(db: &dyn Db, page: Source) -> bool {
    outline(db, page).kind.as_deref() == Some("overview")
        && page.text(db).is_ok_and(|it| it.lines().any(|it| it.trim() == NO_DESIGN))
}
