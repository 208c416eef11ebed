//! Holds trees and addresses against the table of the language.

use super::language::{Field, Shape, TAXONOMY, Table};
use crate::yaml::{Member, Node};
use crate::{Fault, Span, suggest};

pub(super) const VOCABULARY_PREFIX: &str = "$vocabularies.";

/// The errors of form in a value. `owner` is the key that holds it.
pub(super) fn faults(node: &Node, shape: &Shape, owner: Span) -> Vec<Fault> {
    let mut walk = Walk { merged: None, faults: Vec::new() };
    walk.node(node, shape, owner);
    walk.faults
}

/// The names that a well-formed taxonomy uses and does not declare.
pub(super) fn undeclared_names(merged: &Node) -> Vec<Fault> {
    let mut walk = Walk { merged: Some(merged), faults: Vec::new() };
    walk.node(merged, &TAXONOMY, merged.span);
    walk.faults
}

/// The shape of the place that an address names.
pub(super) fn at_address(address: &[String]) -> Result<&'static Shape, Fault> {
    address.iter().enumerate().try_fold(&TAXONOMY, |shape, (depth, key)| match shape {
        Shape::Named(inner) => check_name(key, false).map(|()| *inner),
        Shape::Block(fields) | Shape::Choice(fields) => field(fields, key),
        _ => {
            let above = address[..depth].join(".");
            let message = format!("an address cannot go inside `{above}`, which is no mapping");
            Err(Fault::new(message, format!("address `{above}` as a whole")))
        }
    })
}

struct Walk<'a> {
    merged: Option<&'a Node>,
    faults: Vec<Fault>,
}

impl Walk<'_> {
    fn node(&mut self, node: &Node, shape: &Shape, owner: Span) {
        if let Err(fault) = self.descend(node, shape, owner) {
            self.faults.push(fault.at(node.span));
        }
    }

    /// The error is the error of the node itself. Those below it are collected.
    fn descend(&mut self, node: &Node, shape: &Shape, owner: Span) -> Result<(), Fault> {
        let expect = |holds: bool, wanted| if holds { Ok(()) } else { Err(mismatch(node, wanted)) };
        match shape {
            Shape::TextOrNull if node.is_null() => {}
            Shape::Text | Shape::TextOrNull => _ = text(node)?,
            Shape::Bool => expect(node.bool().is_some(), "`true` or `false`")?,
            Shape::Int => {
                expect(node.plain().is_some_and(|it| it.parse::<i64>().is_ok()), "a whole number")?;
            }
            Shape::Period => {
                let count = text(node)?.strip_suffix(['d', 'w', 'm', 'y']).unwrap_or_default();
                let is_count = !count.is_empty() && count.bytes().all(|it| it.is_ascii_digit());
                expect(is_count, "a period such as `30d`")?;
            }
            Shape::OneOf(values) => {
                let written = text(node)?;
                if !values.contains(&written) {
                    let remedy = suggest::one_of(written, values.iter().copied());
                    return Err(Fault::new(format!("unknown value `{written}`"), remedy));
                }
            }
            Shape::NameOf(table) => self.name(text(node)?, table)?,
            Shape::List(inner) => {
                for item in node.list().ok_or_else(|| mismatch(node, "a list"))? {
                    self.node(item, inner, item.span);
                }
            }
            Shape::Named(inner) | Shape::Dotted(inner) => {
                for Member { key, key_span, value } in members(node)? {
                    let name = check_name(key, matches!(shape, Shape::Dotted(_)));
                    self.faults.extend(name.err().map(|fault| fault.at(*key_span)));
                    self.node(value, inner, *key_span);
                }
            }
            Shape::Block(fields) => self.block(members(node)?, fields, owner),
            Shape::Choice(fields) => {
                self.block(members(node)?, fields, owner);
                if node.members().len() != 1 {
                    let keys = suggest::alternatives(fields.iter().map(|it| it.key));
                    return Err(Fault::new("this needs exactly one key", format!("write {keys}")));
                }
            }
            Shape::TextOr(_) if node.map().is_none() => _ = text(node)?,
            Shape::ReferenceOr(_) if node.text().is_some_and(is_reference) => {}
            Shape::TextOr(inner) | Shape::ReferenceOr(inner) => {
                if node.text().is_some() {
                    text(node)?;
                }
                self.descend(node, inner, owner)?;
            }
        }
        Ok(())
    }

    fn block(&mut self, members: &[Member], fields: &'static [Field], owner: Span) {
        let keys = || fields.iter().map(|it| it.key);
        let mut meant = Vec::new();
        for Member { key, key_span, value } in members {
            // A mistyped key is one error, and not a missing key as well.
            meant.extend(suggest::nearest(key, keys()));
            match field(fields, key) {
                Ok(shape) => self.node(value, shape, *key_span),
                Err(fault) => self.faults.push(fault.at(*key_span)),
            }
        }
        for Field { key, .. } in
            fields.iter().filter(|it| it.is_required && !meant.contains(&it.key))
        {
            let remedy = format!("add `{key}:` to this mapping");
            self.faults.push(Fault::new(format!("the key `{key}` is missing"), remedy).at(owner));
        }
    }

    fn name(&self, name: &str, table: &Table) -> Result<(), Fault> {
        let Some(merged) = self.merged else { return Ok(()) };
        let tables = table.addresses.iter().filter_map(|it| merged.find(it.split('.')));
        let declared = tables.flat_map(Node::members).map(|it| it.key.as_str());
        if declared.clone().any(|it| it == name) {
            return Ok(());
        }
        let message = format!("the {} `{name}` is not declared", table.noun);
        Err(Fault::new(message, suggest::one_of(name, declared)))
    }
}

fn field(fields: &'static [Field], key: &str) -> Result<&'static Shape, Fault> {
    fields.iter().find(|it| it.key == key).map(|it| &it.shape).ok_or_else(|| {
        let remedy = suggest::one_of(key, fields.iter().map(|it| it.key));
        Fault::new(format!("unknown key `{key}`"), remedy)
    })
}

fn check_name(name: &str, allows_dots: bool) -> Result<(), Fault> {
    let is_legal =
        |c: char| c.is_ascii_alphanumeric() || "_-".contains(c) || allows_dots && c == '.';
    if name.is_empty() || !name.chars().all(is_legal) {
        let remedy = "use only ASCII letters, digits, `_` and `-`";
        return Err(Fault::new(format!("`{name}` is no legal name"), remedy));
    }
    Ok(())
}

fn is_reference(text: &str) -> bool {
    text.starts_with(VOCABULARY_PREFIX) || text.starts_with("$package.")
}

fn text(node: &Node) -> Result<&str, Fault> {
    let text = node.text().ok_or_else(|| mismatch(node, "text"))?;
    if text.starts_with('$') && !text.starts_with("$$") {
        let remedy = "only a facet's `values` can be one, as `$vocabularies.<name>`; \
                      plain text can start with `$$`";
        return Err(Fault::new(format!("`{text}` reads as a reference"), remedy));
    }
    Ok(text)
}

pub(super) fn members(node: &Node) -> Result<&[Member], Fault> {
    node.map().ok_or_else(|| mismatch(node, "a mapping"))
}

pub(super) fn mismatch(node: &Node, wanted: &str) -> Fault {
    let found = node.text().map_or(node.describe().to_owned(), |text| format!("`{text}`"));
    let remedy = match (wanted, node.text()) {
        ("a list", Some(text)) => format!("write it as a list of one: `[{text}]`"),
        _ if node.is_null() => format!("write {wanted} here, or remove the key"),
        _ if node.plain().is_none() && node.text().is_some() && !wanted.contains("period") => {
            format!("write {wanted} here, without quotes")
        }
        _ => format!("write {wanted} here"),
    };
    Fault::new(format!("expected {wanted}, but this is {found}"), remedy).at(node.span)
}
