//! The language server. It turns positions into questions and answers into protocol messages, and
//! derives no fact of its own.

mod client;
mod completion;
mod diagnostics;
mod edits;
mod hover;
mod mention;
mod navigation;
mod positions;
mod requests;
mod server;
mod view;
mod workers;
mod workspace;

use camino::Utf8PathBuf;
use headwater_engine::Fault;
use jiff::civil::Date;
use lsp_server::Connection;

use server::Server;
use workspace::Workspace;

/// Which repository to serve.
pub enum Root {
    Given(Utf8PathBuf),
    /// The one around the editor's workspace, or this one if the editor names none.
    OfWorkspace(Utf8PathBuf),
}

/// Serves standard input and output until the editor leaves. Says whether it asked to shut down.
pub fn serve(root: Root, today: fn() -> Date) -> Result<bool, Fault> {
    let (connection, threads) = Connection::stdio();
    let (id, params) = connection.initialize_start().map_err(protocol_fault)?;
    let workspace = Workspace::new(root, &params);
    connection.initialize_finish(id, requests::introduction(&workspace)).map_err(protocol_fault)?;
    let is_orderly = Server::new(connection.sender, workspace, today).run(&connection.receiver);
    threads.join().map_err(protocol_fault)?;
    Ok(is_orderly)
}

fn protocol_fault(error: impl std::fmt::Display) -> Fault {
    Fault::new(
        format!("the conversation with the editor broke off: {error}"),
        "let an editor start `headwater lsp`, which speaks the Language Server Protocol",
    )
}
