//! `headwater taxonomy`: from the taxonomy's sources to the lock, and what the lock declares.

use headwater_engine::taxonomy::{self, LOCK_PATH, Resolution};
use headwater_engine::{Database, Fault};
use headwater_install::starter::BUNDLES;
use headwater_queries::bundle;
use headwater_queries::generate::budget_faults;
use headwater_queries::kinds::kinds;
use headwater_report as report;
use serde_json::{Value, json};

use super::writing::Writing;
use crate::context::{Context, Outcome, Refusal, status};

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
    /// Print the JSON Schema of an overlay, for an editor
    Schema,
    /// List the kinds that a document can be, and what each needs
    Kinds {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

impl Action {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        match self {
            Action::Resolve { check, json } => write_lock(cx, check, json),
            Action::Validate { json } => validate(cx, json),
            Action::Add { bundle, writing } => add(cx, &bundle, &writing),
            Action::Schema => cx.succeed(report::json(&taxonomy::overlay_schema())),
            Action::Kinds { json } => {
                let kinds = cx.ask(|db| kinds(db))?;
                cx.succeed(match json {
                    true => report::json(&report::kinds::value(&kinds)),
                    false => report::kinds::text(&kinds, cx.palette()),
                })
            }
        }
    }
}

fn write_lock(cx: &Context, check: bool, json: bool) -> Outcome {
    let (files, resolution) = resolve(cx)?;
    let written = !check && resolution.write_lock(&files)?;
    let faults = Vec::from_iter(check.then(|| resolution.check_lock(&files).err()).flatten());
    let text = match written {
        true => format!("wrote {LOCK_PATH}\n"),
        false => format!("{LOCK_PATH} is up to date\n"),
    };
    conclude(cx, faults, json.then(|| json!({"lock": LOCK_PATH, "written": written})), &text)
}

fn validate(cx: &Context, json: bool) -> Outcome {
    let faults = match resolve(cx) {
        Err(Refusal(faults)) => faults,
        Ok((files, resolution)) => {
            resolution
                .unverified_pin()
                .iter()
                .chain(&resolution.inert_keys())
                .for_each(|it| cx.warn(it));
            [resolution.pattern_faults(&files), budget_faults(&files, &resolution.taxonomy)]
                .concat()
        }
    };
    let members = json.then(|| json!({"valid": faults.is_empty()}));
    conclude(cx, faults, members, "the taxonomy is valid\n")
}

/// Fails if there are errors. JSON lists them after its `members`, and `text` is for success.
fn conclude(cx: &Context, faults: Vec<Fault>, members: Option<Value>, text: &str) -> Outcome {
    match members {
        Some(mut members) => {
            members["faults"] = report::faults(&faults);
            cx.print(report::versioned(members))?;
        }
        None if faults.is_empty() => cx.print(text)?,
        None => return Err(faults.into()),
    }
    Ok(status(faults.is_empty()))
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

fn resolve(cx: &Context) -> Result<(Database, Resolution), Refusal> {
    let files = Database::of_folder(&cx.governed_root()?)?;
    let resolution = taxonomy::resolve(&files)?;
    if let Some(mismatch) = resolution.consumer().engine_mismatch() {
        cx.warn(&mismatch);
    }
    Ok((files, resolution))
}
