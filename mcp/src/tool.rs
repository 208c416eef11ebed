//! What a tool is, and what it answers with.

use headwater_engine::{Database, Fault};
use serde_json::{Value, json};

use crate::arguments::{self, Arguments, Parameter};
use crate::rpc::Object;
use crate::session::Session;

/// Of one text. Claude Code refuses a result of over 25,000 tokens.
const MAX_BYTES: usize = 60_000;

pub(crate) struct Tool {
    pub(crate) name: &'static str,
    /// Tells an agent when to call it.
    pub(crate) description: &'static str,
    pub(crate) parameters: &'static [Parameter],
    pub(crate) handler: Handler,
}

pub(crate) enum Handler {
    Read(fn(&Database, Arguments<'_>) -> Result<Answer, Fault>),
    /// A read that needs more than one database, such as a profile's view and the whole repository.
    Ask(fn(&mut Session<'_>, Arguments<'_>) -> Result<Answer, Fault>),
    Write(fn(&mut Database, Arguments<'_>) -> Written),
}

/// The answer of a write, and whether it changed a file.
pub(crate) type Written = Result<(Answer, bool), Fault>;

/// Some hosts show a model only the texts and some only `structured`, so each has to be whole.
#[derive(Default)]
pub(crate) struct Answer {
    pub(crate) texts: Vec<String>,
    pub(crate) structured: Option<Value>,
    pub(crate) is_error: bool,
}

impl Answer {
    pub(crate) fn text(text: String) -> Answer {
        Answer { texts: vec![text], ..Answer::default() }
    }

    pub(crate) fn both(text: String, structured: Value) -> Answer {
        Answer { structured: Some(structured), ..Answer::text(text) }
    }
}

impl Tool {
    pub(crate) fn listing(&self) -> Value {
        let only_reads = !matches!(self.handler, Handler::Write(_));
        json!({
            "name": self.name,
            "description": self.description,
            "inputSchema": arguments::schema(self.parameters),
            "annotations": {
                "readOnlyHint": only_reads,
                "destructiveHint": !only_reads && self.name != "new",
                "openWorldHint": false,
            },
        })
    }

    /// A refusal is a result and no error of the protocol, so that the model gets to read it.
    pub(crate) fn call(&self, session: &mut Session<'_>, given: &Object) -> Value {
        let answer = Arguments::new(self.parameters, given).and_then(|it| {
            session.attempt(|session| match self.handler {
                Handler::Read(read) => session.database()?.answer(|db| read(db, it)),
                Handler::Ask(ask) => ask(session, it),
                Handler::Write(write) => session.write(self.name, |db| write(db, it)),
            })
        });
        let Answer { texts, structured, is_error } = answer
            .unwrap_or_else(|fault| Answer { is_error: true, ..Answer::text(fault.to_string()) });
        let rest = "Narrow the call, or run the verb of `headwater` that has this tool's name";
        // JSON that is cut no longer parses.
        let is_error =
            is_error || texts.iter().any(|it| it.starts_with('{') && it.len() > MAX_BYTES);
        let texts = texts.into_iter().map(|it| headwater_report::bounded(it, MAX_BYTES, rest));
        let content = texts.map(|text| json!({"type": "text", "text": text}));
        let mut result = json!({"content": Value::from_iter(content), "isError": is_error});
        // It cannot be cut and stay true, and without it a host shows the text.
        if let Some(structured) = structured.filter(|it| it.to_string().len() <= MAX_BYTES) {
            result["structuredContent"] = structured;
        }
        result
    }
}
