//! `.headwater/orchestration.yml`.

use camino::Utf8Path;
use headwater_engine::yaml::Node;
use headwater_engine::{Fault, settings};
use headwater_queries::host::Host;
use serde::Deserialize;

pub const SETTINGS_PATH: &str = ".headwater/orchestration.yml";

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub(crate) board: BackEnd,
    pub(crate) trunk: String,
    /// The folder of the local board.
    pub(crate) issues: String,
    /// How many issues the parent keeps in flight.
    pub width: u32,
    pub build: Option<String>,
    pub test: Option<String>,
    pub regenerate: Option<String>,
    /// For each of those commands, in seconds.
    pub(crate) timeout: u32,
    pub(crate) supervise: Supervision,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BackEnd {
    Local,
    Github,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Supervision {
    pub(crate) host: Host,
    /// Starts one parent session, in place of the host's own command.
    pub(crate) command: Option<String>,
    pub(crate) context_tokens: u32,
    pub(crate) merges: u32,
    pub(crate) budget_cents: Option<u32>,
    pub(crate) max_sessions: Option<u32>,
    /// How many sessions in a row may move no issue.
    pub(crate) stalls: u32,
    /// For one session, in seconds.
    pub(crate) timeout: u32,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            board: BackEnd::Local,
            trunk: "main".into(),
            issues: ".headwater/issues".into(),
            width: 3,
            build: None,
            test: None,
            regenerate: None,
            timeout: 3600,
            supervise: Supervision::default(),
        }
    }
}

impl Default for Supervision {
    fn default() -> Supervision {
        Supervision {
            host: Host::ClaudeCode,
            command: None,
            context_tokens: 130_000,
            merges: 4,
            budget_cents: None,
            max_sessions: None,
            stalls: 2,
            timeout: 6 * 3600,
        }
    }
}

impl Settings {
    /// Without the file, every setting has its default.
    pub fn load(root: &Utf8Path) -> Result<Settings, Fault> {
        Ok(settings::load_from_disk(root, SETTINGS_PATH, Node::deserialize)?.unwrap_or_default())
    }
}
