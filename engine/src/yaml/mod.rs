//! YAML as a tree that keeps key order, the text of each scalar, and spans.

mod de;
mod parse;
mod toml;

pub(crate) use self::toml::from_toml;
pub(crate) use parse::parse_with_aliases;
pub use parse::{parse, parse_part};

use crate::Span;

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Node {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
#[rkyv(serialize_bounds(__S: rkyv::ser::Writer + rkyv::ser::Allocator, __S::Error: rkyv::rancor::Source))]
#[rkyv(deserialize_bounds(__D::Error: rkyv::rancor::Source))]
#[rkyv(bytecheck(bounds(__C: rkyv::validation::ArchiveContext, __C::Error: rkyv::rancor::Source)))]
pub enum Value {
    Scalar { text: String, style: Style },
    List(#[rkyv(omit_bounds)] Vec<Node>),
    Map(#[rkyv(omit_bounds)] Vec<Member>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum Style {
    Plain,
    Quoted,
    /// `|` or `>`. The span leaves the header out.
    Block,
}

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Member {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

impl Node {
    pub const fn empty_map() -> Node {
        Node { value: Value::Map(Vec::new()), span: Span::WHOLE_FILE }
    }

    /// The text of any scalar, a null included.
    pub fn scalar(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// The text of a scalar that is not null.
    pub fn text(&self) -> Option<&str> {
        self.scalar().filter(|_| !self.is_null())
    }

    /// The text of an unquoted scalar, which alone can be a null, a bool or an int.
    pub fn plain(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar { text, style: Style::Plain } => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.plain(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    pub(crate) fn bool(&self) -> Option<bool> {
        match self.plain()? {
            "true" | "True" | "TRUE" => Some(true),
            "false" | "False" | "FALSE" => Some(false),
            _ => None,
        }
    }

    pub fn list(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    /// The items of a list, or else the node itself.
    pub fn one_or_many(&self) -> &[Node] {
        self.list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn map(&self) -> Option<&[Member]> {
        match &self.value {
            Value::Map(members) => Some(members),
            _ => None,
        }
    }

    /// The members of a mapping. Any other node has none.
    pub fn members(&self) -> &[Member] {
        self.map().unwrap_or_default()
    }

    pub fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().find(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.member(key).map(|member| &member.value)
    }

    /// The value below a chain of keys.
    pub fn find(&self, keys: impl IntoIterator<Item = impl AsRef<str>>) -> Option<&Node> {
        keys.into_iter().try_fold(self, |node, key| node.get(key.as_ref()))
    }

    pub(crate) fn find_mut(
        &mut self,
        keys: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Option<&mut Node> {
        keys.into_iter().try_fold(self, |node, key| {
            Some(&mut node.members_mut()?.iter_mut().find(|it| it.key == key.as_ref())?.value)
        })
    }

    pub(crate) fn members_mut(&mut self) -> Option<&mut Vec<Member>> {
        match &mut self.value {
            Value::Map(members) => Some(members),
            _ => None,
        }
    }

    /// Where the value below some keys is written, or else the whole file.
    pub(crate) fn span_of(&self, keys: &[&str]) -> Span {
        self.find(keys).map_or(Span::WHOLE_FILE, |it| it.span)
    }

    /// What the node is, in the words of a message.
    pub fn describe(&self) -> &'static str {
        match &self.value {
            Value::Scalar { .. } if self.is_null() => "empty",
            Value::Scalar { .. } => "a single value",
            Value::List(_) => "a list",
            Value::Map(_) => "a mapping",
        }
    }
}

/// Whether a text is still that text when it is written, without quotes, as the value of a key.
pub(crate) fn reads_back(text: &str) -> bool {
    parse(&format!("k: {text}")).is_ok_and(|it| it.get("k").and_then(Node::text) == Some(text))
}

/// `text` as a double-quoted scalar. The escapes are those of the lock's canonical text.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            '\u{2028}' | '\u{2029}' => quoted.push_str(&format!("\\u{:04x}", c as u32)),
            _ if c.is_control() => quoted.push_str(&format!("\\x{:02x}", c as u32)),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
