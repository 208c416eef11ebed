//! What a recorder observed. Every key is of a closed set, so no prose of a model can get in.
//!
//! `None` is a missing key: nothing watched. An empty list says that something watched, and saw
//! nothing.

mod parse;

use headwater_engine::yaml;
use serde::{Deserialize, Serialize};

use crate::recorded::Recorded;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Transcript {
    pub identity: Identity,
    /// An item that is no mapping names no probe. It keeps its place, as witnesses count events.
    pub events: Vec<Event>,
    pub recorded: Option<Recorded>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Identity {
    pub model: String,
    pub served_version: String,
    pub tree: String,
    pub lock: String,
    pub selection: String,
    pub read_set: String,
    pub seed: String,
    pub harness: String,
    pub tier: String,
    pub arm: String,
    pub at: String,
    pub cost_cents: u64,
}

/// Events with the same `probe` and `session` are one session.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Event {
    pub probe: String,
    pub session: String,
    pub calls: Option<Vec<Call>>,
    pub produced: Option<Vec<Artifact>>,
    /// `Some(None)` is `answer: null`: the session ended with none of the declared answers.
    pub answer: Option<Option<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    /// The path in the tool's input, or else that input as JSON.
    pub argument: String,
    /// The digest of that file, or empty.
    pub result: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Artifact {
    pub path: String,
    pub result: String,
    /// Every identifier of the corpus that it holds.
    pub cites: Option<Vec<String>>,
    /// Every rule that reported on it.
    pub findings: Option<Vec<String>>,
}

impl Transcript {
    /// The sections `Run identity` and `Events`, to follow front matter and any prose.
    pub fn render(&self) -> String {
        let events = match &self.events[..] {
            [] => "[]\n".to_owned(),
            events => events.iter().map(Event::render).collect(),
        };
        let identity = self.identity.render();
        format!("## Run identity\n\n```yaml\n{identity}```\n\n## Events\n\n```yaml\n{events}```\n")
            + &self.recorded.as_ref().map(Recorded::render).unwrap_or_default()
    }
}

impl Identity {
    /// Every member but the cost.
    pub(crate) fn texts(&self) -> [(&'static str, &String); 11] {
        [
            ("model", &self.model),
            ("served_version", &self.served_version),
            ("tree", &self.tree),
            ("lock", &self.lock),
            ("selection", &self.selection),
            ("read_set", &self.read_set),
            ("seed", &self.seed),
            ("harness", &self.harness),
            ("tier", &self.tier),
            ("arm", &self.arm),
            ("at", &self.at),
        ]
    }

    fn render(&self) -> String {
        let lines = self.texts().into_iter().map(|(key, text)| format!("{key}: {}\n", quote(text)));
        lines.chain([format!("cost_cents: {}\n", self.cost_cents)]).collect()
    }
}

impl Event {
    fn render(&self) -> String {
        let mut out =
            format!("- probe: {}\n  session: {}\n", quote(&self.probe), quote(&self.session));
        out.extend(self.calls.as_ref().map(|it| block("calls", it, Call::render)));
        out.extend(self.produced.as_ref().map(|it| block("produced", it, Artifact::render)));
        if let Some(answer) = &self.answer {
            out += &format!("  answer: {}\n", answer.as_deref().map_or("null".to_owned(), quote));
        }
        out
    }
}

impl Call {
    fn render(&self) -> String {
        let [tool, argument, result] =
            [&self.tool, &self.argument, &self.result].map(|it| quote(it));
        format!("tool: {tool}, argument: {argument}, result: {result}")
    }
}

impl Artifact {
    fn render(&self) -> String {
        let mut out = format!("path: {}, result: {}", quote(&self.path), quote(&self.result));
        for (key, names) in [("cites", &self.cites), ("findings", &self.findings)] {
            if let Some(names) = names {
                let names: Vec<_> = names.iter().map(|it| quote(it)).collect();
                out += &format!(", {key}: [{}]", names.join(", "));
            }
        }
        out
    }
}

fn block<T>(key: &str, items: &[T], members: fn(&T) -> String) -> String {
    let lines: String = items.iter().map(|it| format!("    - {{{}}}\n", members(it))).collect();
    format!("  {key}:{}\n{lines}", if items.is_empty() { " []" } else { "" })
}

/// On one line, so that no text can close the fence. YAML admits these three only as escapes.
fn quote(text: &str) -> String {
    let escapes = [('\u{feff}', "\\ufeff"), ('\u{fffe}', "\\ufffe"), ('\u{ffff}', "\\uffff")];
    escapes.iter().fold(yaml::quote(text), |text, (c, escape)| text.replace(*c, escape))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(text: &str) -> Transcript {
        let text = || text.to_owned();
        let call = Call { tool: text(), argument: text(), result: text() };
        let artifact = |cites, findings| Artifact { path: text(), result: text(), cites, findings };
        let event = |calls, produced, answer| Event {
            probe: text(),
            session: text(),
            calls,
            produced,
            answer,
        };
        let artifacts = vec![artifact(None, Some(vec![])), artifact(Some(vec![text()]), None)];
        Transcript {
            identity: Identity {
                model: text(),
                tier: "campaign".into(),
                arm: "absent".into(),
                cost_cents: 7,
                ..Identity::default()
            },
            recorded: None,
            events: vec![
                event(None, None, None),
                event(Some(vec![]), Some(vec![]), Some(None)),
                event(Some(vec![call]), Some(artifacts), Some(Some(text()))),
            ],
        }
    }

    #[test]
    fn any_text_comes_back_as_it_was_however_the_file_is_saved() {
        let long = "x ".repeat(2000);
        for text in [
            "",
            "null",
            "a\n```\n## Events\n<<<<<<< b\r\n",
            "\"}, reasoning: {'\\ #",
            "\0\x1b\u{85}\u{2028}\u{feff}\u{ffff}é🦀 ",
            &long,
        ] {
            let transcript = sample(text);
            let file = format!("---\nid: a\n---\n\n# Run\n\n{}", transcript.render());
            let windows = format!("\u{feff}{}", file.replace('\n', "\r\n"));
            for file in [file, windows] {
                assert_eq!(Transcript::parse(&file).as_ref(), Ok(&transcript), "{file}");
            }
        }
        let empty = Transcript { events: vec![], ..sample("a") };
        assert_eq!(Transcript::parse(&empty.render()), Ok(empty));
    }

    #[test]
    fn one_fault_refuses_the_whole_file() {
        let file = sample("a").render();
        for (from, to, expected) in [
            ("model:", "mood:", "`mood` is no key of the run identity"),
            ("  answer: null", "  reasoning: x", "`reasoning` is no key of an event"),
            ("tool:", "why:", "`why` is no key of a call"),
            ("cites:", "note:", "`note` is no key of an artifact"),
            ("seed: \"\"\n", "", "the run identity has no `seed`"),
            ("campaign", "weekly", "`weekly` is no tier"),
            ("absent", "scenario-x", "`scenario-x` is no arm"),
            (": 7", ": 7.5", "`7.5` is no whole number of cents"),
            ("calls: []", "calls: [Read]", "a call is a single value"),
            ("calls: []", "calls: Read", "`calls` is a single value"),
            ("answer: null", "answer: [a]", "`answer` is a list"),
            ("## Events", "## Calls", "there is no `yaml` block under `## Events`"),
            ("answer: \"a\"\n```\n", "", "the block under `## Events` is never closed"),
        ] {
            let fault = Transcript::parse(&file.replacen(from, to, 1)).unwrap_err();
            assert_eq!(fault.message, expected);
        }
    }
}
