//! `.headwater/recorder.yml`: the host, or the command, that starts an agent.

use std::env;
use std::process::Command;
use std::time::Duration;

use camino::Utf8Path;
use headwater_engine::yaml::Node;
use headwater_engine::{Fault, Span, settings};
use headwater_queries::host::Host;
use serde::Deserialize;

use super::cost::Cost;

pub(super) const AGENT_PATH: &str = ".headwater/recorder.yml";
const MAX_TURNS: &str = "{max_turns}";
const BUDGET: &str = "{budget_usd}";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Agent {
    /// Supplies the default command. With it, the recorder can enforce a turn cap itself.
    host: Option<Host>,
    /// For a host whose events do not name it.
    pub(super) model: Option<String>,
    #[serde(default)]
    pub(super) command: Vec<String>,
    #[serde(default = "default_timeout")]
    timeout_seconds: u32,
}

fn default_timeout() -> u32 {
    900
}

impl Agent {
    pub(super) fn load(root: &Utf8Path, max_turns: Option<u32>) -> Result<Agent, Fault> {
        settings::load_from_disk(root, AGENT_PATH, |it| Agent::read(it, max_turns))?.ok_or_else(
            || {
                let remedy =
                    "create this file with `version: 1` and `host: claude-code`, `codex` or `copilot`";
                Fault::new("no agent command is configured, and there is no default", remedy)
                    .in_file(AGENT_PATH)
            },
        )
    }

    fn read(tree: &Node, max_turns: Option<u32>) -> Result<Agent, Fault> {
        let refuse = |key, message: &str, remedy: &str| {
            let span = tree.get(key).map_or(Span::WHOLE_FILE, |it| it.span);
            Err(Fault::new(message, remedy).at(span))
        };
        let mut agent: Agent = tree.deserialize()?;
        if agent.command.is_empty() {
            let usual = match agent.host {
                Some(Host::ClaudeCode) => {
                    "claude -p --output-format stream-json --verbose --permission-mode acceptEdits --max-turns {max_turns} --max-budget-usd {budget_usd}"
                }
                Some(Host::Codex) => "codex exec --json --sandbox workspace-write",
                Some(Host::Copilot) => "copilot -p {prompt} --output-format json --allow-all-tools",
                Some(Host::Cursor) | None => "",
            };
            let model =
                agent.model.iter().filter(|_| !usual.is_empty()).flat_map(|it| ["--model", it]);
            agent.command = usual.split_whitespace().chain(model).map(str::to_owned).collect();
        }
        let passes_cap = agent.host.is_some() || agent.passes_cap();
        if agent.command.is_empty() {
            refuse("command", "the command is empty", "name the program, then its arguments")
        } else if agent.timeout_seconds == 0 {
            refuse("timeout_seconds", "`timeout_seconds` is 0", "write 1 or more")
        } else if max_turns.is_some() && !passes_cap {
            let message = "the tier has a turn cap, which this command does not pass on";
            refuse("command", message, "add `--max-turns, \"{max_turns}\"` to it")
        } else {
            Ok(agent)
        }
    }

    pub(super) fn passes_cap(&self) -> bool {
        self.command.iter().any(|it| it.contains(MAX_TURNS))
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_seconds.into())
    }

    /// The command for a session in `workspace`, which may spend what is `left`.
    pub(super) fn command(
        &self,
        root: &Utf8Path,
        workspace: &Utf8Path,
        max_turns: Option<u32>,
        left: Cost,
        prompt: &str,
    ) -> Command {
        // One command serves every tier, so a tier with no cap gets one that is never reached.
        let turns = max_turns.unwrap_or(1_000_000).to_string();
        let fill = |it: &String| {
            it.replace(MAX_TURNS, &turns)
                .replace(BUDGET, &left.dollars())
                .replace("{prompt}", prompt)
        };
        let program = &self.command[0];
        // The arm may lack a wrapper script, so it is run from the repository.
        let program = if program.contains('/') { root.join(program) } else { program.into() };
        let mut command = inside(workspace, program.as_str());
        command.args(self.command[1..].iter().map(fill));
        command
    }
}

/// A program in `workspace`, without the variables that point back to the repository.
pub(super) fn inside(workspace: &Utf8Path, program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|it| it.starts_with("GIT_")) {
            command.env_remove(name);
        }
    }
    command.env_remove("OLDPWD").env_remove("CLAUDE_PROJECT_DIR");
    command.current_dir(workspace).env("PWD", workspace);
    command
}
