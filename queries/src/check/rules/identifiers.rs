//! Identifiers that are missing, malformed or shared.

use headwater_engine::graph::{holders, shared_ids};
use headwater_engine::page::outline;
use headwater_engine::{Db, Source, Span};

use super::{Document, Finding, Rule, key_span, member_span};

pub(super) fn check(document: &Document<'_>, found: &mut Vec<Finding>) {
    let Document { taxonomy, kind, fields, .. } = *document;
    if outline(document.db, document.page).is_id_implied {
        return;
    }
    let member = fields.member("id");
    let span = member.map_or(Span::FIRST_LINE, member_span);
    let pattern = taxonomy.scheme_of(kind).and_then(|(_, scheme)| scheme.id_pattern().ok());
    let form = pattern.as_ref().map(|it| format!(" of the form `{it}`")).unwrap_or_default();
    match member.and_then(|it| it.value.scalar()) {
        Some(id) if pattern.is_some_and(|it| !it.matches(id)) => {
            let message = match id {
                "" => "`id` is empty".to_owned(),
                _ => format!("`{id}` is not an identifier for the kind `{kind}`"),
            };
            found.push(document.finding(
                Rule::PatternNotMet,
                span,
                message,
                format!("use one{form}"),
            ));
        }
        None if taxonomy.is_endpoint(kind) => {
            let state = member.map_or("missing", |it| it.value.describe());
            let message = format!("`id` is {state}, so no relation can start or end here");
            let remedy = format!("give `id:` one identifier{form}");
            found.push(document.finding(Rule::IdentifierUnusable, span, message, remedy));
        }
        _ => {}
    }
}

pub(super) fn check_shared(db: &dyn Db, found: &mut Vec<Finding>) {
    for id in shared_ids(db) {
        let finding = |page: Source, other: Source| {
            let message = format!("`{id}` is also the identifier of {}", other.path(db));
            let remedy = "give the newer document an identifier of its own: `headwater renumber` does so for a numbered one";
            Finding::new(
                Rule::ClaimedTwice,
                page.path(db),
                key_span(db, page, "id"),
                message,
                remedy,
            )
        };
        // Two paths may give one name, which is nobody's mistake. Two records with one number is.
        let is_by_name =
            |&it: &Source| outline(db, it).is_id_implied && !id.ends_with(char::is_numeric);
        if let [first, later @ ..] = holders(db, id)
            && !holders(db, id).iter().all(is_by_name)
        {
            found.extend(later.iter().flat_map(|&it| [finding(it, *first), finding(*first, it)]));
        }
    }
}
