//! `headwater sweep`: brief an agent on a slice, and verify what it brings back.

use camino::Utf8PathBuf;
use headwater_engine::Fault;
use headwater_probes::sweep::{intake, slice};
use headwater_report::{self as report, sweep};

use crate::context::{Context, Outcome};
use crate::flags::TextOrJson;
use crate::input;

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Print the briefing: what to read, what is declared, and the file to return
    Plan {
        /// Only the documents at or below this path [default: all]
        #[arg(long, value_name = "PATH")]
        under: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Verify the quotations and proposals in a returned file
    Report {
        /// The YAML file. `-` reads standard input
        file: Utf8PathBuf,
        #[command(flatten)]
        format: TextOrJson,
    },
}

impl Action {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        cx.succeed(match self {
            Action::Plan { under, json } => {
                let under = under.map_or(".".into(), |it| cx.locate(it.as_ref()).unwrap_or(it));
                let slice = cx.ask(|db| slice(db, &under))?;
                if json {
                    report::versioned(sweep::slice_value(&slice))
                } else {
                    sweep::briefing(&slice)
                }
            }
            Action::Report { file, format } => {
                let text = match file == "-" {
                    true => input::read()?,
                    false => {
                        std::fs::read_to_string(&file).map_err(Fault::cannot("read", &file))?
                    }
                };
                let intake = cx.ask(|db| intake(db, &text))?;
                match format.is_json() {
                    true => report::json(&sweep::intake_value(&intake)),
                    false => sweep::intake_text(&intake),
                }
            }
        })
    }
}
