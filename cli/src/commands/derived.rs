//! `headwater derived`: the files that a command rebuilds, and how git merges them.

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::Database;
use headwater_queries::generate::{derived, rebuilt_by};
use headwater_report::{self as report, generated};
use serde_json::json;

use crate::context::{self, Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Say only what rebuilds this file, and fail in silence if nothing does
    path: Option<Utf8PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        if let Some(path) = &self.path {
            return self.one(cx, path);
        }
        let derived = cx.ask(|db| derived(db))??;
        cx.print(if self.json {
            report::versioned(report::derived::value(&derived))
        } else {
            report::derived::text(&derived)
        })?;
        Ok(context::status(derived.mismatches.is_empty()))
    }

    fn one(&self, cx: &Context, written: &Utf8Path) -> Outcome {
        let (files, path) = (Database::of_folder(&cx.root()?)?, cx.locate(written));
        let command = path.as_ref().and_then(|it| rebuilt_by(&files, it));
        if self.json {
            cx.print(report::versioned(json!({"path": path, "command": command})))?;
        } else if let Some((path, command)) = path.zip(command) {
            cx.print(generated::rebuild(&path, command) + "\n")?;
        }
        Ok(context::status(command.is_some()))
    }
}
