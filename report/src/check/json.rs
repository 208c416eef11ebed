//! The JSON report, with the members that the reference engine's has.

use headwater_engine::{Db, Digest};
use headwater_queries::check::{self, Escape, Rule, Scope};
use serde::{Serialize, Serializer};

use crate::compat;

#[derive(Serialize)]
struct Report<'a> {
    version: &'static str,
    tool: &'static str,
    taxonomy: Taxonomy<'a>,
    clock: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<super::change::Change<'a>>,
    /// How many live findings a comparison left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    older: Option<usize>,
    coverage: Coverage,
    rules: Vec<RuleEntry>,
    findings: Vec<Finding<'a>>,
    read_set: Vec<Input<'a>>,
}

#[derive(Serialize)]
struct Taxonomy<'a> {
    package: &'a str,
    version: &'a str,
    lock: String,
}

#[derive(Serialize)]
struct Coverage {
    seen: usize,
    classified: usize,
    checked: usize,
    generated: usize,
    unverified_edges: usize,
    unchecked_links: usize,
    #[serde(flatten)]
    units: compat::UnitsOfWork,
}

#[derive(Serialize)]
struct RuleEntry {
    rule: &'static str,
    scope: &'static str,
    #[serde(flatten)]
    constants: compat::RuleMembers,
}

#[derive(Serialize)]
pub(crate) struct Finding<'a> {
    rule: &'static str,
    severity: &'static str,
    path: &'a str,
    line: u32,
    column: u32,
    message: &'a str,
    remediation: &'a str,
    fixable: bool,
    #[serde(flatten)]
    escape: Standing<'a>,
}

#[derive(Serialize)]
#[serde(tag = "escape", rename_all = "kebab-case")]
enum Standing<'a> {
    None,
    Suppression { hidden_by: Directive<'a> },
    MigrationPending { held_by: Task<'a> },
}

#[derive(Serialize)]
struct Directive<'a> {
    path: &'a str,
    line: u32,
    reason: &'a str,
    until: String,
    note: &'a str,
}

#[derive(Serialize)]
struct Task<'a> {
    task: &'a str,
    owner: &'a str,
    until: String,
}

#[derive(Serialize)]
struct Input<'a> {
    path: &'a str,
    #[serde(serialize_with = "as_text")]
    digest: Digest,
}

fn as_text<S: Serializer>(digest: &Digest, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(digest)
}

pub(super) fn render(db: &dyn Db, report: &check::Report) -> String {
    let (lock, coverage) = (db.lock(), report.coverage);
    // A buffer that doubled its way to several megabytes would be copied as often.
    let mut json = Vec::with_capacity(16_384 + 512 * report.findings.len() + 160 * coverage.seen);
    let report = Report {
        version: compat::CHECK_REPORT_VERSION,
        tool: "headwater",
        taxonomy: Taxonomy {
            package: &lock.package,
            version: &lock.version,
            lock: lock.digest.to_string(),
        },
        clock: db.today().to_string(),
        change: report.change.as_ref().map(Into::into),
        older: report.older,
        coverage: Coverage {
            seen: coverage.seen,
            classified: coverage.typed,
            checked: coverage.checked,
            generated: coverage.generated,
            unverified_edges: report.unverified,
            unchecked_links: report.unchecked_links,
            units: compat::UnitsOfWork::of(coverage),
        },
        rules: Rule::ALL.iter().copied().map(rule_entry).collect(),
        findings: report.findings.iter().map(finding).collect(),
        read_set: check::read_set(db).map(|(path, digest)| Input { path, digest }).collect(),
    };
    serde_json::to_writer(&mut json, &report).expect("reports have only text keys");
    json.push(b'\n');
    String::from_utf8(json).expect("JSON is text")
}

fn rule_entry(rule: Rule) -> RuleEntry {
    let scope = match rule.scope() {
        Scope::Document => "document",
        Scope::Edge => "edge",
        Scope::Neighbourhood => "neighbourhood",
        Scope::Corpus => "corpus",
        Scope::Taxonomy => "taxonomy",
    };
    RuleEntry { rule: rule.id(), scope, constants: compat::RULE_MEMBERS }
}

pub(crate) fn finding(finding: &check::Finding) -> Finding<'_> {
    Finding {
        rule: finding.rule.id(),
        severity: super::severity_id(finding.severity),
        path: &finding.path,
        line: finding.span.line,
        column: finding.span.column,
        message: &finding.message,
        remediation: &finding.remedy,
        fixable: finding.is_fixable(),
        escape: match &finding.escape {
            None => Standing::None,
            Some(Escape::Directive { line, reason, until, note }) => Standing::Suppression {
                hidden_by: Directive {
                    path: &finding.path,
                    line: *line,
                    reason,
                    until: until.to_string(),
                    note: note.as_deref().unwrap_or_default(),
                },
            },
            Some(Escape::Adoption { task, owner, until }) => Standing::MigrationPending {
                held_by: Task { task, owner, until: until.to_string() },
            },
        },
    }
}
