//! Counts over the log. It compares what each line recorded, and never routes a prompt again.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use headwater_engine::corpus::pages;
use headwater_engine::page::role_value;
use headwater_engine::taxonomy::Role;
use headwater_engine::{Db, Fault, jsonl};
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
    /// How often each document was offered to the agent, and not opened.
    pub abandoned: BTreeMap<String, usize>,
    /// By document, the prompts after which it was opened though `route` had not offered it.
    pub missed: BTreeMap<String, Miss>,
}

#[derive(Default)]
#[non_exhaustive]
pub struct Miss {
    pub prompts: usize,
    /// Those of them for which `route` offered nothing at all.
    pub silent: usize,
    /// In how many of them each word stood that the title and the summary lack.
    words: BTreeMap<String, usize>,
}

impl Miss {
    /// The words to work into the summary, the most asked for first.
    pub fn cue(&self) -> Vec<&str> {
        let mut words = Vec::from_iter(&self.words);
        words.sort_by_key(|it| Reverse(it.1));
        words.into_iter().take(6).map(|it| it.0.as_str()).collect()
    }
}

/// Each page's path, with its title and summary in lower case.
pub fn cues(db: &dyn Db) -> Vec<(String, String)> {
    let cue = |page| {
        [Role::Name, Role::Scent].map(|it| role_value(db, page, it).unwrap_or_default()).join(" ")
    };
    pages(db).iter().map(|&it| (it.path(db).to_owned(), cue(it).to_lowercase())).collect()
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
    pub fn of(log: &Log, turns: &Turns, cues: &[(String, String)]) -> Result<Report, Fault> {
        let mut report = Report::default();
        for path in log.files()? {
            jsonl::each_line(&path, |stored| {
                match stored.parse().ok().and_then(Line::new) {
                    Some(line) => {
                        let turn = turns.after(&line.entry);
                        report.add(&line, turn);
                        turn.into_iter().for_each(|it| report.add_misses(&line, it, cues));
                    }
                    None => report.unreadable.push(format!("{path}:{}", stored.number)),
                }
                Ok(())
            })?;
        }
        Ok(report)
    }

    fn add_misses(&mut self, line: &Line, turn: &Turn, cues: &[(String, String)]) {
        let Some(Route { pointers, separating, .. }) = &line.route else { return };
        for Offer { path } in
            pointers.iter().filter(|it| line.entry.injected && !turn.opened(&it.path))
        {
            *self.abandoned.entry(path.clone()).or_default() += 1;
        }
        for (path, cue) in cues
            .iter()
            .filter(|(path, _)| pointers.iter().all(|it| it.path != *path) && turn.opened(path))
        {
            let miss = self.missed.entry(path.clone()).or_default();
            miss.prompts += 1;
            miss.silent += usize::from(pointers.is_empty());
            for word in separating.iter().filter(|it| !cue.contains(&it.to_lowercase())) {
                *miss.words.entry(word.clone()).or_default() += 1;
            }
        }
    }

    fn add(&mut self, Line { entry, at, route, neighbors }: &Line, turn: Option<&Turn>) {
        self.prompts += 1;
        self.probe_prompts += usize::from(!entry.probe_session.is_empty());
        self.injected += usize::from(entry.injected);
        self.joined += usize::from(turn.is_some());
        let Some(Route { pointers, silence, .. }) = route else {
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
    /// The words of the task, less the commonest.
    #[serde(default)]
    separating: Vec<String>,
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
