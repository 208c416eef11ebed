//! Our own settings. They live beside the taxonomy, because the reference engine refuses a key in
//! it that it does not know.

use std::collections::BTreeMap;

use headwater_engine::files::entry_kind;
use headwater_engine::taxonomy::Severity;
use headwater_engine::yaml::{self, Node};
use headwater_engine::{Db, Fault, Source, Span, path, suggest};
use serde::Deserialize;

use crate::host::Host;
use crate::rule::Rule;
use crate::wording::offer;

pub(crate) const SETTINGS_PATH: &str = ".headwater/settings.yml";
const VERSION: u32 = 1;

#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    version: Option<u32>,
    rules: BTreeMap<String, Level>,
    /// Globs of the code whose comments may cite identifiers.
    pub(crate) citations: Vec<String>,
    pub(crate) summary_length: Band,
    pub(crate) rule_files: Option<RuleFiles>,
}

#[derive(Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RuleFiles {
    pub(crate) hosts: Vec<Host>,
    /// The kinds that count as standards, in place of the usual ones.
    pub(crate) kinds: Option<Vec<String>>,
    pub(crate) budget: Option<Budget>,
}

/// In bytes.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Budget {
    pub(crate) file: u32,
    pub(crate) total: u32,
}

impl Budget {
    pub(crate) const EXAMPLE: &str = "budget: {file: 2000, total: 16000}";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Level {
    Off,
    #[serde(alias = "note")]
    Info,
    #[serde(alias = "warning")]
    Warn,
    Error,
}

/// In characters, of which a wide one counts twice.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Band {
    pub(crate) min: u32,
    pub(crate) max: u32,
}

impl Default for Band {
    fn default() -> Band {
        Band { min: 16, max: 280 }
    }
}

/// The settings, or the defaults if the file is absent or at fault.
pub(crate) fn settings(db: &dyn Db) -> &Settings {
    &loaded(db).0
}

pub(crate) fn settings_fault(db: &dyn Db) -> Option<&Fault> {
    loaded(db).1.as_ref()
}

#[salsa::tracked]
fn loaded(db: &dyn Db) -> (Settings, Option<Fault>) {
    if entry_kind(db, SETTINGS_PATH).is_none() {
        return Default::default();
    }
    let text = Source::at(db, SETTINGS_PATH).text(db).map_err(|it| it.fault());
    match text.and_then(yaml::parse).and_then(|it| Settings::read(&it)) {
        Ok(settings) => (settings, None),
        Err(fault) => (Settings::default(), Some(fault)),
    }
}

impl Settings {
    /// The severity that a finding gets, or `None` if its rule is switched off.
    pub(crate) fn severity(&self, rule: Rule, usual: Severity) -> Option<Severity> {
        match self.rules.get(rule.id()) {
            None => Some(usual),
            Some(Level::Off) => None,
            Some(Level::Info) => Some(Severity::Info),
            Some(Level::Warn) => Some(Severity::Warn),
            Some(Level::Error) => Some(Severity::Error),
        }
    }

    pub(crate) fn read(tree: &Node) -> Result<Settings, Fault> {
        let span_of = |key| tree.get(key).map_or(Span::WHOLE_FILE, |it| it.span);
        tree.expect_version(VERSION)?;
        let mut settings: Settings = tree.deserialize()?;
        for member in tree.get("rules").into_iter().flat_map(Node::members) {
            if Rule::from_id(&member.key).is_none() {
                let remedy = offer(
                    suggest::nearest(&member.key, Rule::ALL.iter().map(|it| it.id())),
                    "`headwater rule` lists them",
                );
                return Err(
                    Fault::new(format!("`{}` is no rule", member.key), remedy).at(member.key_span)
                );
            }
        }
        for (glob, node) in settings
            .citations
            .iter_mut()
            .zip(tree.get("citations").into_iter().flat_map(Node::one_or_many))
        {
            let remedy = "write the glob from the repository root";
            *glob = path::normalize(glob)
                .map_err(|why| Fault::new(format!("`{glob}` {why}"), remedy).at(node.span))?;
        }
        if settings.rule_files.as_ref().is_some_and(|it| it.budget.is_none()) {
            let remedy = format!("add `{}`, in bytes", Budget::EXAMPLE);
            return Err(Fault::new("`rule_files` has no budget", remedy).at(span_of("rule_files")));
        }
        let Band { min, max } = settings.summary_length;
        if min > max {
            let message = format!("no length lies between {min} and {max}");
            return Err(
                Fault::new(message, "make `min` less than `max`").at(span_of("summary_length"))
            );
        }
        Ok(settings)
    }
}
