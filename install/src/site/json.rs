//! Edits of a JSON text that keep every other byte.

use std::ops::Range;

use headwater_engine::{Fault, without_bom};
use headwater_report::raw_json;
use serde_json::Value;
use serde_json::value::RawValue;

use super::block::line_end;

/// A text that is known to parse.
pub(super) struct Json(pub(super) String);

/// A member of an object, or an item of a list.
pub(super) struct Child {
    key: Option<String>,
    /// Where its key starts.
    start: usize,
    value: Range<usize>,
}

impl Json {
    pub(super) fn parse(text: String) -> Result<Json, Fault> {
        match serde_json::from_str::<Value>(without_bom(&text)) {
            Ok(_) => Ok(Json(text)),
            Err(error) => Err(Fault::new(
                format!("this is not JSON, so nothing was written: {error}"),
                "fix it, and run the command again",
            )),
        }
    }

    /// The value that the keys lead to.
    pub(super) fn find(&self, keys: &[String]) -> Option<Range<usize>> {
        let top = self.span(without_bom(&self.0).trim());
        keys.iter().try_fold(top, |parent, key| {
            // Of a key that is written twice, hosts read the last.
            Some(self.children(&parent).into_iter().rfind(|it| it.key.as_ref() == Some(key))?.value)
        })
    }

    pub(super) fn holds(&self, at: &Range<usize>, value: &Value) -> bool {
        serde_json::from_str::<Value>(&self.0[at.clone()]).is_ok_and(|it| it == *value)
    }

    /// The item of a list that has this value.
    pub(super) fn item(&self, list: &Range<usize>, value: &Value) -> Option<Range<usize>> {
        self.children(list).into_iter().map(|it| it.value).find(|it| self.holds(it, value))
    }

    pub(super) fn children(&self, parent: &Range<usize>) -> Vec<Child> {
        let text = &self.0[parent.clone()];
        if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text) {
            let spans = items.into_iter().map(|it| self.span(it.get()));
            return spans.map(|value| Child { key: None, start: value.start, value }).collect();
        }
        let child = |(key, value): (&RawValue, &RawValue)| Child {
            key: serde_json::from_str(key.get()).ok(),
            start: self.span(key.get()).start,
            value: self.span(value.get()),
        };
        raw_json::members(text).unwrap_or_default().into_iter().map(child).collect()
    }

    /// Adds a last child, laid out like the one before it.
    pub(super) fn push(&mut self, parent: &Range<usize>, key: Option<&str>, value: &Value) {
        let eol = line_end(&self.0);
        let key = key.map(|it| format!("{}: ", Value::from(it))).unwrap_or_default();
        match self.children(parent).last() {
            Some(last) if self.0[parent.start..last.start].contains('\n') => {
                let indent = self.indent_at(last.start);
                let new = format!(",{eol}{indent}{key}{}", self.pretty(value, indent));
                self.0.insert_str(last.value.end, &new);
            }
            Some(last) => self.0.insert_str(last.value.end, &format!(", {key}{value}")),
            None => {
                let outer = self.indent_at(parent.start);
                let indent = format!("{outer}{}", self.unit());
                let new = format!("{eol}{indent}{key}{}{eol}{outer}", self.pretty(value, &indent));
                self.0.replace_range(parent.start + 1..parent.end - 1, &new);
            }
        }
    }

    pub(super) fn replace(&mut self, at: Range<usize>, value: &Value) {
        let new = self.pretty(value, self.indent_at(at.start));
        self.0.replace_range(at, &new);
    }

    /// Removes the child that has this value, with the comma and the space that came with it.
    pub(super) fn remove(&mut self, parent: &Range<usize>, value: &Range<usize>) {
        let children = self.children(parent);
        let gap = match children.iter().position(|it| it.value == *value) {
            None => return,
            Some(_) if children.len() == 1 => parent.start + 1..parent.end - 1,
            Some(0) => children[0].start..children[1].start,
            Some(index) => children[index - 1].value.end..value.end,
        };
        self.0.replace_range(gap, "");
    }

    fn span(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.0.as_ptr().addr();
        start..start + part.len()
    }

    fn indent_at(&self, offset: usize) -> &str {
        indent(self.0[..offset].rsplit('\n').next().unwrap_or_default())
    }

    /// One level of the file's indentation.
    fn unit(&self) -> &str {
        self.0.lines().map(indent).find(|it| !it.is_empty()).unwrap_or("  ")
    }

    fn pretty(&self, value: &Value, indent: &str) -> String {
        pretty(value, self.unit(), indent, 0).replace('\n', line_end(&self.0))
    }
}

/// Laid out as Prettier would leave it: a list of scalars stands on one line if it fits there.
pub(crate) fn pretty(value: &Value, unit: &str, indent: &str, key_width: usize) -> String {
    const WIDTH: usize = 80;
    let inner = format!("{indent}{unit}");
    let block = |open, children: Vec<String>, close| {
        format!("{open}\n{inner}{}\n{indent}{close}", children.join(&format!(",\n{inner}")))
    };
    match value {
        Value::Object(members) if !members.is_empty() => {
            let member = |(key, value): (&String, _)| {
                let key = format!("{}: ", Value::from(&**key));
                format!("{key}{}", pretty(value, unit, &inner, key.len()))
            };
            block('{', members.iter().map(member).collect(), '}')
        }
        Value::Array(items) => {
            let items = Vec::from_iter(items.iter().map(|it| pretty(it, unit, &inner, 0)));
            let line = format!("[{}]", items.join(", "));
            let fits = !line.contains('\n') && indent.len() + key_width + line.len() < WIDTH;
            if fits || items.is_empty() { line } else { block('[', items, ']') }
        }
        _ => value.to_string(),
    }
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
