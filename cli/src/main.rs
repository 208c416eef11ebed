//! The `headwater` command. It knows verbs and reports, and nothing of how a fact is derived.

#[cfg(test)]
mod agreement;
mod clock;
mod commands;
mod compat;
mod context;
#[cfg(test)]
mod conventions;
mod flags;
mod help;
mod input;
mod log;

use std::process::ExitCode;

use clap::Parser;

use commands::Verb;
use context::{Context, Refusal};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Keeps a repository's documents true, and says which ones to read for a task.
#[derive(Parser)]
#[command(name = "headwater", version)]
struct Cli {
    #[command(subcommand)]
    verb: Verb,
    #[command(flatten)]
    context: Context,
}

fn main() -> ExitCode {
    log::start();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return explain_usage(error),
    };
    cli.context.recover();
    cli.verb.run(&cli.context).unwrap_or_else(|Refusal(faults)| {
        faults.iter().for_each(|fault| cli.context.error(fault));
        ExitCode::FAILURE
    })
}

/// A usage error exits 1 like any other refusal, where clap would exit 2.
fn explain_usage(error: clap::Error) -> ExitCode {
    if let Some(fault) = help::lacking(&error) {
        Context::default().error(&fault);
        return ExitCode::FAILURE;
    }
    let error = help::command().try_get_matches().err().unwrap_or(error);
    context::status(error.print().is_ok() && !error.use_stderr())
}
