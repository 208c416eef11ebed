//! The language server. It turns positions into questions and answers into protocol messages, and
//! derives no fact of its own.

mod base;
mod client;
mod completion;
mod diagnostics;
mod drift;
mod edits;
mod hover;
mod mention;
mod navigation;
mod offer;
mod positions;
mod requests;
mod server;
mod transport;
mod view;
mod workers;
mod workspace;

use camino::Utf8PathBuf;
use headwater_engine::Fault;
use jiff::civil::Date;
use lsp_server::{ErrorCode, Message, Response};

use client::Client;
use server::Server;
pub use transport::{Undecodable, read_message};
use workspace::Workspace;

/// Which repository to serve.
pub enum Root {
    Given(Utf8PathBuf),
    /// The one around the editor's workspace, or this one if the editor names none.
    OfWorkspace(Utf8PathBuf),
}

/// Serves standard input and output until the editor leaves. Says whether it asked to shut down.
pub fn serve(root: Root, today: fn() -> Date) -> Result<bool, Fault> {
    let (inbox, outbox, writer) = transport::stdio();
    let client = Client::new(outbox);
    let initialize = inbox.iter().find_map(|message| match message {
        Message::Request(it) if it.method == "initialize" => Some(it),
        Message::Request(it) => {
            client.refuse(it.id, ErrorCode::ServerNotInitialized, "send `initialize` first");
            None
        }
        _ => None,
    });
    let is_orderly = initialize.map(move |request| {
        let workspace = Workspace::new(root, &request.params);
        client.send(Response::new_ok(request.id, requests::introduction(&workspace)));
        Server::new(client, workspace, today).run(&inbox)
    });
    writer.join().expect("writing does not panic").map_err(protocol_fault)?;
    is_orderly.ok_or_else(|| protocol_fault("it sent no `initialize`"))
}

fn protocol_fault(error: impl std::fmt::Display) -> Fault {
    Fault::new(
        format!("the conversation with the editor broke off: {error}"),
        "let an editor start `headwater lsp`, which speaks the Language Server Protocol",
    )
}
