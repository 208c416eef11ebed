//! Edges that a kind is expected to have within some time.

use headwater_engine::graph;
use headwater_engine::page::outline;
use headwater_engine::taxonomy::Expectation;
use headwater_engine::{Db, Source};
use jiff::ToSpan;
use jiff::civil::Date;

use super::{Document, Finding, Rule, member_span};
use crate::check::Severity;
use crate::compat;
use crate::reading::day;

pub(super) fn check(db: &dyn Db, page: Source, found: &mut Vec<Finding>) {
    let kind = outline(db, page).typed_kind().and_then(|it| db.taxonomy().kinds.get(it));
    for expectation in kind.into_iter().flat_map(|it| &it.relations.expect) {
        found.extend(Document::new(db, page).and_then(|it| overdue(&it, expectation)));
    }
}

fn overdue(document: &Document<'_>, expectation: &Expectation) -> Option<Finding> {
    let Expectation { relation, to_kind, when, within, rationale, .. } = expectation;
    let holds = |(facet, value): (&String, &String)| {
        document.fields.get(facet).is_some_and(|it| it.scalar() == Some(value))
    };
    let since = document.fields.member(document.taxonomy.key_of(expectation.since)?)?;
    let due = deadline(day(&since.value)?, within)?;
    if !when.iter().all(holds) || document.db.today() <= due || is_met(document, expectation) {
        return None;
    }
    let target = to_kind.as_ref().map(|it| format!(" to the kind `{it}`")).unwrap_or_default();
    let message = format!("an edge `{relation}`{target} was due by {due}");
    let remedy = format!("declare one, at either end. {rationale}");
    let severity = compat::overdue_severity(expectation.severity.unwrap_or(Severity::Warn), within);
    Some(
        document
            .finding(Rule::ParticipationOverdue, member_span(since), message, remedy)
            .with_severity(severity),
    )
}

fn deadline(since: Date, within: &str) -> Option<Date> {
    let (count, unit) = within.split_at_checked(within.len().checked_sub(1)?)?;
    let (count, none): (i64, _) = (count.parse().ok()?, 0.days());
    let span = match unit {
        "d" => none.try_days(count),
        "w" => none.try_weeks(count),
        "m" => none.try_months(count),
        "y" => none.try_years(count),
        _ => return None,
    };
    since.checked_add(span.ok()?).ok()
}

fn is_met(&Document { db, taxonomy, page, .. }: &Document<'_>, expectation: &Expectation) -> bool {
    let Some((name, _, end)) = taxonomy.relation_written_as(&expectation.relation) else {
        return true;
    };
    let is_wanted = |kind: &str| {
        expectation
            .to_kind
            .as_ref()
            .is_none_or(|it| it == kind || taxonomy.admits(std::slice::from_ref(it), kind))
    };
    let has_wanted_kind = |other| outline(db, other).kind.as_deref().is_some_and(is_wanted);
    let stands_at =
        |half: &graph::Half, end| half.entry(db).relation == name && half.entry(db).end == end;
    graph::outgoing(db, page).filter(|it| stands_at(it, end)).any(|half| match half.target(db) {
        graph::Target::Node(other) => has_wanted_kind(*other),
        graph::Target::Anchor(anchor) => is_wanted(&anchor.kind),
        graph::Target::Unbound(_) => false,
    }) || graph::incoming(db, page)
        .iter()
        .any(|it| stands_at(it, end.other()) && has_wanted_kind(it.writer))
}
