//! How each agent host is made to ask the orientation gate.

use serde_json::{Value, json};

use super::hosts::Host;

/// Room for a first run, which has no cache. A host lets the call through after a time-out.
const TIMEOUT_SECONDS: u32 = 120;

/// Each event, with the item that joins the list at `hooks.EVENT` in the host's hook file.
/// No item has a matcher, since a tool that we have not heard of may write too.
pub(crate) fn hook_entries(host: Host) -> Vec<(&'static str, Value)> {
    let events = match host {
        Host::ClaudeCode | Host::Codex => ["SessionStart", "PreToolUse"],
        Host::Cursor | Host::Copilot => ["sessionStart", "preToolUse"],
    };
    let entry = |event| {
        let (command, timeout) = (command(host, event), TIMEOUT_SECONDS);
        let entry = match host {
            Host::ClaudeCode | Host::Codex => {
                json!({"hooks": [{"type": "command", "command": command, "timeout": timeout}]})
            }
            Host::Cursor => json!({"command": command, "timeout": timeout}),
            Host::Copilot => json!({"type": "command", "bash": command, "timeoutSec": timeout}),
        };
        (event, entry)
    };
    events.map(entry).into()
}

/// It exits 2 if the script is gone, where the shell's own status would let the call through.
fn command(host: Host, event: &str) -> String {
    let script = ".headwater/hooks/orient.sh";
    // These hosts may start in a subfolder, and name the root in no variable.
    let from_above = |name| {
        format!(
            r#"sh -c 'd=$PWD; until [ -d "$d/.headwater" ] || [ -e "$d/.git" ] || [ "$d" = "${{d%/*}}" ]; do d=${{d%/*}}; done; exec sh "$d/{script}" {name} {event}'"#
        )
    };
    let run = match host {
        Host::ClaudeCode => {
            format!(r#"sh "${{CLAUDE_PROJECT_DIR:-.}}/{script}" claude-code {event}"#)
        }
        Host::Cursor => format!("sh {script} cursor {event}"),
        Host::Codex => from_above("codex"),
        Host::Copilot => from_above("copilot"),
    };
    format!(
        r#"[ "$HEADWATER_ORIENT" = off ] || {run} || {{ echo 'The orientation gate failed. HEADWATER_ORIENT=off turns it off.' >&2; exit 2; }}"#
    )
}
