//! A document's incoming and outgoing edges, each named as seen from that document.

use headwater_engine::graph::{Half, Target, incoming, outgoing};
use headwater_engine::revision::{reach, reach_of_all};
use headwater_engine::taxonomy::End;
use headwater_engine::{Db, Source};

use crate::pointer::{Pointer, pointer_to};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Related {
    /// The name that makes "this document, relation, target" a true sentence.
    pub relation: String,
    /// Whether the other document wrote it.
    pub is_inbound: bool,
    /// An identifier or patterns. For an inbound half, the path of its writer.
    pub targets: Vec<String>,
    pub pointer: Option<Pointer>,
    /// The `cue` that this document wrote on the entry.
    pub declared_cue: Option<String>,
    pub governs: Governs,
    /// Only for an edge that binds to files.
    pub reach: Option<Reach>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Governs {
    ThisDocument,
    OtherEnd,
    Neither,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// The number of distinct paths.
    pub total: usize,
    /// Each pattern with the paths that it matches.
    pub members: Vec<(String, Vec<String>)>,
}

impl Related {
    /// What to tell a reader who may follow the edge.
    pub fn cue(&self) -> Option<&str> {
        self.declared_cue.as_deref().or_else(|| self.pointer.as_ref()?.summary.as_deref())
    }
}

pub(super) fn halves(db: &dyn Db, page: Source) -> Vec<Related> {
    let inbound = incoming(db, page).iter().map(|&half| written_elsewhere(db, half));
    outgoing(db, page).map(|half| written_here(db, half)).chain(inbound).collect()
}

fn written_here(db: &dyn Db, half: Half) -> Related {
    let (entry, target) = (half.entry(db), half.target(db));
    let patterns = patterns(target);
    let member = |pattern: &String| (pattern.clone(), reach(db, pattern).to_vec());
    Related {
        relation: entry.key(db.taxonomy()).to_owned(),
        is_inbound: false,
        targets: patterns.unwrap_or(&entry.targets).to_vec(),
        pointer: target.node().and_then(|it| pointer_to(db, it).clone()),
        declared_cue: entry.cue.clone(),
        governs: governs(db, half, entry.end),
        reach: patterns.map(|it| Reach {
            total: reach_of_all(db, it).len(),
            members: it.iter().map(member).collect(),
        }),
    }
}

fn written_elsewhere(db: &dyn Db, half: Half) -> Related {
    let entry = half.entry(db);
    let relation = match (entry.end, &entry.declaration(db.taxonomy()).inverse) {
        (End::To, _) => entry.relation.clone(),
        (End::From, Some(inverse)) => inverse.clone(),
        (End::From, None) => format!("{} of", entry.relation),
    };
    Related {
        relation,
        is_inbound: true,
        targets: vec![half.writer.path(db).to_owned()],
        pointer: pointer_to(db, half.writer).clone(),
        declared_cue: None,
        governs: governs(db, half, entry.end.other()),
        reach: None,
    }
}

fn governs(db: &dyn Db, half: Half, this_end: End) -> Governs {
    match half.entry(db).declaration(db.taxonomy()).governing_end() {
        Some(end) if end == this_end => Governs::ThisDocument,
        Some(_) => Governs::OtherEnd,
        None => Governs::Neither,
    }
}

pub(super) fn governed_entries(db: &dyn Db, page: Source) -> Option<usize> {
    let edges = outgoing(db, page).filter(|it| it.entry(db).relation == "governs");
    let patterns: Vec<_> = edges.filter_map(|it| patterns(it.target(db))).flatten().collect();
    (!patterns.is_empty()).then(|| reach_of_all(db, patterns).len())
}

fn patterns(target: &Target) -> Option<&[String]> {
    match target {
        Target::Anchor(anchor) => Some(&anchor.patterns),
        _ => None,
    }
}
