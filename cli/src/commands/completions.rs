//! `headwater completions`.

use clap::CommandFactory;

use crate::Cli;
use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "headwater", &mut script);
        cx.succeed(script)
    }
}
