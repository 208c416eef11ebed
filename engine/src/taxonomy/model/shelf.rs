//! Shelves, and which one a path falls on.

use serde::Deserialize;

use super::Taxonomy;
use crate::glob;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Shelf {
    pub path: String,
    pub homogeneous: bool,
    pub kind: Option<String>,
    pub discriminator: Option<String>,
    pub kinds: Vec<String>,
    pub title: Option<String>,
    pub layout: Option<String>,
}

/// The shelf that a path falls on.
pub enum Placement<'a> {
    Shelf(&'a str, &'a Shelf),
    Tie(&'a str, &'a str),
    Unshelved,
}

impl Taxonomy {
    pub fn placement(&self, path: &str) -> Placement<'_> {
        let mut matching: Vec<_> =
            self.shelves.iter().filter(|(_, shelf)| glob::matches(&shelf.path, path)).collect();
        let rank = |shelf: &Shelf| std::cmp::Reverse(glob::specificity(&shelf.path));
        matching.sort_by_key(|(_, shelf)| rank(shelf));
        match matching[..] {
            [] => Placement::Unshelved,
            [(a, first), (b, second), ..] if rank(first) == rank(second) => Placement::Tie(a, b),
            [(name, shelf), ..] => Placement::Shelf(name, shelf),
        }
    }
}

impl Shelf {
    pub fn carried_kinds(&self) -> &[String] {
        if self.homogeneous { self.kind.as_slice() } else { &self.kinds }
    }

    pub fn carries(&self, kind: &str) -> bool {
        self.carried_kinds().iter().any(|carried| carried == kind)
    }
}
