//! `headwater ledger`.

use headwater_harness::guard::{NewRow, add_row};
use headwater_report as report;
use serde_json::json;

use super::writing::Writing;
use crate::context::{Context, Outcome};
use crate::flags::parse_prose;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What landed, in a few words
    #[arg(value_name = "TEXT", value_parser = parse_prose)]
    landed: String,
    /// An item of a master's catalog, a document's id or an issue such as '#42' [default: the area's id]
    #[arg(long, value_name = "ID")]
    id: Option<String>,
    /// More proof than a changed path, such as a command and what it printed
    #[arg(long, value_name = "TEXT")]
    proof: Option<String>,
    /// Compare with the merge base of this revision [default: `base`, or the default branch]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let row = NewRow {
            landed: &self.landed,
            identifier: self.id.as_deref(),
            proof: self.proof.as_deref(),
        };
        let plan = cx.ask(|db| add_row(db, self.base.as_deref(), &row))??;
        self.writing.commit(&cx.root()?, &plan)?;
        let account = report::listing("Added a row to:", plan.files().map(|(path, _)| path));
        self.writing.report(cx, &plan, &account, json!({}))
    }
}
