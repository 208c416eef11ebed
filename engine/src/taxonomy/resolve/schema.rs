//! The language of overlays and bundles as a JSON Schema, for editors.

use serde_json::{Map, Value, json};

use super::language::{Field, OVERLAY_HEAD, Shape, TAXONOMY};

const NAME: &str = "[A-Za-z0-9_-]+";

pub fn overlay_schema() -> Value {
    let mut addresses = Vec::new();
    collect_addresses("", &TAXONOMY, &mut addresses);
    let operation = |is_wanted: fn(&Shape) -> bool| {
        let wanted = addresses.iter().filter(|it| is_wanted(it.1));
        let patterns = Map::from_iter(wanted.map(|(at, shape)| (format!("^{at}$"), schema(shape))));
        json!({"type": "object", "patternProperties": patterns, "additionalProperties": false})
    };
    let mut overlay = block(OVERLAY_HEAD);
    overlay["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    overlay["title"] = json!("Headwater overlay");
    overlay["definitions"] = json!({
        "values": operation(|_| true),
        "lists": operation(|it| matches!(it, Shape::List(_) | Shape::ReferenceOr(_))),
    });
    for (verb, takes) in
        [("add", "values"), ("override", "values"), ("add_to", "lists"), ("remove_from", "lists")]
    {
        overlay["properties"][verb] = json!({"$ref": format!("#/definitions/{takes}")});
    }
    overlay["properties"]["remove"] = json!({"type": "array", "items": {"type": "string"}});
    overlay
}

/// Each dotted address below a place, as a regular expression.
fn collect_addresses(above: &str, shape: &'static Shape, all: &mut Vec<(String, &'static Shape)>) {
    let children: Vec<_> = match shape {
        Shape::Named(inner) => vec![(NAME, *inner)],
        Shape::Block(fields) | Shape::Choice(fields) => {
            fields.iter().map(|it| (it.key, &it.shape)).collect()
        }
        _ => Vec::new(),
    };
    for (key, shape) in children {
        all.push((format!("{above}{key}"), shape));
        collect_addresses(&format!("{above}{key}\\."), shape, all);
    }
}

fn schema(shape: &Shape) -> Value {
    // YAML reads `1.0` and `yes` as other types, and the language takes them as text.
    let text = json!({"type": ["string", "number", "boolean"]});
    match shape {
        Shape::Text => text,
        Shape::TextOrNull => json!({"anyOf": [text, {"type": "null"}]}),
        Shape::Bool => json!({"type": "boolean"}),
        Shape::Int => json!({"type": "integer"}),
        Shape::Period => json!({"type": "string", "pattern": "^[0-9]+[dwmy]$"}),
        Shape::OneOf(values) => json!({"enum": values}),
        Shape::NameOf(table) => {
            json!({"type": "string", "description": format!("A declared {}.", table.noun)})
        }
        Shape::List(inner) => json!({"type": "array", "items": schema(inner)}),
        Shape::Named(inner) | Shape::Dotted(inner) => {
            json!({"type": "object", "additionalProperties": schema(inner)})
        }
        Shape::Block(fields) | Shape::Choice(fields) => block(fields),
        Shape::TextOr(inner) | Shape::ReferenceOr(inner) => json!({"anyOf": [text, schema(inner)]}),
    }
}

fn block(fields: &[Field]) -> Value {
    json!({
        "type": "object",
        "properties": Map::from_iter(fields.iter().map(|it| (it.key.to_owned(), schema(&it.shape)))),
        "required": Vec::from_iter(fields.iter().filter(|it| it.is_required).map(|it| it.key)),
        "additionalProperties": false,
    })
}
