//! `.headwater/harness.yml`, the one configuration file of the harness.

mod guards;
mod prove;

use headwater_engine::files::entry_kind;
use headwater_engine::{Db, Fault, Source, yaml};
use serde::Deserialize;

pub use guards::Guard;
pub(crate) use guards::{Addresses, Exception};
use guards::{Measurement, Reach};
pub(crate) use prove::{Mutation, Prove};

pub const CONFIG_PATH: &str = ".headwater/harness.yml";
const VERSION: u32 = 1;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "version")]
    _version: u32,
    /// By the noun that a ledger row counts.
    #[serde(default)]
    pub(crate) measurements: indexmap::IndexMap<String, Measurement>,
    /// The revision that a branch is compared with, in place of the default branch.
    pub(crate) base: Option<String>,
    /// The guards that run when none is named.
    #[serde(default = "Guard::all")]
    pub guards: Vec<Guard>,
    /// The service addresses that have to be loopback.
    #[serde(default)]
    pub(crate) local: Addresses,
    pub(crate) reach: Option<Reach>,
    #[serde(default)]
    pub(crate) prove: Prove,
}

impl Config {
    /// Without the file, every setting has its default.
    pub fn load(db: &dyn Db) -> Result<Config, Fault> {
        let text = match entry_kind(db, CONFIG_PATH) {
            Some(_) => Source::at(db, CONFIG_PATH).text(db).map_err(|it| it.fault()),
            None => Ok("version: 1"),
        };
        text.and_then(Config::parse).map_err(|it| it.in_file(CONFIG_PATH))
    }

    pub(crate) fn parse(text: &str) -> Result<Config, Fault> {
        let tree = yaml::parse(text)?;
        tree.expect_version(VERSION)?;
        tree.deserialize()
    }
}
