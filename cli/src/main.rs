//! The `headwater` command. It knows verbs and reports, and nothing of how a fact is derived.

#[cfg(test)]
mod agreement;
mod bundles;
mod commands;
mod context;
mod install;
mod mcp;
mod report;

use std::process::ExitCode;

use clap::Parser;

use commands::Verb;
use context::{Context, Refusal};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Keeps a repository's documents true, and says which ones govern a task.
#[derive(Parser)]
#[command(name = "headwater", version)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
    #[command(flatten)]
    context: Context,
}

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // Every verb exits 0 or 1, where clap would exit 2 on a usage error.
        Err(error) => return context::status(error.print().is_ok() && !error.use_stderr()),
    };
    cli.verb.run(&cli.context).unwrap_or_else(|Refusal(faults)| {
        faults.iter().for_each(|fault| cli.context.error(fault));
        ExitCode::FAILURE
    })
}
