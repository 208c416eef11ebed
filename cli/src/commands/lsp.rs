//! `headwater lsp`.

use headwater_lsp::Root;

use crate::clock;
use crate::context::{self, Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Speak over standard input and output, as it does anyway
    #[arg(long)]
    stdio: bool,
    /// The editor's process. The server needs none, since it ends when its input does
    #[arg(long = "clientProcessId", value_name = "PID", hide = true)]
    client_process_id: Option<u32>,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let root = cx.root()?;
        let root = if cx.has_root() { Root::Given(root) } else { Root::OfWorkspace(root) };
        Ok(context::status(headwater_lsp::serve(root, clock::today)?))
    }
}
