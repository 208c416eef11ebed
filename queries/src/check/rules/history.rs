//! The rules that compare a document with its earlier version, which only `--change` supplies.

use headwater_engine::corpus::{exclusion, holds_file, page_at};
use headwater_engine::manifest::Earlier;
use headwater_engine::page::{classify, outline};
use headwater_engine::taxonomy::{Role, Taxonomy};
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Span, path, suggest};

use super::lifecycle::state_span;
use super::{Document, Finding, Rule, member_span};

pub(super) fn check(db: &dyn Db, found: &mut Vec<Finding>) {
    for (path, earlier) in db.manifest().into_iter().flat_map(|it| &it.files) {
        let Earlier::Parsed(earlier) = earlier else { continue };
        if let Some(document) = page_at(db, path).and_then(|page| Document::new(db, page)) {
            found.extend(transition(&document, earlier));
            found.extend(promotion(&document, earlier));
        } else if !holds_file(db, path) {
            found.extend(deletion(db, path, earlier));
        }
    }
}

fn state_in<'a>(taxonomy: &Taxonomy, fields: &'a Node) -> Option<&'a str> {
    fields.get(taxonomy.key_of(Role::State)?)?.text()
}

fn transition(document: &Document<'_>, earlier: &Node) -> Option<Finding> {
    let Document { db, taxonomy, page, kind, fields } = *document;
    let (from, to) = (state_in(taxonomy, earlier)?, state_in(taxonomy, fields)?);
    let lifecycle = taxonomy.lifecycle_of(kind).filter(|it| it.names(from) && it.names(to))?;
    let remedy = match lifecycle.exits(from) {
        exits if from == to || exits.iter().any(|it| it == to) => return None,
        [] => format!("leave it `{from}`, which is final, and write a new document"),
        exits => format!("from `{from}`, go to {} in one change", suggest::alternatives(exits)),
    };
    let message =
        format!("the state went from `{from}` to `{to}`, and the lifecycle has no such step");
    Some(document.finding(Rule::TransitionNotPermitted, state_span(db, page), message, remedy))
}

fn promotion(document: &Document<'_>, earlier: &Node) -> Option<Finding> {
    let was = earlier.get("provenance")?.get("warrant")?.text()?;
    let is = outline(document.db, document.page).warrant.as_deref()?;
    let span = member_span(document.fields.get("provenance")?.member("warrant")?);
    let remedy = "make sure that whoever it names has read the document before this merges";
    ((was, is) == ("asserted", "accepted")).then(|| {
        document.finding(
            Rule::WarrantPromoted,
            span,
            "the warrant went from `asserted` to `accepted`",
            remedy,
        )
    })
}

fn deletion(db: &dyn Db, path: &str, earlier: &Node) -> Option<Finding> {
    let (taxonomy, consumer) = (db.taxonomy(), db.consumer());
    let (kind, state) = (classify(taxonomy, path, earlier).ok()?, state_in(taxonomy, earlier)?);
    let lifecycle = taxonomy.lifecycle_of(kind)?;
    let was_in_corpus = path::is_under(path, &consumer.root) && exclusion(consumer, path).is_none();
    let has_to_stay =
        lifecycle.retain_terminal && lifecycle.names(state) && lifecycle.exits(state).is_empty();
    (was_in_corpus && has_to_stay).then(|| {
        let message =
            format!("this document is gone, but the kind `{kind}` keeps one that is `{state}`");
        let remedy = "restore it. If it was moved, let it keep its identifier";
        Finding::new(Rule::DeletionNotPermitted, path, Span::WHOLE_FILE, message, remedy)
    })
}
