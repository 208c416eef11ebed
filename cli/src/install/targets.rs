//! Each target as a list of pieces.

use std::fmt;

use clap::ValueEnum;
use headwater_engine::Fault;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::hosts::{self, Host};
use super::piece::Piece;
use super::receipt::Receipt;
use super::site::Site;
use super::{harness, kit, orchestration, workflow};

pub(super) const GATE: &str = ".headwater/hooks/gate.sh";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Target {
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
        self.to_possible_value().map_or(Ok(()), |it| f.write_str(it.get_name()))
    }
}

impl Target {
    pub(super) fn host(self) -> Option<Host> {
        match self {
            Target::ClaudeCode => Some(Host::ClaudeCode),
            Target::Codex => Some(Host::Codex),
            Target::Cursor => Some(Host::Cursor),
            Target::Copilot => Some(Host::Copilot),
            Target::Git | Target::Github | Target::Harness | Target::Orchestration => None,
        }
    }

    pub(crate) fn has_workflow(self) -> bool {
        matches!(self, Target::Github | Target::Harness)
    }

    /// Codex has no rules by path.
    pub(super) fn has_rule_files(self) -> bool {
        self.host().is_some_and(|it| it != Host::Codex)
    }

    /// Targets may share a piece. It is placed once, and stays while one of them is installed.
    pub(super) fn pieces(self, site: &Site<'_>, receipt: &Receipt) -> Result<Vec<Piece>, Fault> {
        let gate = vec![
            Piece::file(GATE, include_str!("../../kit/hooks/gate.sh")),
            // A shell cannot run a script that was checked out with CRLF.
            Piece::file(".headwater/hooks/.gitattributes", "*.sh text eol=lf\n"),
        ];
        let hook =
            |name: &str| Piece::GitHook { name: name.into(), runs_guards: receipt.has_harness() };
        // A merge without conflicts runs the second hook in place of the first.
        let git_hooks = vec![hook("pre-commit"), hook("pre-merge-commit")];
        let rules = Vec::from_iter(
            self.has_rule_files().then(|| Piece::RuleHost { name: self.to_string() }),
        );
        Ok(match self.host() {
            Some(host) => [
                gate,
                hosts::pieces(host),
                rules,
                server(host, site)?,
                kit::pieces(host, receipt, site)?,
            ]
            .concat(),
            None if self == Target::Git => [gate, git_hooks].concat(),
            None if self == Target::Orchestration => orchestration::pieces(),
            None if self == Target::Harness => {
                [gate, git_hooks, harness::pieces(site, receipt)?].concat()
            }
            None => vec![workflow::piece(site, receipt.origin.as_ref())?],
        })
    }
}

fn server(host: Host, site: &Site<'_>) -> Result<Vec<Piece>, Fault> {
    let entry = json!({"type": "stdio", "command": "headwater", "args": ["mcp", "--watch"]});
    let member = |file| Ok(vec![Piece::member(file, &["mcpServers", "headwater"], entry.clone())]);
    match host {
        Host::ClaudeCode | Host::Copilot => member(".mcp.json"),
        Host::Cursor => member(".cursor/mcp.json"),
        Host::Codex => {
            // TOML allows a table only once, so one that the user wrote wins.
            let (file, table) = (".codex/config.toml", "[mcp_servers.headwater]");
            let text = format!("{table}\ncommand = {}\nargs = {}", entry["command"], entry["args"]);
            let is_theirs = site
                .users_text(file)?
                .lines()
                .any(|it| it.replace(['"', ' '], "").starts_with(table));
            Ok(Vec::from_iter((!is_theirs).then(|| Piece::block(file, text))))
        }
    }
}
