//! The commands, agents and skills of a run, where each host reads them.

use headwater_engine::{Fault, git};
use headwater_harness::run::{DOCTRINE, SETTINGS_PATH};
use headwater_queries::host::Host;
use serde_json::Value;

use crate::hosts::stage_pieces;
use crate::kit;
use crate::piece::Piece;
use crate::receipt::Receipt;
use crate::site::Site;

macro_rules! definitions {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../kit/orchestration/", $name, ".md")))),*]
    };
}

/// For Claude Code, and for each other installed host that has subagents.
pub(crate) fn pieces(receipt: &Receipt) -> Vec<Piece> {
    let others = receipt
        .targets
        .iter()
        .filter_map(|it| it.host())
        .filter(|it| matches!(it, Host::Codex | Host::Copilot));
    let hosts = [Host::ClaudeCode].into_iter().chain(others);
    let commands = definitions!("next-run", "next")
        .map(|(name, text)| (name, text.replace("{doctrine}", DOCTRINE)));
    let agents = definitions!(
        "hw-queue",
        "hw-adjudicate",
        "hw-iterate",
        "hw-build",
        "hw-verify",
        "hw-integrate",
        "headwater-product-owner"
    );
    let mut pieces = Vec::new();
    for host in hosts {
        let is_claude = host == Host::ClaudeCode;
        let folder = if is_claude { ".claude" } else { ".agents" };
        let skill = |name: &str, text: String| {
            Piece::file(format!("{folder}/skills/{name}/SKILL.md"), text)
        };
        for (name, text) in &commands {
            pieces.push(match is_claude {
                true => Piece::file(format!(".claude/commands/{name}.md"), text),
                false => skill(
                    name,
                    portable(text, &["description"]).replacen(
                        "---\n",
                        &format!("---\nname: {name}\n"),
                        1,
                    ),
                ),
            });
        }
        for (name, text) in agents {
            let text = match host {
                Host::ClaudeCode => text.to_owned(),
                // It knows Claude Code's names for its tools.
                Host::Copilot => portable(text, &["name", "description", "tools"]),
                _ => portable(text, &["name", "description"]),
            };
            pieces.push(kit::agent(host, true, (name, &text)));
        }
        pieces.push(kit::agent(host, true, kit::MAINTAINER));
        pieces.extend(
            definitions!("hw-run-policy", "hw-verification-bar")
                .map(|(name, text)| skill(name, text.into())),
        );
        pieces.extend(is_claude.then(stage_pieces).into_iter().flatten());
    }
    pieces
}

/// A definition with only these keys. The skills that it would have been given, it is told to read.
fn portable(text: &str, keys: &[&str]) -> String {
    let (header, body) = text.split_once("\n---\n").unwrap_or_default();
    let members = || header.lines().filter_map(|it| it.split_once(": "));
    let kept: String = members()
        .filter(|it| keys.contains(&it.0))
        .map(|(key, it)| format!("{key}: {it}\n"))
        .collect();
    let skills = members().find(|it| it.0 == "skills").map(|it| it.1.trim_matches(['[', ']']));
    let skills = skills.map(|it| format!("\nFirst read these skills: {it}.\n")).unwrap_or_default();
    format!("---\n{kept}---\n{skills}{}", body.replace("$ARGUMENTS", "the one that was named"))
}

impl Site<'_> {
    /// The settings are the user's from then on, so they are no piece.
    pub(crate) fn seed_orchestration(&mut self) -> Result<(), Fault> {
        if self.read(SETTINGS_PATH)?.is_some() {
            return Ok(());
        }
        let exists = |name| {
            git::text(self.root, &["show-ref", "--verify", &format!("refs/heads/{name}")]).is_ok()
        };
        let usual = ["main", "master"].into_iter().find(|&it| exists(it)).map(str::to_owned);
        let current =
            || git::text(self.root, &["branch", "--show-current"]).ok().filter(|it| !it.is_empty());
        let trunk = Value::from(usual.or_else(current).unwrap_or_else(|| "main".into()));
        let text = include_str!("../kit/orchestration/orchestration.yml");
        self.write(SETTINGS_PATH, Some(text.replace("trunk: main", &format!("trunk: {trunk}"))))
    }
}
