//! `headwater capture`: how much of what new documents needed the engine supplied.

use std::process::ExitCode;

use headwater_queries::capture::capture;
use headwater_report as report;

use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let capture = cx.ask(|db| capture(db))??;
        cx.print(if self.json || self.format == Format::Json {
            report::json(&report::capture::value(&capture))
        } else {
            report::capture::text(&capture)
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
