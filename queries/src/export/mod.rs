//! The corpus for readers who have no checkout: as a file, or as a view to ask questions of.

mod census;
mod filter;
mod graph;
mod names;
mod schema;
mod selection;
mod view;

use headwater_engine::page::outline;
use headwater_engine::taxonomy::{Profile, Projection};
use headwater_engine::{Db, Digest, Fault, Id};
use jiff::civil::Date;
use serde_json::{Map, Value, json};

use selection::Selection;
pub use view::View;

const VERSION: &str = "1.3";
const MARKER: &str = "graph_export. Written by `headwater export` from the documents. \
    Change those, and run it again.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Json,
    JsonSchema,
}

/// The text of a `graph_export`. An error says why it is declined.
pub fn render(db: &dyn Db, projection: &Projection, at: Option<Date>) -> Result<String, Fault> {
    let format = match projection.format_name() {
        "json" => Format::Json,
        "jsonschema" => Format::JsonSchema,
        other => {
            let message = format!("`{other}` is no format that this engine writes");
            return Err(Fault::new(message, "use `json` or `jsonschema`"));
        }
    };
    let profile = db.taxonomy().profile_of(projection);
    let selection = Selection::new(db, &profile)?;
    let census = census::Census::new(db, &selection, format);

    let mut export = object([
        ("headwater:generated", Some(json!(MARKER))),
        ("version", Some(json!(VERSION))),
        ("export_version", Some(json!(VERSION))),
        ("profile", Some(heading(&profile, projection.format_name(), at))),
        ("loss_set", Some(census.loss_set())),
        ("census", Some(json!({"accounted for": census.omitted(), "unaccounted for": []}))),
        ("tombstones", selection.is_counted().then(|| tombstones(db, &selection))),
    ]);
    match format {
        Format::Json => _ = export.insert("graph".to_owned(), graph::graph(db, &selection)),
        Format::JsonSchema => export.extend(schema::schema(db.taxonomy())),
    }
    Ok(format!("{:#}\n", Value::Object(export)))
}

/// Whether two unfiltered exports differ only in their notices and reasons. Those are fixed English
/// in each engine, so a file that the other wrote can stay as it is.
pub(crate) fn differs_only_in_wording(old: &str, new: &str) -> bool {
    fn facts(text: &str) -> Option<String> {
        let mut export: Value = serde_json::from_str(text).ok()?;
        export.pointer("/profile/filtered").filter(|it| **it == false)?;
        export.get_mut("headwater:generated")?.take();
        for (list, reason) in [
            ("/loss_set", "/reason"),
            ("/census/accounted for", "/reason"),
            ("/graph/edges", "/target/reason"),
        ] {
            let items =
                export.pointer_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
            items.filter_map(|it| it.pointer_mut(reason)).for_each(|it| *it = Value::Null);
        }
        Some(export.to_string())
    }
    facts(old).is_some_and(|it| Some(it) == facts(new))
}

fn heading(profile: &Profile, format: &str, at: Option<Date>) -> Value {
    let is_filtered = !profile.filter.is_empty();
    Value::Object(object([
        ("name", Some(json!(profile.name))),
        ("target", Some(json!(format))),
        ("filtered", Some(json!(is_filtered))),
        ("tombstone", is_filtered.then(|| json!(profile.tombstone.name()))),
        ("generated_at", at.map(|it| json!(it.to_string()))),
    ]))
}

fn tombstones(db: &dyn Db, selection: &Selection<'_>) -> Value {
    let mut by_rule = indexmap::IndexMap::<_, Vec<_>>::new();
    for (&page, rule) in &selection.withheld {
        by_rule.entry(rule).or_default().push(&outline(db, page).id);
    }
    let tombstone = |(rule, ids): (&String, Vec<&Option<Id>>)| {
        let digest = |id: &&Option<Id>| Some(Digest::of(id.as_deref()?).to_string());
        let mut digests: Vec<_> = ids.iter().filter_map(digest).collect();
        digests.sort();
        json!({"rule": rule, "documents": ids.len(), "identifiers": digests})
    };
    by_rule.into_iter().map(tombstone).collect()
}

/// An object of the members that have a value.
fn object<const N: usize>(members: [(&str, Option<Value>); N]) -> Map<String, Value> {
    members.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}
