//! The documents that a sweep reads, and the edges that they declare already.

use std::collections::HashSet;

use headwater_engine::corpus::pages;
use headwater_engine::graph::outgoing;
use headwater_engine::page::{outline, role_value};
use headwater_engine::path::{self, Outside};
use headwater_engine::taxonomy::{End, Role};
use headwater_engine::{Db, Digest, Id, Source};
use indexmap::IndexSet;
use serde::Serialize;

use crate::config::covers;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slice {
    pub lock: Digest,
    /// `.` for the whole corpus.
    pub under: String,
    pub documents: Vec<Member>,
    /// How many typed documents there are in all.
    pub corpus: usize,
    pub edges: Vec<Edge>,
    /// The relations that can join two documents.
    pub relations: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Member {
    pub path: String,
    pub kind: String,
    pub id: Option<Id>,
    pub title: Option<String>,
    pub summary: Option<String>,
    pub state: Option<String>,
}

/// Read forwards, whichever of its halves is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Edge {
    pub from: Id,
    pub relation: String,
    pub to: Id,
}

/// The typed documents at or below a path.
pub fn slice(db: &dyn Db, under: &str) -> Slice {
    let under = match path::normalize(under) {
        Ok(path) => path,
        Err(Outside::Empty) => ".".to_owned(),
        Err(_) => under.to_owned(),
    };
    let typed = || pages(db).iter().copied().filter(|&it| outline(db, it).typed_kind().is_some());
    let members: Vec<_> =
        typed().filter(|it| under == "." || covers(&under, it.path(db))).collect();
    let taxonomy = db.taxonomy();
    let admits_documents =
        |kinds: &[String]| kinds.iter().any(|it| taxonomy.kinds.contains_key(it));
    let relations = taxonomy.relations.iter().filter(|(_, it)| admits_documents(&it.to));
    Slice {
        lock: db.lock().digest,
        under,
        documents: members.iter().map(|&it| member(db, it)).collect(),
        corpus: typed().count(),
        edges: edges(db, &members),
        relations: relations.map(|(name, _)| name.clone()).collect(),
    }
}

fn member(db: &dyn Db, page: Source) -> Member {
    let (outline, role) = (outline(db, page), |role| role_value(db, page, role).map(str::to_owned));
    Member {
        path: page.path(db).to_owned(),
        kind: outline.kind.clone().unwrap_or_default(),
        id: outline.id.clone(),
        title: role(Role::Name),
        summary: role(Role::Scent),
        state: outline.state.clone(),
    }
}

fn edges(db: &dyn Db, members: &[Source]) -> Vec<Edge> {
    let inside: HashSet<_> = members.iter().collect();
    let edges = members.iter().flat_map(|&it| outgoing(db, it)).filter_map(|half| {
        let far = half.target(db).node().filter(|it| inside.contains(it))?;
        let (near, far) = (outline(db, half.writer).id.clone()?, outline(db, far).id.clone()?);
        let entry = half.entry(db);
        let (from, to) = if entry.end == End::From { (near, far) } else { (far, near) };
        Some(Edge { from, relation: entry.relation.clone(), to })
    });
    Vec::from_iter(edges.collect::<IndexSet<_>>())
}
