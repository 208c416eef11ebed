//! TOML as the same tree, so that no reader of front matter has to know which it was.

use std::ops::Range;

use ::toml::Spanned;
use ::toml::de::{DeTable, DeValue};

use super::{Member, Node, Style, Value};
use crate::{Fault, Lines};

/// Parses some lines of a file, with spans that point into the whole file.
pub(crate) fn from_toml(lines: &Lines<'_>, part: Range<usize>) -> Result<Node, Fault> {
    let reader = Reader { lines, start: part.start };
    let table = DeTable::parse(&lines.source()[part.clone()]).map_err(|error| {
        let message = format!("invalid TOML: {}", error.message().trim_end());
        Fault::new(message, "check the quotes and equals signs here")
            .at(reader.span(error.span().unwrap_or_default()))
    })?;
    Ok(Node { value: reader.map(table.get_ref()), span: lines.span(part) })
}

struct Reader<'a> {
    lines: &'a Lines<'a>,
    start: usize,
}

impl Reader<'_> {
    fn span(&self, range: Range<usize>) -> crate::Span {
        self.lines.span(self.start + range.start..self.start + range.end)
    }

    fn map(&self, table: &DeTable<'_>) -> Value {
        let members = table.iter().map(|(key, value)| Member {
            key: key.get_ref().to_string(),
            key_span: self.span(key.span()),
            value: self.node(value),
        });
        let mut members: Vec<_> = members.collect();
        members.sort_by_key(|it| it.key_span.start);
        Value::Map(members)
    }

    fn node(&self, value: &Spanned<DeValue<'_>>) -> Node {
        let span = self.span(value.span());
        let value = match value.get_ref() {
            DeValue::String(text) => Value::Scalar { text: text.to_string(), style: Style::Quoted },
            DeValue::Array(items) => Value::List(items.iter().map(|it| self.node(it)).collect()),
            DeValue::Table(table) => self.map(table),
            _ => Value::Scalar {
                text: self.lines.source()[span.range()].to_owned(),
                style: Style::Plain,
            },
        };
        Node { value, span }
    }
}
