//! Kinds, and what each inherits from its ancestors.

use serde::Deserialize;

use super::{FacetValue, Language, Lifecycle, Named, Role, Scheme, Taxonomy, Voice, distinct};

/// A kind as it is declared. The methods of [`Taxonomy`] add what it inherits.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Kind {
    #[serde(rename = "abstract")]
    pub is_abstract: bool,
    pub is_a: Option<String>,
    pub(crate) purpose: Option<String>,
    pub write_when: Option<String>,
    pub(crate) identifier: KindIdentifier,
    pub(crate) voice: Option<String>,
    pub(crate) lifecycle: Option<String>,
    pub(crate) language: Option<String>,
    pub facets: KindFacets,
    pub(crate) sections: KindSections,
    pub relations: KindRelations,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Purpose {
    pub intent: String,
    pub answers: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct KindIdentifier {
    pub(crate) scheme: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct KindFacets {
    pub(crate) require: Vec<String>,
    pub optional: Vec<String>,
    pub forbid: Vec<String>,
    pub(crate) values: Named<Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct KindSections {
    pub(crate) require: Vec<String>,
    pub(crate) optional: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct KindRelations {
    pub expect: Vec<Expectation>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Expectation {
    pub relation: String,
    pub to_kind: Option<String>,
    #[serde(default)]
    pub when: Named<String>,
    pub within: String,
    pub since: Role,
    pub severity: Option<Severity>,
    pub rationale: String,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Deserialize,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warn,
    Info,
}

impl Taxonomy {
    /// A kind and then its ancestors, nearest first.
    pub fn lineage<'a>(
        &'a self,
        kind: &str,
    ) -> impl Iterator<Item = (&'a str, &'a Kind)> + use<'a> {
        let parent = |&(_, kind): &(_, &Kind)| self.kinds.get_key_value(kind.is_a.as_ref()?);
        std::iter::successors(self.kinds.get_key_value(kind), parent)
            // A taxonomy that is still being validated may hold a cycle.
            .take(self.kinds.len())
            .map(|(name, kind)| (name.as_str(), kind))
    }

    /// Whether a list of kinds names this one or an ancestor.
    pub fn admits(&self, kinds: &[String], kind: &str) -> bool {
        self.lineage(kind).any(|(name, _)| kinds.iter().any(|listed| listed == name))
    }

    /// The declaration that the kind, or else its nearest ancestor, picks from a table.
    fn inherited<'a, T>(
        &'a self,
        kind: &str,
        table: &'a Named<T>,
        pick: impl Fn(&Kind) -> &Option<String>,
    ) -> Option<(&'a str, &'a T)> {
        let name = self.lineage(kind).find_map(|(_, kind)| pick(kind).as_deref())?;
        Some((name, table.get(name)?))
    }

    pub fn purpose_of(&self, kind: &str) -> Option<(&str, &Purpose)> {
        self.inherited(kind, &self.purposes, |kind| &kind.purpose)
    }

    pub fn scheme_of(&self, kind: &str) -> Option<(&str, &Scheme)> {
        self.inherited(kind, &self.identifier_schemes, |kind| &kind.identifier.scheme)
    }

    pub fn lifecycle_of(&self, kind: &str) -> Option<&Lifecycle> {
        Some(self.inherited(kind, &self.regimes.lifecycle, |kind| &kind.lifecycle)?.1)
    }

    pub fn voice_of(&self, kind: &str) -> Option<&Voice> {
        Some(self.inherited(kind, &self.regimes.voice, |kind| &kind.voice)?.1)
    }

    pub fn language_of(&self, kind: &str) -> Option<&Language> {
        Some(self.inherited(kind, &self.regimes.language, |kind| &kind.language)?.1)
    }

    /// The names that a kind and its ancestors list, the furthest ancestor's first.
    fn accumulated(&self, kind: &str, pick: impl Fn(&Kind) -> &Vec<String>) -> Vec<&str> {
        let lineage: Vec<_> = self.lineage(kind).collect();
        distinct(lineage.iter().rev().flat_map(|(_, kind)| pick(kind)).map(String::as_str))
    }

    pub fn required_sections(&self, kind: &str) -> Vec<&str> {
        self.accumulated(kind, |kind| &kind.sections.require)
    }

    /// The required sections or, if there are none, the optional ones.
    pub fn usual_sections(&self, kind: &str) -> Vec<&str> {
        let required = Some(self.required_sections(kind)).filter(|it| !it.is_empty());
        required.unwrap_or_else(|| self.accumulated(kind, |kind| &kind.sections.optional))
    }

    pub fn required_facets(&self, kind: &str) -> Vec<&str> {
        let everywhere = self.facets.iter().filter(|(_, it)| it.required).map(|(name, _)| &**name);
        let required = everywhere.chain(self.accumulated(kind, |kind| &kind.facets.require));
        distinct(required.filter(|facet| !self.forbids(kind, facet)))
    }

    pub fn forbids(&self, kind: &str, facet: &str) -> bool {
        self.lineage(kind).any(|(_, kind)| kind.facets.forbid.iter().any(|name| name == facet))
    }

    /// The values of a facet that are left after the kind and its ancestors narrow them.
    pub fn permitted_values(&self, kind: &str, facet: &str) -> Vec<&str> {
        let values = self.facets.get(facet).into_iter().flat_map(|facet| &facet.values);
        let survives = |value: &&str| {
            let mut narrowings =
                self.lineage(kind).filter_map(|(_, it)| it.facets.values.get(facet));
            narrowings.all(|kept| kept.iter().any(|it| it == value))
        };
        values.map(FacetValue::text).filter(survives).collect()
    }

    /// Whether the identifiers of a kind need a claim file.
    pub fn needs_claim(&self, kind: &str) -> bool {
        self.scheme_of(kind).is_some_and(|(_, scheme)| {
            scheme.allocation == "reconcile-first"
                || self.shelves.values().any(|it| it.layout.is_some() && it.carries(kind))
        })
    }
}
