//! What the verbs that write have in common: `--dry-run`, `--json`, and all or nothing.

use camino::Utf8Path;
use headwater_engine::Fault;
use headwater_engine::plan::Plan;
use headwater_report as report;
use serde::Serialize;

use crate::context::{self, Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Writing {
    /// Print the patch, and write nothing
    #[arg(long)]
    pub(crate) dry_run: bool,
    /// Print JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Serialize)]
struct Written<'a, T> {
    dry_run: bool,
    #[serde(flatten)]
    members: T,
    files: Vec<File<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    change: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<&'a str>,
}

impl Writing {
    pub(crate) fn commit(&self, root: &Utf8Path, plan: &Plan) -> Result<(), Fault> {
        if self.dry_run { Ok(()) } else { plan.commit(root) }
    }

    /// Reports a plan. `account` tells it in prose, and `members` are the verb's own in the JSON.
    /// A dry run keeps standard output for the patch, so that it can be piped.
    pub(crate) fn report(
        &self,
        cx: &Context,
        plan: &Plan,
        account: &str,
        members: impl Serialize,
    ) -> Outcome {
        if self.json {
            let files = plan.files().map(|(path, it)| {
                let change = match (&it.old, &it.new) {
                    (None, _) => "created",
                    (_, None) => "removed",
                    _ => "edited",
                };
                File { path, change, to: None }
            });
            let renames = plan.renames().iter();
            let files = files.chain(renames.map(|it| File {
                path: &it.from,
                change: "renamed",
                to: Some(&it.to),
            }));
            let (dry_run, diff) = (self.dry_run, self.dry_run.then(|| plan.diff()));
            cx.print(report::versioned(Written {
                dry_run,
                members,
                files: files.collect(),
                diff,
            }))?;
        } else if self.dry_run {
            cx.print(plan.diff())?;
            cx.note(&format!("Nothing was written. A real run would say:\n{}", account.trim_end()));
        } else {
            cx.print(format!("{}\n", account.trim_end()))?;
        }
        Ok(context::status(true))
    }
}
