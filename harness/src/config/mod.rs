//! `.headwater/harness.yml`, the one configuration file of the harness.

mod guards;
mod prove;

use headwater_engine::yaml::Node;
use headwater_engine::{Db, Fault, settings};
use serde::Deserialize;

pub use guards::Guard;
pub(crate) use guards::{Addresses, Constitution, Exception};
use guards::{Exempt, Measurement, Reach};
pub(crate) use prove::{Mutation, Prove};

pub const CONFIG_PATH: &str = ".headwater/harness.yml";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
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
    pub(crate) constitution: Option<Constitution>,
    #[serde(default)]
    pub(crate) exempt: Exempt,
    pub(crate) reach: Option<Reach>,
    #[serde(default)]
    pub(crate) prove: Prove,
}

impl Config {
    /// Without the file, every setting has its default.
    pub fn load(db: &dyn Db) -> Result<Config, Fault> {
        let config = settings::load(db, CONFIG_PATH, Node::deserialize)?;
        config.map_or_else(|| Node::empty_map().deserialize(), Ok)
    }
}
