//! What an agent opened after each prompt, from probe transcripts and a host's session logs.

use std::collections::HashMap;
use std::fs;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::{Fault, jsonl};
use serde::Deserialize;
use serde_json::Value;

use super::log::{self, Entry};
use crate::opening::{Opened, path_in};
use crate::transcript::{Call, Transcript};

#[derive(Default)]
pub struct Turns {
    by_probe_session: HashMap<String, Turn>,
    by_prompt_id: HashMap<String, Turn>,
}

/// From one prompt to the next.
#[derive(Default)]
pub(super) struct Turn {
    pub(super) is_from_person: bool,
    calls: Vec<Opened>,
}

impl Turn {
    pub(super) fn opened(&self, path: &str) -> bool {
        self.calls.iter().any(|it| it.includes(path))
    }
}

impl Turns {
    pub fn read(transcripts: &[Utf8PathBuf], sessions: &[Utf8PathBuf]) -> Result<Turns, Fault> {
        let mut turns = Turns::default();
        for path in transcripts {
            turns.read_transcript(path)?;
        }
        for path in sessions {
            log::jsonl_files(path)?.iter().try_for_each(|it| turns.read_session(it))?;
        }
        Ok(turns)
    }

    pub(super) fn after(&self, entry: &Entry) -> Option<&Turn> {
        (self.by_probe_session.get(&entry.probe_session))
            .or_else(|| self.by_prompt_id.get(&entry.prompt_id))
    }

    fn read_transcript(&mut self, path: &Utf8Path) -> Result<(), Fault> {
        let text = fs::read_to_string(path).map_err(Fault::cannot("read", path))?;
        let transcript = Transcript::parse(&text).map_err(|it| it.in_file(path.as_str()))?;
        let mut turns = HashMap::<_, Turn>::new();
        for event in transcript.events.into_iter().filter(|it| !it.session.is_empty()) {
            // With no `calls`, nothing watched, which does not say that nothing was opened.
            let Some(calls) = event.calls else { continue };
            turns.entry(event.session).or_default().calls.extend(calls.iter().map(Opened::by));
        }
        if let Some(name) = turns.keys().filter(|it| self.by_probe_session.contains_key(*it)).min()
        {
            let message = format!("an earlier transcript has the session `{name}` too");
            return Err(Fault::new(message, "join one of them at a time").in_file(path.as_str()));
        }
        self.by_probe_session.extend(turns);
        Ok(())
    }

    fn read_session(&mut self, path: &Utf8Path) -> Result<(), Fault> {
        let mut prompt_id = String::new();
        jsonl::each_line(path, |line| {
            let Ok(head) = line.parse::<Head>() else { return Ok(()) };
            if let Some(id) = head.prompt_id.filter(|it| !it.is_empty()) {
                prompt_id = id;
                let turn = self.by_prompt_id.entry(prompt_id.clone()).or_default();
                turn.is_from_person |= head.origin["kind"] == "human";
            }
            if head.r#type == "assistant"
                && let Some(turn) = self.by_prompt_id.get_mut(&prompt_id)
                && let Ok(reply) = line.parse::<Value>()
            {
                let blocks = reply["message"]["content"].as_array().into_iter().flatten();
                turn.calls.extend(blocks.filter_map(call).map(|it| Opened::by(&it)));
            }
            Ok(())
        })
    }
}

/// Of a line in a Claude Code session log. Its other members may be huge.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Head {
    r#type: String,
    prompt_id: Option<String>,
    origin: Value,
}

fn call(block: &Value) -> Option<Call> {
    let tool = block["name"].as_str().filter(|_| block["type"] == "tool_use")?;
    let input = &block["input"];
    let argument = path_in(input).map_or_else(|| input.to_string(), str::to_owned);
    Some(Call { tool: tool.to_owned(), argument, ..Call::default() })
}
