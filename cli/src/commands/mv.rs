//! `headwater mv`.

use headwater_engine::Db;
use headwater_engine::files::entry_kind;
use headwater_engine::path::{self, Outside};
use headwater_engine::plan::Plan;
use headwater_queries::author::mv;
use headwater_queries::author::rewrite::Rewrite;
use headwater_queries::explain::typed_in;
use headwater_report::{self as report, count, one_line};
use serde::Serialize;

use super::writing::Writing;
use crate::context::{Context, Outcome};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A document's identifier, the path of a file or folder, or PAGE#ANCHOR for a heading
    old: String,
    /// The new path, a folder to move into, or the heading's new title
    new: String,
    #[command(flatten)]
    writing: Writing,
}

#[derive(Serialize)]
struct Members<T> {
    #[serde(flatten)]
    own: T,
    warnings: serde_json::Value,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let here = cx.subfolder();
        let (rewrite, plan) = cx.ask(|db| {
            let (old, new) = self.operands(db, &here);
            mv::propose(db, &old, &new).map(|it| (it.clone(), it.plan(db)))
        })??;
        let moved = rewrite.renames.iter().map(|it| format!("Moved {} to {}.", it.from, it.to));
        let account = match rewrite.renames.is_empty() {
            true => one_line(&format!("Renamed {} to \"{}\".", self.old, self.new.trim())) + "\n",
            false => report::one_per_line(moved),
        };
        finish(cx, &self.writing, &rewrite, &plan, account, ())
    }

    /// Both operands from the root. What exists here is read from here, as a shell's `mv` would.
    fn operands(&self, db: &dyn Db, here: &str) -> (String, String) {
        let local = |written: &str| match path::normalize(written) {
            Err(Outside::Absolute) => written.to_owned(),
            _ => path::join(here, written),
        };
        let old = local(&self.old);
        if path::normalize(&old).is_ok_and(|it| entry_kind(db, &it).is_some()) {
            return (old, local(&self.new));
        }
        let mut headings = [old, typed_in(db, here, &self.old), self.old.clone()].into_iter();
        if let Some(heading) = headings.find(|it| mv::heading_operand(db, it).is_some()) {
            return (heading, self.new.clone());
        }
        let is_bare_name = !self.new.contains(['/', '\\']);
        let new = if is_bare_name { local(&self.new) } else { typed_in(db, here, &self.new) };
        (typed_in(db, here, &self.old), new)
    }
}

/// Writes a rewrite, and tells of it after `account`.
pub(super) fn finish(
    cx: &Context,
    writing: &Writing,
    rewrite: &Rewrite,
    plan: &Plan,
    mut account: String,
    own: impl Serialize,
) -> Outcome {
    writing.commit(&cx.root()?, plan)?;
    let now = |path: &str| {
        rewrite.moved(path).filter(|_| !writing.dry_run).unwrap_or_else(|| path.to_owned())
    };
    let title = format!("Wrote {}:", count(plan.files().len(), "file"));
    account += &report::listing(&title, plan.files().map(|(path, _)| now(path)));
    let mut faults = rewrite.warnings.clone();
    faults.iter_mut().for_each(|it| it.path = it.path.as_deref().map(now));
    if !writing.json {
        faults.iter().for_each(|it| cx.note(&one_line(&format!("warning: {it}"))));
    }
    writing.report(cx, plan, &account, Members { own, warnings: report::faults(&faults) })
}
