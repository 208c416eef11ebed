//! Small moves on YAML trees, by address.

use crate::yaml::{Member, Node};

/// How many leading keys of the address are there.
pub(super) fn depth_reached(tree: &Node, address: &[String]) -> usize {
    (1..=address.len()).take_while(|&depth| tree.find(&address[..depth]).is_some()).count()
}

/// The address of each scalar, list and empty mapping in a value that stands at `address`.
pub(super) fn leaves(address: &[String], value: &Node) -> Vec<Vec<String>> {
    if value.members().is_empty() {
        return vec![address.to_vec()];
    }
    let below = |it: &Member| leaves(&[address, std::slice::from_ref(&it.key)].concat(), &it.value);
    value.members().iter().flat_map(below).collect()
}
