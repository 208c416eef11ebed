//! The `change` member of the JSON report.

use headwater_queries::check::ChangeSummary;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Change<'a> {
    documents: usize,
    added: usize,
    carried: usize,
    unreadable: usize,
    verified: usize,
    verified_alone: usize,
    unmatched: &'a [String],
    unstated: Vec<Edge<'a>>,
    promotions: usize,
}

#[derive(Serialize)]
struct Edge<'a> {
    document: &'a str,
    target: &'a str,
}

impl<'a> From<&'a ChangeSummary> for Change<'a> {
    fn from(it: &'a ChangeSummary) -> Self {
        Change {
            documents: it.listed,
            added: it.added,
            carried: it.carried,
            unreadable: it.unreadable,
            verified: it.verified,
            verified_alone: it.verified_alone,
            unmatched: &it.unmatched,
            unstated: it
                .unstated
                .iter()
                .map(|(document, target)| Edge { document, target })
                .collect(),
            promotions: it.promotions,
        }
    }
}
