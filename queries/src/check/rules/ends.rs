//! An edge between two nodes: its ends, its other half, and the facets that both ends hold.

use headwater_engine::page::fields;
use headwater_engine::taxonomy::{End, Stage};
use headwater_engine::{Id, graph, suggest};

use super::pair::Pair;
use super::{Finding, Rule, lifecycle, warrants};
use crate::check::Fix;

impl Pair<'_> {
    pub(super) fn check(&self, found: &mut Vec<Finding>) {
        found.extend(self.missing_half());
        found.extend(lifecycle::depends_on_initial(self));
        // The rest is said once for the pair: at its forward half, if that is written.
        if self.entry.end == End::From || !self.has_other_half() {
            found.extend([End::From, End::To].into_iter().filter_map(|end| self.wrong_end(end)));
            found.extend(self.invalid());
            found.extend(lifecycle::depends_on_terminal(self));
            found.extend(lifecycle::state_not_set(self));
            found.extend(warrants::unsupported_evidence(self));
        }
    }

    fn has_other_half(&self) -> bool {
        graph::between(self.db, self.named, self.half.writer).iter().any(|other| {
            let entry = other.entry(self.db);
            entry.relation == self.entry.relation && entry.end != self.entry.end
        })
    }

    fn missing_half(&self) -> Option<Finding> {
        let here = self.entry.end;
        if !self.relation.needs_both_halves()
            || self.stage(here) == Some(Stage::Initial)
            || self.has_other_half()
        {
            return None;
        }
        let (writer, named, path) =
            (self.label(here), self.label(here.other()), self.named.path(self.db));
        let key = match here {
            End::From => self.relation.inverse.as_ref(),
            End::To => Some(&self.entry.relation),
        };
        let remedy = match key {
            Some(key) => format!("add `{key}: [{writer}]` under `relations:` in {path}"),
            None => format!("give `{}` an `inverse` in the taxonomy", self.entry.relation),
        };
        let fix = key.filter(|_| self.named != self.half.writer).map(|key| Fix::AddHalf {
            page: path.to_owned(),
            key: key.clone(),
            target: Id::new(writer),
        });
        let message =
            format!("`{named}` lacks the other half of this `{}` edge", self.entry.relation);
        Some(self.finding(Rule::ReciprocityMissing, message, remedy).with_fix(fix))
    }

    fn wrong_end(&self, end: End) -> Option<Finding> {
        let (kind, admitted) = (self.outline(end).kind.as_deref()?, self.relation.kinds_at(end));
        if self.taxonomy.admits(admitted, kind) {
            return None;
        }
        let (relation, verb) =
            (&self.entry.relation, if end == End::From { "start" } else { "end" });
        let message =
            format!("`{relation}` cannot {verb} at `{}`, whose kind is `{kind}`", self.label(end));
        let remedy = format!(
            "use another relation: this one has to {verb} at {}",
            suggest::alternatives(admitted)
        );
        Some(self.finding(Rule::EndpointNotPermitted, message, remedy))
    }

    fn invalid(&self) -> Option<Finding> {
        let both = &self.relation.invalid_when.both;
        let holds = |end, facet: &str, value: &str| {
            let written = fields(self.db, self.page(end)).and_then(|it| it.get(facet));
            written.is_some_and(|it| it.one_or_many().iter().any(|it| it.scalar() == Some(value)))
        };
        if both.is_empty()
            || !both.iter().all(|(k, v)| holds(End::From, k, v) && holds(End::To, k, v))
        {
            return None;
        }
        let values: Vec<_> =
            both.iter().map(|(facet, value)| format!("`{facet}: {value}`")).collect();
        let (source, relation, target) =
            (self.label(End::From), &self.entry.relation, self.label(End::To));
        let message =
            format!("`{source}` {relation} `{target}`, yet both have {}", values.join(" and "));
        Some(self.finding(Rule::PairInvalid, message, "change one of the two, or remove the edge"))
    }
}
