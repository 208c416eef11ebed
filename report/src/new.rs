//! What `new` wrote, and what is left to the author.

use headwater_queries::author::new::Proposal;
use headwater_queries::check::Finding;
use serde_json::{Value, json};

use crate::{listing, one_line};

pub fn text(proposal: &Proposal) -> String {
    let reading = &proposal.reading;
    let id = reading.id.as_ref().map(|id| format!(" {id}")).unwrap_or_default();
    let others = proposal.plan.files().filter(|(path, _)| *path != reading.document);
    let others = others.map(|(path, change)| match change.old {
        None => format!("{path} claims the identifier"),
        Some(_) => format!("{path} has the other half of an edge"),
    });
    let facets = proposal.unwritten.iter().map(|name| format!("replace the TODO in `{name}`"));
    let summary = proposal
        .lacks_summary
        .iter()
        .map(|key| format!("add a `{key}`, which `route` ranks by and shows"));
    let sections = match &proposal.template {
        Some(path) => Some(format!("fill in what came from {path}")),
        None => (reading.sections.1 > 0).then(|| "replace the TODO in each section".to_owned()),
    };
    let listed = proposal.is_listed.then(|| "run `headwater generate`".to_owned());
    let finding = |it: &Finding| format!("{}: {} ({})", it.rule.id(), it.message, it.remedy);
    [
        one_line(&format!("Wrote the {}{id} at {}", reading.kind, reading.document)) + "\n\n",
        listing("With it:", others),
        listing("Left to you:", facets.chain(summary).chain(sections).chain(listed)),
        listing("`check` will say:", proposal.findings.iter().map(finding)),
    ]
    .concat()
}

pub fn value(proposal: &Proposal) -> Value {
    let finding = |it: &Finding| json!({"rule": it.rule.id(), "path": it.path, "message": it.message, "remedy": it.remedy});
    json!({
        "kind": proposal.reading.kind,
        "id": proposal.reading.id,
        "path": proposal.reading.document,
        "placeholders": proposal.unwritten,
        "findings": Vec::from_iter(proposal.findings.iter().map(finding)),
    })
}
