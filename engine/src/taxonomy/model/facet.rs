//! Facets: the keys of front matter, with their roles and values.

use serde::Deserialize;

use super::{Named, Taxonomy};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Facet {
    pub role: Option<Role>,
    #[serde(rename = "type")]
    pub value_type: Option<ValueType>,
    pub values: Vec<FacetValue>,
    pub required: bool,
    pub guidance: Named<String>,
    pub stale_after_days: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    State,
    StateEntered,
    Created,
    Freshness,
    Scent,
    Name,
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ValueType {
    String,
    Integer,
    Boolean,
    Date,
    Duration,
    #[serde(other)]
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum FacetValue {
    Bare(String),
    Staged { value: String, role: Option<Stage> },
}

/// Where a state stands in the life of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Initial,
    Live,
    #[serde(rename = "terminal-retained")]
    Terminal,
    #[serde(other)]
    Unknown,
}

impl Taxonomy {
    /// The front-matter key of the facet that plays a role.
    pub fn key_of(&self, role: Role) -> Option<&str> {
        self.facets.iter().find(|(_, it)| it.role == Some(role)).map(|(name, _)| name.as_str())
    }

    /// The value of the state facet that has this text.
    pub fn state(&self, text: &str) -> Option<&FacetValue> {
        let facet = self.facets.values().find(|it| it.role == Some(Role::State))?;
        facet.values.iter().find(|value| value.text() == text)
    }
}

impl FacetValue {
    pub fn text(&self) -> &str {
        let (FacetValue::Bare(value) | FacetValue::Staged { value, .. }) = self;
        value
    }

    pub fn stage(&self) -> Option<Stage> {
        match self {
            FacetValue::Bare(_) => None,
            FacetValue::Staged { role, .. } => *role,
        }
    }
}
