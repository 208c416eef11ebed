//! `verify`: the record that somebody read a document against its files.

mod review;
mod select;

use std::cell::LazyCell;

use headwater_engine::changes::Difference;
use headwater_engine::graph::Half;
use headwater_engine::history::DocumentLog;
use headwater_engine::page::VERIFIED_REVISION;
use headwater_engine::plan::Plan;
use headwater_engine::readings::{Recording, Scope, Standing, read_by, standing};
use headwater_engine::taxonomy::Role;
use headwater_engine::{Db, Fault};

pub use review::{Review, Untold};
use select::Selection;

use crate::governance::to_record;
use crate::settings::has_inline_stamps;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Verification {
    pub plan: Plan,
    pub documents: Vec<Verified>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Verified {
    pub document: String,
    pub path: String,
    pub edges: Vec<Edge>,
    /// Whether it counts as verified today.
    pub is_dated: bool,
    /// The key of the freshness facet, if the plan sets that.
    pub date_key: Option<String>,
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
    Suspect(Review),
    /// It has no revision, for this reason, and stays as it is.
    Unknown(String),
}

/// Plans a reading of each document that the operands select. With none, those are the documents
/// that have a suspect edge. It may run git.
pub fn verify(db: &dyn Db, operands: &[String]) -> Result<Verification, Fault> {
    let mut all = Verification::default();
    for selection in select::select(db, operands)? {
        all.documents.push(record(db, selection, &mut all.plan)?);
    }
    Ok(all)
}

fn record(db: &dyn Db, selection: Selection<'_>, plan: &mut Plan) -> Result<Verified, Fault> {
    let Selection { document, halves, is_whole } = selection;
    let (page, is_inline) = (document.page, has_inline_stamps(db));
    let log = LazyCell::new(|| DocumentLog::read(db, page.path(db)));
    let (mut recording, mut edges, mut stamps) = (Recording::new(db, page), Vec::new(), Vec::new());
    for half in halves {
        let (entry, scope) = (half.entry(db), scope_of(db, half)?);
        let target = entry.written_target();
        let current = match to_record(db, page, scope.patterns, scope.symbols) {
            Ok(current) => current,
            Err(why) => {
                edges.push(Edge { target, was: Was::Unknown(why), revision: None });
                continue;
            }
        };
        let was = match standing(db, half) {
            Standing::Suspect(changes) if changes.is_empty() => {
                let review = Review::of_stamp(db, half, log.as_ref().map_err(Fault::clone)?)?;
                let removed = review.changes.iter().filter(|it| it.how == Difference::Removed);
                removed.for_each(|it| recording.add_removal(&it.path));
                Was::Suspect(review)
            }
            Standing::Suspect(changes) => Was::Suspect(Review::of_readings(db, page, changes)?),
            Standing::Verified => Was::Verified,
            Standing::Unverified | Standing::Unknown => Was::Unverified,
        };
        recording.add(scope);
        match &entry.verified_revision {
            Some(stamp) if current.matches(stamp) => {}
            _ if is_inline => stamps.push((half.index, current.stamp().to_string())),
            Some(stamp) if matches!(was, Was::Suspect(_)) => recording.replace_stamp(stamp),
            _ => {}
        }
        edges.push(Edge { target, was, revision: Some(current.stamp().to_string()) });
    }
    let stamps = Vec::from_iter(stamps.iter().map(|(index, it)| (*index, it.as_str())));
    document.set_attributes(plan, VERIFIED_REVISION, &stamps)?;

    let key = document.key_of(Role::Freshness).filter(|_| is_whole);
    if edges.is_empty() && key.is_none() {
        let message = format!("`{}` governs no file and has no freshness date", document.id);
        return Err(Fault::new(message, "declare what it describes with `headwater link`"));
    } else if is_inline && is_whole {
        document.set_facet(plan, Role::Freshness, &db.today().to_string())?;
    }
    let is_new_day = key.is_some() && !is_inline && read_by(db, page).latest < Some(db.today());
    if is_new_day || !recording.is_empty() {
        recording.write(plan);
    }
    Ok(Verified {
        document: document.id.to_owned(),
        path: page.path(db).to_owned(),
        edges,
        is_dated: key.is_some(),
        date_key: key.filter(|_| is_inline).map(str::to_owned),
    })
}

fn scope_of(db: &dyn Db, half: Half) -> Result<Scope<'_>, Fault> {
    Scope::of(db, half).ok_or_else(|| {
        let target = half.entry(db).written_target();
        let message = format!("`{target}` binds to no file, so it cannot have been read");
        let remedy = "fix or remove the entry, or verify the other targets one by one";
        Fault::new(message, remedy).in_file(half.writer.path(db)).at(half.span(db))
    })
}
