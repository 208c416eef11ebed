//! `.headwater/orchestration.yml`.

use std::{fs, io};

use camino::Utf8Path;
use headwater_engine::{Fault, yaml};
use serde::Deserialize;

pub const SETTINGS_PATH: &str = ".headwater/orchestration.yml";
const VERSION: u32 = 1;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(rename = "version")]
    _version: u32,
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
    /// Starts one parent session. There is no default, since a session costs money.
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
            _version: VERSION,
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
        let path = root.join(SETTINGS_PATH);
        match fs::read_to_string(&path) {
            Ok(text) => Settings::parse(&text).map_err(|it| it.in_file(SETTINGS_PATH)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Settings::default()),
            Err(error) => Err(Fault::cannot("read", &path)(error)),
        }
    }

    fn parse(text: &str) -> Result<Settings, Fault> {
        let tree = yaml::parse(text)?;
        tree.expect_version(VERSION)?;
        tree.deserialize()
    }
}
