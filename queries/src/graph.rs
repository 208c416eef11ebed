//! `graph`: the documents, what they point at and the edges between, ready to be drawn.

use std::collections::{BTreeMap, VecDeque};

use headwater_engine::corpus::pages;
use headwater_engine::graph::{self, Half, Target};
use headwater_engine::page::outline;
use headwater_engine::taxonomy::{End, Stage};
use headwater_engine::{Database, Db, Fault, Source, glob, path};
use rustc_hash::FxHashMap;

use crate::check::{Finding, check};
use crate::governance::suspect;
use crate::pointer::{Pointer, pointer_to};
use crate::target::{from_root, locate};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Graph {
    /// In the same order on every run.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The indices of the nodes that were asked for.
    pub focus: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Document(Box<Document>),
    /// The patterns of an edge to files.
    Files(Vec<String>),
    /// A target that binds to nothing, as written.
    Unresolved(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    pub pointer: Pointer,
    pub state: Option<String>,
    pub stage: Option<Stage>,
    /// Only the live ones.
    pub findings: Vec<Finding>,
}

/// Reads as "`from`, `relation`, `to`", whichever end wrote it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub relation: String,
    pub is_suspect: bool,
}

pub fn whole(db: &Database) -> Graph {
    let mut findings = FxHashMap::<_, Vec<_>>::default();
    let report = check(db);
    for finding in report.live() {
        findings.entry(finding.path.as_str()).or_default().push(finding.clone());
    }
    let db: &dyn Db = db;
    let (mut nodes, mut places) = (Vec::new(), FxHashMap::default());
    for &page in pages(db) {
        let Some(pointer) = pointer_to(db, page).clone() else { continue };
        let state = outline(db, page).state.clone();
        let stage = outline(db, page).stage(db.taxonomy());
        let findings = findings.remove(page.path(db)).unwrap_or_default();
        places.insert(Place::Page(page), nodes.len());
        nodes.push(Node::Document(Box::new(Document { pointer, state, stage, findings })));
    }

    let mut edges = BTreeMap::<_, bool>::new();
    for half in pages(db).iter().flat_map(|&page| graph::outgoing(db, page)) {
        let Some(&near) = places.get(&Place::Page(half.writer)) else { continue };
        let far = *places.entry(Place::of(db, half)).or_insert_with(|| {
            nodes.push(match half.target(db) {
                Target::Anchor(anchor) => Node::Files(anchor.patterns.clone()),
                _ => Node::Unresolved(half.entry(db).written_target()),
            });
            nodes.len() - 1
        });
        let entry = half.entry(db);
        let (from, to) = if entry.end == End::From { (near, far) } else { (far, near) };
        let (key, mirror) = ((from, to, &entry.relation), (to, from, &entry.relation));
        let is_symmetric =
            entry.declaration(db.taxonomy()).reciprocal.as_deref() == Some("symmetric");
        let key = if is_symmetric && edges.contains_key(&mirror) { mirror } else { key };
        *edges.entry(key).or_default() |= suspect(db, half).is_some();
    }
    let edges = edges.into_iter().map(|((from, to, relation), is_suspect)| Edge {
        from,
        to,
        relation: relation.clone(),
        is_suspect,
    });
    Graph { nodes, edges: edges.collect(), focus: Vec::new() }
}

/// What lies within `depth` edges, in either direction, of a document or of a governed path.
pub fn around(db: &Database, target: &str, depth: usize) -> Result<Graph, Fault> {
    let whole = whole(db);
    let (db, target): (&dyn Db, _) = (db, target.trim());
    let path = match graph::node(db, target) {
        Some(page) => page.path(db).to_owned(),
        None => from_root(db, target)?,
    };
    let is_target = |node: &Node| match node {
        Node::Document(it) => it.pointer.path == path,
        Node::Files(patterns) => {
            patterns.iter().any(|it| glob::matches(it, &path) || path::is_under(it, &path))
        }
        Node::Unresolved(_) => false,
    };
    let focus: Vec<_> = (0..whole.nodes.len()).filter(|&it| is_target(&whole.nodes[it])).collect();
    if focus.is_empty() {
        locate(db, target)?;
        let message = format!("`{target}` is no typed document, and no edge reaches it");
        return Err(Fault::new(message, "`headwater explain` says what is known of it"));
    }
    Ok(Graph { focus, ..whole }.within(depth))
}

impl Graph {
    fn within(self, depth: usize) -> Graph {
        let mut neighbours = vec![Vec::new(); self.nodes.len()];
        for edge in &self.edges {
            neighbours[edge.from].push(edge.to);
            neighbours[edge.to].push(edge.from);
        }
        let (mut nodes, mut kept) = (Vec::new(), vec![None; self.nodes.len()]);
        let mut queue: VecDeque<_> = self.focus.iter().map(|&it| (it, 0)).collect();
        while let Some((node, distance)) = queue.pop_front() {
            if distance <= depth && kept[node].is_none() {
                kept[node] = Some(nodes.len());
                nodes.push(self.nodes[node].clone());
                queue.extend(neighbours[node].iter().map(|&it| (it, distance + 1)));
            }
        }
        let renumber = |it: Edge| Some(Edge { from: kept[it.from]?, to: kept[it.to]?, ..it });
        let edges = self.edges.into_iter().filter_map(renumber).collect();
        Graph { nodes, edges, focus: (0..self.focus.len()).collect() }
    }
}

/// What makes two ends the same node.
#[derive(PartialEq, Eq, Hash)]
enum Place<'db> {
    Page(Source),
    Files(&'db [String]),
    Unresolved(&'db [String]),
}

impl<'db> Place<'db> {
    fn of(db: &'db dyn Db, half: Half) -> Place<'db> {
        match half.target(db) {
            Target::Node(page) => Place::Page(*page),
            Target::Anchor(anchor) => Place::Files(&anchor.patterns),
            Target::Unbound(_) => Place::Unresolved(&half.entry(db).targets),
        }
    }
}
