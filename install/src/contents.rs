//! Each target as a list of pieces.

use headwater_engine::Fault;
use headwater_queries::host::Host;
use serde_json::json;

use crate::piece::Piece;
use crate::receipt::Receipt;
use crate::scripts::GATE;
use crate::site::Site;
use crate::target::Target;
use crate::{harness, hosts, kit, orchestration, workflow};

/// Targets may share a piece. It is placed once, and stays while one of them is installed.
pub(crate) fn pieces(
    target: Target,
    site: &Site<'_>,
    receipt: &Receipt,
) -> Result<Vec<Piece>, Fault> {
    let gate = vec![
        Piece::file(GATE, include_str!("../kit/hooks/gate.sh")),
        // A shell cannot run a script that was checked out with CRLF.
        Piece::file(".headwater/hooks/.gitattributes", "*.sh text eol=lf\n"),
    ];
    let hook =
        |name: &str| Piece::GitHook { name: name.into(), runs_guards: receipt.has_harness() };
    // A merge without conflicts runs the second hook in place of the first.
    let git_hooks = vec![hook("pre-commit"), hook("pre-merge-commit")];
    let rules = Vec::from_iter(
        target.has_rule_files().then(|| Piece::RuleHost { name: target.to_string() }),
    );
    Ok(match target.host() {
        Some(host) => [
            gate,
            hosts::pieces(host),
            rules,
            server(host, site)?,
            kit::pieces(host, receipt, site)?,
        ]
        .concat(),
        None if target == Target::Git => [gate, git_hooks].concat(),
        None if target == Target::Orchestration => orchestration::pieces(),
        None if target == Target::Harness => {
            [gate, git_hooks, harness::pieces(site, receipt)?].concat()
        }
        None => vec![workflow::piece(site, receipt.origin.as_ref())?],
    })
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
