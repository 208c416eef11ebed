//! `.headwater/settings.yml`: what the taxonomy language has no key for.

use std::collections::BTreeMap;

use headwater_engine::settings::load;
use headwater_engine::taxonomy::Severity;
use headwater_engine::yaml::{Member, Node};
use headwater_engine::{Db, Fault, path, suggest};
use serde::Deserialize;
use serde::de::{Error, IgnoredAny};

use crate::host::Host;
use crate::rule::Rule;
use crate::wording::offer;

pub const SETTINGS_PATH: &str = ".headwater/settings.yml";
const KEYS: [&str; 6] =
    ["version", "rules", "citations", "summary_length", "rule_files", "inline_stamps"];

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Settings {
    rules: BTreeMap<String, Level>,
    /// Globs of the code whose comments may cite identifiers.
    pub(crate) citations: Vec<String>,
    pub(crate) summary_length: Band,
    pub(crate) rule_files: Option<RuleFiles>,
    inline_stamps: Option<bool>,
    /// What is wrong in the file. Each error costs only the setting that it is in.
    pub(crate) faults: Vec<Fault>,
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

#[salsa::tracked]
pub(crate) fn settings(db: &dyn Db) -> Settings {
    match load(db, SETTINGS_PATH, |it| Ok(Settings::read(it))) {
        Ok(settings) => settings.unwrap_or_default(),
        Err(mut fault) => {
            fault.message.push_str(", so no setting is in force");
            Settings { faults: vec![fault], ..Settings::default() }
        }
    }
}

/// Whether `verify` also rewrites the stamps and the date in a document. The reference engine reads
/// only those, and two branches that both rewrite one conflict.
pub(crate) fn has_inline_stamps(db: &dyn Db) -> bool {
    settings(db).inline_stamps.unwrap_or_else(|| db.is_shared())
}

impl Settings {
    /// The severity that a finding gets, or `None` if its rule is switched off.
    pub(crate) fn severity(&self, rule: Rule, usual: Severity) -> Option<Severity> {
        match self.rules.get(rule.id()) {
            None => Some(usual),
            // Those notes say that an edge cannot turn suspect, which is no reason to fail.
            Some(Level::Warn | Level::Error)
                if rule == Rule::TargetSuspect && usual == Severity::Info =>
            {
                Some(usual)
            }
            Some(Level::Off) => None,
            Some(Level::Info) => Some(Severity::Info),
            Some(Level::Warn) => Some(Severity::Warn),
            Some(Level::Error) => Some(Severity::Error),
        }
    }

    pub(crate) fn read(tree: &Node) -> Settings {
        let mut settings = Settings::default();
        for member in tree.members() {
            let outcome = settings.set(member);
            settings.skip_on_error(outcome);
        }
        if !settings.faults.is_empty() {
            // A skipped setting could let errors through, so this rule cannot be switched off.
            settings.rules.remove(Rule::SettingsInvalid.id());
        }
        settings
    }

    fn skip_on_error(&mut self, outcome: Result<(), Fault>) {
        self.faults.extend(outcome.err().map(|it| it.in_file(SETTINGS_PATH)));
    }

    fn set(&mut self, Member { key, key_span, value }: &Member) -> Result<(), Fault> {
        match key.as_str() {
            "rules" => {
                value.deserialize::<BTreeMap<String, IgnoredAny>>()?;
                for rule in value.members() {
                    let outcome = level(rule).map(|it| _ = self.rules.insert(rule.key.clone(), it));
                    self.skip_on_error(outcome);
                }
            }
            "citations" => {
                value.deserialize::<Vec<IgnoredAny>>()?;
                for item in value.list().unwrap_or_default() {
                    let outcome = glob(item).map(|it| self.citations.push(it));
                    self.skip_on_error(outcome);
                }
            }
            "inline_stamps" => self.inline_stamps = Some(value.deserialize()?),
            "summary_length" => self.summary_length = band(value)?,
            "rule_files" => self.rule_files = rule_files(value)?,
            _ => return Err(Fault::unknown_field(key, &KEYS).at(*key_span)),
        }
        Ok(())
    }
}

fn level(Member { key, key_span, value }: &Member) -> Result<Level, Fault> {
    if Rule::from_id(key).is_none() {
        let nearest = suggest::nearest(key, Rule::ALL.iter().map(|it| it.id()));
        let remedy = offer(nearest, "`headwater rule` lists them");
        return Err(Fault::new(format!("`{key}` is no rule"), remedy).at(*key_span));
    }
    value.deserialize()
}

fn glob(node: &Node) -> Result<String, Fault> {
    let (written, remedy): (String, _) =
        (node.deserialize()?, "write the glob from the repository root");
    path::normalize(&written)
        .map_err(|why| Fault::new(format!("`{written}` {why}"), remedy).at(node.span))
}

fn band(node: &Node) -> Result<Band, Fault> {
    let band @ Band { min, max } = node.deserialize()?;
    if min > max {
        let message = format!("no length lies between {min} and {max}");
        return Err(Fault::new(message, "make `min` less than `max`").at(node.span));
    }
    Ok(band)
}

fn rule_files(node: &Node) -> Result<Option<RuleFiles>, Fault> {
    let wanted: Option<RuleFiles> = node.deserialize()?;
    if wanted.as_ref().is_some_and(|it| it.budget.is_none()) {
        let remedy = format!("add `{}`, in bytes", Budget::EXAMPLE);
        return Err(Fault::new("`rule_files` has no budget", remedy).at(node.span));
    }
    Ok(wanted)
}
