//! Fixes a run before it starts: which sessions, against which corpus, at what cost.

use headwater_engine::{Db, Digest, Fault, parse_day, suggest};
use headwater_queries::author::new::UNWRITTEN;
use jiff::SignedDuration;
use jiff::civil::Date;

use crate::config::{Arm, CONFIG_PATH, Config, Delta, Envelope, Tier, covers};
use crate::document::{Category, Probe, Probes, probes};
use crate::identity;
use crate::intake::transcripts;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    pub tier: Tier,
    pub arm: Option<Arm>,
    pub category: Option<Category>,
    pub set: Option<String>,
    pub exclude: Vec<String>,
    pub repetitions: Option<u32>,
    pub seed: u64,
}

impl Request {
    /// Every probe, in every arm and repetition of a tier.
    pub fn new(tier: Tier) -> Request {
        let (arm, category, set, repetitions) = (None, None, None, None);
        Request { tier, arm, category, set, exclude: Vec::new(), repetitions, seed: 0 }
    }
}

/// A run that may start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    pub identity: Identity,
    pub tier: Tier,
    pub arms: Vec<(Arm, Delta)>,
    /// Sorted by identifier. Each has a phrasing.
    pub probes: Vec<Probe>,
    pub repetitions: u32,
    pub budget_cents: u32,
    pub session_cost_cents: u32,
    pub max_turns: Option<u32>,
    pub warnings: Vec<Fault>,
}

/// The members of a run's identity that exist before it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Identity {
    pub lock: Digest,
    pub tree: Digest,
    pub selection: Digest,
    pub read_set: Digest,
    pub seed: u64,
    pub harness: &'static str,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Session<'a> {
    pub probe: &'a Probe,
    pub arm: Arm,
    /// From 1.
    pub repetition: u32,
    /// Unique in the plan.
    pub name: String,
    /// Which of the probe's phrasings the prompt is, from 1.
    pub phrasing: usize,
    pub prompt: &'a str,
}

impl Plan {
    /// Arms take turns, so a run that stops early has tried them equally. They also share the
    /// phrasing of a repetition, so that they differ in nothing but their delta.
    pub fn sessions(&self) -> impl Iterator<Item = Session<'_>> {
        let rounds = (1..=self.repetitions).flat_map(|n| self.probes.iter().map(move |it| (n, it)));
        rounds.flat_map(move |(repetition, probe)| {
            let turn = u128::from(self.identity.seed) + u128::from(repetition - 1);
            let index = (turn % probe.phrasings.len() as u128) as usize;
            self.arms.iter().map(move |&(arm, _)| Session {
                probe,
                arm,
                repetition,
                name: format!("{}-{arm}-{repetition}", probe.id),
                phrasing: index + 1,
                prompt: &probe.phrasings[index],
            })
        })
    }

    pub fn session_count(&self) -> u64 {
        ((self.probes.len() * self.arms.len()) as u64).saturating_mul(self.repetitions.into())
    }

    pub fn projected_cents(&self) -> u64 {
        self.session_count().saturating_mul(self.session_cost_cents.into())
    }
}

/// Far above any powered campaign. It bounds a tier whose sessions are declared to be free.
const MAX_SESSIONS: u64 = 100_000;

pub fn dollars(cents: impl Into<u64>) -> String {
    let cents = cents.into();
    format!("${}.{:02}", cents / 100, cents % 100)
}

/// The plan, or why the run does not start.
pub fn plan(db: &dyn Db, config: &Config, request: &Request) -> Result<Plan, Vec<Fault>> {
    let one = |fault| vec![fault];
    let envelope = envelope(config, request.tier).map_err(one)?;
    let arms = arms(envelope, request).map_err(one)?;
    let repetitions = repetitions(envelope, request).map_err(one)?;
    let all = probes(db);
    let broken = all.known.iter().filter_map(|it| it.expectation.fault());
    let faults: Vec<_> = all.faults.iter().chain(broken).cloned().collect();
    if !faults.is_empty() {
        return Err(faults);
    }
    let probes = select(&all, config, request).map_err(one)?;
    let unfit: Vec<_> = probes.iter().filter_map(|it| unfit(it, config, &arms)).collect();
    if !unfit.is_empty() {
        return Err(unfit);
    }
    let unknown = config.answer_keys.keys().filter(|id| all.known.iter().all(|it| it.id != **id));
    let unknown = unknown.map(|id| {
        let message =
            format!("`{id}` under `answer_keys` is no probe, so its paths are not hidden");
        Fault::new(message, "use the `id` of a probe").in_file(CONFIG_PATH)
    });
    let of_probes = probes.iter().flat_map(|it| warnings(it, config));
    let plan = Plan {
        warnings: config.typos.iter().cloned().chain(unknown).chain(of_probes).collect(),
        identity: Identity {
            lock: db.lock().digest,
            tree: identity::tree(db),
            selection: identity::selection(&probes),
            read_set: identity::read_set(db, &probes),
            seed: request.seed,
            harness: env!("CARGO_PKG_VERSION"),
        },
        tier: request.tier,
        arms,
        probes,
        repetitions,
        budget_cents: envelope.budget_cents,
        session_cost_cents: envelope.session_cost_cents,
        max_turns: envelope.max_turns,
    };
    affordable(plan).map_err(one)
}

/// How one arm of a tier differs from `present`.
pub fn delta(config: &Config, tier: Tier, arm: Arm) -> Result<Delta, Fault> {
    declared_delta(envelope(config, tier)?, tier, arm)
}

fn envelope(config: &Config, tier: Tier) -> Result<&Envelope, Fault> {
    config.tiers.get(&tier).ok_or_else(|| {
        Fault::new(format!("the tier `{tier}` is not declared"), "add it under `tiers`")
            .in_file(CONFIG_PATH)
    })
}

/// The day on which a tier's next run is due, if that is after today.
pub fn due_later(db: &dyn Db, config: &Config, tier: Tier) -> Result<Option<Date>, Fault> {
    let days = envelope(config, tier)?.every_days.unwrap_or(7);
    let runs = transcripts(db)
        .into_iter()
        .filter_map(|it| it.1.ok())
        .filter(|it| it.identity.tier == tier.name());
    let latest = runs.filter_map(|it| parse_day(it.identity.at.get(..10)?)).max();
    let due = latest.map(|it| it.saturating_add(SignedDuration::from_hours(24 * i64::from(days))));
    Ok(due.filter(|it| *it > db.today()))
}

fn declared_delta(envelope: &Envelope, tier: Tier, arm: Arm) -> Result<Delta, Fault> {
    envelope.arms.contains(&arm).then(|| envelope.delta(arm)).ok_or_else(|| {
        let names = Vec::from_iter(envelope.arms.iter().map(|it| it.name()));
        let remedy = format!("use {}", suggest::alternatives(names.iter().map(String::as_str)));
        Fault::new(format!("the tier `{tier}` has no arm `{arm}`"), remedy)
    })
}

fn arms(envelope: &Envelope, request: &Request) -> Result<Vec<(Arm, Delta)>, Fault> {
    let tier = request.tier;
    match request.arm {
        None => Ok(envelope.arms.iter().map(|&arm| (arm, envelope.delta(arm))).collect()),
        Some(_) if tier.is_paired() => {
            let message = format!("the arms of `{tier}` are compared, so they run as one batch");
            Err(Fault::new(message, "leave `--arm` out"))
        }
        Some(arm) => Ok(vec![(arm, declared_delta(envelope, tier, arm)?)]),
    }
}

fn repetitions(envelope: &Envelope, request: &Request) -> Result<u32, Fault> {
    let most = envelope.repetitions;
    let wanted = request.repetitions.unwrap_or(most);
    (1..=most).contains(&wanted).then_some(wanted).ok_or_else(|| {
        let message = format!("`{}` has `repetitions: {most}`, not {wanted}", request.tier);
        Fault::new(message, format!("ask for that or fewer, or change it in {CONFIG_PATH}"))
    })
}

fn select(all: &Probes, config: &Config, request: &Request) -> Result<Vec<Probe>, Fault> {
    let members = request.set.as_deref().map(|name| {
        config.sets.get(name).ok_or_else(|| {
            let remedy = suggest::one_of(name, config.sets.keys().map(String::as_str));
            Fault::new(format!("there is no set `{name}`"), remedy)
        })
    });
    let find =
        |names: &[String]| names.iter().map(|it| all.find(it)).collect::<Result<Vec<_>, _>>();
    let members = members.transpose()?.map(|it| find(it)).transpose();
    let members = members.map_err(|it| it.in_file(CONFIG_PATH))?;
    let excluded = find(&request.exclude)?;
    let mut probes = all.known.clone();
    if probes.is_empty() {
        return Err(Fault::new("the corpus has no probe", "write one with `headwater new probe`"));
    }
    probes.retain(|probe| {
        members.as_ref().is_none_or(|it| it.contains(&probe))
            && request.category.is_none_or(|it| it == probe.category)
            && !excluded.contains(&probe)
    });
    match probes.is_empty() {
        true => Err(Fault::new("no probe is left in the selection", "widen it")),
        false => Ok(probes),
    }
}

/// What may spoil the sessions of a probe, but may be intended.
fn warnings(probe: &Probe, config: &Config) -> impl Iterator<Item = Fault> {
    let unbound = probe.examines.unbound.iter().map(|&span| {
        Fault::new("this entry binds to nothing, so it is not examined", "correct it").at(span)
    });
    let is_hidden = config.instrument.iter().any(|it| covers(it, &probe.path));
    let exposed = (!is_hidden).then(|| {
        let remedy = format!("list its folder under `instrument` in {CONFIG_PATH}");
        Fault::new("the sessions of other probes can read this one", remedy)
    });
    unbound.chain(exposed).map(|it| it.in_file(&probe.path))
}

/// Why the sessions of a probe would measure nothing.
fn unfit(probe: &Probe, config: &Config, arms: &[(Arm, Delta)]) -> Option<Fault> {
    if probe.phrasings.first().is_none_or(|it| it == UNWRITTEN) {
        let fault = Fault::new("the probe has no task", "write the prompt under `## Task`");
        return Some(fault.in_file(&probe.path));
    }
    if !probe.expectation.form().needs_targets() {
        return None;
    }
    let keys = config.answer_keys.get(&probe.id).map(|it| ("`answer_keys`".to_owned(), it));
    let mut removals = std::iter::once(("`instrument`".to_owned(), &config.instrument))
        .chain(keys)
        .chain(arms.iter().map(|(arm, delta)| (format!("the arm `{arm}`"), &delta.removed)));
    removals.find_map(|(remover, removed)| {
        let path = probe.examines.paths().find(|path| removed.iter().any(|it| covers(it, path)))?;
        let message = format!("the probe examines {path}, which {remover} removes");
        let remedy = format!("leave it out with `--exclude {}`, or keep the path", probe.id);
        Some(Fault::new(message, remedy).in_file(&probe.path))
    })
}

fn affordable(plan: Plan) -> Result<Plan, Fault> {
    let (sessions, narrow) = (plan.session_count(), "select fewer probes or repetitions");
    if plan.projected_cents() > plan.budget_cents.into() {
        let message = format!(
            "the projected cost is {} ({sessions} × {}), and the budget of `{}` is {}",
            dollars(plan.projected_cents()),
            dollars(plan.session_cost_cents),
            plan.tier,
            dollars(plan.budget_cents),
        );
        Err(Fault::new(message, format!("{narrow}, or raise `budget_cents` in {CONFIG_PATH}")))
    } else if sessions > MAX_SESSIONS {
        Err(Fault::new(format!("{sessions} sessions are past the limit of {MAX_SESSIONS}"), narrow))
    } else {
        Ok(plan)
    }
}
