//! Comments in code that cite a document which is not there, or no longer in force.

use headwater_engine::graph::{holders, latest_successors, nearest_id};
use headwater_engine::{Db, Source, suggest};

use super::{Finding, Rule, label};
use crate::citations::{Citation, all_citations};
use crate::wording::offer;

pub(super) fn check(db: &dyn Db, found: &mut Vec<Finding>) {
    found.extend(all_citations(db).filter_map(|(file, citation)| stale(db, file, citation)));
}

fn stale(db: &dyn Db, file: Source, Citation { id, span }: &Citation) -> Option<Finding> {
    let finding =
        |rule, message, remedy| Some(Finding::new(rule, file.path(db), *span, message, remedy));
    let Some(&page) = holders(db, id).first() else {
        let remedy = offer(
            nearest_id(db, id),
            "cite the document that this code follows, or remove the citation",
        );
        return finding(
            Rule::CitationUnresolved,
            format!("no document has the identifier `{id}`"),
            remedy,
        );
    };
    let successors = latest_successors(db, page);
    let first = successors.first()?;
    let names = suggest::alternatives(successors.iter().map(|&it| label(db, it)));
    let remedy = format!("check this code against {}, and cite that", first.path(db));
    finding(Rule::CitationSuperseded, format!("`{id}` is superseded by {names}"), remedy)
}
