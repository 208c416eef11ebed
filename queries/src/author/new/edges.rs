//! The edges of a new document. Whether each binds, and to the right kind, the trial decides.

use headwater_engine::graph::node;
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::{End, Stage};
use headwater_engine::{Db, Fault, edit, suggest};
use indexmap::IndexSet;

use super::Request;
use crate::author::link::pattern_for;
use crate::author::revise::{Document, amend};
use crate::capture::Share;

/// The new document, which the plan already holds.
pub(super) struct Writer<'a> {
    pub(super) path: &'a str,
    pub(super) id: Option<&'a str>,
    pub(super) state: Option<&'a str>,
}

/// Adds the entries and the other halves that are due, and counts them.
pub(super) fn declare(
    db: &dyn Db,
    request: &Request,
    writer: &Writer<'_>,
    plan: &mut Plan,
) -> Result<Share, Fault> {
    let (taxonomy, kind) = (db.taxonomy(), request.kind.as_str());
    // A draft may come to nothing, so it leaves no trace in other documents.
    let is_draft = writer.state.and_then(|it| taxonomy.state(it)?.stage()) == Some(Stage::Initial);
    let entries: IndexSet<_> = request.relates.iter().map(|(k, v)| (k.trim(), v.trim())).collect();
    let mut halves = 0;
    for &(key, target) in &entries {
        let (name, relation, end) = taxonomy.relation_written_as(key).ok_or_else(|| {
            let remedy = suggest::one_of(key, taxonomy.relation_keys());
            Fault::new(format!("`{key}` is no relation of this taxonomy"), remedy)
        })?;
        if !matches!(relation.created_by.as_str(), "scaffold" | "agent") {
            let message = format!(
                "`{name}` has `created_by: {}`, and `new` writes only for `scaffold` or `agent`",
                relation.created_by
            );
            return Err(Fault::new(message, "leave it out, and add it with `headwater link`"));
        }
        let Some(id) = writer.id.filter(|_| taxonomy.admits(relation.kinds_at(end), kind)) else {
            let kinds = suggest::alternatives(relation.kinds_at(end));
            let message = format!("the kind `{kind}` cannot declare `{key}`");
            return Err(Fault::new(message, format!("use another relation: this is for {kinds}")));
        };
        let target = &spelled(db, relation.kinds_at(end.other()), target);
        amend(plan, writer.path, "", |text| edit::add_entry(text, key, target))?;

        let other_key = if end == End::From { relation.inverse.as_deref() } else { Some(name) };
        if relation.needs_both_halves()
            && !is_draft
            && let Some((page, other_key)) = node(db, target).zip(other_key)
        {
            let text = page.text(db).map_err(|it| it.fault().in_file(page.path(db)))?;
            amend(plan, page.path(db), text, |text| edit::add_entry(text, other_key, id))?;
            halves += 1;
        }
    }
    Ok(Share::of(halves, halves + entries.len()))
}

/// A target as `link` would write it. One that names nothing is left for the trial to refuse.
fn spelled(db: &dyn Db, far_kinds: &[String], written: &str) -> String {
    let is_anchor = |kind: &String| db.taxonomy().anchors.contains_key(kind);
    match Document::named(db, written) {
        Ok(document) if !far_kinds.iter().all(is_anchor) => document.id.to_owned(),
        _ => pattern_for(db, written).unwrap_or_else(|_| written.to_owned()),
    }
}
