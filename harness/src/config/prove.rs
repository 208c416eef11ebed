//! The `prove` section of the configuration.

use indexmap::IndexMap;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Prove {
    /// Run before each witness, so that a build error is not taken for a red test.
    pub(crate) build: Option<String>,
    /// For each command, in seconds.
    pub(crate) timeout: u32,
    /// The guards that need a mutation. Without the key, those that `guard` runs.
    pub(crate) guards: Option<Vec<String>>,
    /// Ignored files and folders that the commands need.
    pub(crate) copy: Vec<String>,
    pub(crate) mutations: IndexMap<String, Mutation>,
}

impl Default for Prove {
    fn default() -> Prove {
        Prove {
            build: None,
            timeout: 600,
            guards: None,
            copy: Vec::new(),
            mutations: IndexMap::new(),
        }
    }
}

/// An edit to one file that brings back the defect which a guard claims to catch.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mutation {
    pub(crate) guard: String,
    pub(crate) file: String,
    pub(crate) find: String,
    pub(crate) replace: String,
    /// Stands in for the section's build command.
    pub(crate) build: Option<String>,
    pub(crate) witness: String,
    pub(crate) witness_files: Vec<String>,
}
