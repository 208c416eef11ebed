//! `verify`: the record that somebody read a document against its files.

use std::cell::LazyCell;

use headwater_engine::graph::{self, Half, Target};
use headwater_engine::history::{DocumentLog, History};
use headwater_engine::page::VERIFIED_REVISION;
use headwater_engine::plan::Plan;
use headwater_engine::symbol::Symbol;
use headwater_engine::taxonomy::Role;
use headwater_engine::{Db, Fault, glob, path, suggest};

use super::revise::Document;
use crate::governance::to_record;
use crate::target::from_root;

#[derive(Debug)]
#[non_exhaustive]
pub struct Verification {
    pub plan: Plan,
    pub document: String,
    pub edges: Vec<Edge>,
    /// The key of the freshness date, if that is now today.
    pub dated: Option<String>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Edge {
    pub target: String,
    pub was: Was,
    pub revision: Option<String>,
}

/// How an edge stood before.
#[derive(Debug)]
pub enum Was {
    Verified,
    Unverified,
    Suspect(History),
    /// It has no revision, for this reason, and stays as it is.
    Unknown(String),
}

/// Plans a stamp on each edge to files, or on those that `target` names. It may run git.
pub fn verify(db: &dyn Db, document: &str, target: Option<&str>) -> Result<Verification, Fault> {
    let (taxonomy, document) = (db.taxonomy(), Document::named(db, document)?);
    let takes_stamp = |half: &Half| {
        let entry = half.entry(db);
        let to_files = half.target(db).tree_patterns().is_some()
            || matches!(half.target(db), Target::Unbound(_))
                && entry.identifier(taxonomy).is_none();
        to_files
            && (entry.governs(taxonomy)
                || entry.verified_revision.is_some()
                || entry.declaration(taxonomy).attributes.contains_key(VERIFIED_REVISION))
    };
    let mut halves: Vec<_> = graph::outgoing(db, document.page).filter(takes_stamp).collect();
    if let Some((target, symbol)) = target.map(Symbol::split) {
        halves = select(db, document, &halves, &from_root(db, target)?)?;
        halves.retain(|it| {
            symbol.is_none_or(|name| it.entry(db).symbols.iter().any(|it| it.name == name))
        });
    }

    let mut plan = Plan::default();
    let log = LazyCell::new(|| DocumentLog::read(db, document.page.path(db)));
    let since = |stamp: &str, patterns: &[String]| {
        log.as_ref().map_err(Fault::clone)?.since(db, stamp, patterns)
    };
    let edges = halves.iter().map(|&half| read(db, half, since)).collect::<Result<Vec<_>, _>>()?;
    let stale = halves.iter().zip(&edges).filter(|(_, it)| !matches!(it.was, Was::Verified));
    let stamps = stale.filter_map(|(half, it)| Some((half.index, it.revision.as_deref()?)));
    document.set_attributes(&mut plan, VERIFIED_REVISION, &stamps.collect::<Vec<_>>())?;
    let dated = match target {
        None => document.set_facet(&mut plan, Role::Freshness, &db.today().to_string())?,
        Some(_) => None,
    };
    if edges.is_empty() && dated.is_none() {
        let message = format!("`{}` governs no file and has no freshness date", document.id);
        return Err(Fault::new(message, "declare what it describes with `headwater link`"));
    }
    Ok(Verification { plan, document: document.id.to_owned(), edges, dated: dated.map(Into::into) })
}

/// The halves that list the target or, if none does, those whose globs reach it.
fn select(
    db: &dyn Db,
    document: Document<'_>,
    halves: &[Half],
    target: &str,
) -> Result<Vec<Half>, Fault> {
    let having = |test: &dyn Fn(&str) -> bool| {
        let passes = |it: &String| path::normalize(it).is_ok_and(|it| test(&it));
        let found = halves.iter().copied().filter(|it| it.entry(db).targets.iter().any(passes));
        Some(found.collect::<Vec<_>>()).filter(|it| !it.is_empty())
    };
    let listing = having(&|it| it == target || it.strip_suffix("/**") == Some(target));
    listing.or_else(|| having(&|it| glob::matches(it, target))).ok_or_else(|| {
        let written = halves.iter().flat_map(|it| &it.entry(db).targets).map(String::as_str);
        let remedy = match halves {
            [] => "declare one with `headwater link`".to_owned(),
            _ => suggest::one_of(target, written),
        };
        Fault::new(format!("`{}` has no edge to `{target}`", document.id), remedy)
    })
}

fn read(
    db: &dyn Db,
    half: Half,
    since: impl Fn(&str, &[String]) -> Result<History, Fault>,
) -> Result<Edge, Fault> {
    let (entry, path) = (half.entry(db), half.writer.path(db));
    let target = entry.written_target();
    let Some(patterns) = half.target(db).tree_patterns() else {
        let message = format!("`{target}` binds to no file, so it cannot have been read");
        let remedy = "mend or remove the entry, or verify the other targets one by one";
        return Err(Fault::new(message, remedy).in_file(path).at(half.span(db)));
    };
    let current = match to_record(db, half.writer, patterns, &entry.symbols) {
        Ok(current) => current,
        Err(why) => return Ok(Edge { target, was: Was::Unknown(why), revision: None }),
    };
    let was = match &entry.verified_revision {
        Some(recorded) if current.matches(recorded) => Was::Verified,
        Some(recorded) => Was::Suspect(since(recorded, patterns)?),
        None => Was::Unverified,
    };
    Ok(Edge { target, was, revision: Some(current.stamp().to_string()) })
}
