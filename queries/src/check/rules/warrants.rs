//! Warrants: who stands behind a document, and whether its evidence can bear it.

use headwater_engine::page::{Class, WARRANTS};
use headwater_engine::suggest;
use headwater_engine::taxonomy::{End, Family};

use super::pair::Pair;
use super::{Document, Finding, Rule, member_span};

pub(super) fn check(document: &Document<'_>, found: &mut Vec<Finding>) {
    let Some(provenance) = document.fields.get("provenance") else { return };
    let Some(warrant) = provenance.member("warrant").filter(|it| !it.value.is_null()) else {
        return;
    };
    let acceptor = provenance.member("accepted_by");
    let names_somebody = acceptor.is_some_and(|it| {
        it.value.one_or_many().iter().any(|it| it.text().is_some_and(|it| !it.trim().is_empty()))
    });
    let unpaired = |message: String, remedy| {
        document.finding(
            Rule::AcceptanceUnpaired,
            member_span(acceptor.unwrap_or(warrant)),
            message,
            remedy,
        )
    };
    found.extend(match warrant.value.text() {
        Some("accepted") => (!names_somebody).then(|| {
            let remedy = "name who reviewed it in `accepted_by`, or use the warrant `asserted`";
            unpaired(
                "the warrant is `accepted`, but nobody is named as accepting it".into(),
                remedy,
            )
        }),
        Some(other) if WARRANTS.contains(&other) => acceptor.map(|_| {
            let remedy =
                "remove `accepted_by`, or use the warrant `accepted` if somebody reviewed it";
            unpaired(format!("the warrant is `{other}`, but `accepted_by` is present"), remedy)
        }),
        written => {
            let shown = written.map_or(warrant.value.describe().to_owned(), |it| format!("`{it}`"));
            let (message, remedy) = (
                format!("{shown} is not a warrant"),
                suggest::one_of(written.unwrap_or_default(), WARRANTS),
            );
            Some(document.finding(Rule::WarrantNotPermitted, warrant.value.span, message, remedy))
        }
    });
}

pub(super) fn unsupported_evidence(pair: &Pair<'_>) -> Option<Finding> {
    let end = pair.relation.evidence_at.unwrap_or(End::To);
    let applies = pair.relation.family == Family::Evidence
        && pair.outline(end.other()).claims_evidence
        && pair.outline(end).is_unwarranted
        && pair.outline(end).class != Class::Generated;
    applies.then(|| {
        let (claimant, evidence) = (pair.label(end.other()), pair.label(end));
        let message =
            format!("`{claimant}` is evidenced by `{evidence}`, which nobody has accepted");
        pair.finding(
            Rule::EvidenceUnsupported,
            message,
            "have that document accepted, or cite other evidence",
        )
    })
}
