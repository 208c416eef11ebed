//! A guard that lists its files by hand stops covering the one that somebody forgot.

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::{Span, path};
use headwater_queries::check::{Finding, Rule};

use super::files::{Files, extension};
use crate::config::Config;

/// Fewer names than this are no list.
const FEWEST: usize = 3;

/// The guards are the files that `prove` mutates.
pub(super) fn check(files: &Files<'_>, config: &Config) -> Vec<Finding> {
    let guards: BTreeSet<_> = config.prove.mutations.values().map(|it| &it.file).collect();
    let mut found = Vec::new();
    for guard in guards {
        let words = files
            .peek(guard)
            .unwrap_or_default()
            .split(|c: char| c.is_whitespace() || "\"'`,;()[]".contains(c));
        let mut lists = BTreeMap::<_, BTreeSet<_>>::new();
        for file in words
            .map(|it| it.trim_start_matches("./"))
            .filter(|it| it.contains('/') && files.has(it))
        {
            lists.entry((path::parent(file), extension(file))).or_default().insert(file);
        }
        for ((folder, kind), listed) in lists.into_iter().filter(|it| it.1.len() >= FEWEST) {
            let siblings = files
                .starting(folder)
                .filter(|it| path::parent(it) == folder && extension(it) == kind);
            let forgotten = siblings.filter(|it| !listed.contains(it) && it != guard).min();
            let lack = forgotten.map(|it| format!(", and leaves out `{it}`")).unwrap_or_default();
            let message =
                format!("this guard lists {} files of `{folder}` by hand{lack}", listed.len());
            let remedy = "have it find them, with a glob or a walk";
            found.push(Finding::new(Rule::GuardReach, guard, Span::WHOLE_FILE, message, remedy));
        }
    }
    found
}
