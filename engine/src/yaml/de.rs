//! Reads typed values out of a tree with serde. An error keeps the span of the node that caused it.

use std::fmt::Display;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

use super::{Node, Style, Value};
use crate::{Fault, Span, suggest};

impl Node {
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T, Fault> {
        T::deserialize(Reader::Value(self))
    }
}

impl de::Error for Fault {
    fn custom<T: Display>(message: T) -> Fault {
        Fault::new(message.to_string(), "correct the value")
    }

    fn missing_field(key: &'static str) -> Fault {
        Fault::new(format!("the key `{key}` is missing"), format!("add `{key}:` to this mapping"))
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Fault {
        Fault::new(format!("unknown key `{key}`"), suggest::one_of(key, known.iter().copied()))
    }

    fn unknown_variant(value: &str, known: &'static [&'static str]) -> Fault {
        Fault::new(
            format!("unknown value `{value}`"),
            suggest::one_of(value, known.iter().copied()),
        )
    }
}

#[derive(Clone, Copy)]
enum Reader<'a> {
    Key(&'a str, Span),
    Value(&'a Node),
}

impl<'a> Reader<'a> {
    /// Places an error here, unless a deeper node already claimed it.
    fn locate<T>(self, result: Result<T, Fault>) -> Result<T, Fault> {
        let (Reader::Key(_, span) | Reader::Value(&Node { span, .. })) = self;
        result.map_err(|fault| if fault.span.line == 0 { fault.at(span) } else { fault })
    }

    fn mismatch<T>(self, wanted: &str) -> Result<T, Fault> {
        let found = self.node().map_or("a key", Node::describe);
        let message = format!("expected {wanted}, but this is {found}");
        self.locate(Err(Fault::new(message, format!("write {wanted} here"))))
    }

    fn node(self) -> Option<&'a Node> {
        match self {
            Reader::Key(..) => None,
            Reader::Value(node) => Some(node),
        }
    }

    fn is_null(self) -> bool {
        self.node().is_some_and(Node::is_null)
    }

    fn text(self) -> Result<&'a str, Fault> {
        match self {
            Reader::Key(text, _) => Ok(text),
            Reader::Value(node) => node.text().map_or_else(|| self.mismatch("text"), Ok),
        }
    }
}

impl<'a> IntoDeserializer<'a, Fault> for Reader<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> Deserializer<'a> for Reader<'a> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.node().map(|node| &node.value) {
            Some(Value::List(_)) => self.deserialize_seq(visitor),
            Some(Value::Map(_)) => self.deserialize_map(visitor),
            Some(Value::Scalar { style: Style::Plain, .. }) if self.is_null() => {
                self.locate(visitor.visit_unit())
            }
            _ => self.deserialize_str(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.locate(visitor.visit_borrowed_str(self.text()?))
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.node().and_then(Node::bool) {
            Some(value) => visitor.visit_bool(value),
            None => self.mismatch("`true` or `false`"),
        }
    }

    fn deserialize_i64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.node().and_then(|node| node.text()?.parse().ok()) {
            Some(value) => visitor.visit_i64(value),
            None => self.mismatch("a whole number"),
        }
    }

    fn deserialize_u32<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.node().and_then(|node| node.plain()?.parse().ok()) {
            Some(value) => visitor.visit_u32(value),
            None => self.mismatch("a whole number"),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    // A key whose items are all commented out holds a null, which reads as an empty collection.
    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let items = match self.node().and_then(Node::list) {
            Some(items) => items,
            None if self.is_null() => &[],
            None => return self.mismatch("a list"),
        };
        self.locate(visitor.visit_seq(SeqDeserializer::new(items.iter().map(Reader::Value))))
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        let members = match self.node().and_then(Node::map) {
            Some(members) => members,
            None if self.is_null() => &[],
            None => return self.mismatch("a mapping"),
        };
        let pairs =
            members.iter().map(|it| (Reader::Key(&it.key, it.key_span), Reader::Value(&it.value)));
        self.locate(visitor.visit_map(MapDeserializer::new(pairs)))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if self.node().and_then(Node::text).is_some() && fields.len() <= 3 {
            let remedy = format!("write `{{{}: ...}}` here", fields.join(": ..., "));
            return self.mismatch("a mapping").map_err(|fault| Fault { remedy, ..fault });
        }
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.locate(visitor.visit_enum(self.text()?.into_deserializer()))
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        i8 i16 i32 i128 u8 u16 u64 u128 f32 f64 char bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct identifier
    }
}
