//! What the server says to the editor.

use std::collections::BTreeMap;

use crossbeam_channel::Sender;
use gen_lsp_types::{MessageType, PublishDiagnosticsParams, ShowMessageParams};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::Value;

use crate::diagnostics::Diagnostics;

/// The code lenses of each open file.
pub(crate) type Lenses = BTreeMap<String, Value>;

pub(crate) struct Client {
    outbox: Sender<Message>,
    shown: Diagnostics,
    lenses: Lenses,
    requests_sent: i32,
}

impl Client {
    pub(crate) fn new(outbox: Sender<Message>) -> Client {
        Client { outbox, shown: Diagnostics::new(), lenses: Lenses::new(), requests_sent: 0 }
    }

    /// Tells of the files whose findings differ from those that the editor shows.
    pub(crate) fn publish(&mut self, now: Diagnostics) {
        let gone = self.shown.keys().filter(|it| !now.contains_key(*it));
        let new = now.iter().filter(|(uri, it)| self.shown.get(*uri) != Some(it));
        let cleared = gone.map(|uri| (uri, (None, Vec::new())));
        for (uri, (version, diagnostics)) in cleared.chain(new.map(|(uri, it)| (uri, it.clone()))) {
            let params = PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics };
            self.notify("textDocument/publishDiagnostics", params);
        }
        self.shown = now;
    }

    /// Has the editor ask for its code lenses again, if any may differ from what it shows.
    pub(crate) fn refresh_lenses(&mut self, now: Lenses) {
        if now.iter().any(|(path, it)| self.lenses.get(path) != Some(it)) {
            self.requests_sent += 1;
            let method = "workspace/codeLens/refresh".to_owned();
            self.send(Request::new(self.requests_sent.into(), method, ()));
        }
        self.lenses = now;
    }

    pub(crate) fn refuse(&self, id: RequestId, code: ErrorCode, message: &str) {
        self.send(Response::new_err(id, code as i32, message.to_owned()));
    }

    pub(crate) fn warn(&self, message: impl ToString) {
        self.show(MessageType::Warning, message.to_string());
    }

    pub(crate) fn show(&self, kind: MessageType, message: String) {
        self.notify("window/showMessage", ShowMessageParams { kind, message });
    }

    fn notify(&self, method: &str, params: impl Serialize) {
        self.send(Notification::new(method.to_owned(), params));
    }

    /// An editor that has gone also closes the inbox, which ends the main loop.
    pub(crate) fn send(&self, message: impl Into<Message>) {
        let _ = self.outbox.send(message.into());
    }
}
