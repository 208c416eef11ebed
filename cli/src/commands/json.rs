//! `headwater json`: the little of `jq` that a shell hook needs. It opens no repository.

use std::num::NonZeroUsize;

use headwater_report::select;

use crate::context::{Context, Outcome};
use crate::flags::parse_count;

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
    /// Print scalars of the JSON on standard input as assignments, for a shell's `eval`
    Shell {
        /// A variable, and the places to try for it, as in `file=tool_input.path,args.0`
        #[arg(required = true, value_name = "NAME=PATH")]
        wanted: Vec<String>,
    },
    /// Print standard input as one JSON string
    Quote {
        /// Cut the text after a line, so that it has at most this many bytes, and say so in it
        #[arg(long, value_name = "BYTES", value_parser = parse_count)]
        max_bytes: Option<NonZeroUsize>,
    },
}

pub(crate) fn run(action: Action, cx: &Context) -> Outcome {
    let input = crate::input::read()?;
    let output = match action {
        Action::Quote { max_bytes } => {
            let rest = "`headwater check`, `headwater drift` and `headwater explain PATH` have it";
            let limit = max_bytes.map_or(usize::MAX, NonZeroUsize::get);
            serde_json::Value::String(headwater_report::bounded(input, limit, rest)).to_string()
        }
        Action::Shell { wanted } => select::shell(&input, &wanted)?,
        Action::Field { steps } => select::field(&input, &steps)?,
        Action::Count { steps } => select::count(&input, &steps)?,
    };
    cx.succeed(output)
}
