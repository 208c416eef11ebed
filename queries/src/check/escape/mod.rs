//! Suppressions of a finding: an adoption task holds it or, failing that, a directive hides it.

mod adoption;
mod blocks;
mod directive;
mod held;
mod infer;
pub mod tasks;

use headwater_engine::corpus::pages;
use headwater_engine::taxonomy::LOCK_PATH;
use headwater_engine::{Db, Fault, Source, parse_day, path, suggest};
use jiff::civil::Date;

use super::{Finding, Report, Rule};

pub use held::HELD_PATH;
pub use infer::{Proposal, infer};

pub(super) use adoption::{expired, warnings};
pub(super) use directive::warm;

/// Marks each finding that is suppressed. The findings are sorted by path.
pub(super) fn apply(db: &dyn Db, findings: &mut [Finding]) {
    adoption::hold(db, findings);
    for findings in findings.chunk_by_mut(|a, b| a.path == b.path) {
        if findings.iter().any(|it| it.escape.is_none() && is_in_prose(it)) {
            directive::hide(db, Source::at(db, &findings[0].path), findings);
        }
    }
}

/// Each task and directive that does nothing, with the cause. None of them is a finding.
pub(super) fn idle_escapes(db: &dyn Db, report: &Report) -> Vec<Fault> {
    let reported = report.findings.iter().filter(|it| is_in_prose(it)).map(|it| it.path.as_str());
    let mut paths: Vec<_> = pages(db).iter().map(|it| it.path(db)).chain(reported).collect();
    paths.sort_unstable();
    paths.dedup();
    let directives = paths.into_iter().flat_map(|path| {
        let rest = &report.findings[report.findings.partition_point(|it| *it.path < *path)..];
        let findings = &rest[..rest.partition_point(|it| it.path == path)];
        directive::idle(db, Source::at(db, path), findings)
    });
    adoption::malformed(db).chain(directives).collect()
}

/// Whether its file is read as Markdown, as an `outside_root` file is under any name.
fn is_in_prose(finding: &Finding) -> bool {
    path::is_markdown(&finding.path)
        || finding.rule.id().starts_with("language.") && finding.path != LOCK_PATH
}

fn known_rule(id: &str) -> Result<&'static str, Fault> {
    let ids = || Rule::ALL.iter().map(|it| it.id()).chain(Rule::NOT_IMPLEMENTED);
    ids().find(|it| *it == id).ok_or_else(|| {
        let remedy = match suggest::nearest(id, ids()) {
            Some(nearest) => format!("write `{nearest}`"),
            None => "copy the id from a finding".to_owned(),
        };
        Fault::new(format!("`{id}` is no rule"), remedy)
    })
}

fn parse_until(text: &str) -> Result<Date, Fault> {
    parse_day(text)
        .ok_or_else(|| Fault::new(format!("`{text}` is no date"), "write `until` as YYYY-MM-DD"))
}
