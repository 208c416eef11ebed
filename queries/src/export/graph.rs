//! The `json` format: documents, anchors and edges.

use std::collections::BTreeMap;

use headwater_engine::corpus::exclusion;
use headwater_engine::graph::{AnchorTarget, Half, Target, Unbound, outgoing};
use headwater_engine::page::{declared_entries, fields, outline};
use headwater_engine::yaml::{self, Member, Node};
use headwater_engine::{Db, Source};
use serde_json::{Map, Value, json};

use super::{Selection, object};

pub(super) fn graph(db: &dyn Db, selection: &Selection<'_>) -> Value {
    let documents = selection.kept().map(|it| document(db, it, &selection.fields(it)));
    let anchors = anchors(db, selection.kept_halves()).into_values().map(|it| {
        let mut anchor = anchor(db, it);
        let excluded = match it.patterns.as_slice() {
            [only] => exclusion(db.consumer(), only),
            _ => None,
        };
        anchor.extend(object([("excluded_by", excluded.map(|it| json!(it.path)))]));
        anchor
    });
    Value::Object(object([
        ("documents", Some(documents.collect())),
        ("anchors", Some(anchors.collect())),
        ("edges", Some(selection.kept().flat_map(|it| edges(db, selection, it)).collect())),
    ]))
}

/// The distinct anchors that some halves bind to, by kind and identifier.
pub(super) fn anchors(
    db: &dyn Db,
    halves: impl Iterator<Item = Half>,
) -> BTreeMap<(&str, String), &AnchorTarget> {
    let keyed = |half: Half| match half.target(db) {
        Target::Anchor(it) => Some(((it.kind.as_str(), anchor_id(it)), it)),
        _ => None,
    };
    halves.filter_map(keyed).collect()
}

fn document(db: &dyn Db, page: Source, fields: &Node) -> Map<String, Value> {
    let outline = outline(db, page);
    let warrant = fields.get("provenance").and_then(|it| it.get("warrant")?.text());
    object([
        ("path", Some(json!(page.path(db)))),
        ("kind", Some(json!(outline.kind))),
        ("id", outline.id.as_ref().map(|it| json!(it))),
        ("warrant", warrant.map(Value::from)),
        ("facets", Some(data(fields))),
    ])
}

fn anchor(db: &dyn Db, anchor: &AnchorTarget) -> Map<String, Value> {
    object([
        ("anchor_kind", Some(json!(anchor.kind))),
        ("id", Some(json!(anchor_id(anchor)))),
        ("resolver", Some(json!(db.taxonomy().anchors[&anchor.kind].resolver))),
        ("patterns", (anchor.patterns.len() > 1).then(|| json!(anchor.patterns))),
    ])
}

fn anchor_id(anchor: &AnchorTarget) -> String {
    match anchor.patterns.as_slice() {
        [only] => only.clone(),
        several => several.iter().map(|it| format!("{}:{it}", it.len())).collect(),
    }
}

fn edges(db: &dyn Db, selection: &Selection<'_>, page: Source) -> Vec<Map<String, Value>> {
    let taxonomy = db.taxonomy();
    let items = fields(db, page).into_iter().flat_map(|it| declared_entries(taxonomy, it).entries);
    let edge = |(half, (_, item)): (Half, (_, &Node))| {
        let attributes = members(item.members().iter().filter(|it| it.key != "to"));
        let has_attributes = !attributes.is_empty() && !selection.is_filtered();
        object([
            ("source", Some(json!(page.path(db)))),
            ("relation", Some(json!(half.entry(db).relation))),
            ("written_as", Some(json!(half.entry(db).key(taxonomy)))),
            ("target", Some(target(db, half))),
            ("attributes", has_attributes.then_some(Value::Object(attributes))),
        ])
    };
    outgoing(db, page).zip(items).filter(|(half, _)| selection.keeps(*half)).map(edge).collect()
}

fn target(db: &dyn Db, half: Half) -> Value {
    match half.target(db) {
        &Target::Node(page) => {
            let node = outline(db, page);
            json!({"bound": "document", "id": node.id, "path": page.path(db), "kind": node.kind})
        }
        Target::Anchor(it) => {
            let mut target = object([("bound", Some(json!("anchor")))]);
            target.extend(anchor(db, it));
            Value::Object(target)
        }
        Target::Unbound(why) => json!({"bound": "nothing", "reason": reason(db, why)}),
    }
}

fn reason(db: &dyn Db, why: &Unbound) -> String {
    match why {
        Unbound::UnknownId => "no document has this identifier".to_owned(),
        Unbound::UntypedHolder(page) => format!("`{}` has no kind", page.path(db)),
        Unbound::PathOfNode(page) => format!("`{}` is no identifier", page.path(db)),
        Unbound::Outside(path, why) => format!("`{path}` {why}"),
        Unbound::Missing(path) => format!("`{path}` does not exist"),
        Unbound::StartsWithWildcard(pattern) => format!("`{pattern}` starts with a wildcard"),
        Unbound::MatchesNothing(pattern) => format!("`{pattern}` matches nothing"),
        Unbound::NoSymbol(it) => format!("`{}` defines no `{}`", it.path, it.name),
        Unbound::NotCited(path) => format!("no comment in `{path}` cites the document"),
        Unbound::Unclaimed => "the document's identifier has no claim".to_owned(),
        Unbound::UnknownResolver(name) => format!("there is no resolver `{name}`"),
        Unbound::SeveralAnchorKinds => "several kinds of anchor accept it".to_owned(),
    }
}

/// Scalars are strings, so that `1.10` stays what it is.
fn data(node: &Node) -> Value {
    match &node.value {
        yaml::Value::Scalar { .. } if node.plain() == Some("") => json!("~"),
        yaml::Value::Scalar { text, .. } => json!(text),
        yaml::Value::List(items) => items.iter().map(data).collect(),
        yaml::Value::Map(map) => Value::Object(members(map.iter())),
    }
}

fn members<'a>(members: impl Iterator<Item = &'a Member>) -> Map<String, Value> {
    members.map(|it| (it.key.clone(), data(&it.value))).collect()
}
