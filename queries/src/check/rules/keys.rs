//! Front matter keys that look like a typo of a known one. Any other unknown key passes.

use headwater_engine::page::{EXCLUDE, VERIFIED_REVISION, declared_entries};
use headwater_engine::suggest;
use headwater_engine::taxonomy::Relation;
use headwater_engine::yaml::{Member, Node};

use super::{Document, Finding, Rule};
use crate::wording::is_typo;

const BUILT_IN: [&str; 3] = ["id", "provenance", "relations"];
const PROVENANCE: [&str; 3] = ["warrant", "accepted_by", "evidence_basis"];

pub(super) fn check(document: &Document<'_>, found: &mut Vec<Finding>) {
    let Document { taxonomy, kind, fields, .. } = *document;
    let mut report = |member: &Member, message: String, remedy: String| {
        found.push(document.finding(Rule::KeyMisspelled, member.key_span, message, remedy));
    };
    // A required facet has a finding of its own, which offers the spelling.
    let required = taxonomy.required_facets(kind);
    let at_top =
        near_misses(fields, top_level_keys(document)).filter(|(_, it)| !required.contains(it));
    let in_provenance =
        fields.get("provenance").into_iter().flat_map(|it| near_misses(it, PROVENANCE.into()));
    let entries = declared_entries(taxonomy, fields).entries;
    let in_entries =
        entries.iter().flat_map(|(_, it)| near_misses(it, vec!["to", EXCLUDE, VERIFIED_REVISION]));
    for (member, meant) in at_top.chain(in_provenance).chain(in_entries) {
        report(
            member,
            format!("nothing reads the key `{}`", member.key),
            format!("did you mean `{meant}`?"),
        );
    }
    for member in fields.members().iter().filter(|it| is_stray_relation(document, &it.key)) {
        let message = format!("`{}` makes no edge at the top level", member.key);
        report(member, message, "put it under `relations:`".to_owned());
    }
}

/// Beside an edge of the same name, it is an older form of that edge and loses nothing.
fn is_stray_relation(&Document { taxonomy, kind, fields, .. }: &Document<'_>, key: &str) -> bool {
    let may_declare =
        |(_, relation, end): (_, &Relation, _)| taxonomy.admits(relation.kinds_at(end), kind);
    !taxonomy.facets.contains_key(key)
        && taxonomy.relation_written_as(key).is_some_and(may_declare)
        && fields.get(key).is_some_and(|it| !it.is_null() && !it.one_or_many().is_empty())
        && fields.get("relations").and_then(|it| it.get(key)).is_none()
}

/// The member that most likely stands for an absent key.
pub(super) fn misspelling_of<'db>(document: &Document<'db>, key: &str) -> Option<&'db Member> {
    let mut near_misses = near_misses(document.fields, top_level_keys(document));
    near_misses.find(|(_, meant)| *meant == key).map(|(member, _)| member)
}

fn top_level_keys<'db>(document: &Document<'db>) -> Vec<&'db str> {
    document.taxonomy.facets.keys().map(String::as_str).chain(BUILT_IN).collect()
}

fn near_misses<'a>(
    map: &'a Node,
    known: Vec<&'a str>,
) -> impl Iterator<Item = (&'a Member, &'a str)> {
    map.members().iter().filter_map(move |member| {
        let key = member.key.as_str();
        if known.contains(&key) {
            return None;
        }
        let meant =
            suggest::nearest(key, known.iter().copied()).filter(|it| map.get(it).is_none())?;
        is_typo(key, meant).then_some((member, meant))
    })
}
