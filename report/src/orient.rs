//! The orientation gate's verdict, in the form that each host reads.

use headwater_harness::orient::Verdict;
use headwater_queries::host::Host;
use serde_json::json;

pub fn answer(verdict: Verdict, host: Host) -> String {
    let answer = match (verdict, host) {
        // An explicit `allow` would skip the host's own permission prompt.
        (Verdict::Pass, _) => return String::new(),
        (Verdict::Point(text), Host::Cursor) => json!({"additional_context": text}),
        (Verdict::Point(text), Host::Copilot) => json!({"additionalContext": text}),
        (Verdict::Point(text), _) => json!({"hookSpecificOutput": {
            "hookEventName": "SessionStart",
            "additionalContext": text,
        }}),
        (Verdict::Deny(text), Host::Cursor) => json!({"permission": "deny", "agent_message": text}),
        (Verdict::Deny(text), Host::Copilot) => {
            json!({"permissionDecision": "deny", "permissionDecisionReason": text})
        }
        (Verdict::Deny(text), _) => json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": text,
        }}),
    };
    crate::json(&answer)
}
