//! Claim files, which make two branches that take one identifier conflict when they merge.

use headwater_engine::claims::{Claim, claim_path, claimant, claims, is_claimed};
use headwater_engine::corpus::{holds_file, page_at};
use headwater_engine::graph::holders;
use headwater_engine::page::outline;
use headwater_engine::{Db, Source, Span};

use super::{Finding, Rule, key_span};
use crate::check::Fix;
use crate::meant::broken_holder;

pub(super) fn check_missing(db: &dyn Db, page: Source, found: &mut Vec<Finding>) {
    let (taxonomy, outline) = (db.taxonomy(), outline(db, page));
    if let Some((kind, id)) = outline.kind.as_deref().zip(outline.id.as_deref())
        && !outline.is_id_implied
        && taxonomy.needs_claim(kind)
        && let Some((scheme, _)) = taxonomy.scheme_of(kind)
        && !is_claimed(db, scheme, id)
        && holders(db, id).len() == 1
    {
        let (claim, holder) = (claim_path(scheme, id), page.path(db));
        let remedy = match &claim {
            Some(claim) => format!("run `headwater check --fix`, which writes `{claim}`"),
            None => "use an identifier that can be the name of a file".to_owned(),
        };
        let message = format!("`{id}` has no claim, so another branch could take it too");
        let fix = claim.map(|claim| Fix::WriteClaim { claim, holder: holder.to_owned() });
        let span = key_span(db, page, "id");
        found.push(Finding::new(Rule::ClaimMissing, holder, span, message, remedy).with_fix(fix));
    }
}

pub(super) fn check_stale(db: &dyn Db, found: &mut Vec<Finding>) {
    found.extend(claims(db).iter().filter_map(|claim| stale(db, claim)));
}

fn stale(db: &dyn Db, Claim { scheme, id, file }: &Claim) -> Option<Finding> {
    let (claim, named) = (file.path(db), claimant(db, *file));
    let finding = |path, message: String, remedy: String| {
        Finding::new(Rule::ClaimStale, path, Span::WHOLE_FILE, message, remedy)
    };
    if named.is_empty() {
        let remedy = format!("write the path of the document that holds `{id}` into it");
        return Some(finding(claim, format!("the claim on `{id}` is empty"), remedy));
    }
    if let Some(page) = page_at(db, named)
        && outline(db, page).id.as_deref() == Some(id.as_str())
    {
        return None;
    }
    if holds_file(db, named) {
        let (message, remedy) = broken_holder(db, id).unwrap_or_else(|| {
            let message = format!("the claim on `{id}` names this file, which does not hold it");
            (message, format!("correct the path in `{claim}`, or this `id`"))
        });
        return Some(finding(named, message, remedy));
    }

    let scheme_of = |page| Some(db.taxonomy().scheme_of(outline(db, page).kind.as_deref()?)?.0);
    let nodes: Vec<_> =
        holders(db, id).iter().filter(|&&it| scheme_of(it) == Some(scheme)).collect();
    let [holder] = nodes[..] else { return None };
    let message = format!("the claim on `{id}` names `{named}`, which is gone");
    let fix = Fix::WriteClaim { claim: claim.to_owned(), holder: holder.path(db).to_owned() };
    let remedy = format!("write the path of this document into `{claim}`");
    Some(finding(holder.path(db), message, remedy).with_fix(Some(fix)))
}
