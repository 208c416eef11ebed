//! JSON and YAML behind one interface. JSON is decoded a level at a time, so a number stays as it was
//! written, and a large member that nobody asks for is only skipped.

use std::collections::HashSet;
use std::fmt;

use headwater_engine::{Fault, yaml};
use serde::Deserializer as _;
use serde::de::{self, Visitor};
use serde_json::value::RawValue;

use crate::raw_json;

const MAX_DEPTH: usize = 128;

#[derive(Clone, Copy)]
pub(super) enum Tree<'a> {
    Json(&'a RawValue),
    Yaml(&'a yaml::Node),
}

pub(super) enum Shape<'a> {
    Null,
    Scalar(String),
    Array(Vec<Tree<'a>>),
    /// A key may repeat.
    Object(Vec<(String, Tree<'a>)>),
}

impl<'a> Tree<'a> {
    /// Each step reads its level again, so the limit on depth is also one on time.
    pub(super) fn json(raw: &'a RawValue) -> Result<Tree<'a>, Fault> {
        let (mut bytes, mut depth, mut in_string) = (raw.get().bytes(), 0, false);
        while let Some(byte) = bytes.next() {
            match byte {
                b'"' => in_string = !in_string,
                b'\\' => _ = bytes.next(),
                b'[' | b'{' if !in_string => depth += 1,
                b']' | b'}' if !in_string => depth -= 1,
                _ => {}
            }
            if depth > MAX_DEPTH {
                let message = format!("the input nests deeper than {MAX_DEPTH} levels");
                return Err(Fault::new(message, "flatten it"));
            }
        }
        Ok(Tree::Json(raw))
    }

    pub(super) fn shape(self) -> Result<Shape<'a>, Fault> {
        match self {
            Tree::Json(raw) => json_shape(raw.get())
                .map_err(|error| Fault::new(format!("the input is not JSON: {error}"), "fix it")),
            Tree::Yaml(node) => Ok(match &node.value {
                _ if node.is_null() => Shape::Null,
                yaml::Value::Scalar { text, .. } => Shape::Scalar(text.clone()),
                yaml::Value::List(items) => Shape::Array(items.iter().map(Tree::Yaml).collect()),
                yaml::Value::Map(members) => Shape::Object(
                    members.iter().map(|it| (it.key.clone(), Tree::Yaml(&it.value))).collect(),
                ),
            }),
        }
    }
}

impl Shape<'_> {
    pub(super) fn size(&self) -> Option<usize> {
        match self {
            Shape::Array(items) => Some(items.len()),
            Shape::Object(it) => Some(it.iter().map(|(key, _)| key).collect::<HashSet<_>>().len()),
            Shape::Null | Shape::Scalar(_) => None,
        }
    }
}

fn json_shape(text: &str) -> serde_json::Result<Shape<'_>> {
    Ok(match text.bytes().next() {
        Some(b'{') => {
            let members = raw_json::members(text)?.into_iter();
            let members = members.map(|(key, value)| Ok((unescape(key.get())?, Tree::Json(value))));
            Shape::Object(members.collect::<serde_json::Result<_>>()?)
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(text)?;
            Shape::Array(items.into_iter().map(Tree::Json).collect())
        }
        Some(b'"') => Shape::Scalar(unescape(text)?),
        Some(b'n') => Shape::Null,
        _ => Shape::Scalar(text.to_owned()),
    })
}

/// A host that cuts a prompt inside an emoji sends half a surrogate pair. serde_json refuses that
/// in a string, and lets it through in bytes.
fn unescape(quoted: &str) -> serde_json::Result<String> {
    serde_json::Deserializer::from_str(quoted).deserialize_bytes(Lossy)
}

struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<String, E> {
        // A surrogate is three invalid bytes, of which the first is 0xED.
        let mark = |invalid: &[u8]| if invalid == [0xED] { "\u{fffd}" } else { "" };
        Ok(bytes.utf8_chunks().flat_map(|it| [it.valid(), mark(it.invalid())]).collect())
    }
}
