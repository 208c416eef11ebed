//! The verdicts of a run, and what its rate shows beside other runs.

use std::collections::BTreeMap;

use headwater_engine::Db;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::behaviour::{self, Consistency, Scent};
use crate::document::Probe;
use crate::intake::Run;
use crate::stats::{Estimate, Movement, Rate, sessions_per_arm};
use crate::transcript::{Identity, Transcript};
use crate::verdict::{GRADER_VERSION, Refusal, Verdict};

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Grade<'a> {
    pub(crate) grader: &'static str,
    #[serde(skip)]
    pub(crate) transcript: &'a str,
    pub(crate) identity: &'a Identity,
    pub(crate) verdicts: Vec<Graded<'a>>,
    pub(crate) rate: Rate,
    pub(crate) probes: Vec<ProbeRate<'a>>,
    /// How many verdicts were withheld. They are in neither part of the rate.
    pub(crate) refused: usize,
    /// Empty if no run is its counterfactual.
    pub(crate) effects: Vec<Effect<'a>>,
    pub(crate) unpaired: Vec<Unpaired<'a>>,
    pub(crate) rerun: Option<Rerun<'a>>,
    pub(crate) consistency: Consistency,
    pub(crate) traversal: Scent,
}

#[derive(Debug, Serialize)]
pub(crate) struct Graded<'a> {
    pub(crate) probe: &'a str,
    pub(crate) expects: String,
    /// There is none for a probe that no event names.
    pub(crate) session: Option<&'a str>,
    #[serde(flatten)]
    pub(crate) verdict: Verdict,
}

#[derive(Debug, Serialize)]
pub(crate) struct ProbeRate<'a> {
    pub(crate) probe: &'a str,
    pub(crate) rate: Rate,
    /// In each run that this one is compared with.
    pub(crate) others: Vec<Side<'a>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Effect<'a> {
    pub(crate) claim: Claim,
    pub(crate) treated: Side<'a>,
    pub(crate) control: Side<'a>,
    pub(crate) difference: Estimate,
    /// Whether the whole interval is above zero.
    pub(crate) is_supported: bool,
    /// If the interval holds zero, the sessions for each arm that would tell these two rates apart.
    pub(crate) sessions_needed: Option<u64>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Side<'a> {
    pub(crate) transcript: &'a str,
    pub(crate) tier: &'a str,
    pub(crate) arm: &'a str,
    pub(crate) rate: Rate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Claim {
    Governance,
    Documents,
    DocumentsAndGovernance,
    Hook,
    Skills,
    Instructions,
    Mcp,
    Layer,
}

/// For a claim that has no effect, the latest run that is in the right arm to show one.
#[derive(Debug, Serialize)]
pub(crate) struct Unpaired<'a> {
    pub(crate) claim: Claim,
    pub(crate) transcript: &'a str,
    pub(crate) differs: Vec<&'static str>,
}

/// Against the latest earlier run of the same probes, tier and arm.
#[derive(Debug, Serialize)]
pub(crate) struct Rerun<'a> {
    pub(crate) earlier: Side<'a>,
    pub(crate) movement: Movement,
    /// The members of the identity that differ, which is where to look for the cause of drift.
    pub(crate) changed: Vec<&'static str>,
    pub(crate) consistency: Consistency,
}

/// `all` may hold the run itself.
pub fn grade<'a>(db: &dyn Db, run: &Run<'a>, all: &[Run<'a>]) -> Grade<'a> {
    let mut verdicts = Vec::new();
    for probe in &run.selection {
        let expects = probe.expectation.form();
        let graded = |session, verdict| Graded {
            probe: &probe.id,
            expects: expects.to_string(),
            session,
            verdict,
        };
        let before = verdicts.len();
        verdicts.extend(run.sessions_of(probe).map(|it| graded(Some(it.name), Verdict::of(it))));
        if verdicts.len() == before {
            verdicts.push(graded(None, Verdict::Withheld { refusal: Refusal::NeverNamed }));
        }
    }
    let rate = Side::of(run).rate;
    let effects: Vec<_> =
        all.iter().filter_map(|it| effect(run, it).or_else(|| effect(it, run))).collect();
    let is_compared = |it: &&Run<'a>| {
        it.name != run.name
            && effects.iter().any(|effect| {
                [&effect.treated, &effect.control].iter().any(|side| side.transcript == it.name)
            })
    };
    let of_probe = |probe: &&'a Probe| ProbeRate {
        probe: &probe.id,
        rate: Side::within(run, Some(probe)).rate,
        others: all.iter().filter(is_compared).map(|it| Side::within(it, Some(probe))).collect(),
    };
    Grade {
        probes: run.selection.iter().map(of_probe).collect(),
        transcript: run.name,
        grader: GRADER_VERSION,
        identity: &run.transcript.identity,
        refused: verdicts.len() - rate.of,
        verdicts,
        rate,
        unpaired: unpaired(run, all, &effects),
        effects,
        rerun: rerun(db, run, all),
        consistency: behaviour::consistency(db, run, None),
        traversal: behaviour::traversal(db, run),
    }
}

impl<'a> Side<'a> {
    fn of(run: &Run<'a>) -> Side<'a> {
        Side::within(run, None)
    }

    fn within(run: &Run<'a>, probe: Option<&Probe>) -> Side<'a> {
        let Identity { tier, arm, .. } = &run.transcript.identity;
        let sessions =
            run.sessions.iter().filter(|it| probe.is_none_or(|probe| probe.id == it.probe.id));
        let rate = sessions.filter_map(|it| Verdict::of(it).is_satisfied()).collect();
        Side { transcript: run.name, tier, arm, rate }
    }
}

fn effect<'a>(treated: &Run<'a>, control: &Run<'a>) -> Option<Effect<'a>> {
    let (a, b) = (treated.transcript, control.transcript);
    let claim = Claim::between(a, b).filter(|_| confounders(a, b).is_empty())?;
    let (treated, control) = (Side::of(treated), Side::of(control));
    let difference = treated.rate.minus(control.rate)?;
    let [a, b] = [treated.rate, control.rate].map(|it| it.hits as f64 / it.of as f64);
    let sessions_needed =
        sessions_per_arm(a, b).filter(|_| difference.low <= 0.0 && difference.high >= 0.0);
    Some(Effect {
        claim,
        treated,
        control,
        difference,
        is_supported: difference.low > 0.0,
        sessions_needed,
    })
}

fn unpaired<'a>(run: &Run<'a>, all: &[Run<'a>], effects: &[Effect<'a>]) -> Vec<Unpaired<'a>> {
    let mut by_time = Vec::from_iter(all);
    by_time.sort_by_key(|it| &it.transcript.identity.at);
    let latest = by_time.into_iter().filter_map(|other| {
        let (a, b) = (run.transcript, other.transcript);
        let (claim, differs) = (Claim::between(a, b).or(Claim::between(b, a))?, confounders(a, b));
        let is_missed = !differs.is_empty() && effects.iter().all(|it| it.claim != claim);
        is_missed.then_some((claim, Unpaired { claim, transcript: other.name, differs }))
    });
    latest.collect::<BTreeMap<_, _>>().into_values().collect()
}

/// What keeps two runs from being one batch.
fn confounders(a: &Transcript, b: &Transcript) -> Vec<&'static str> {
    const BATCH: SignedDuration = SignedDuration::from_hours(48);
    let mut found = Vec::from_iter(differences(&a.identity, &b.identity));
    found.retain(|it| matches!(*it, "selection" | "model" | "served_version" | "tree"));
    if let (Some(one), Some(other)) = (&a.recorded, &b.recorded) {
        // The first tier's transcripts move `tree`, and no session sees those.
        let is_same =
            one.surroundings == other.surroundings && a.identity.read_set == b.identity.read_set;
        found.retain(|it| *it != "tree" || !is_same);
        let [one, other] = [a, b].map(|it| it.identity.at.parse::<Timestamp>().ok());
        found.extend(
            one.zip(other).filter(|(a, b)| a.duration_since(*b).abs() > BATCH).map(|_| "batch"),
        );
    }
    found
}

impl Claim {
    fn between(treated: &Transcript, control: &Transcript) -> Option<Claim> {
        if treated.recorded.as_ref().and_then(|it| it.base.as_ref()) == Some(&control.identity.arm)
        {
            return Some(Claim::Layer);
        }
        let (treated, control) = (&treated.identity, &control.identity);
        let is_paired = |it: &Identity| matches!(&*it.tier, "campaign" | "documentation");
        if !(is_paired(treated) && is_paired(control)) {
            return None;
        }
        Some(match (&*treated.arm, &*control.arm, &*control.tier) {
            ("present", "absent", "campaign") => Claim::Governance,
            ("present", "absent", _) => Claim::DocumentsAndGovernance,
            ("absent", "absent", "documentation") if treated.tier == "campaign" => Claim::Documents,
            ("present", "no-hook", _) => Claim::Hook,
            ("present", "no-skills", _) => Claim::Skills,
            ("present", "no-claude-md", _) => Claim::Instructions,
            ("mcp", "present", _) => Claim::Mcp,
            _ => return None,
        })
    }

    pub(crate) fn sentence(self) -> &'static str {
        match self {
            Claim::Governance => "The governance helps an agent",
            Claim::Documents => "The documents help an agent",
            Claim::DocumentsAndGovernance => {
                "The documents and the governance together help an agent"
            }
            Claim::Hook => "The hook helps an agent",
            Claim::Skills => "The skills help an agent",
            Claim::Instructions => "The instruction file helps an agent",
            Claim::Mcp => "The MCP server helps an agent",
            Claim::Layer => "The layer that the scenario adds helps an agent",
        }
    }
}

fn rerun<'a>(db: &dyn Db, run: &Run<'a>, all: &[Run<'a>]) -> Option<Rerun<'a>> {
    let now = &run.transcript.identity;
    let repeats = all.iter().filter(|it| {
        let then = &it.transcript.identity;
        then.at < now.at
            && !differences(now, then).any(|it| matches!(it, "selection" | "tier" | "arm"))
    });
    let latest = repeats.max_by_key(|it| &it.transcript.identity.at)?;
    let earlier = Side::of(latest);
    Some(Rerun {
        movement: Side::of(run).rate.movement_from(earlier.rate)?,
        earlier,
        changed: differences(now, &latest.transcript.identity).collect(),
        consistency: behaviour::consistency(db, run, Some(latest)),
    })
}

/// The time and the cost differ between any two runs.
fn differences(a: &Identity, b: &Identity) -> impl Iterator<Item = &'static str> {
    let pairs = a.texts().into_iter().zip(b.texts());
    pairs.filter(|(a, b)| a != b && a.0 != "at").map(|((key, _), _)| key)
}
