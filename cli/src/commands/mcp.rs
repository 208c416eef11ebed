//! `headwater mcp`: the queries as tools for a coding agent.

use std::io;
use std::process::ExitCode;

use crate::context::{Context, Outcome};
use crate::flags::Clock;
use crate::mcp::{self, Server, Session};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// See outside edits, by bringing the answers up to date before each call
    #[arg(long)]
    watch: bool,
    /// Also offer `new` and `fix`, which change the working tree
    #[arg(long)]
    write: bool,
    /// Serve only what this export profile lets out, to readers who have no checkout
    #[arg(long, value_name = "NAME", conflicts_with_all = ["watch", "write"])]
    profile: Option<String>,
    #[command(flatten)]
    clock: Clock,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let today = self.clock.today();
        let session = match &self.profile {
            Some(profile) => Session::over_profile(cx, today, profile)?,
            None if self.watch => Session::watching(cx, today),
            None => Session::walked(cx, today)?,
        };
        let mut server = Server::new(session, self.write);
        mcp::serve(
            io::stdin().lock(),
            |reply| cx.print(reply),
            |it, with| server.handle(it, with),
        )?;
        Ok(ExitCode::SUCCESS)
    }
}
