//! Relations, and the anchors that let one end on files.

use serde::Deserialize;

use super::{Named, Taxonomy};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Relation {
    pub family: Family,
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub created_by: String,
    pub inverse: Option<String>,
    pub reciprocal: Option<String>,
    pub nucleus: Option<End>,
    pub evidence_at: Option<End>,
    pub(crate) lifecycle_sensitive: bool,
    pub on_target: Option<OnTarget>,
    pub invalid_when: InvalidWhen,
    pub attributes: Named<Attribute>,
    pub cardinality: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    Succession,
    Governance,
    Derivation,
    Composition,
    Association,
    Evidence,
    #[default]
    #[serde(other)]
    Unknown,
}

/// One end of a relation.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Deserialize,
    rkyv::Archive,
    rkyv::Serialize,
    rkyv::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum End {
    From,
    To,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct OnTarget {
    pub(crate) set_state: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct InvalidWhen {
    pub both: Named<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Attribute {
    pub values: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Anchor {
    pub resolver: String,
    pub(crate) pattern: Option<String>,
    pub scope: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct Core {
    pub(crate) requires: Vec<CoreRequirement>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(crate) struct CoreRequirement {
    pub(crate) relation_family: Option<Family>,
    pub(crate) lifecycle_sensitive: bool,
}

impl Taxonomy {
    /// Whether some relation admits the kind at either end.
    pub fn is_endpoint(&self, kind: &str) -> bool {
        self.relations.values().any(|it| self.admits(&it.from, kind) || self.admits(&it.to, kind))
    }

    /// The relation that a key under `relations:` names, and the end at which its writer stands.
    pub fn relation_written_as(&self, key: &str) -> Option<(&str, &Relation, End)> {
        if let Some((name, relation)) = self.relations.get_key_value(key) {
            return Some((name, relation, End::From));
        }
        let inverse = self.relations.iter().find(|(_, it)| it.inverse.as_deref() == Some(key));
        inverse.map(|(name, relation)| (name.as_str(), relation, End::To))
    }

    /// Every key that may stand under `relations:`.
    pub fn relation_keys(&self) -> impl Iterator<Item = &str> {
        let keys = self.relations.iter().flat_map(|(name, it)| [Some(name), it.inverse.as_ref()]);
        keys.flatten().map(String::as_str)
    }

    /// Whether the relation says so itself, or `core` says it of the whole family.
    pub fn is_lifecycle_sensitive(&self, relation: &Relation) -> bool {
        relation.lifecycle_sensitive
            || (self.core.requires.iter())
                .any(|it| it.lifecycle_sensitive && it.relation_family == Some(relation.family))
    }
}

impl Relation {
    /// The kinds and anchor kinds that may stand at an end.
    pub fn kinds_at(&self, end: End) -> &[String] {
        match end {
            End::From => &self.from,
            End::To => &self.to,
        }
    }

    /// The end that is read first, and that governs the other.
    pub fn governing_end(&self) -> Option<End> {
        let by_family = matches!(self.family, Family::Governance | Family::Succession);
        self.nucleus.or(by_family.then_some(End::From))
    }

    pub fn needs_both_halves(&self) -> bool {
        self.reciprocal.as_deref() == Some("required")
    }

    pub fn sets_state(&self) -> Option<&str> {
        self.on_target.as_ref()?.set_state.as_deref()
    }
}

impl End {
    #[must_use]
    pub fn other(self) -> End {
        match self {
            End::From => End::To,
            End::To => End::From,
        }
    }
}
