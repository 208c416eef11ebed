//! How layers stand to each other: their order, their conflicts and what they need.

use super::layer::{Layer, Operation, Verb};
use super::source::Sources;
use super::tree;
use crate::yaml::Node;
use crate::{Fault, suggest};

/// Keeps the given order, except that a bundle waits for the selected bundles that it requires.
pub(super) fn sort(mut waiting: Vec<Layer>) -> Result<Vec<Layer>, Fault> {
    let mut sorted = Vec::new();
    while let Some(next) = waiting.iter().position(|it| !waiting.iter().any(|w| it.requires(w))) {
        sorted.push(waiting.remove(next));
    }
    let Some(stuck) = waiting.first() else { return Ok(sorted) };
    let names = suggest::alternatives(waiting.iter().filter_map(|it| it.bundle.as_ref()));
    let remedy = format!("break the cycle in the `requires` of {names}");
    let span = stuck.requires.first().map_or(stuck.span, |(_, span)| *span);
    Err(Fault::new("the bundles require each other in a cycle", remedy).at(span))
}

/// Each operation that touches what an earlier layer touches.
pub(super) fn conflicts(layers: &[Layer], sources: &Sources) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (index, layer) in layers.iter().enumerate() {
        for operation in &layer.operations {
            let clash = layers[..index].iter().find_map(|earlier| {
                let is_built_on = layer.requires(earlier);
                earlier.operations.iter().find(|other| clashes(operation, other, is_built_on))
            });
            faults.extend(clash.map(|other| {
                let (path, line) = (&sources.holding(other.span).path, other.span.line);
                let (ours, theirs) = (operation.verb.key(), other.verb.key());
                let message = format!(
                    "`{ours}` of `{operation}` conflicts with `{theirs}` of `{other}` at {path}:{line}"
                );
                Fault::new(message, "keep one of the two operations").at(operation.span)
            }));
        }
    }
    faults
}

fn clashes(later: &Operation, earlier: &Operation, is_built_on: bool) -> bool {
    let overlap = |a: &[String], b: &[String]| a.starts_with(b) || b.starts_with(a);
    overlap(&later.address, &earlier.address)
        && match (later.verb, earlier.verb) {
            (Verb::Add, Verb::Add) => {
                let taken = tree::leaves(&earlier.address, &earlier.value);
                let leaves = tree::leaves(&later.address, &later.value);
                leaves.iter().any(|leaf| taken.iter().any(|other| overlap(leaf, other)))
            }
            (Verb::Add | Verb::AddTo, _) => !is_built_on,
            _ => true,
        }
}

/// Each operation that has nothing to build on, in a bundle that requires one that is not selected.
pub(super) fn unmet_needs(layers: &[Layer], package: &Node) -> Vec<Fault> {
    let adds = || layers.iter().flat_map(|it| &it.operations).filter(|it| it.verb == Verb::Add);
    let is_supplied = |address: &[String], user: &Operation| {
        let others = adds().filter(|add| add.span != user.span);
        let mut leaves = others.flat_map(|add| tree::leaves(&add.address, &add.value));
        package.find(address).is_some() || leaves.any(|leaf| leaf.starts_with(address))
    };
    let is_selected = |name| layers.iter().any(|it| it.bundle.as_ref() == Some(name));

    let mut faults = Vec::new();
    for layer in layers {
        let Some((absent, _)) = layer.requires.iter().find(|(name, _)| !is_selected(name)) else {
            continue;
        };
        for operation in &layer.operations {
            let needed = match operation.verb {
                Verb::Add => operation.parent(),
                Verb::AddTo => &operation.address,
                _ => continue,
            };
            if !is_supplied(needed, operation) {
                let message = format!(
                    "nothing supplies `{}`, and the required bundle `{absent}` is not selected",
                    needed.join(".")
                );
                let remedy = format!("add `{absent}` to `taxonomy.bundles`");
                faults.push(Fault::new(message, remedy).at(operation.span));
            }
        }
    }
    faults
}
