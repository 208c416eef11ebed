//! Whether a proposed edge could be declared, and is not yet.

use headwater_engine::graph::{nearest_id, node, outgoing};
use headwater_engine::page::outline;
use headwater_engine::taxonomy::{End, Family};
use headwater_engine::{Db, Fault, Source, suggest};
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) struct Written {
    relation: String,
    from: String,
    to: String,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proposal {
    /// As written, so it may be an inverse name.
    pub relation: String,
    pub from: String,
    pub to: String,
    /// The paths of the two ends.
    pub from_path: String,
    pub to_path: String,
    /// The relation that `to` has to declare in return.
    pub owed: Option<String>,
    /// The old document and the new one, if the edge alone would leave the old one live.
    pub succession: Option<[String; 2]>,
}

pub(super) fn verify(db: &dyn Db, written: Written) -> Result<Proposal, Fault> {
    let (taxonomy, Written { relation: key, from, to }) = (db.taxonomy(), written);
    let (name, relation, end) = taxonomy.relation_written_as(&key).ok_or_else(|| {
        let remedy = suggest::one_of(&key, taxonomy.relation_keys());
        Fault::new(format!("`{key}` is no relation"), remedy)
    })?;
    let (near, far) = (end_node(db, &from)?, end_node(db, &to)?);
    if near == far {
        return Err(Fault::new(format!("both ends are `{from}`"), "name two documents"));
    }
    for (id, page, end) in [(&from, near, end), (&to, far, end.other())] {
        let (kind, kinds) = (outline(db, page).kind.as_deref(), relation.kinds_at(end));
        if let Some(kind) = kind.filter(|it| !taxonomy.admits(kinds, it)) {
            let message =
                format!("`{key}` does not take `{id}`, of the kind `{kind}`, at that end");
            return Err(Fault::new(message, format!("it takes {}", suggest::alternatives(kinds))));
        }
    }
    let is_symmetric = relation.reciprocal.as_deref() == Some("symmetric");
    if declares(db, near, name, end, far) || (is_symmetric && are_joined(db, name, [near, far])) {
        return Err(Fault::new(format!("`{from} {key} {to}` is declared already"), "drop it"));
    }
    let other_half = if end == End::From { relation.inverse.as_deref() } else { Some(name) };
    let owed = other_half.filter(|_| relation.needs_both_halves());
    let ends = if end == End::From { [&to, &from] } else { [&from, &to] };
    let is_succession = relation.family == Family::Succession && relation.sets_state().is_some();
    Ok(Proposal {
        succession: is_succession.then(|| ends.map(String::clone)),
        relation: key.clone(),
        from,
        to,
        from_path: near.path(db).to_owned(),
        to_path: far.path(db).to_owned(),
        owed: owed.map(str::to_owned),
    })
}

fn end_node(db: &dyn Db, id: &str) -> Result<Source, Fault> {
    node(db, id).ok_or_else(|| {
        let remedy =
            nearest_id(db, id).filter(|it| *it != id).map(|it| format!("did you mean `{it}`?"));
        let remedy = remedy.unwrap_or("use an `id` from the briefing".into());
        Fault::new(format!("no document has the identifier `{id}`"), remedy)
    })
}

/// Whether either page declares a half of the relation to the other.
pub(super) fn are_joined(db: &dyn Db, relation: &str, [a, b]: [Source; 2]) -> bool {
    let either = |end| declares(db, a, relation, end, b) || declares(db, b, relation, end, a);
    either(End::From) || either(End::To)
}

fn declares(db: &dyn Db, writer: Source, relation: &str, end: End, target: Source) -> bool {
    outgoing(db, writer).any(|half| {
        let entry = half.entry(db);
        entry.relation == relation && entry.end == end && half.target(db).node() == Some(target)
    })
}
