//! What a host's payload asks for. The keys tell the hosts apart, since some run another's hooks.

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::Fault;
use serde_json::{Value, json};

use super::action::{Action, Window};
use super::shell;

pub(super) struct Event {
    pub(super) conversation: String,
    pub(super) cwd: Utf8PathBuf,
    pub(super) action: Action,
}

impl Event {
    /// `None` is an event that the gate has no part in.
    pub(super) fn parse(
        payload: &[u8],
        registered: Option<&str>,
        project: &Utf8Path,
    ) -> Result<Option<Event>, Fault> {
        let payload: Value =
            serde_json::from_slice(payload.strip_prefix("\u{feff}".as_bytes()).unwrap_or(payload))
                .map_err(|_| malformed("is not JSON"))?;
        let conversation = text(&payload, &["conversation_id", "session_id", "sessionId"])
            .ok_or_else(|| malformed("names no conversation"))?;
        let cwd = text(&payload, &["cwd"]).or(payload["workspace_roots"][0].as_str());
        let cwd = project.join(cwd.unwrap_or_default());
        let name = registered.or(text(&payload, &["hook_event_name"]));
        let action = match name {
            Some("SessionStart" | "sessionStart") => Action::Start,
            // Copilot does not name its events.
            Some("PreToolUse" | "preToolUse") | None => tool_call(&payload, &cwd)?,
            Some(_) => return Ok(None),
        };
        Ok(Some(Event { conversation: conversation.to_owned(), cwd, action }))
    }
}

fn tool_call(payload: &Value, cwd: &Utf8Path) -> Result<Action, Fault> {
    let tool =
        text(payload, &["tool_name", "toolName"]).ok_or_else(|| malformed("names no tool"))?;
    let input = match payload.get("tool_input").or(payload.get("toolArgs")) {
        Some(input @ Value::Object(_)) => input.clone(),
        // The text holds JSON, or a bare patch.
        Some(Value::String(text)) => {
            serde_json::from_str(text).unwrap_or_else(|_| json!({"input": text}))
        }
        _ => return Err(malformed("has no input for its tool")),
    };
    Ok(match tool {
        "Read" | "view" | "read_file" => match text(&input, &["file_path", "filePath", "path"]) {
            Some(path) => Action::Read { file: cwd.join(path), lines: Window::of(&input) },
            None => Action::Work,
        },
        "Bash" | "bash" | "Shell" | "run_in_terminal" => {
            let folder = text(&input, &["workdir", "working_directory", "cwd"]).unwrap_or_default();
            let command = text(&input, &["command"]).ok_or_else(|| malformed("has no command"))?;
            shell::action(command, &cwd.join(folder))
        }
        "Write"
        | "Edit"
        | "MultiEdit"
        | "NotebookEdit"
        | "create"
        | "edit"
        | "apply_patch"
        | "create_file"
        | "replace_string_in_file" => {
            let patch = text(&input, &["command", "input"]).unwrap_or_default();
            let patched = patch
                .lines()
                .filter_map(|it| Some(it.strip_prefix("*** ")?.split_once(" File: ")?.1));
            let named = text(&input, &["file_path", "filePath", "path", "notebook_path"]);
            let files = named.into_iter().chain(patched);
            Action::Write(files.map(|it| cwd.join(it)).collect())
        }
        // These speak to the person, and touch nothing.
        "AskUserQuestion" | "TodoWrite" | "ask_user" | "report_intent" => Action::Harmless,
        _ => Action::Work,
    })
}

fn text<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| object[key].as_str().filter(|it| !it.is_empty()))
}

fn malformed(problem: &str) -> Fault {
    Fault::new(format!("the host's event {problem}"), "report this with the host's version")
}
