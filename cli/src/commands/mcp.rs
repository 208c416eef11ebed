//! `headwater mcp`: the queries as tools for a coding agent.

use std::io;
use std::process::ExitCode;

use headwater_engine::Options;
use headwater_engine::resident::Resident;
use headwater_mcp::{Server, Session};

use crate::clock::Clock;
use crate::context::{Context, Outcome};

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
        let open = |options| cx.open(options);
        let session = match &self.profile {
            Some(profile) => Session::over_profile(&open, today, profile)?,
            None if self.watch => {
                // Opened only to print its warnings. If that fails, each call reports the error.
                drop(open(Options::new(today, false)));
                Session::watching(&open, today, Resident::new(&cx.root()?, today, false))
            }
            None => Session::walked(&open, today)?,
        };
        Server::new(session, self.write).serve(io::stdin().lock(), |reply| cx.print(reply))?;
        Ok(ExitCode::SUCCESS)
    }
}
