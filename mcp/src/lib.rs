//! The queries as tools of the Model Context Protocol. It serves the versions that start with a
//! handshake, and the newer one that names its version in each request.
//!
//! Nothing that a client says in a handshake changes an answer, so the server keeps none of it.

mod arguments;
mod reads;
mod rpc;
mod session;
mod tool;
mod writes;

use std::io::BufRead;

use headwater_engine::Fault;
use serde_json::{Value, json};

use rpc::{Code, Error, Object};
pub use session::{Opener, Session};
use tool::Tool;

/// Newest first. All but the first open with `initialize`.
const VERSIONS: [&str; 5] = ["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
const SERVER_KEY: &str = "io.modelcontextprotocol/serverInfo";

const INSTRUCTIONS: &str = "This repository's documents govern its code. Call `route` before you \
    start a task, and read what it offers. Call `drift` and `check` before you finish. Paths are from the \
    repository's root.";

const PROFILE_INSTRUCTIONS: &str = "These documents govern a repository's code. Call `route` \
    before you start a task. Paths are from the repository's root.";

/// A new tool stays out of a profile's server until it is listed here.
const PROFILE_TOOLS: [&str; 6] =
    ["route", "explain", "related", "resolve_identifier", "governing_docs_for_path", "kinds"];

pub struct Server<'a> {
    session: Session<'a>,
    /// A tool that is not here has no handler to reach.
    tools: Vec<&'static Tool>,
}

impl<'a> Server<'a> {
    pub fn new(session: Session<'a>, may_write: bool) -> Server<'a> {
        let writes = if may_write { writes::TOOLS } else { &[] };
        let mut tools: Vec<_> = reads::TOOLS.iter().chain(writes).collect();
        tools.retain(|it| !session.is_over_profile() || PROFILE_TOOLS.contains(&it.name));
        Server { session, tools }
    }

    /// Gives `send` the reply to each request, until the input ends.
    pub fn serve<E: From<Fault>>(
        mut self,
        input: impl BufRead,
        send: impl FnMut(String) -> Result<(), E>,
    ) -> Result<(), E> {
        rpc::serve(input, send, |method, params| self.handle(method, params))
    }

    fn handle(&mut self, method: &str, params: &Object) -> Result<Value, Error> {
        let is_stateless = is_stateless(params)? || method == "server/discover";
        let identity = json!({"name": "headwater", "version": env!("CARGO_PKG_VERSION")});
        let capabilities = json!({"tools": {"listChanged": false}});
        let instructions =
            if self.session.is_over_profile() { PROFILE_INSTRUCTIONS } else { INSTRUCTIONS };
        let mut result = match method {
            "initialize" => {
                let wanted = params.get("protocolVersion").and_then(Value::as_str);
                let version = wanted.filter(|it| VERSIONS[1..].contains(it));
                json!({
                    "protocolVersion": version.unwrap_or(VERSIONS[1]),
                    "capabilities": capabilities,
                    "serverInfo": identity,
                    "instructions": instructions,
                })
            }
            "server/discover" => json!({
                "supportedVersions": VERSIONS,
                "capabilities": capabilities,
                "instructions": instructions,
            }),
            "ping" => json!({}),
            "tools/list" => {
                json!({"tools": Value::from_iter(self.tools.iter().map(|it| it.listing()))})
            }
            "tools/call" => self.call(params)?,
            _ => return Err(Error::new(Code::MethodNotFound, format!("no method `{method}`"))),
        };
        if is_stateless {
            result["resultType"] = json!("complete");
            result["_meta"] = json!({SERVER_KEY: identity});
            if matches!(method, "server/discover" | "tools/list") {
                // The next process may have other flags, and asking again costs nothing.
                result["ttlMs"] = json!(0);
                result["cacheScope"] = json!("private");
            }
        }
        Ok(result)
    }

    fn call(&mut self, params: &Object) -> Result<Value, Error> {
        let malformed = |message: &str| Error::new(Code::InvalidParams, message);
        let name = params.get("name").and_then(Value::as_str);
        let name = name.ok_or_else(|| malformed("`name` has to be the name of a tool"))?;
        let tool = self.tools.iter().find(|it| it.name == name).ok_or_else(|| {
            let names: Vec<_> = self.tools.iter().map(|it| it.name).collect();
            malformed(&format!("no tool `{name}`; this server has {}", names.join(", ")))
        })?;
        let arguments = match params.get("arguments") {
            None | Some(Value::Null) => &Object::new(),
            Some(Value::Object(arguments)) => arguments,
            Some(_) => return Err(malformed("`arguments` has to be an object")),
        };
        Ok(tool.call(&mut self.session, arguments))
    }
}

/// Whether a request is of a version that has no handshake.
fn is_stateless(params: &Object) -> Result<bool, Error> {
    let meta = |key| params.get("_meta")?.get(key);
    let Some(version) = meta(VERSION_KEY) else { return Ok(false) };
    if !VERSIONS.iter().any(|it| version == it) {
        let error = Error::new(Code::UnsupportedVersion, format!("no protocol version {version}"));
        return Err(error.with_data(json!({"supported": VERSIONS, "requested": version})));
    }
    let is_stateless = version == VERSIONS[0];
    if is_stateless && !meta(CAPABILITIES_KEY).is_some_and(Value::is_object) {
        let message = format!("`_meta` needs the object `{CAPABILITIES_KEY}`");
        return Err(Error::new(Code::InvalidParams, message));
    }
    Ok(is_stateless)
}
