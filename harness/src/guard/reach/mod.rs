//! Modules that nothing runs, and the dated list of those that are known.

mod cargo;
mod files;
mod graph;
mod javascript;
mod lists;
mod npm;
mod python;
mod rust;
mod syntax;
mod visit;

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::changes::{Difference, all_changes, find_renames};
use headwater_engine::{Db, Fault, Source, Span, path, yaml};
use headwater_queries::check::{Finding, Rule, Severity};
use jiff::civil::Date;

use super::Context;
use super::context::text_in;
use crate::config::{CONFIG_PATH, Exception};
use files::Files;

pub(super) fn check(cx: &Context<'_>) -> Result<Vec<Finding>, Fault> {
    let files = Files::list(cx.db);
    let faults = graph::faults(&files);
    let mut unlisted = faults.clone();
    let mut findings = lists::check(&files, cx.config);

    if let Some(exceptions) = cx.config.reach.as_ref().and_then(|it| it.exceptions.as_ref()) {
        let at_base = listed_at_base(cx)?;
        let written = listed(Source::at(cx.db, CONFIG_PATH).text(cx.db).unwrap_or_default())?;
        for (exception, (module, span)) in exceptions.iter().zip(&written) {
            let refusal = |problem: &str, remedy: &str| {
                let message = format!("the exception for `{}` {problem}", exception.path);
                Finding::new(Rule::GuardReach, CONFIG_PATH, *span, message, remedy)
            };
            unlisted.remove(module);
            findings.push(if !files.has(module) {
                refusal("names a file that is gone", "remove the entry")
            } else if !faults.contains_key(module) {
                refusal("is no longer needed", "remove the entry")
            } else if at_base.as_ref().is_some_and(|it| !it.contains(module)) {
                let remedy = format!(
                    "if the file was only moved, stage the move; or else remove the entry, and {}",
                    faults[module].remedy
                );
                refusal("is new, and the list may only shrink", &remedy)
            } else {
                known(module, &faults[module], exception)
            });
        }
    }

    findings.extend(unlisted.into_iter().map(|(module, fault)| {
        Finding::new(Rule::GuardReach, &module, Span::FIRST_LINE, fault.message, fault.remedy)
    }));
    Ok(findings)
}

/// `None` if no file has a language and a manifest that this guard reads.
pub(super) fn a_judged_file(db: &dyn Db) -> Option<String> {
    let files = Files::list(db);
    let packages = npm::Packages::read(&files);
    let is_judged = |it: &&str| graph::is_judged(&files, &packages, &BTreeMap::new(), it);
    // The deepest is the least likely to lie where a tool loads every file.
    files
        .all()
        .filter(is_judged)
        .max_by_key(|it| (it.contains("src/"), it.len()))
        .map(str::to_owned)
}

/// The `reach:` section that excepts today's findings. Empty if there are none.
pub fn baseline(db: &dyn Db, today: Date) -> String {
    let entry = |it: &String| format!("    - {{ path: {}, since: {today} }}\n", yaml::quote(it));
    let entries: String = graph::faults(&Files::list(db)).keys().map(entry).collect();
    if entries.is_empty() { entries } else { format!("reach:\n  exceptions:\n{entries}") }
}

/// An exception in force is printed on every run, so that it is not forgotten.
fn known(module: &str, fault: &Fault, exception: &Exception) -> Finding {
    let reason = exception.reason.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
    let message = format!("known since {}: {}{reason}", exception.since, fault.message);
    let remedy = format!("{}; then remove its entry from {CONFIG_PATH}", fault.remedy);
    Finding::new(Rule::GuardReach, module, Span::FIRST_LINE, message, remedy)
        .with_severity(Severity::Info)
}

/// `None` if the base had no configuration, so that the first list can be written. A module that
/// has moved since is given by its new path.
fn listed_at_base(cx: &Context<'_>) -> Result<Option<BTreeSet<String>>, Fault> {
    let base = cx.at_base()?;
    let Some(text) = text_in(base, CONFIG_PATH)? else { return Ok(None) };
    // A file that did not parse excepted nothing.
    let mut modules: BTreeSet<_> = listed(text).into_iter().flatten().map(|it| it.0).collect();
    let mut changes = all_changes(base, cx.db)?;
    find_renames(base, cx.db, &mut changes);
    for (new, difference) in changes {
        if matches!(difference, Difference::Renamed(old) if modules.remove(&old)) {
            modules.insert(new);
        }
    }
    Ok(Some(modules))
}

/// The path of each exception in a configuration's text, and where it is written.
fn listed(text: &str) -> Result<Vec<(String, Span)>, Fault> {
    let tree = yaml::parse(text)?;
    let entries = tree.get("reach").and_then(|it| it.get("exceptions")?.list());
    let paths = entries.unwrap_or_default().iter().filter_map(|it| it.get("path"));
    let clean = |it: &yaml::Node| path::normalize(it.text()?).ok();
    Ok(paths.map(|it| (clean(it).unwrap_or_default(), it.span)).collect())
}
