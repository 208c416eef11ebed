//! `headwater taxonomy`: from the taxonomy's sources to the lock, and what the lock declares.

use std::process::ExitCode;

use camino::Utf8PathBuf;
use headwater_engine::taxonomy::{self, LOCK_PATH, Resolution};
use headwater_queries::bundle;
use headwater_queries::generate::budget_faults;
use headwater_queries::kinds::kinds;
use serde_json::json;

use super::writing::Writing;
use crate::bundles::BUNDLES;
use crate::context::{Context, Outcome, Refusal};
use crate::report;

#[derive(clap::Subcommand)]
pub(crate) enum Action {
    /// Merge the package, its bundles and the overlay, and write the lock
    Resolve {
        /// Write nothing, and fail if the lock is out of date
        #[arg(long)]
        check: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Check the sources, and their path patterns against the repository's files
    Validate {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Select a bundle, such as `probes`, and resolve the lock
    Add {
        /// The name of the bundle
        bundle: String,
        #[command(flatten)]
        writing: Writing,
    },
    /// List the kinds that a document can be, and what each needs
    Kinds {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

pub(crate) fn run(action: Action, cx: &Context) -> Outcome {
    let output = match action {
        Action::Resolve { check, json } => {
            let (root, resolution) = resolve(cx)?;
            if check {
                resolution.check_lock(&root)?;
            }
            match !check && resolution.write_lock(&root)? {
                written if json => {
                    report::versioned(json!({"lock": LOCK_PATH, "written": written}))
                }
                true => format!("wrote {LOCK_PATH}\n"),
                false => format!("{LOCK_PATH} is up to date\n"),
            }
        }
        Action::Validate { json } => {
            let (root, resolution) = resolve(cx)?;
            if let Some(pin) = resolution.unverified_pin() {
                cx.warn(&pin);
            }
            let mut faults = resolution.pattern_faults(&root);
            faults.extend(budget_faults(&root, &resolution.taxonomy));
            if !faults.is_empty() {
                return Err(faults.into());
            }
            match json {
                true => report::versioned(json!({"valid": true})),
                false => "the taxonomy is valid\n".to_owned(),
            }
        }
        Action::Add { bundle, writing } => return add(cx, &bundle, &writing),
        Action::Kinds { json } => {
            let kinds = cx.ask(|db| kinds(db))?;
            match json {
                true => report::json(&report::kinds::value(&kinds)),
                false => report::kinds::text(&kinds, cx.palette()),
            }
        }
    };
    cx.print(output)?;
    Ok(ExitCode::SUCCESS)
}

fn add(cx: &Context, name: &str, writing: &Writing) -> Outcome {
    let root = cx.governed_root()?;
    let plan = bundle::add(&root, name, BUNDLES)?;
    writing.commit(&root, &plan)?;
    let account = if plan.is_empty() {
        format!("The bundle `{name}` is in the taxonomy already.")
    } else {
        let title = format!("Added the bundle `{name}`, in:");
        let next = BUNDLES.iter().filter(|it| it.name == name).flat_map(|it| it.next);
        report::listing(&title, plan.files().map(|(path, _)| path))
            + &report::listing("Try next:", next)
    };
    writing.report(cx, &plan, &account, json!({"bundle": name}))
}

fn resolve(cx: &Context) -> Result<(Utf8PathBuf, Resolution), Refusal> {
    let root = cx.governed_root()?;
    let resolution = taxonomy::resolve(&root)?;
    if let Some(mismatch) = resolution.consumer().engine_mismatch() {
        cx.warn(&mismatch);
    }
    Ok((root, resolution))
}
