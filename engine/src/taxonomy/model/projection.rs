//! Projections: the files that are generated from the corpus.

use serde::Deserialize;

use super::{Filter, Tombstone};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Projection {
    pub kind: String,
    pub output: String,
    /// Empty means every shelf.
    #[serde(rename = "for")]
    pub shelves: Vec<String>,
    pub profile: Option<String>,
    pub format: Option<String>,
    pub tombstone: Option<Tombstone>,
    pub committed: Option<bool>,
    pub filter: Filter,
    pub identity: Option<Identity>,
    pub sections: Vec<NavSection>,
}

/// What makes a generated file a node.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Identity {
    pub id: String,
    pub kind: String,
    pub name: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct NavSection {
    pub title: String,
    pub noindex: bool,
    #[serde(rename = "for")]
    pub shelves: Vec<String>,
    pub groups: Vec<NavGroup>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct NavGroup {
    pub title: String,
    #[serde(rename = "for")]
    pub shelves: Vec<String>,
}

impl Projection {
    pub fn profile_name(&self) -> &str {
        self.profile.as_deref().unwrap_or("default")
    }

    pub fn format_name(&self) -> &str {
        self.format.as_deref().unwrap_or("json")
    }

    pub fn is_committed(&self) -> bool {
        self.committed.unwrap_or(true)
    }
}
