//! An agent's event stream, reduced to tool calls and how the session ended.

use serde::Deserialize;
use serde_json::Value;

use super::cost::Cost;
use crate::opening::path_in;

#[derive(Debug, Default)]
pub(super) struct Stream {
    /// The name that the session was started with.
    pub(super) model: Option<String>,
    /// The model that the provider says gave the first reply.
    pub(super) served_version: Option<String>,
    pub(super) calls: Vec<ToolUse>,
    pub(super) conclusion: Option<Conclusion>,
    /// Lines that were no event.
    pub(super) skipped: u32,
    /// Whether such a line may have held a call.
    pub(super) lost_a_call: bool,
    pub(super) last_message: Option<String>,
    /// Whether it is of a host that never says what a session cost.
    pub(super) tells_no_cost: bool,
}

#[derive(Debug)]
pub(super) struct ToolUse {
    pub(super) id: Option<String>,
    pub(super) name: String,
    pub(super) input: Value,
}

#[derive(Debug, Default, Deserialize)]
pub(super) struct Conclusion {
    #[serde(default)]
    pub(super) subtype: String,
    #[serde(default)]
    pub(super) is_error: bool,
    /// The final message.
    pub(super) result: Option<String>,
    #[serde(default)]
    pub(super) total_cost_usd: Value,
    #[serde(default)]
    pub(super) errors: Value,
}

/// Read first and alone: other members may be huge, or hold half of a surrogate pair.
#[derive(Deserialize)]
struct Head {
    r#type: String,
    subtype: Option<String>,
    model: Option<String>,
    parent_tool_use_id: Option<String>,
    #[serde(rename = "exitCode")]
    exit_code: Option<i64>,
}

#[derive(Deserialize)]
struct Reply {
    message: Message,
}

#[derive(Deserialize)]
struct Message {
    model: Option<String>,
    content: Vec<Block>,
}

#[derive(Deserialize)]
struct Block {
    r#type: String,
    id: Option<String>,
    #[serde(default)]
    name: String,
    #[serde(default)]
    input: Value,
}

impl Stream {
    pub(super) fn read(&mut self, line: &[u8]) {
        let line = String::from_utf8_lossy(line);
        if !line.trim().is_empty() && self.read_event(&line).is_err() {
            self.skipped += 1;
            self.lost_a_call |= ["\"tool_use\"", "tool.execution_start", "item.completed"]
                .iter()
                .any(|it| line.contains(it));
        }
    }

    fn read_event(&mut self, line: &str) -> serde_json::Result<()> {
        let head: Head = serde_json::from_str(line)?;
        if head.r#type.contains('.') || head.exit_code.is_some() {
            self.read_codex_or_copilot(&serde_json::from_str(line)?);
            return Ok(());
        }
        match (head.r#type.as_str(), head.subtype.as_deref()) {
            ("system", Some("init")) => self.model = self.model.take().or(head.model),
            ("assistant", _) => {
                let Reply { message } = serde_json::from_str(line)?;
                // A sub-agent may run on another model, and the client signs its own notices.
                if head.parent_tool_use_id.is_none() && self.served_version.is_none() {
                    self.served_version = message.model.filter(|it| it != "<synthetic>");
                }
                for Block { r#type, id, name, input } in message.content {
                    let is_repeated = id.is_some() && self.calls.iter().any(|it| it.id == id);
                    if r#type == "tool_use" && !is_repeated {
                        self.calls.push(ToolUse { id, name, input });
                    }
                }
            }
            // The cost is a running total, so the last of these counts.
            ("result", _) => self.conclusion = Some(serde_json::from_str(line)?),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn cost(&self) -> Option<Cost> {
        Cost::from_dollars(self.conclusion.as_ref()?.total_cost_usd.as_f64()?)
    }
}

impl Conclusion {
    /// What the client says went wrong, on one line.
    pub(super) fn complaint(&self) -> String {
        let said = self.errors[0].as_str().or(self.result.as_deref()).unwrap_or(&self.subtype);
        said.trim().replace(char::is_control, " ")
    }
}

impl ToolUse {
    pub(super) fn path(&self) -> Option<&str> {
        path_in(&self.input)
    }
}

/// The declared answer that has the words of the message's last line, in any order and case.
pub(super) fn answer<'a>(message: &str, declared: &'a [String]) -> Option<&'a str> {
    let line = message.lines().map(str::trim).rfind(|it| !it.is_empty())?;
    let words = |text: &str| {
        let mut words: Vec<_> = bare(text).split_whitespace().map(str::to_owned).collect();
        words.sort();
        words
    };
    let mut alike = declared.iter().filter(|it| words(it) == words(line));
    // Of `a before b` and `b before a`, only the order tells which was meant.
    let in_order = alike.clone().find(|it| bare(line) == bare(it));
    in_order.or_else(|| alike.next().filter(|_| alike.next().is_none())).map(String::as_str)
}

/// In lower case, and without the emphasis, quotes and final punctuation around it.
fn bare(text: &str) -> String {
    let is_markup = |c: char| "*_`\"'“”‘’".contains(c);
    let text = text.trim_start_matches(is_markup);
    text.trim_end_matches(|c| is_markup(c) || ".!?,;:".contains(c)).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_a_declared_one_on_the_last_line() {
        let declared = ["no", "two weeks", "a before b", "b before a"].map(String::from);
        for (message, expected) in [
            ("I looked.\r\n\r\n No. \r\n\r\n", Some("no")),
            ("**No**.", Some("no")),
            ("\"`B before A.`\"", Some("b before a")),
            ("Weeks  two!", Some("two weeks")),
            ("B before A.", Some("b before a")),
            ("before a b", None),
            ("no\nor so I think", None),
            ("no fines", None),
            ("", None),
        ] {
            assert_eq!(answer(message, &declared), expected, "{message:?}");
        }
    }

    #[test]
    fn a_sub_agent_adds_its_calls_but_not_its_model() {
        let mut stream = Stream::default();
        for line in [
            r#"{"type":"assistant","parent_tool_use_id":"t0","message":{"model":"small","content":[{"type":"tool_use","id":"t1","name":"Read","input":{"file_path":"a.md"}}]}}"#,
            r#"{"type":"user","message":{"content":[{"type":"tool_result","content":"\ud83d"}]}}"#,
            r#"{"type":"assistant","message":{"model":"large","content":[{"type":"text","text":"x"}]}}"#,
            r#"{"type":"result","subtype":"success","total_cost_usd":0.01}"#,
            r#"{"type":"result","subtype":"success","total_cost_usd":0.07}"#,
        ] {
            stream.read(line.as_bytes());
        }
        assert_eq!(stream.calls.iter().map(ToolUse::path).collect::<Vec<_>>(), [Some("a.md")]);
        assert_eq!((stream.served_version.as_deref(), stream.skipped), (Some("large"), 0));
        assert_eq!(stream.cost(), Some(Cost::from_cents(7)));
    }
}
