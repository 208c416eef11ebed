//! `headwater json`: the little of `jq` that a shell hook needs. It opens no repository.

use std::io::{self, Read};
use std::process::ExitCode;

use headwater_engine::Fault;
use headwater_report::select;

use crate::context::{Context, Outcome};

const MAX_MIB: usize = 64;

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Print one scalar of the JSON or YAML on standard input
    Field {
        /// A key, or an index from 0
        #[arg(required = true, value_name = "STEP", allow_negative_numbers = true)]
        steps: Vec<String>,
    },
    /// Print the size of an array or an object
    Count {
        /// A key, or an index from 0
        #[arg(value_name = "STEP", allow_negative_numbers = true)]
        steps: Vec<String>,
    },
    /// Print standard input as one JSON string
    Quote,
}

pub(crate) fn run(action: Action, cx: &Context) -> Outcome {
    let input = read_input()?;
    let output = match action {
        Action::Quote => serde_json::Value::String(input).to_string(),
        Action::Field { steps } => select::field(&input, &steps)?,
        Action::Count { steps } => select::count(&input, &steps)?,
    };
    cx.print(output)?;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn read_input() -> Result<String, Fault> {
    let (mut bytes, limit) = (Vec::new(), MAX_MIB << 20);
    io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| {
        Fault::new(format!("cannot read standard input: {error}"), "pipe the text in")
    })?;
    if bytes.len() > limit {
        return Err(Fault::new(format!("the input is over {MAX_MIB} MiB"), "send a part of it"));
    }
    String::from_utf8(bytes)
        .map_err(|error| Fault::new(format!("the input is not UTF-8: {error}"), "convert it"))
}
