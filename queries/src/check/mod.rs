//! `check`: everything in the repository that is broken or stale.

mod baseline;
mod census;
mod change;
mod comparison;
mod escape;
mod finding;
mod moved;
mod moved_edges;
mod rules;

use headwater_engine::corpus::pages;
use headwater_engine::page::outline;
use headwater_engine::{Database, Db, Fault, site};

use crate::governance::unverified_edges;
use crate::settings::settings;

pub use crate::rule::{Rule, Scope};
pub use census::{Coverage, Standing, census, read_set};
pub use change::ChangeSummary;
pub use comparison::{Comparison, mark};
pub use escape::{HELD_PATH, Proposal, infer, tasks};
pub(crate) use finding::Fix;
pub use finding::{Escape, Finding};
pub use headwater_engine::taxonomy::Severity;
pub use moved::Moves;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Sorted by path, line, column, rule and message.
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
    /// Only with a change manifest.
    pub change: Option<ChangeSummary>,
    /// How many governing edges to files record no revision, and so can never turn suspect.
    pub unverified: usize,
    /// How many links only a build of their site can judge.
    pub unchecked_links: usize,
    /// After a [`Comparison`], how many live findings it left out as not new.
    pub older: Option<usize>,
}

impl Report {
    /// The findings that nothing hides or holds.
    pub fn live(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.findings.iter().filter(|it| it.escape.is_none())
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.live().filter(|it| it.severity == severity).count()
    }
}

pub fn check(db: &Database) -> &Report {
    warm(db);
    report(db)
}

/// The same for a process that asks once. If no input has changed since the last, no rule runs.
pub fn check_once(db: &Database) -> Report {
    let results = db.traced("check", || {
        warm(db);
        run_rules(db)
    });
    finish(db, results)
}

fn warm(db: &Database) {
    // The graph's rules wait for the indexes, and those for every outline. Hence two rounds.
    db.warm(pages(db), |db, &page| {
        outline(db, page);
        rules::own_findings(db, page);
        rules::warm_scent(db, page);
        site::links(db, page);
    });
    // What spans the corpus is one long job, so it starts first, while others take the pages.
    let jobs: Vec<_> = [None].into_iter().chain(pages(db).iter().copied().map(Some)).collect();
    db.warm(&jobs, |db, job| match *job {
        Some(page) => _ = rules::graph_findings(db, page),
        None => _ = (rules::summary_findings(db), census::coverage(db), unverified_edges(db)),
    });
}

/// The directives and adoption tasks that hide or hold nothing.
pub fn idle_escapes(db: &dyn Db) -> Vec<Fault> {
    escape::idle_escapes(db, report(db))
}

#[salsa::tracked]
fn report(db: &dyn Db) -> Report {
    finish(db, run_rules(db))
}

/// What the rules give, before any suppression.
#[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Results {
    findings: Vec<Finding>,
    coverage: Coverage,
    unverified: usize,
    unchecked_links: usize,
}

fn run_rules(db: &dyn Db) -> Results {
    let mut findings = rules::corpus_findings(db).to_vec();
    for &page in pages(db) {
        findings.extend_from_slice(rules::own_findings(db, page));
        findings.extend_from_slice(rules::graph_findings(db, page));
    }
    findings.extend_from_slice(rules::revision_findings(db));
    findings.extend(escape::expired(db));
    findings.retain_mut(|it| weigh(db, it));
    findings.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));

    let linking = pages(db).iter().copied().chain(site::navigation_files(db));
    Results {
        findings,
        coverage: census::coverage(db),
        unverified: unverified_edges(db).len(),
        unchecked_links: linking.map(|it| rules::judge_links(db, it).unchecked).sum(),
    }
}

fn finish(db: &dyn Db, results: Results) -> Report {
    let Results { mut findings, coverage, unverified, unchecked_links } = results;
    escape::apply(db, &mut findings);
    for mut warning in escape::warnings(db, &findings) {
        let at = findings.partition_point(|it| it.sort_key() < warning.sort_key());
        findings.splice(at..at, weigh(db, &mut warning).then_some(warning));
    }
    let change = change::summarize(db, &findings);
    Report { findings, coverage, change, unverified, unchecked_links, older: None }
}

/// Gives a finding the severity that the settings choose, and says whether it stays.
fn weigh(db: &dyn Db, finding: &mut Finding) -> bool {
    let usual = crate::compat::severity_in(db, &finding.path, finding.severity);
    // With a manifest, the rules of change decide something about every document.
    let applies = !(finding.rule == Rule::DocumentUnchecked && db.manifest().is_some());
    applies && settings(db).severity(finding.rule, usual).map(|it| finding.severity = it).is_some()
}
