//! What the server says to the editor.

use crossbeam_channel::Sender;
use gen_lsp_types::{MessageType, PublishDiagnosticsParams, ShowMessageParams};
use lsp_server::{ErrorCode, Message, Notification, RequestId, Response};
use serde::Serialize;

use crate::diagnostics::Diagnostics;

pub(crate) struct Client {
    outbox: Sender<Message>,
    shown: Diagnostics,
}

impl Client {
    pub(crate) fn new(outbox: Sender<Message>) -> Client {
        Client { outbox, shown: Diagnostics::new() }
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
