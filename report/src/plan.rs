//! What a verb wrote, or would write, as JSON.

use headwater_engine::plan::Plan;
use serde::Serialize;

use crate::versioned;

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

/// `members` are the verb's own. A dry run also has the patch.
pub fn json(plan: &Plan, dry_run: bool, members: impl Serialize) -> String {
    let files = plan.files().map(|(path, it)| {
        let change = match (&it.old, &it.new) {
            (None, _) => "created",
            (_, None) => "removed",
            _ => "edited",
        };
        File { path, change, to: None }
    });
    let renames = plan.renames().iter();
    let files =
        files.chain(renames.map(|it| File { path: &it.from, change: "renamed", to: Some(&it.to) }));
    let diff = dry_run.then(|| plan.diff());
    versioned(Written { dry_run, members, files: files.collect(), diff })
}
