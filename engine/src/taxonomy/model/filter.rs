//! Which documents a filter keeps, and what is told of the others.

use std::fmt;

use serde::Deserialize;

use super::{Named, Taxonomy};
use crate::yaml::Node;
use crate::{Fault, suggest};

/// The values of each facet that a document needs, and those that it must not have.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Filter {
    pub include: Named<Vec<String>>,
    pub exclude: Named<Vec<String>>,
}

/// How much a profile tells of the documents that it withholds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tombstone {
    #[default]
    Counted,
    /// An unknown level tells nothing either.
    #[serde(other)]
    Sealed,
}

/// The part of a filter that withholds a document. It prints as `exclude.tier`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clause<'a> {
    Include(&'a str),
    Exclude(&'a str),
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        self.include.is_empty() && self.exclude.is_empty()
    }

    /// Refuses a facet that is not declared: a misspelt `exclude` would withhold nothing.
    pub fn validate(&self, taxonomy: &Taxonomy) -> Result<(), Fault> {
        let mut facets = self.include.keys().chain(self.exclude.keys());
        facets.find(|it| !taxonomy.facets.contains_key(*it)).map_or(Ok(()), |facet| {
            let remedy = suggest::one_of(facet, taxonomy.facets.keys().map(String::as_str));
            Err(Fault::new(format!("the filter names `{facet}`, which is no facet"), remedy))
        })
    }

    /// The first clause that a front matter fails, or `None` if its document stays.
    pub fn withholds(&self, fields: &Node) -> Option<Clause<'_>> {
        let has_any = |facet: &str, listed: &[String]| {
            let mut values = fields.get(facet).into_iter().flat_map(Node::one_or_many);
            values.any(|value| listed.iter().any(|it| value.scalar() == Some(it)))
        };
        let lacking = self.include.iter().find(|(facet, listed)| !has_any(facet, listed));
        lacking.map(|(facet, _)| Clause::Include(facet)).or_else(|| {
            let barred = self.exclude.iter().find(|(facet, listed)| has_any(facet, listed));
            barred.map(|(facet, _)| Clause::Exclude(facet))
        })
    }
}

impl Tombstone {
    pub fn name(self) -> &'static str {
        match self {
            Tombstone::Counted => "counted",
            Tombstone::Sealed => "sealed",
        }
    }
}

impl fmt::Display for Clause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Clause::Include(facet) => write!(f, "include.{facet}"),
            Clause::Exclude(facet) => write!(f, "exclude.{facet}"),
        }
    }
}
