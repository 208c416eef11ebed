//! The hooks of each agent host: what is registered, and how `doctor` tries it.

use camino::Utf8Path;
use headwater_queries::host::Host;
use serde_json::{Value, json};

use crate::piece::Piece;
use crate::scripts::{GATE, ORIENT};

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
            tool("PostToolUse", "Bash", "read"),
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
            tool("PostToolUse", "Bash", "read"),
            tool("PostToolUse", "Bash", "merge"),
            on("Stop", "review"),
        ],
        Host::Cursor => vec![
            on("sessionStart", "session"),
            on("beforeSubmitPrompt", "intent"),
            tool("preToolUse", "Write", "write"),
            // For any tool, since the first one brings the prompt's pointers.
            on("postToolUse", "read"),
            tool("postToolUse", "Write|Delete", "write"),
            tool("postToolUse", "Shell", "merge"),
            on("stop", "review"),
        ],
        Host::Copilot => vec![
            on("sessionStart", "session"),
            // VS Code takes context at the first of these, and the command line at the second.
            on("userPromptSubmitted", "intent"),
            on("userPromptTransformed", "intent"),
            tool("preToolUse", "create|apply_patch", "write"),
            tool("postToolUse", "view|bash|powershell", "read"),
            tool("postToolUse", "create|edit|apply_patch", "write"),
            tool("postToolUse", "bash|powershell", "merge"),
            on("agentStop", "review"),
        ],
    }
}

/// The shell line that runs a script of ours, whose path starts at the root. All that is particular
/// to POSIX stands in single quotes, since a host on Windows may give the line to PowerShell.
fn launch(host: Host, script: &str, event: &str, redirection: &str) -> String {
    let find_root = match host {
        Host::ClaudeCode => "d=${CLAUDE_PROJECT_DIR:-.}",
        Host::Cursor => "d=.",
        // These may start in a subfolder, and name the root in no variable.
        Host::Codex | Host::Copilot => {
            r#"d=$PWD; until [ -d "$d/.headwater" ] || [ -e "$d/.git" ] || [ "$d" = "${d%/*}" ]; do d=${d%/*}; done"#
        }
    };
    format!(r#"sh -c '{find_root}; exec sh "$d/{script}" {} {event}{redirection}'"#, host.name())
}

/// It exits 0 even if the script is gone, since a host may take a failure for a refusal.
fn command(host: Host, Hook { event, script, .. }: &Hook) -> String {
    launch(host, &format!(".headwater/hooks/{script}.sh"), event, " 2>/dev/null") + "; exit 0"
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
        if host == Host::Copilot {
            entry["powershell"] = entry["bash"].clone();
        }
        if let Some(tools) = hook.tools {
            entry["matcher"] = tools.into();
        }
        (hook.event, entry)
    };
    SCRIPTS.iter().map(script).chain(register(host, hooks(host).into_iter().map(listed))).collect()
}

/// Holds each stage of a run to its own commands. Only Claude Code names the agent of a tool call.
pub(crate) fn stage_pieces() -> Vec<Piece> {
    let hook = Hook { event: "PreToolUse", tools: Some("Bash"), script: "stage" };
    let mut entry = entry(Host::ClaudeCode, &command(Host::ClaudeCode, &hook), TIMEOUT_SECONDS);
    entry["matcher"] = hook.tools.into();
    let mut pieces = register(Host::ClaudeCode, [(hook.event, entry)].into_iter());
    pieces.push(Piece::file(".headwater/hooks/host.sh", include_str!("../kit/hooks/host.sh")));
    pieces.push(Piece::file(".headwater/hooks/stage.sh", include_str!("../kit/hooks/stage.sh")));
    pieces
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
        let run = launch(host, ORIENT, event, "");
        let command = format!(
            r#"[ "$HEADWATER_ORIENT" = off ] || {run} || {{ echo 'The orientation gate failed. HEADWATER_ORIENT=off turns it off.' >&2; exit 2; }}"#
        );
        (event, entry(host, &command, ORIENT_TIMEOUT_SECONDS))
    }))
}

/// One call of a hook as its host would make it. `doctor` runs it with `sh -c` in the root, with
/// `CLAUDE_PROJECT_DIR` set.
pub(crate) struct Sample {
    /// The moment and its event.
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
    let (cwd, tool) = (root.as_str(), hook.tools.and_then(|it| it.split('|').next()));
    let input = match tool {
        Some("apply_patch") => json!({"command": format!("*** Update File: {GATE}")}),
        Some("Bash" | "bash" | "Shell") => json!({"command": format!("git merge {GATE}")}),
        _ => json!({"path": root.join(GATE).as_str()}),
    };
    let mut payload = match host {
        Host::Cursor => json!({"conversation_id": "0", "workspace_roots": [cwd], "loop_count": 0}),
        // As VS Code sends it.
        _ if hook.event == "userPromptSubmitted" => {
            json!({"cwd": cwd, "timestamp": "0", "hook_event_name": "UserPromptSubmit"})
        }
        _ => json!({"cwd": cwd, "stop_hook_active": false}),
    };
    let is_copilot = host == Host::Copilot;
    payload["prompt"] = "read the manual".into();
    payload[if is_copilot { "toolName" } else { "tool_name" }] = tool.into();
    payload[if is_copilot { "toolArgs" } else { "tool_input" }] = input;
    payload
}
