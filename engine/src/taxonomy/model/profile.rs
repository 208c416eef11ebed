//! Export profiles, and which documents a filter keeps.

use std::fmt;

use serde::Deserialize;

use super::{Named, Projection, Taxonomy, distinct};
use crate::yaml::Node;
use crate::{Fault, suggest};

/// What all projections with one `profile` name share.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub name: String,
    pub filter: Filter,
    pub tombstone: Tombstone,
}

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

impl Taxonomy {
    /// In the order of their first declarations.
    pub fn profile_names(&self) -> Vec<&str> {
        distinct(self.projections.iter().map(Projection::profile_name))
    }

    /// The profile of a projection. A filter or a tombstone on one member holds for all.
    pub fn profile_of(&self, projection: &Projection) -> Profile {
        let name = projection.profile_name();
        let others = self.projections.iter().filter(|it| it.profile_name() == name);
        let mut members = std::iter::once(projection).chain(others);
        let filter = members.clone().map(|it| &it.filter).find(|it| !it.is_empty());
        Profile {
            name: name.to_owned(),
            filter: filter.cloned().unwrap_or_default(),
            tombstone: members.find_map(|it| it.tombstone).unwrap_or_default(),
        }
    }

    /// A declared profile whose filter can be applied.
    pub fn profile(&self, name: &str) -> Result<Profile, Fault> {
        let Some(member) = self.projections.iter().find(|it| it.profile_name() == name) else {
            let remedy = match self.profile_names() {
                names if names.is_empty() => "declare a `graph_export` projection".to_owned(),
                names => suggest::one_of(name, names),
            };
            return Err(Fault::new(format!("no projection has the profile `{name}`"), remedy));
        };
        let profile = self.profile_of(member);
        profile.filter.validate(self)?;
        Ok(profile)
    }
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
