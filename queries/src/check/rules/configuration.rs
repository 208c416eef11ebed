//! Settings that cannot be read, that switch on nothing, or whose budget is exceeded.

use headwater_engine::files::{EntryKind, entry_kind};
use headwater_engine::matches::glob_binds;
use headwater_engine::{Db, Span, glob};

use super::{Finding, Rule};
use crate::check::Severity;
use crate::settings::{SETTINGS_PATH, settings};

pub(super) fn check(db: &dyn Db, found: &mut Vec<Finding>) {
    for fault in &settings(db).faults {
        found.push(Finding::from_fault(Rule::SettingsInvalid, SETTINGS_PATH, fault));
    }
    for overrun in crate::generate::overruns(db) {
        let path = overrun.path.as_deref().unwrap_or(SETTINGS_PATH);
        found.push(Finding::from_fault(Rule::BudgetExceeded, path, overrun));
    }
    for pattern in &settings(db).citations {
        let is_file = entry_kind(db, pattern).is_some_and(EntryKind::is_file);
        if !(is_file || glob::has_wildcard(pattern) && glob_binds(db, pattern)) {
            let message = format!("`{pattern}` under `citations` matches no file");
            let remedy = "write a glob such as `src/**`, or remove it";
            let finding = Finding::new(
                Rule::SettingsInvalid,
                SETTINGS_PATH,
                Span::WHOLE_FILE,
                message,
                remedy,
            );
            found.push(finding.with_severity(Severity::Warn));
        }
    }
}
