//! How sessions moved through the corpus, and whether they moved alike.

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::{Db, Source};
use serde::Serialize;

use crate::intake::{Run, Session};
use crate::recall::targets;
use crate::stats::Rate;
use crate::verdict::Verdict;

/// What sessions did with the pointers or relations that they were offered. An offer is a hit if
/// it was followed in a satisfied session.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Scent {
    /// Over the lists that were offered.
    pub(crate) precision: Rate,
    /// Over their items.
    pub(crate) abandonment: Rate,
}

/// Pairs that share a session are not independent, so there is no interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Agreement {
    pub(crate) same: usize,
    pub(crate) pairs: usize,
}

/// Over pairs of sessions of one probe.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Consistency {
    pub(crate) opened: Agreement,
    pub(crate) cited: Agreement,
    pub(crate) answered: Agreement,
}

impl Scent {
    fn count(
        &mut self,
        session: &Session<'_>,
        is_taken: bool,
        abandoned: impl Iterator<Item = bool>,
    ) {
        if let Some(sufficed) = Verdict::of(session).is_satisfied() {
            self.precision.count(is_taken && sufficed);
        }
        abandoned.for_each(|it| self.abandonment.count(it));
    }
}

/// Of the pointers that were recorded for each session. With no record it is unmeasured.
pub fn routing(db: &dyn Db, run: &Run<'_>) -> Scent {
    let mut scent = Scent::default();
    for session in &run.sessions {
        let offered =
            session.recorded.and_then(|it| it.pointers.get(&session.probe.id)?.get(session.name));
        if let (Some(offered @ [first, ..]), Some(opened)) =
            (offered.map(Vec::as_slice), session.opened(db))
        {
            scent.count(
                session,
                opened.contains(first),
                offered.iter().map(|it| !opened.contains(it)),
            );
        }
    }
    scent
}

/// Each opened document offers the targets of its own relations that the session had not yet read.
pub(crate) fn traversal(db: &dyn Db, run: &Run<'_>) -> Scent {
    let mut scent = Scent::default();
    for session in &run.sessions {
        let opened = session.opened(db).unwrap_or_default();
        for (step, page) in opened.iter().enumerate() {
            let recorded = session.recorded.and_then(|it| it.documents.get(page)).cloned();
            let mut offered = recorded.unwrap_or_else(|| targets(db, Source::at(db, page)));
            offered.retain(|it| opened.get_index_of(it).is_none_or(|at| at > step));
            if !offered.is_empty() {
                let is_taken = offered.iter().any(|it| opened.contains(it));
                scent.count(session, is_taken, offered.iter().map(|it| !opened.contains(it)));
            }
        }
    }
    scent
}

/// Among the sessions of a run, or between them and those of another.
pub(crate) fn consistency<'a>(db: &dyn Db, run: &Run<'a>, other: Option<&Run<'a>>) -> Consistency {
    Consistency {
        opened: agreement(run, other, |it| Some(BTreeSet::from_iter(it.opened(db)?))),
        cited: agreement(run, other, |it| {
            let produced = it.produced().filter(|it| !it.is_empty())?;
            Some(
                produced
                    .iter()
                    .flat_map(|(_, it)| it.cites.iter().flatten())
                    .collect::<BTreeSet<_>>(),
            )
        }),
        answered: agreement(run, other, |it| it.answer()?.1),
    }
}

fn agreement<'a, T: Ord>(
    run: &Run<'a>,
    other: Option<&Run<'a>>,
    observe: impl Fn(&Session<'a>) -> Option<T>,
) -> Agreement {
    let observed = |run: &Run<'a>| -> Vec<_> {
        run.sessions.iter().filter_map(|it| Some((it.probe.id.as_str(), observe(it)?))).collect()
    };
    let mut seen = BTreeMap::<_, BTreeMap<T, usize>>::new();
    for (probe, value) in other.map(observed).unwrap_or_default() {
        *seen.entry(probe).or_default().entry(value).or_default() += 1;
    }
    let mut agreement = Agreement::default();
    for (probe, value) in observed(run) {
        let counts = seen.entry(probe).or_default();
        agreement.same += counts.get(&value).unwrap_or(&0);
        agreement.pairs += counts.values().sum::<usize>();
        if other.is_none() {
            *counts.entry(value).or_default() += 1;
        }
    }
    agreement
}
