//! The keys, the values and the prose of JSON, YAML and TOML files.

use headwater_code::words::{self, Phrases};
use headwater_code::{Definition, Facts, Kind, Phrase};

use super::manifests;
use crate::yaml::{self, Member, Node, Value};
use crate::{Lines, text_start};

/// A file with one of these in its name holds settings. In any other, a key is only data.
const OF_SETTINGS: [&str; 6] = ["config", "default", "option", "setting", "values", "action."];

pub(super) fn is_known(name: &str) -> bool {
    [".json", ".toml", ".yaml", ".yml"].iter().any(|it| name.ends_with(it))
        || manifests::reader_of_lines(name).is_some()
}

pub(super) fn read(name: &str, text: &str) -> Option<Facts> {
    let lines = Lines::new(text);
    if let Some(read) = manifests::reader_of_lines(name) {
        let names = words::spellings(text).map(words::hash).collect();
        return Some(Facts::new(
            lines.iter().flat_map(|(line, it)| read(it, line)).collect(),
            names,
            Vec::new(),
        ));
    }
    let parse = if name.ends_with(".toml") { yaml::from_toml } else { yaml::parse_with_aliases };
    let root = parse(&lines, text_start(text)..text.len()).ok()?;
    let mut reader = Reader { definitions: manifests::read(name, &root), ..Reader::default() };
    let is_schema = root.get("$schema").is_some() && root.get("properties").is_some();
    let holds_settings = !is_schema
        && OF_SETTINGS.iter().any(|it| name.contains(it))
        && !name.starts_with("tsconfig");
    reader.visit(&root, "", holds_settings);
    Some(Facts::new(reader.definitions, reader.names, reader.phrases))
}

#[derive(Default)]
struct Reader {
    definitions: Vec<Definition>,
    names: Vec<u32>,
    phrases: Vec<Phrase>,
}

impl Reader {
    /// The parser bounds the depth.
    fn visit(&mut self, node: &Node, owner: &str, holds_settings: bool) {
        match &node.value {
            Value::Scalar { text, .. } if text.matches(' ').nth(3).is_none() => {
                self.names.extend(words::spellings(text).map(words::hash));
            }
            Value::Scalar { text, .. } => {
                let mut phrases = Phrases::default();
                words::split(text).for_each(|(_, word)| phrases.push(word, node.span.line));
                self.phrases.extend(phrases.finish());
            }
            Value::List(items) => items.iter().for_each(|it| self.visit(it, owner, false)),
            Value::Map(members) => {
                for member in members {
                    self.names.extend(words::spellings(&member.key).map(words::hash));
                    if holds_settings {
                        self.define(member, owner, member.value.scalar());
                    }
                    match member.key.as_str() {
                        "properties" if !holds_settings => {
                            self.visit_properties(&member.value, owner)
                        }
                        key => self.visit(&member.value, key, holds_settings),
                    }
                }
            }
        }
    }

    /// Those of a JSON Schema.
    fn visit_properties(&mut self, properties: &Node, owner: &str) {
        for member @ Member { key, value: schema, .. } in properties.members() {
            let setting = self.define(member, owner, schema.get("default").and_then(Node::scalar));
            setting.is_deprecated = schema.get("deprecated").and_then(Node::bool) == Some(true)
                || schema.get("deprecationMessage").is_some();
            let full_name = setting.full_name();
            let choices = schema.get("enum").and_then(Node::list).unwrap_or_default().iter();
            let item =
                |it: &Node| Some(Definition::new(Kind::Item, &full_name, it.text()?, it.span.line));
            self.definitions.extend(choices.filter_map(item));
            self.visit(schema, key, false);
        }
    }

    fn define(&mut self, member: &Member, owner: &str, value: Option<&str>) -> &mut Definition {
        let value = value.filter(|it| !it.is_empty() && it.len() <= 80).map(str::to_owned);
        let setting = Definition::new(Kind::Setting, owner, &member.key, member.key_span.line);
        self.definitions.push_mut(Definition { value, ..setting })
    }
}
