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

use std::sync::Arc;

use headwater_engine::corpus::pages;
use headwater_engine::files::Fact;
use headwater_engine::page::{self, outline};
use headwater_engine::{Database, Db, Fault, Id, site};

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

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// Sorted by path, line, column, rule and message.
    pub findings: Vec<Finding>,
    pub coverage: Coverage,
    /// Only with a change manifest.
    #[rkyv(with = rkyv::with::Skip)]
    pub change: Option<ChangeSummary>,
    /// How many governing edges to files record no revision, and so can never turn suspect.
    pub unverified: usize,
    /// How many links only a build of their site can judge.
    pub unchecked_links: usize,
    /// After a [`Comparison`], how many live findings it left out as not new.
    pub older: Option<usize>,
    /// The pages that have findings, each with its identifier.
    pages: Vec<(String, Option<Id>)>,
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

/// If no rule has used anything that changed since the last answer, none runs.
pub fn check(db: &Database) -> Arc<Report> {
    db.traced(FACTS, || {
        warm(db);
        Arc::clone(report(db))
    })
}

/// What the rules take from a page.
const FACTS: &[Fact] = &[
    |db, it| _ = outline(db, it),
    |db, it| _ = rules::own_findings(db, it),
    rules::warm_scent,
    |db, it| _ = site::unplaced_links(db, it),
    |db, it| _ = page::front_matter(db, it),
    |db, it| _ = page::anchors(db, it),
    escape::warm,
    |db, it| _ = page::stated(db, it),
    |db, it| _ = page::has_generated_marker(db, it),
    |db, it| _ = page::links(db, it),
];

fn warm(db: &Database) {
    // The graph's rules wait for the indexes, and those for every outline. Hence two rounds.
    db.warm(pages(db), |db, &page| {
        outline(db, page);
        rules::own_findings(db, page);
        rules::warm_scent(db, page);
        site::unplaced_links(db, page);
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
fn report(db: &dyn Db) -> Arc<Report> {
    let mut findings = rules::corpus_findings(db).to_vec();
    for &page in pages(db) {
        findings.extend_from_slice(rules::own_findings(db, page));
        findings.extend_from_slice(rules::graph_findings(db, page));
    }
    findings.extend_from_slice(rules::revision_findings(db));
    findings.extend(escape::expired(db));
    findings.retain_mut(|it| weigh(db, it));
    findings.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));

    escape::apply(db, &mut findings);
    for mut warning in escape::warnings(db, &findings) {
        let at = findings.partition_point(|it| it.sort_key() < warning.sort_key());
        findings.splice(at..at, weigh(db, &mut warning).then_some(warning));
    }
    let linking = pages(db).iter().copied().chain(site::navigation_files(db));
    let mut rest = &findings[..];
    let with_findings = pages(db).iter().filter(|page| {
        rest = &rest[rest.iter().take_while(|it| *it.path < *page.path(db)).count()..];
        rest.first().is_some_and(|it| it.path == page.path(db))
    });
    Arc::new(Report {
        pages: with_findings
            .map(|&it| (it.path(db).to_owned(), outline(db, it).id.clone()))
            .collect(),
        change: change::summarize(db, &findings),
        findings,
        coverage: census::coverage(db),
        unverified: unverified_edges(db).len(),
        unchecked_links: linking.map(|it| rules::judge_links(db, it).unchecked).sum(),
        older: None,
    })
}

/// Gives a finding the severity that the settings choose, and says whether it stays.
fn weigh(db: &dyn Db, finding: &mut Finding) -> bool {
    let usual = crate::compat::severity_in(db, &finding.path, finding.severity);
    // With a manifest, the rules of change decide something about every document.
    let applies = !(finding.rule == Rule::DocumentUnchecked && db.manifest().is_some());
    applies && settings(db).severity(finding.rule, usual).map(|it| finding.severity = it).is_some()
}
