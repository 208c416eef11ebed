//! The main loop. It alone changes the database, and it runs no query, so typing never waits.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, select_biased};
use gen_lsp_types as lsp;
use headwater_engine::resident::{self, Resident};
use headwater_engine::watch::Watcher;
use headwater_engine::{Change, Fault};
use jiff::civil::Date;
use lsp_server::{ErrorCode, Message, Request, RequestId, Response};
use serde::Deserialize;
use serde_json::{Value, from_value};

use crate::client::Client;
use crate::diagnostics::Diagnostics;
use crate::view::View;
use crate::workers::{Done, Finished, Workers};
use crate::workspace::Workspace;

/// How often an idle server looks at the date.
const TICK: Duration = Duration::from_secs(60);
/// How often to try a lock that has never been read. Without a database nothing is watched.
const RETRY: Duration = Duration::from_secs(1);

pub(crate) struct Server {
    client: Client,
    workers: Workers,
    workspace: Arc<Workspace>,
    clock: fn() -> Date,
    today: Date,
    resident: Resident,
    watcher: Watcher,
    /// Whether the user has been told that the lock or the declaration does not read.
    is_broken: bool,
    /// Why the last check failed, which the user has been told.
    failure: Option<Fault>,
    /// What the database has yet to learn. A burst of edits goes in as one.
    changes: Vec<Change>,
    is_shut_down: bool,
}

#[derive(Deserialize)]
struct Cancel {
    id: RequestId,
}

impl Server {
    pub(crate) fn new(client: Client, workspace: Workspace, clock: fn() -> Date) -> Server {
        Server {
            client,
            workers: Workers::new(),
            watcher: Watcher::new(&workspace.root),
            resident: Resident::new(&workspace.root, clock(), true),
            workspace: Arc::new(workspace),
            clock,
            today: clock(),
            failure: None,
            is_broken: false,
            changes: Vec::new(),
            is_shut_down: false,
        }
    }

    /// Says whether the editor asked to shut down before it left.
    pub(crate) fn run(mut self, inbox: &Receiver<Message>) -> bool {
        let (results, disk) = (self.workers.results.clone(), self.watcher.changes().clone());
        loop {
            if inbox.is_empty() {
                self.catch_up();
            }
            let patience = if self.resident.database().is_some() { TICK } else { RETRY };
            select_biased! {
                recv(inbox) -> message => match message {
                    Ok(Message::Request(request)) => self.on_request(request),
                    Ok(Message::Notification(it)) => {
                        if let Err(error) = self.on_notification(&it.method, it.params) {
                            self.client.warn(format!("`{}` was ignored: {error}", it.method));
                        }
                    }
                    Ok(Message::Response(_)) => {}
                    Err(_) => return self.is_shut_down,
                },
                recv(results) -> it => self.on_finished(it.expect("the workers hold a sender")),
                recv(disk) -> changes => self.changes.extend(changes.into_iter().flatten()),
                default(patience) => {}
            }
        }
    }

    fn on_request(&mut self, request: Request) {
        if self.is_shut_down {
            return self.client.refuse(
                request.id,
                ErrorCode::InvalidRequest,
                "the server has shut down",
            );
        }
        if request.method == "shutdown" {
            self.is_shut_down = true;
            self.refuse_pending(ErrorCode::RequestCanceled, "the server has shut down", |_| true);
            return self.client.send(Response::new_ok(request.id, ()));
        }
        self.catch_up();
        self.start(request);
    }

    fn on_notification(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        use lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument as Whole;
        match method {
            "textDocument/didOpen" => {
                let document = from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                self.edit(document.uri, document.version, document.text);
            }
            "textDocument/didChange" => {
                let mut params: lsp::DidChangeTextDocumentParams = from_value(params)?;
                let Some(Whole(whole)) = params.content_changes.pop() else {
                    return Err(serde::de::Error::custom("it has to carry the whole text"));
                };
                let document = params.text_document;
                let uri = document.text_document_identifier.uri;
                // Other requests start again. This one could move whatever is at its position now.
                self.refuse_pending(ErrorCode::ContentModified, "the text has changed", |it| {
                    it.method == "textDocument/rename"
                        && it.params["textDocument"]["uri"].as_str() == Some(uri.as_ref())
                });
                self.edit(uri, document.version, whole.text);
            }
            "textDocument/didClose" => {
                let document = from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document;
                if let Some(path) = self.workspace.path(&document.uri) {
                    Arc::make_mut(&mut self.workspace).open.remove(&path);
                    self.changes.push(Change::Buffer(path, None));
                }
            }
            "$/cancelRequest" => {
                let Cancel { id } = from_value(params)?;
                if self.workers.close(&id) {
                    self.client.refuse(id, ErrorCode::RequestCanceled, "the request was cancelled");
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn edit(&mut self, uri: lsp::Uri, version: i32, text: String) {
        let Some(path) = self.workspace.path(&uri) else { return };
        let text = Arc::make_mut(&mut self.workspace).edit(&path, uri, version, text);
        self.changes.retain(|it| !matches!(it, Change::Buffer(old, _) if *old == path));
        self.changes.push(Change::Buffer(path, text));
    }

    /// Brings the database up to date, and starts again whatever that interrupts.
    fn catch_up(&mut self) {
        let today = (self.clock)();
        if mem::replace(&mut self.today, today) != today {
            self.changes.push(Change::Today(today));
        }
        if (self.changes.is_empty() && self.resident.database().is_some()) || self.is_shut_down {
            return;
        }
        let outcome = self.resident.update(mem::take(&mut self.changes));
        if let Err(fault) = &outcome
            && !self.is_broken
        {
            self.client.show(lsp::MessageType::Error, fault.to_string());
        }
        self.is_broken = outcome.is_err();
        self.restart();
    }

    fn restart(&mut self) {
        for request in self.workers.next_round() {
            self.start(request);
        }
        if let Some(view) = self.view() {
            self.workers.check(view);
        }
    }

    fn start(&mut self, request: Request) {
        match self.view() {
            Some(view) => self.workers.answer(view, request),
            // The cause has been shown once, and an error would show it at each key.
            None => self.client.send(Response::new_ok(request.id, ())),
        }
    }

    fn view(&mut self) -> Option<View> {
        let database = self.resident.database()?.clone();
        Some(View { database, workspace: Arc::clone(&self.workspace) })
    }

    fn on_finished(&mut self, finished: Finished) {
        self.catch_up();
        let is_wanted = self.workers.is_current(&finished) && !self.is_shut_down;
        let Some(db) = self.resident.database().filter(|_| is_wanted) else { return };
        if db.reread_raced() {
            return self.restart();
        }
        if let Some(warning) = self.watcher.sync(db) {
            self.client.warn(warning);
        }
        let is_bug = matches!(finished.done, Done::Bug(_));
        let verdict = self.resident.vouch(if is_bug { Err(resident::bug()) } else { Ok(()) });
        match (finished.done, verdict) {
            (Done::Check(diagnostics, lenses), Ok(())) => {
                self.failure = None;
                self.client.publish(diagnostics);
                self.client.refresh_lenses(lenses);
            }
            (Done::Check(..) | Done::Bug(None), Err(fault)) => self.on_failed_check(fault),
            (Done::Request(id, reply), Ok(())) if self.workers.close(&id) => {
                reply.warnings.iter().for_each(|it| self.client.warn(it));
                self.client.send(Response { id, response_result: reply.result });
            }
            (Done::Request(id, _) | Done::Bug(Some(id)), Err(fault)) if self.workers.close(&id) => {
                self.client.refuse(id, ErrorCode::InternalError, &fault.to_string());
            }
            _ => {}
        }
    }

    /// The findings that the editor shows are of an earlier state, so they go.
    fn on_failed_check(&mut self, fault: Fault) {
        self.client.publish(Diagnostics::new());
        if self.failure.as_ref() != Some(&fault) {
            self.client
                .show(lsp::MessageType::Error, format!("nothing is checked for now: {fault}"));
        }
        self.failure = Some(fault);
    }

    fn refuse_pending(
        &mut self,
        code: ErrorCode,
        message: &str,
        is_void: impl Fn(&Request) -> bool,
    ) {
        for id in self.workers.close_where(is_void) {
            self.client.refuse(id, code, message);
        }
    }
}

#[cfg(test)]
#[path = "../../corpus-fixtures/repo.rs"]
mod repo;

#[cfg(test)]
mod tests {
    use crossbeam_channel::unbounded;
    use serde_json::json;

    use super::*;
    use crate::Root;

    /// The loop takes a waiting message before any result, so with all of them queued ahead, no
    /// answer can overtake what voids it.
    #[test]
    fn typing_voids_only_a_rename_in_that_file() {
        let repo = repo::Repo::library();
        let workspace = Workspace::new(Root::Given(repo.root().to_owned()), &Value::Null);
        let uri = workspace.uri("docs/specs/loans.md");
        let symbols =
            |id| json!({ "id": id, "method": "workspace/symbol", "params": { "query": "" } });
        let typed = json!({
            "textDocument": { "uri": uri, "version": 1 },
            "contentChanges": [{ "text": "typed" }],
        });
        let ((to_server, inbox), (outbox, from_server)) = (unbounded(), unbounded());
        for message in [
            json!({ "id": 1, "method": "textDocument/rename", "params": { "textDocument": { "uri": uri } } }),
            symbols(3),
            json!({ "method": "textDocument/didChange", "params": typed }),
            symbols(2),
            json!({ "method": "$/cancelRequest", "params": { "id": 2 } }),
        ] {
            to_server.send(from_value(message).unwrap()).unwrap();
        }
        let server = Server::new(Client::new(outbox), workspace, || jiff::civil::date(2026, 3, 1));
        std::thread::spawn(move || server.run(&inbox));

        let messages =
            std::iter::from_fn(|| from_server.recv_timeout(Duration::from_secs(30)).ok());
        let replies = messages.map(|it| json!(it)).filter(|it| it["id"].is_number()).take(3);
        let codes: Vec<_> = replies.map(|it| json!([it["id"], it["error"]["code"]])).collect();
        assert_eq!(json!(codes), json!([[1, -32801], [2, -32800], [3, null]]));
    }
}
