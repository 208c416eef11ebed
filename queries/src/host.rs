//! The coding agents that Headwater works with.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Host {
    ClaudeCode,
    Codex,
    Cursor,
    Copilot,
}

impl Host {
    pub const ALL: &[Host] = &[Host::ClaudeCode, Host::Codex, Host::Cursor, Host::Copilot];

    /// As the settings, the command line and the hooks spell it.
    pub fn name(self) -> &'static str {
        match self {
            Host::ClaudeCode => "claude-code",
            Host::Codex => "codex",
            Host::Cursor => "cursor",
            Host::Copilot => "copilot",
        }
    }
}
