//! What Headwater can be installed into.

use std::fmt;

use headwater_queries::host::Host;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    ClaudeCode,
    Codex,
    Cursor,
    Copilot,
    Git,
    Github,
    Harness,
    Orchestration,
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Target {
    pub const ALL: &[Target] = &[
        Target::ClaudeCode,
        Target::Codex,
        Target::Cursor,
        Target::Copilot,
        Target::Git,
        Target::Github,
        Target::Harness,
        Target::Orchestration,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Target::ClaudeCode => Host::ClaudeCode.name(),
            Target::Codex => Host::Codex.name(),
            Target::Cursor => Host::Cursor.name(),
            Target::Copilot => Host::Copilot.name(),
            Target::Git => "git",
            Target::Github => "github",
            Target::Harness => "harness",
            Target::Orchestration => "orchestration",
        }
    }

    pub(crate) fn host(self) -> Option<Host> {
        match self {
            Target::ClaudeCode => Some(Host::ClaudeCode),
            Target::Codex => Some(Host::Codex),
            Target::Cursor => Some(Host::Cursor),
            Target::Copilot => Some(Host::Copilot),
            Target::Git | Target::Github | Target::Harness | Target::Orchestration => None,
        }
    }

    pub fn has_workflow(self) -> bool {
        matches!(self, Target::Github | Target::Harness)
    }
}
