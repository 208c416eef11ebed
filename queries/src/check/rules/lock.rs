//! A taxonomy source that was edited after the lock was written.

use std::cell::LazyCell;

use headwater_engine::taxonomy::{CONSUMER_PATH, resolve};
use headwater_engine::{Db, Source, Span, path};

use super::{Finding, Rule};
use crate::check::Severity;

pub(super) fn check(db: &dyn Db, found: &mut Vec<Finding>) {
    if db.is_governed() && !db.is_shared() && !db.consumer().selects(db.lock()) {
        let message = "this file selects other sources than the lock was resolved from";
        let remedy = "run `headwater taxonomy resolve`";
        found.push(Finding::new(Rule::LockStale, CONSUMER_PATH, Span::WHOLE_FILE, message, remedy));
    }
    let means_the_same =
        LazyCell::new(|| resolve(db).is_ok_and(|it| it.taxonomy == *db.taxonomy()));
    for recorded in &db.lock().sources {
        let Ok(path) = path::normalize(&recorded.path) else { continue };
        let file = Source::at(db, &path);
        // A repository may commit the lock alone, so a source that is absent says nothing.
        let is_exact = file.digest(db).is_none_or(|it| it.to_string() == recorded.digest);
        if !is_exact && !file.text(db).is_ok_and(|text| recorded.matches(text)) {
            // A formatter or a comment changes the bytes, and not what is in force.
            let (message, severity) = match *means_the_same {
                true => (
                    "only the layout of this file changed after the lock was written",
                    Severity::Info,
                ),
                false => (
                    "this file changed after the lock was written, and only the lock is in force",
                    Severity::Error,
                ),
            };
            let remedy = "run `headwater taxonomy resolve`";
            let finding = Finding::new(Rule::LockStale, &path, Span::WHOLE_FILE, message, remedy);
            found.push(finding.with_severity(severity));
        }
    }
}
