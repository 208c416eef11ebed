//! The hooks of each agent host: what is registered, and how `doctor` tries it.

use camino::Utf8Path;
use headwater_queries::host::Host;
use serde_json::{Value, json};

use crate::piece::Piece;
use crate::scripts::ORIENT;

/// The name and text of each script in `.headwater/hooks/`, beside `gate.sh`.
const SCRIPTS: &[(&str, &str)] = &[
    ("host.sh", include_str!("../kit/hooks/host.sh")),
    ("session.sh", include_str!("../kit/hooks/session.sh")),
    ("intent.sh", include_str!("../kit/hooks/intent.sh")),
    ("read.sh", include_str!("../kit/hooks/read.sh")),
    ("write.sh", include_str!("../kit/hooks/write.sh")),
    ("merge.sh", include_str!("../kit/hooks/merge.sh")),
    ("review.sh", include_str!("../kit/hooks/review.sh")),
];

/// Room for a first run, which has no cache.
const TIMEOUT_SECONDS: u32 = 30;
/// Longer, because a host lets the call through after a time-out.
const ORIENT_TIMEOUT_SECONDS: u32 = 120;

struct Hook {
    event: &'static str,
    /// The tools that it is for, joined by `|`.
    tools: Option<&'static str>,
    script: &'static str,
}

fn hooks(host: Host) -> Vec<Hook> {
    let on = |event, script| Hook { event, tools: None, script };
    let tool = |event, tools, script| Hook { event, tools: Some(tools), script };
    match host {
        Host::ClaudeCode => vec![
            on("SessionStart", "session"),
            on("UserPromptSubmit", "intent"),
            tool("PreToolUse", "Read", "read"),
            tool("PreToolUse", "Write|Edit|NotebookEdit", "write"),
            tool("PostToolUse", "Write|Edit|NotebookEdit", "write"),
            tool("PostToolUse", "Bash", "merge"),
            // A merge that stops exits 1, unless a pipe hides that.
            tool("PostToolUseFailure", "Bash", "merge"),
            on("Stop", "review"),
        ],
        Host::Codex => vec![
            on("SessionStart", "session"),
            on("UserPromptSubmit", "intent"),
            tool("PreToolUse", "apply_patch|Edit|Write", "write"),
            tool("PostToolUse", "apply_patch|Edit|Write", "write"),
            tool("PostToolUse", "Bash", "merge"),
            on("Stop", "review"),
        ],
        Host::Cursor => vec![
            on("sessionStart", "session"),
            tool("preToolUse", "Write", "write"),
            tool("postToolUse", "Read", "read"),
            tool("postToolUse", "Write|Delete", "write"),
            tool("postToolUse", "Shell", "merge"),
            on("stop", "review"),
        ],
        Host::Copilot => vec![
            on("sessionStart", "session"),
            on("userPromptTransformed", "intent"),
            tool("preToolUse", "create|apply_patch", "write"),
            tool("postToolUse", "view", "read"),
            tool("postToolUse", "create|edit|apply_patch", "write"),
            tool("postToolUse", "bash", "merge"),
            on("agentStop", "review"),
        ],
    }
}

/// The shell line that runs a script of ours, whose path starts at the root.
fn launch(host: Host, script: &str, event: &str) -> String {
    let name = host.name();
    match host {
        Host::ClaudeCode => {
            format!(r#"sh "${{CLAUDE_PROJECT_DIR:-.}}/{script}" {name} {event}"#)
        }
        Host::Cursor => format!("sh {script} {name} {event}"),
        // These may start in a subfolder, and name the root in no variable.
        Host::Codex | Host::Copilot => format!(
            r#"sh -c 'd=$PWD; until [ -d "$d/.headwater" ] || [ -e "$d/.git" ] || [ "$d" = "${{d%/*}}" ]; do d=${{d%/*}}; done; exec sh "$d/{script}" {name} {event}'"#
        ),
    }
}

/// It exits 0 even if the script is gone, since a host may take a failure for a refusal.
fn command(host: Host, Hook { event, script, .. }: &Hook) -> String {
    launch(host, &format!(".headwater/hooks/{script}.sh"), event) + " 2>/dev/null || true"
}

/// An item of the list at `hooks.EVENT` in the host's hook file.
fn entry(host: Host, command: &str, timeout: u32) -> Value {
    match host {
        Host::ClaudeCode | Host::Codex => {
            json!({"hooks": [{"type": "command", "command": command, "timeout": timeout}]})
        }
        Host::Cursor => json!({"command": command, "timeout": timeout}),
        Host::Copilot => json!({"type": "command", "bash": command, "timeoutSec": timeout}),
    }
}

/// The pieces that put each entry under its event.
fn register<'a>(host: Host, entries: impl Iterator<Item = (&'a str, Value)>) -> Vec<Piece> {
    let (file, has_version) = match host {
        Host::ClaudeCode => (".claude/settings.json", false),
        Host::Codex => (".codex/hooks.json", false),
        Host::Cursor => (".cursor/hooks.json", true),
        Host::Copilot => (".github/hooks/headwater.json", true),
    };
    let version = has_version.then(|| Piece::member(file, &["version"], json!(1)));
    let item = |(event, entry)| Piece::item(file, &["hooks", event], entry);
    version.into_iter().chain(entries.map(item)).collect()
}

/// The scripts, and their entries in the host's hook file.
pub(crate) fn pieces(host: Host) -> Vec<Piece> {
    let script =
        |&(name, text): &(&str, &str)| Piece::file(format!(".headwater/hooks/{name}"), text);
    let listed = |hook: Hook| {
        let mut entry = entry(host, &command(host, &hook), TIMEOUT_SECONDS);
        if let Some(tools) = hook.tools {
            entry["matcher"] = tools.into();
        }
        (hook.event, entry)
    };
    SCRIPTS.iter().map(script).chain(register(host, hooks(host).into_iter().map(listed))).collect()
}

/// The entries that ask the orientation gate. None has a matcher, since a tool that we have not
/// heard of may write too.
pub(crate) fn orientation_pieces(host: Host) -> Vec<Piece> {
    let events = match host {
        Host::ClaudeCode | Host::Codex => ["SessionStart", "PreToolUse"],
        Host::Cursor | Host::Copilot => ["sessionStart", "preToolUse"],
    };
    register(host, events.into_iter().map(|event| {
        // It exits 2 if the script is gone, where the shell's own status would let the call through.
        let run = launch(host, ORIENT, event);
        let command = format!(
            r#"[ "$HEADWATER_ORIENT" = off ] || {run} || {{ echo 'The orientation gate failed. HEADWATER_ORIENT=off turns it off.' >&2; exit 2; }}"#
        );
        (event, entry(host, &command, ORIENT_TIMEOUT_SECONDS))
    }))
}

/// One call of a hook as its host would make it. `doctor` runs it with `sh -c` in the root, with
/// `CLAUDE_PROJECT_DIR` set.
pub(crate) struct Sample {
    /// The script and its event.
    pub(crate) event: String,
    pub(crate) command: String,
    pub(crate) payload: Value,
    /// Text that the answer has to hold.
    pub(crate) expects: &'static str,
}

pub(crate) fn samples(host: Host, root: &Utf8Path) -> Vec<Sample> {
    let sample = |hook: Hook| Sample {
        event: format!("{} ({})", hook.script, hook.event),
        // Silence is often the right answer, so the script is asked to say that it got one.
        command: format!("export HEADWATER_PROBE=1; {}", command(host, &hook)),
        payload: payload(host, &hook, root),
        expects: "headwater answered",
    };
    hooks(host).into_iter().map(sample).collect()
}

fn payload(host: Host, hook: &Hook, root: &Utf8Path) -> Value {
    let (cwd, file) = (root.as_str(), root.join("README.md").into_string());
    let input = match (host, hook.script) {
        (_, "merge") => json!({"command": "git merge"}),
        (Host::Codex, _) => json!({"command": "*** Update File: README.md"}),
        (Host::Copilot, _) => json!({"path": file}),
        (Host::ClaudeCode | Host::Cursor, _) => json!({"file_path": file}),
    };
    let mut payload = match host {
        Host::Cursor => json!({"conversation_id": "0", "workspace_roots": [cwd], "loop_count": 0}),
        _ => json!({"cwd": cwd, "prompt": "read the manual", "stop_hook_active": false}),
    };
    payload[if host == Host::Copilot { "toolArgs" } else { "tool_input" }] = input;
    payload
}
