//! Applies the layers to the package.

use super::layer::{Layer, Operation, Verb};
use super::shape::VOCABULARY_PREFIX;
use super::tree;
use crate::taxonomy::canonical;
use crate::yaml::{Member, Node, Value};
use crate::{Fault, Span, suggest};

/// An operation that had to create a parent of its address.
#[derive(Debug)]
pub(super) struct Founding {
    pub(super) span: Span,
    pub(super) at: String,
    pub(super) founds: String,
    /// The name, already there, that the new one may be a slip for.
    meant: Option<String>,
}

impl Founding {
    /// A key is often missing only because the address was mistyped.
    pub(super) fn explain(&self, fault: &mut Fault) {
        fault.message = format!("this creates `{}`, and {}", self.founds, fault.message);
        if let Some(meant) = &self.meant {
            fault.remedy = format!("did you mean `{meant}`?");
        }
    }
}

pub(super) fn merge(
    package: &Node,
    layers: &[Layer],
    faults: &mut Vec<Fault>,
) -> (Node, Vec<Founding>) {
    let mut merged = package.clone();
    let mut founded = Vec::new();
    for operation in layers.iter().flat_map(|it| &it.operations) {
        let reached = tree::depth_reached(&merged, operation.parent());
        if reached < operation.parent().len() {
            let at = format!("{}.{operation}", operation.verb.key());
            let founds = operation.address[..=reached].join(".");
            let meant = nearest_key(&merged, &operation.address, reached).map(str::to_owned);
            founded.push(Founding { span: operation.span, at, founds, meant });
        }
        faults.extend(apply(&mut merged, operation, package).err());
    }
    order_keys(&mut merged, Some(package));
    faults.extend(replace_references(&mut merged));
    (merged, founded)
}

fn apply(merged: &mut Node, operation: &Operation, package: &Node) -> Result<(), Fault> {
    let Operation { verb, address, span, value } = operation;
    if *verb == Verb::Add {
        return add(merged, operation, package);
    }
    let Some(target) = merged.find_mut(address) else {
        return Err(nothing_at(merged, operation));
    };
    let items = value.list().unwrap_or_default();
    match (verb, &mut target.value) {
        (Verb::Override, _) => *target = value.clone(),
        (Verb::AddTo, Value::List(list)) => list.extend_from_slice(items),
        (Verb::RemoveFrom, Value::List(list)) => {
            for item in items {
                let Some(index) = list.iter().position(|it| canonical::same(it, item)) else {
                    let near = item.text().and_then(|written| {
                        suggest::nearest(written, list.iter().filter_map(Node::text))
                    });
                    let remedy = near.map_or("write it as the list has it".to_owned(), |near| {
                        format!("did you mean `{near}`?")
                    });
                    let message = format!("`{operation}` does not hold this item");
                    return Err(Fault::new(message, remedy).at(item.span));
                };
                list.remove(index);
            }
        }
        (Verb::Remove, _) => {
            if let Some(members) = merged.find_mut(operation.parent()).and_then(Node::members_mut) {
                members.retain(|it| Some(&it.key) != address.last());
            }
        }
        _ => {
            let message = format!("`{operation}` is a reference, not a list");
            return Err(Fault::new(message, "change the vocabulary that it names").at(*span));
        }
    }
    Ok(())
}

fn add(merged: &mut Node, operation: &Operation, package: &Node) -> Result<(), Fault> {
    let Operation { address, span, value, .. } = operation;
    if package.find(address).is_some() {
        let remedy = "use `override` to replace it, `add_to` for a list, or a longer address";
        return Err(Fault::new(format!("the package already has `{operation}`"), remedy).at(*span));
    }
    if let Some(leaf) = tree::leaves(address, value).iter().find(|it| merged.find(*it).is_some()) {
        let message = format!("`{}` has already been added", leaf.join("."));
        return Err(Fault::new(message, "add it only once").at(*span));
    }
    let wrap = |value, key: &String| Node {
        value: Value::Map(vec![Member { key: key.clone(), key_span: *span, value }]),
        span: *span,
    };
    graft(merged, address.iter().rev().fold(value.clone(), wrap));
    Ok(())
}

fn graft(tree: &mut Node, addition: Node) {
    let (Value::Map(members), Value::Map(added)) = (&mut tree.value, addition.value) else {
        return;
    };
    for member in added {
        match members.iter_mut().find(|it| it.key == member.key) {
            Some(present) => graft(&mut present.value, member.value),
            None => members.push(member),
        }
    }
}

fn nothing_at(merged: &Node, operation: &Operation) -> Fault {
    let (address, depth) = (&operation.address, tree::depth_reached(merged, &operation.address));
    let remedy = match nearest_key(merged, address, depth) {
        Some(near) => format!("did you mean `{near}` for `{}`?", address[depth]),
        None if matches!(operation.verb, Verb::Override | Verb::AddTo) => {
            "use `add` to create it".to_owned()
        }
        None => "drop this operation".to_owned(),
    };
    Fault::new(format!("there is nothing at `{operation}`"), remedy).at(operation.span)
}

/// What the key at `depth` of an address may be a slip for.
fn nearest_key<'a>(merged: &'a Node, address: &[String], depth: usize) -> Option<&'a str> {
    let siblings = merged.find(&address[..depth])?.members().iter();
    suggest::nearest(&address[depth], siblings.map(|it| it.key.as_str()))
}

/// The package's keys come first, in its order, and the others follow sorted.
fn order_keys(node: &mut Node, package: Option<&Node>) {
    let Some(members) = node.members_mut() else { return };
    let known = package.map_or(&[][..], Node::members);
    members.sort_by_cached_key(|member| {
        (known.iter().position(|it| it.key == member.key).unwrap_or(usize::MAX), member.key.clone())
    });
    for member in members {
        order_keys(&mut member.value, package.and_then(|it| it.get(&member.key)));
    }
}

fn replace_references(merged: &mut Node) -> Vec<Fault> {
    let vocabularies = merged.get("vocabularies").cloned().unwrap_or_else(Node::empty_map);
    let facets = merged.find_mut(["facets"]).and_then(Node::members_mut);
    let mut faults = Vec::new();
    for values in facets.into_iter().flatten().filter_map(|it| it.value.find_mut(["values"])) {
        let Some(reference) = values.text() else { continue };
        let name = reference.strip_prefix(VOCABULARY_PREFIX).unwrap_or(reference);
        match vocabularies.get(name) {
            Some(list) => *values = list.clone(),
            None => {
                let names = vocabularies.members().iter().map(|it| it.key.as_str());
                let message = format!("`{reference}` names no vocabulary");
                faults.push(Fault::new(message, suggest::one_of(name, names)).at(values.span));
            }
        }
    }
    faults
}
