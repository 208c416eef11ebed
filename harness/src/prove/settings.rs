//! The `prove` section of the configuration.

use indexmap::IndexMap;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// Run before each witness, so that a build error is not taken for a red test.
    pub(super) build: Option<String>,
    /// For each command, in seconds.
    pub(super) timeout: u32,
    /// The guards that need a mutation. Without the key, those that `guard` runs.
    pub(super) guards: Option<Vec<String>>,
    /// Ignored files and folders that the commands need.
    pub(super) copy: Vec<String>,
    pub(super) mutations: IndexMap<String, Mutation>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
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
pub(super) struct Mutation {
    pub(super) guard: String,
    pub(super) file: String,
    pub(super) find: String,
    pub(super) replace: String,
    /// Stands in for the section's build command.
    pub(super) build: Option<String>,
    pub(super) witness: String,
    pub(super) witness_files: Vec<String>,
}
