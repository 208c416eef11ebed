//! The names of the guards, and their sections of the configuration.

use std::collections::BTreeMap;
use std::str::FromStr;

use headwater_engine::{parse_day, suggest};
use headwater_queries::check::Rule;
use jiff::civil::Date;
use serde::{Deserialize, Deserializer, de};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Guard {
    Map,
    Ledger,
    Plan,
    Reach,
    Hazards,
    Local,
}

impl Guard {
    pub fn all() -> Vec<Guard> {
        use Guard::*;
        vec![Map, Ledger, Plan, Reach, Hazards, Local]
    }

    pub fn name(self) -> &'static str {
        self.rule().id().trim_start_matches("guard.")
    }

    pub fn rule(self) -> Rule {
        match self {
            Guard::Map => Rule::GuardMap,
            Guard::Ledger => Rule::GuardLedger,
            Guard::Plan => Rule::GuardPlan,
            Guard::Reach => Rule::GuardReach,
            Guard::Hazards => Rule::GuardHazards,
            Guard::Local => Rule::GuardLocal,
        }
    }
}

impl FromStr for Guard {
    type Err = String;

    fn from_str(name: &str) -> Result<Guard, String> {
        let named = Guard::all().into_iter().find(|it| it.name().eq_ignore_ascii_case(name));
        let names = || suggest::alternatives(Guard::all().into_iter().map(Guard::name));
        named.ok_or_else(|| format!("a guard is one of {}", names()))
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Measurement {
    /// Shell code whose last line of output has one number.
    pub(crate) command: String,
    /// In seconds.
    pub(crate) timeout: Option<u32>,
}

/// A list of rules, and its limits.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Constitution {
    pub(crate) path: String,
    pub(crate) rules: u32,
    pub(crate) bytes: u32,
}

/// What needs no row in a ledger.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Exempt {
    /// Each a part of a name or an address.
    pub(crate) authors: Vec<String>,
    pub(crate) reverts: bool,
    pub(crate) paths: Vec<String>,
}

impl Default for Exempt {
    fn default() -> Exempt {
        Exempt { authors: vec!["[bot]".into()], reverts: true, paths: Vec::new() }
    }
}

/// Where a suite finds the addresses of its services.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Addresses {
    pub(crate) env: Vec<String>,
    /// The keys of each dotenv file.
    pub(crate) dotenv: BTreeMap<String, Vec<String>>,
}

/// The `reach:` section of the configuration.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reach {
    pub(crate) exceptions: Option<Vec<Exception>>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Exception {
    pub(crate) path: String,
    #[serde(deserialize_with = "day")]
    pub(crate) since: Date,
    pub(crate) reason: Option<String>,
}

fn day<'de, D: Deserializer<'de>>(from: D) -> Result<Date, D::Error> {
    let text = String::deserialize(from)?;
    parse_day(&text).ok_or_else(|| de::Error::custom(format!("`{text}` is no YYYY-MM-DD date")))
}
