//! What YAML means, apart from its layout, and how a new value is spelled.

use crate::yaml::{self, Node, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Data {
    #[default]
    Null,
    Text(String),
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

impl Data {
    pub(super) fn text(text: &str) -> Data {
        Data::Text(text.to_owned())
    }

    pub(super) fn map<const N: usize>(members: [(&str, Data); N]) -> Data {
        Data::Map(members.map(|(key, value)| (key.to_owned(), value)).into())
    }

    pub(super) fn of(node: &Node) -> Data {
        match &node.value {
            Value::Scalar { .. } => node.text().map_or(Data::Null, Data::text),
            Value::List(items) => Data::List(items.iter().map(Data::of).collect()),
            Value::Map(members) => {
                Data::Map(members.iter().map(|it| (it.key.clone(), Data::of(&it.value))).collect())
            }
        }
    }

    /// The value under a key, which is added if it is absent. Anything but a mapping becomes one.
    pub(super) fn slot(&mut self, key: &str) -> &mut Data {
        let Data::Map(members) = self else {
            *self = Data::Map(Vec::new());
            return self.slot(key);
        };
        let index = members.iter().position(|(it, _)| it == key).unwrap_or_else(|| {
            members.push((key.to_owned(), Data::Null));
            members.len() - 1
        });
        &mut members[index].1
    }

    pub(super) fn slot_under(&mut self, keys: &[&str]) -> &mut Data {
        keys.iter().fold(self, |data, key| data.slot(key))
    }

    pub(super) fn remove(&mut self, index: usize) {
        match self {
            Data::List(items) if index < items.len() => _ = items.remove(index),
            Data::Map(members) if index < members.len() => _ = members.remove(index),
            _ => {}
        }
    }

    pub(super) fn push(&mut self, item: Data) {
        let mut items = match std::mem::take(self) {
            Data::Null => Vec::new(),
            Data::List(items) => items,
            only => vec![only],
        };
        items.push(item);
        *self = Data::List(items);
    }

    /// The members of a mapping that holds a list of mappings, which is too long for one line.
    pub(super) fn tall_members(&self) -> Option<&[(String, Data)]> {
        let Data::Map(members) = self else { return None };
        let is_table =
            |it: &Data| matches!(it, Data::List(rows) if matches!(rows[..], [Data::Map(_), ..]));
        members.iter().any(|(_, it)| is_table(it)).then_some(members)
    }

    /// On one line, as it is written between brackets or braces.
    pub(super) fn flow(&self) -> String {
        match self {
            Data::Null => "null".to_owned(),
            Data::Text(text) if text.contains([',', '[', ']', '{', '}']) => yaml::quote(text),
            Data::Text(text) => scalar(text),
            Data::List(items) => {
                format!("[{}]", items.iter().map(Data::flow).collect::<Vec<_>>().join(", "))
            }
            Data::Map(members) => {
                let members: Vec<_> = members.iter().map(|(key, it)| it.flow_member(key)).collect();
                format!("{{{}}}", members.join(", "))
            }
        }
    }

    pub(super) fn flow_member(&self, key: &str) -> String {
        format!("{}: {}", Data::text(key).flow(), self.flow())
    }
}

/// A text as the value of a block key or item, in quotes only if it would else read as another
/// text, a null, a truth value or a number. A date stays bare.
pub fn scalar(text: &str) -> String {
    // Readers of YAML 1.1, such as Jekyll, know more truth values and number forms than we do.
    const WORDS: [&str; 12] =
        ["true", "false", "yes", "no", "on", "off", "y", "n", ".inf", ".nan", "<<", "="];
    let unsigned = text.trim_start_matches(['+', '-']);
    let is_typed = WORDS.iter().any(|it| it.eq_ignore_ascii_case(unsigned))
        || text.replace(['_', ':'], "").parse::<f64>().is_ok()
        || matches!(unsigned.get(..2), Some("0x" | "0o" | "0b"));
    let is_printable = !text.contains(|c: char| c.is_control() || "\u{2028}\u{2029}".contains(c));
    let is_bare = !is_typed && is_printable && yaml::reads_back(text);
    if is_bare { text.to_owned() } else { yaml::quote(text) }
}
