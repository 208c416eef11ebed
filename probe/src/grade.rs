//! The verdicts of a run, and what its rate shows beside other runs.

use std::collections::BTreeMap;

use headwater_engine::Db;
use serde::Serialize;

use crate::behaviour::{self, Consistency, Scent};
use crate::intake::Run;
use crate::stats::{Estimate, Movement, Rate};
use crate::transcript::Identity;
use crate::verdict::{GRADER_VERSION, Refusal, Verdict};

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Grade<'a> {
    pub(crate) grader: &'static str,
    pub(crate) identity: &'a Identity,
    pub(crate) verdicts: Vec<Graded<'a>>,
    pub(crate) rate: Rate,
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
pub(crate) struct Effect<'a> {
    pub(crate) claim: Claim,
    pub(crate) treated: Side<'a>,
    pub(crate) control: Side<'a>,
    pub(crate) difference: Estimate,
    /// Whether the whole interval is above zero.
    pub(crate) is_supported: bool,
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
    Grade {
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
        let Identity { tier, arm, .. } = &run.transcript.identity;
        let rate = run.sessions.iter().filter_map(|it| Verdict::of(it).is_satisfied()).collect();
        Side { transcript: run.name, tier, arm, rate }
    }
}

fn effect<'a>(treated: &Run<'a>, control: &Run<'a>) -> Option<Effect<'a>> {
    let (a, b) = (&treated.transcript.identity, &control.transcript.identity);
    let claim = Claim::between(a, b).filter(|_| confounders(a, b).is_empty())?;
    let (treated, control) = (Side::of(treated), Side::of(control));
    let difference = treated.rate.minus(control.rate)?;
    Some(Effect { claim, treated, control, difference, is_supported: difference.low > 0.0 })
}

fn unpaired<'a>(run: &Run<'a>, all: &[Run<'a>], effects: &[Effect<'a>]) -> Vec<Unpaired<'a>> {
    let mut by_time = Vec::from_iter(all);
    by_time.sort_by_key(|it| &it.transcript.identity.at);
    let latest = by_time.into_iter().filter_map(|other| {
        let (a, b) = (&run.transcript.identity, &other.transcript.identity);
        let (claim, differs) = (Claim::between(a, b).or(Claim::between(b, a))?, confounders(a, b));
        let is_missed = !differs.is_empty() && effects.iter().all(|it| it.claim != claim);
        is_missed.then_some((claim, Unpaired { claim, transcript: other.name, differs }))
    });
    latest.collect::<BTreeMap<_, _>>().into_values().collect()
}

/// What keeps two runs from being one batch.
fn confounders(a: &Identity, b: &Identity) -> Vec<&'static str> {
    let matters = |it: &&str| matches!(*it, "selection" | "model" | "served_version" | "tree");
    differences(a, b).filter(matters).collect()
}

impl Claim {
    fn between(treated: &Identity, control: &Identity) -> Option<Claim> {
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
