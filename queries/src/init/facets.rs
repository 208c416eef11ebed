//! Picks the key for each facet: one that the documents already use, if all its values can serve.

use std::collections::BTreeMap;

use headwater_engine::Fault;
use headwater_engine::naming::slug;
use headwater_engine::taxonomy::Role;
use headwater_engine::yaml::Node;

use super::record::Record;
use crate::reading::day;

/// For each role, the keys that it may have. The first is the starter's.
const CANDIDATES: [(Role, &[&str]); 6] = [
    (Role::Name, &["title", "document_title"]),
    (Role::Scent, &["summary", "description", "synopsis"]),
    (Role::State, &["status", "state", "lifecycle_state"]),
    (Role::StateEntered, &["status_since", "state_since"]),
    (Role::Created, &["date", "created", "created_on"]),
    (Role::Freshness, &["last_verified", "verified_on"]),
];

pub(super) struct Key {
    pub(super) role: Role,
    pub(super) usual: &'static str,
    pub(super) chosen: &'static str,
}

pub(super) fn keys(records: &[Record]) -> [Key; 6] {
    CANDIDATES.map(|(role, candidates)| {
        let uses = |key: &&str| records.iter().filter(|it| it.fields.get(key).is_some()).count();
        let serving = candidates.iter().copied().filter(|key| can_serve(role, key, records));
        // Of equally used keys, `max_by_key` takes the last.
        Key {
            role,
            usual: candidates[0],
            chosen: serving.rev().max_by_key(uses).unwrap_or(candidates[0]),
        }
    })
}

/// People go on editing the key that they know, unless they are told that nothing reads it.
pub(super) fn displaced(records: &[Record]) -> Vec<Fault> {
    let told = |Key { role, usual, chosen }| {
        let message =
            format!("not every value of `{usual}` can be read, so `{chosen}` takes its place");
        (chosen != usual && !can_serve(role, usual, records))
            .then(|| Fault::new(message, format!("edit `{chosen}` from now on")))
    };
    keys(records).into_iter().filter_map(told).collect()
}

fn can_serve(role: Role, key: &str, records: &[Record]) -> bool {
    let mut values = records.iter().filter_map(|it| Some((it, it.fields.get(key)?)));
    let mut spellings = BTreeMap::new();
    values.all(|(record, value)| match role {
        Role::Name | Role::Scent => value.text().is_some_and(|it| !it.trim().is_empty()),
        Role::State => value.text().is_some_and(|text| {
            text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
                && record.stated.state == Some(slug(text))
                && *spellings.entry(slug(text)).or_insert(text) == text
        }),
        _ => value.is_null() || day(value).is_some(),
    })
}

/// Each state that the documents are in, by its normal form, as they spell it under a key.
pub(super) fn spellings<'a>(records: &'a [Record], key: &str) -> BTreeMap<&'a str, &'a str> {
    let mut found = BTreeMap::new();
    for (record, state) in records.iter().filter_map(|it| Some((it, it.stated.state.as_deref()?))) {
        let spelling = found.entry(state).or_insert(state);
        *spelling = record.fields.get(key).and_then(Node::text).unwrap_or(spelling);
    }
    found
}
