//! Each target as a list of pieces.

use headwater_engine::{Fault, git, without_bom};
use headwater_queries::host::Host;
use serde_json::json;

use crate::piece::Piece;
use crate::receipt::Receipt;
use crate::scripts::GATE;
use crate::site::{Site, real_path};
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
        Piece::file(".headwater/hooks/find.sh", include_str!("../kit/hooks/find.sh")),
        // A shell cannot run a script that was checked out with CRLF.
        Piece::file(".headwater/hooks/.gitattributes", "*.sh text eol=lf\n"),
    ];
    let hook =
        |name: &str| Piece::GitHook { name: name.into(), runs_guards: receipt.has_harness() };
    // A merge without conflicts runs the second hook in place of the first.
    let git_hooks = vec![hook("pre-commit"), hook("pre-merge-commit")];
    let pieces = match target.host() {
        Some(host) => [
            gate,
            hosts::pieces(host),
            vec![Piece::RuleHost { name: target.to_string() }],
            server(host, site)?,
            kit::pieces(host, receipt, site)?,
        ]
        .concat(),
        None if target == Target::Git => [gate, git_hooks].concat(),
        None if target == Target::Orchestration => [gate, orchestration::pieces(receipt)].concat(),
        None if target == Target::Harness => {
            [gate, git_hooks, harness::pieces(site, receipt)?].concat()
        }
        None => vec![workflow::piece(site, receipt.origin.as_ref())?],
    };
    pieces.into_iter().map(|it| at_real_path(it, site)).collect()
}

/// Hosts often share a folder through a link, and then one file serves both.
fn at_real_path(mut piece: Piece, site: &Site<'_>) -> Result<Piece, Fault> {
    let (Piece::File { path, .. }
    | Piece::Member { path, .. }
    | Piece::Item { path, .. }
    | Piece::Block { path, .. }) = &piece
    else {
        return Ok(piece);
    };
    let real = real_path(&site.root.join(path));
    if !real.starts_with(git::top(site.root).as_deref().unwrap_or(site.root)) {
        let message =
            format!("a link leads out of the repository, to {real}, so nothing was written");
        return Err(Fault::new(message, "replace the link by a copy").in_file(path));
    }
    if let (Piece::File { path, .. }, Ok(inside)) = (&mut piece, real.strip_prefix(site.root)) {
        *path = inside.as_str().replace('\\', "/");
    }
    Ok(piece)
}

fn server(host: Host, site: &Site<'_>) -> Result<Vec<Piece>, Fault> {
    const LAUNCHER: &str = ".headwater/hooks/mcp.sh";
    // What a project installs for itself is not on a host's PATH.
    let lists_us =
        |name| site.read(name).ok().flatten().is_some_and(|it| it.contains("headwater-docs"));
    let manifests = ["package.json", "pyproject.toml", "requirements.txt", "requirements-dev.txt"];
    let (entry, launcher) = match manifests.into_iter().any(lists_us) {
        true => (
            json!({"type": "stdio", "command": "sh", "args": [LAUNCHER]}),
            Some(Piece::file(LAUNCHER, include_str!("../kit/hooks/mcp.sh"))),
        ),
        false => {
            (json!({"type": "stdio", "command": "headwater", "args": ["mcp", "--watch"]}), None)
        }
    };
    let member = |file| Some(Piece::member(file, &["mcpServers", "headwater"], entry.clone()));
    let registration = match host {
        Host::ClaudeCode | Host::Copilot => member(".mcp.json"),
        Host::Cursor => member(".cursor/mcp.json"),
        Host::Codex => {
            // TOML allows a table only once, so one that the user wrote wins.
            let (file, table) = (".codex/config.toml", "[mcp_servers.headwater]");
            let args = entry["args"].to_string().replace(',', ", ");
            let text = format!("{table}\ncommand = {}\nargs = {args}", entry["command"]);
            let (users, parse) =
                (site.users_text(file)?, |it: &str| without_bom(it).parse::<toml::Table>());
            let is_theirs = parse(&users).is_ok_and(|it| {
                it.get("mcp_servers").is_some_and(|it| it.get("headwater").is_some())
            });
            if !is_theirs && let Err(error) = parse(&format!("{users}\n{text}")) {
                let message =
                    format!("cannot add `{table}`, so nothing was written: {}", error.message());
                let remedy = "fix the TOML, and give each server a table of its own";
                return Err(Fault::new(message, remedy).in_file(file));
            }
            (!is_theirs).then(|| Piece::block(file, text))
        }
    };
    Ok(launcher.into_iter().chain(registration).collect())
}
