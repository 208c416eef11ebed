//! Checks a proposal in unsaved buffers, so that what `new` writes is known to pass.

use headwater_engine::corpus::page_at;
use headwater_engine::graph::{Target, Unbound, outgoing};
use headwater_engine::page::outline;
use headwater_engine::{Database, Fault};

use super::Proposal;
use crate::author::preview::{preview, refusal};
use crate::check::{Finding, Rule, Severity};

/// The findings that the proposal adds to its files. One that is an error refuses it.
pub(super) fn run(db: &mut Database, proposal: &Proposal) -> Result<Vec<Finding>, Fault> {
    preview(db, &proposal.plan, |db, added| judge(db, proposal, added))?
}

fn judge(
    db: &Database,
    proposal: &Proposal,
    mut added: Vec<Finding>,
) -> Result<Vec<Finding>, Fault> {
    let (path, kind) = (&proposal.reading.document, &proposal.reading.kind);
    let page = page_at(db, path).filter(|&it| outline(db, it).typed_kind() == Some(kind));
    let page = page.ok_or_else(|| {
        let message = format!("`{path}` would not be read as a document of the kind `{kind}`");
        Fault::new(message, "put the shelf under the corpus root, outside exclusions and links")
    })?;
    // No comment can cite an identifier before it is handed out.
    let uncited: Vec<_> = outgoing(db, page)
        .filter(|it| matches!(it.target(db), Target::Unbound(Unbound::NotCited(_))))
        .map(|it| it.span(db).line)
        .collect();

    added.retain(|it| proposal.plan.files().any(|(path, _)| path == it.path));
    let refuses = |it: &&Finding| {
        let is_of_an_edge = matches!(it.rule, Rule::TargetUnresolved | Rule::EndpointNotPermitted);
        let waits = it.path == *path && uncited.contains(&it.span.line);
        (it.severity == Severity::Error || is_of_an_edge) && !waits
    };
    match added.iter().find(refuses) {
        Some(finding) => Err(refusal(finding)),
        None => Ok(added),
    }
}
