//! The orientation gate's verdict, in the form that each host reads.

use headwater_harness::orient::Verdict;
use headwater_queries::host::Host;
use serde_json::json;

pub fn answer(verdict: Verdict, host: Host) -> String {
    let (event, members, cursor) = match verdict {
        // An explicit `allow` would skip the host's own permission prompt.
        Verdict::Pass => return String::new(),
        Verdict::Point(text) => (
            "SessionStart",
            json!({"additionalContext": text}),
            json!({"additional_context": text}),
        ),
        Verdict::Deny(text) => (
            "PreToolUse",
            json!({"permissionDecision": "deny", "permissionDecisionReason": text}),
            json!({"permission": "deny", "agent_message": text}),
        ),
    };
    let mut specific = json!({"hookEventName": event});
    members.as_object().into_iter().flatten().for_each(|(key, it)| specific[key] = it.clone());
    let mut answer = match host {
        Host::Cursor => return crate::json(&cursor),
        // Its command line reads the members at the top, and VS Code those below.
        Host::Copilot => members,
        Host::ClaudeCode | Host::Codex => json!({}),
    };
    answer["hookSpecificOutput"] = specific;
    crate::json(&answer)
}
