//! Regimes: the rules of voice, lifecycle and language that a kind can pick.

use serde::Deserialize;

use super::{Named, distinct};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Regimes {
    pub(crate) voice: Named<Voice>,
    pub(crate) lifecycle: Named<Lifecycle>,
    pub language: Named<Language>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Voice {
    pub forbid: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Lifecycle {
    pub initial: String,
    pub(crate) transitions: Named<Vec<String>>,
    pub retain_terminal: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Language {
    pub tag: String,
    pub controlled: Option<String>,
    pub profile: Option<String>,
    pub source_form: Option<String>,
    pub retired_terms: Vec<RetiredTerm>,
    pub outside_root: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct RetiredTerm {
    pub term: String,
    pub reason: String,
    pub replacement: Option<String>,
}

impl Lifecycle {
    /// Every state that it names, the initial one first.
    pub fn states(&self) -> Vec<&str> {
        let steps = self.transitions.iter().flat_map(|(from, to)| std::iter::once(from).chain(to));
        distinct(std::iter::once(&self.initial).chain(steps).map(String::as_str))
    }

    pub fn names(&self, state: &str) -> bool {
        self.states().contains(&state)
    }

    pub fn exits(&self, state: &str) -> &[String] {
        self.transitions.get(state).map_or(&[], Vec::as_slice)
    }
}
