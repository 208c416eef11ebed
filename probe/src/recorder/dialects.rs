//! The event streams of Codex and Copilot. Their tools get Claude Code's names, which the grader knows.

use headwater_queries::shell::commands;
use serde_json::{Value, json};

use super::stream::{Conclusion, Stream, ToolUse};

impl Stream {
    pub(super) fn read_codex_or_copilot(&mut self, event: &Value) {
        let (item, data) = (&event["item"], &event["data"]);
        let text = |it: &Value| it.as_str().map(str::to_owned);
        match (
            event["type"].as_str().unwrap_or_default(),
            item["type"].as_str().unwrap_or_default(),
        ) {
            ("item.completed", "command_execution") => {
                // It reports the shell that it started, as in `bash -lc 'COMMAND'`.
                let line = item["command"].as_str().unwrap_or_default();
                let inner = commands(line)
                    .pop()
                    .filter(|it| it.len() == 3 && matches!(&*it[1], "-lc" | "-c"));
                self.call("Bash", json!({"command": inner.as_ref().map_or(line, |it| &it[2])}));
            }
            ("item.completed", "file_change") => {
                item["changes"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .for_each(|it| self.call("Edit", json!({"path": it["path"]})));
            }
            ("item.completed", "mcp_tool_call") => {
                let [server, tool] =
                    ["server", "tool"].map(|it| item[it].as_str().unwrap_or_default());
                self.call(&format!("mcp__{server}__{tool}"), item["arguments"].clone());
            }
            ("item.completed", "agent_message") => self.last_message = text(&item["text"]),
            ("turn.completed", _) => self.conclude(None),
            ("turn.failed", _) => {
                self.conclude(Some(text(&event["error"]["message"]).unwrap_or_default()))
            }

            ("assistant.message", _) => {
                self.model = self.model.take().or(text(&data["model"]));
                self.last_message =
                    text(&data["content"]).filter(|it| !it.is_empty()).or(self.last_message.take());
            }
            ("tool.execution_start", _) => {
                let name = match data["toolName"].as_str().unwrap_or_default() {
                    "view" => "Read",
                    "create" => "Write",
                    "edit" | "apply_patch" => "Edit",
                    "bash" => "Bash",
                    other => other,
                };
                self.call(name, data["arguments"].clone());
            }
            ("result", _) => {
                let code = &event["exitCode"];
                self.conclude((code != 0).then(|| format!("its exit code is {code}")));
            }
            _ => {}
        }
    }

    fn call(&mut self, name: &str, input: Value) {
        self.calls.push(ToolUse { id: None, name: name.to_owned(), input });
    }

    fn conclude(&mut self, failure: Option<String>) {
        self.tells_no_cost = true;
        self.conclusion = Some(Conclusion {
            subtype: "success".into(),
            is_error: failure.is_some(),
            result: failure.or(self.last_message.take()),
            ..Conclusion::default()
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_give_their_calls_and_their_last_message() {
        let codex = [
            r#"{"type":"item.started","item":{"type":"command_execution","command":"x"}}"#,
            r#"{"type":"item.completed","item":{"type":"command_execution","command":"/bin/bash -lc 'cat a.md'"}}"#,
            r#"{"type":"item.completed","item":{"type":"agent_message","text":"No."}}"#,
            r#"{"type":"turn.completed","usage":{}}"#,
        ];
        let copilot = [
            r#"{"type":"tool.execution_start","data":{"toolName":"bash","arguments":{"command":"cat a.md"}}}"#,
            r#"{"type":"assistant.message","data":{"model":"m","content":"No."}}"#,
            r#"{"type":"assistant.message","data":{"model":"m","content":""}}"#,
            r#"{"type":"result","exitCode":0}"#,
        ];
        for lines in [codex, copilot] {
            let mut stream = Stream::default();
            lines.iter().for_each(|it| stream.read(it.as_bytes()));
            let calls =
                Vec::from_iter(stream.calls.iter().map(|it| format!("{} {}", it.name, it.input)));
            assert_eq!(calls, [r#"Bash {"command":"cat a.md"}"#]);
            assert_eq!(stream.conclusion.unwrap().result.as_deref(), Some("No."));
        }
    }
}
