//! Counts over the log. It compares what each line recorded, and never routes a prompt again.

use std::collections::BTreeMap;

use headwater_engine::{Fault, jsonl};
use jiff::Timestamp;
use serde::Deserialize;

use super::join::{Turn, Turns};
use super::log::{self, Entry, Log};

/// How many neighbors count as offered: the budget of `route`.
const OFFERED: usize = 5;

#[derive(Default)]
#[non_exhaustive]
pub struct Report {
    pub prompts: usize,
    /// Those of the prompts that a recorder sent.
    pub probe_prompts: usize,
    pub injected: usize,
    /// Prompts for which `route` failed.
    pub skipped: usize,
    /// Prompts for which `route` offered nothing, by reason.
    pub silent: BTreeMap<String, usize>,
    /// Each as `path:line`.
    pub unreadable: Vec<String>,
    /// Prompts whose tool calls are known.
    pub joined: usize,
    /// Of the pointers that reached the agent.
    pub route: Uptake,
    pub period: Period,
    /// By model digest, since each model is a population of its own.
    pub models: BTreeMap<String, ModelReport>,
}

#[derive(Default)]
#[non_exhaustive]
pub struct ModelReport {
    pub prompts: usize,
    pub agreement: Agreement,
    pub route: Uptake,
    pub neighbors: Uptake,
    /// Of the neighbors that `route` did not offer.
    pub neighbors_only: Uptake,
    pub period: Period,
}

/// Over the prompts for which both paths offered something.
#[derive(Default)]
#[non_exhaustive]
pub struct Agreement {
    pub compared: usize,
    pub same_first: usize,
    pub any_shared: usize,
}

/// What became of one path's offers, over the joined prompts for which it had any.
#[derive(Default)]
#[non_exhaustive]
pub struct Uptake {
    pub prompts: usize,
    /// Prompts after which no offered document was opened.
    pub abandoned: usize,
    pub offered: usize,
    /// How often each offered document was then opened.
    pub opened: BTreeMap<String, usize>,
}

/// Counts only the prompts that a person is known to have typed.
#[derive(Default)]
#[non_exhaustive]
pub struct Period {
    pub prompts: usize,
    pub silent: usize,
    span: Option<(Timestamp, Timestamp)>,
}

impl Period {
    pub const PROMPTS: usize = 1000;
    pub const DAYS: i64 = 30;
    pub const SILENT: usize = 58;

    /// Whole days from the first prompt to the last.
    pub fn days(&self) -> i64 {
        self.span.map_or(0, |(first, last)| last.duration_since(first).as_hours() / 24)
    }

    pub fn is_complete(&self) -> bool {
        (self.prompts >= Period::PROMPTS || self.days() >= Period::DAYS)
            && self.silent >= Period::SILENT
    }

    fn add(&mut self, at: Timestamp, is_silent: bool) {
        self.prompts += 1;
        self.silent += usize::from(is_silent);
        let (first, last) = self.span.unwrap_or((at, at));
        self.span = Some((first.min(at), last.max(at)));
    }
}

impl Uptake {
    fn add<'a>(&mut self, offers: impl IntoIterator<Item = &'a Offer>, turn: &Turn) {
        let (before, mut is_followed) = (self.offered, false);
        for Offer { path } in offers {
            self.offered += 1;
            if turn.opened(path) {
                *self.opened.entry(path.clone()).or_default() += 1;
                is_followed = true;
            }
        }
        if self.offered > before {
            self.prompts += 1;
            self.abandoned += usize::from(!is_followed);
        }
    }
}

impl Report {
    pub fn of(log: &Log, turns: &Turns) -> Result<Report, Fault> {
        let mut report = Report::default();
        for path in log.files()? {
            jsonl::each_line(&path, |stored| {
                match stored.parse().ok().and_then(Line::new) {
                    Some(line) => report.add(&line, turns.after(&line.entry)),
                    None => report.unreadable.push(format!("{path}:{}", stored.number)),
                }
                Ok(())
            })?;
        }
        Ok(report)
    }

    fn add(&mut self, Line { entry, at, route, neighbors }: &Line, turn: Option<&Turn>) {
        self.prompts += 1;
        self.probe_prompts += usize::from(!entry.probe_session.is_empty());
        self.injected += usize::from(entry.injected);
        self.joined += usize::from(turn.is_some());
        let Some(Route { pointers, silence }) = route else {
            self.skipped += 1;
            return;
        };
        if pointers.is_empty() {
            let reason = silence.as_ref().map_or("unknown", |it| &it.reason);
            *self.silent.entry(reason.to_owned()).or_default() += 1;
        }
        let count_route = |uptake: &mut Uptake, period: &mut Period| {
            let Some(turn) = turn else { return };
            if entry.injected {
                uptake.add(pointers, turn);
            }
            if turn.is_from_person && entry.probe_session.is_empty() {
                period.add(*at, pointers.is_empty());
            }
        };
        count_route(&mut self.route, &mut self.period);

        let (Some(digest), Some(Neighbors { neighbors })) = (&entry.model_digest, neighbors) else {
            return;
        };
        let nearest = &neighbors[..neighbors.len().min(OFFERED)];
        let model = self.models.entry(digest.clone()).or_default();
        model.prompts += 1;
        count_route(&mut model.route, &mut model.period);
        if !pointers.is_empty() && !nearest.is_empty() {
            model.agreement.compared += 1;
            model.agreement.same_first += usize::from(pointers[0] == nearest[0]);
            model.agreement.any_shared +=
                usize::from(nearest.iter().any(|it| pointers.contains(it)));
        }
        if let Some(turn) = turn {
            model.neighbors.add(nearest, turn);
            model.neighbors_only.add(nearest.iter().filter(|it| !pointers.contains(it)), turn);
        }
    }
}

struct Line {
    entry: Entry,
    at: Timestamp,
    route: Option<Route>,
    neighbors: Option<Neighbors>,
}

#[derive(Deserialize)]
struct Route {
    pointers: Vec<Offer>,
    silence: Option<Silence>,
}

#[derive(Deserialize)]
struct Silence {
    reason: String,
}

#[derive(Deserialize)]
struct Neighbors {
    neighbors: Vec<Offer>,
}

#[derive(PartialEq, Deserialize)]
struct Offer {
    path: String,
}

impl Line {
    fn new(entry: Entry) -> Option<Line> {
        (entry.version <= log::VERSION).then_some(Line {
            at: entry.at.parse().ok()?,
            route: entry.route.as_deref().map(serde_json::from_str).transpose().ok()?,
            neighbors: entry.neighbors.as_deref().map(serde_json::from_str).transpose().ok()?,
            entry,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_needs_its_prompts_or_its_days_and_always_its_silent_ones() {
        const DAY: i64 = 86_400;
        for (prompts, silent, seconds, is_complete) in [
            (1000, 58, 0, true),
            (999, 58, 30 * DAY - 1, false),
            (58, 58, 30 * DAY, true),
            (2000, 57, 60 * DAY, false),
        ] {
            let mut period = Period::default();
            for at in 0..prompts {
                let second = if at == 1 { 0 } else { seconds };
                period.add(Timestamp::from_second(second).unwrap(), at < silent);
            }
            assert_eq!(period.is_complete(), is_complete, "{prompts} {silent} {seconds}");
        }
    }
}
