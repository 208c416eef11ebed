//! What the server offers, and which function answers each request.

use gen_lsp_types::CodeLensParams;
use headwater_engine::Fault;
use lsp_server::{ErrorCode, ResponseError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::client::Lenses;
use crate::view::View;
use crate::workspace::Workspace;
use crate::{completion, diagnostics, edits, hover, navigation};

pub(crate) struct Reply {
    pub(crate) result: Result<Value, ResponseError>,
    /// What the user has to look at besides.
    pub(crate) warnings: Vec<String>,
}

/// The result of `initialize`.
pub(crate) fn introduction(workspace: &Workspace) -> Value {
    const WHOLE_TEXT: u8 = 1;
    let any_file = json!({ "filters": [{ "scheme": "file", "pattern": { "glob": "**/*" } }] });
    json!({
        "serverInfo": { "name": "headwater", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": workspace.encoding.name(),
            "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "codeLensProvider": {},
            "completionProvider": { "triggerCharacters": ["(", "/", "#", "[", "-", " "] },
            "definitionProvider": true,
            "hoverProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "workspaceSymbolProvider": true,
            "workspace": { "fileOperations": { "willRename": any_file } },
        },
    })
}

pub(crate) fn answer(view: &View, method: &str, params: Value) -> Reply {
    let mut warnings = Vec::new();
    let result = match method {
        "textDocument/codeAction" => call(params, |it| Ok(diagnostics::fixes(view, it))),
        "textDocument/codeLens" => call(params, |it: &CodeLensParams| {
            Ok(view.workspace.path(&it.text_document.uri).map(|it| hover::lenses(view, &it)))
        }),
        "textDocument/completion" => call(params, |it| Ok(completion::complete(view, it))),
        "textDocument/definition" => call(params, |it| Ok(navigation::definition(view, it))),
        "textDocument/hover" => call(params, |it| Ok(hover::hover(view, it))),
        "textDocument/prepareRename" => call(params, |it| Ok(edits::prepare_rename(view, it))),
        "textDocument/references" => call(params, |it| Ok(navigation::references(view, it))),
        "textDocument/rename" => call(params, |it| edits::rename(view, it, &mut warnings)),
        "workspace/symbol" => call(params, |it| Ok(navigation::symbols(view, it))),
        "workspace/willRenameFiles" => call(params, |it| edits::follow(view, it, &mut warnings)),
        _ => Err(error(ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
    };
    Reply { result, warnings }
}

/// There are none for an editor that cannot be told of a change in them.
pub(crate) fn open_lenses(view: &View) -> Lenses {
    let lenses = |path: &String| (path.clone(), json!(hover::lenses(view, path)));
    view.workspace.open.keys().filter(|_| view.workspace.refreshes_lenses).map(lenses).collect()
}

fn call<P: DeserializeOwned, R: Serialize>(
    params: Value,
    handler: impl FnOnce(&P) -> Result<R, Fault>,
) -> Result<Value, ResponseError> {
    let params =
        serde_json::from_value(params).map_err(|it| error(ErrorCode::InvalidParams, it))?;
    handler(&params).map(|it| json!(it)).map_err(|it| error(ErrorCode::RequestFailed, it))
}

fn error(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}
