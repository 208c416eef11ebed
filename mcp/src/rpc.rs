//! JSON-RPC 2.0, one message to a line. No line ends the server.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};

use headwater_engine::Fault;
use headwater_report as report;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

const MAX_LINE_BYTES: usize = 4 << 20;

pub(crate) type Object = Map<String, Value>;

#[derive(Clone, Copy)]
pub(crate) enum Code {
    Parse = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    UnsupportedVersion = -32022,
}

pub(crate) struct Error {
    code: Code,
    message: String,
    data: Option<Value>,
}

impl Error {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Error {
        Error { code, message: message.into(), data: None }
    }

    pub(crate) fn with_data(self, data: Value) -> Error {
        Error { data: Some(data), ..self }
    }

    fn reply_to(self, id: &Value) -> Value {
        let mut error = json!({"code": self.code as i32, "message": self.message});
        if let Some(data) = self.data {
            error["data"] = data;
        }
        match id {
            // A client that validates would drop a reply whose `id` is null.
            Value::Null => json!({"jsonrpc": "2.0", "error": error}),
            _ => json!({"jsonrpc": "2.0", "id": id, "error": error}),
        }
    }
}

/// Gives `handle` the method and parameters of each request, until the input ends.
pub(crate) fn serve<E: From<Fault>>(
    mut input: impl BufRead,
    mut send: impl FnMut(String) -> Result<(), E>,
    mut handle: impl FnMut(&str, &Object) -> Result<Value, Error>,
) -> Result<(), E> {
    let unreadable = |error: io::Error| {
        Fault::new(format!("cannot read standard input: {error}"), "connect it to an MCP client")
    };
    loop {
        let mut line = Vec::new();
        let mut limited = input.by_ref().take(MAX_LINE_BYTES as u64 + 1);
        if limited.read_until(b'\n', &mut line).map_err(unreadable)? == 0 {
            return Ok(());
        }
        let reply = if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n').map_err(unreadable)?;
            Some(invalid(&format!("a line may have at most {} MiB", MAX_LINE_BYTES >> 20)))
        } else {
            answer_line(&line, &mut handle)
        };
        if let Some(reply) = reply {
            send(report::json(&reply))?;
        }
    }
}

fn answer_line(
    line: &[u8],
    handle: &mut impl FnMut(&str, &Object) -> Result<Value, Error>,
) -> Option<Value> {
    if line.trim_ascii().is_empty() {
        return None;
    }
    let message: &RawValue = match serde_json::from_slice(line) {
        Ok(message) => message,
        Err(error) => {
            let message = format!("the line is not JSON in UTF-8: {error}");
            return Some(Error::new(Code::Parse, message).reply_to(&Value::Null));
        }
    };
    match serde_json::from_str::<Vec<&RawValue>>(message.get()) {
        Ok(batch) if batch.is_empty() => Some(invalid("a batch needs at least one message")),
        Ok(batch) => {
            let replies: Vec<_> = batch.into_iter().filter_map(|it| answer(it, handle)).collect();
            (!replies.is_empty()).then(|| replies.into())
        }
        Err(_) => answer(message, handle),
    }
}

/// Members are decoded one by one, so that an error in one, such as half a surrogate pair, still
/// goes to the `id` that the client waits on.
fn answer(
    message: &RawValue,
    handle: &mut impl FnMut(&str, &Object) -> Result<Value, Error>,
) -> Option<Value> {
    let Some(members) = decode::<BTreeMap<String, Box<RawValue>>>(message) else {
        return Some(invalid("a message has to be an object"));
    };
    // Neither a notification nor a response gets a reply.
    let id = members.get("id")?;
    let has = |name| members.contains_key(name);
    if !has("method") && (has("result") || has("error")) {
        return None;
    }
    let Some(id) = decode::<Value>(id).filter(|it| it.is_string() || it.is_i64() || it.is_u64())
    else {
        return Some(invalid("`id` has to be a string or an integer"));
    };
    let text = |name| decode::<String>(members.get(name)?);
    let result = match (text("jsonrpc").as_deref(), text("method")) {
        (Some("2.0"), Some(method)) => {
            let params = members.get("params").map_or("null", |it| it.get());
            serde_json::from_str::<Option<Object>>(params)
                .map_err(|it| Error::new(Code::InvalidParams, format!("bad `params`: {it}")))
                .and_then(|params| handle(&method, &params.unwrap_or_default()))
        }
        (Some("2.0"), None) => Err(Error::new(Code::InvalidRequest, "`method` has to be a string")),
        _ => Err(Error::new(Code::InvalidRequest, "`jsonrpc` has to be \"2.0\"")),
    };
    Some(match result {
        Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
        Err(error) => error.reply_to(&id),
    })
}

fn decode<T: DeserializeOwned>(raw: &RawValue) -> Option<T> {
    serde_json::from_str(raw.get()).ok()
}

/// The reply to a message whose `id` cannot be told.
fn invalid(message: &str) -> Value {
    Error::new(Code::InvalidRequest, message).reply_to(&Value::Null)
}
