//! `.headwater/probe.yml`: the tiers with their budgets and arms, and what no session may see.

use std::fmt;
use std::str::FromStr;

use headwater_engine::yaml::Node;
use headwater_engine::{Db, Fault, path, settings, suggest};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::scenario::{Move, Scenarios};

pub const CONFIG_PATH: &str = ".headwater/probe.yml";
const KEYS: &str = "tiers instrument folds answer_keys sets layers scenarios";
const TIER_KEYS: &str =
    "budget_cents session_cost_cents repetitions max_turns every_days arms ablation components";

named! {
    pub enum Tier {
        Regression = "regression",
        Campaign = "campaign",
        Documentation = "documentation",
        Additive = "additive",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub enum Arm {
    Present,
    Absent,
    NoHook,
    NoSkills,
    NoClaudeMd,
    Mcp,
    Scenario(u32),
}

impl Arm {
    const NAMED: [Arm; 6] =
        [Arm::Present, Arm::Absent, Arm::NoHook, Arm::NoSkills, Arm::NoClaudeMd, Arm::Mcp];
    pub(crate) const NAMES: &[&str] =
        &["present", "absent", "no-hook", "no-skills", "no-claude-md", "mcp"];

    pub fn name(self) -> String {
        match (self, Arm::NAMED.iter().position(|it| *it == self)) {
            (Arm::Scenario(number), _) => format!("scenario-{number}"),
            (_, index) => Arm::NAMES[index.unwrap_or_default()].to_owned(),
        }
    }
}

impl fmt::Display for Arm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name())
    }
}

impl FromStr for Arm {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Arm, Fault> {
        let scenario = || text.strip_prefix("scenario-")?.parse().ok().map(Arm::Scenario);
        let arm = Arm::NAMED.into_iter().find(|it| it.name() == text).or_else(scenario);
        arm.ok_or_else(|| serde::de::Error::unknown_variant(text, Arm::NAMES))
    }
}

impl TryFrom<String> for Arm {
    type Error = Fault;

    fn try_from(text: String) -> Result<Arm, Fault> {
        text.parse()
    }
}

impl From<Arm> for String {
    fn from(arm: Arm) -> String {
        arm.name()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    pub(crate) scenarios: Scenarios,
    pub(crate) tiers: IndexMap<Tier, Envelope>,
    /// What every arm removes.
    pub instrument: Vec<String>,
    /// Files that may name a probe and still stay in a workspace.
    pub folds: Vec<String>,
    /// For a probe's identifier, the paths that give its answer away.
    pub answer_keys: IndexMap<String, Vec<String>>,
    pub(crate) sets: IndexMap<String, Vec<String>>,
    /// Unknown keys are legal, but these look like mistyped ones.
    pub(crate) typos: Vec<Fault>,
}

/// What a tier may spend, and on which arms.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(crate) struct Envelope {
    pub(crate) budget_cents: u32,
    pub(crate) session_cost_cents: u32,
    pub(crate) repetitions: u32,
    pub(crate) max_turns: Option<u32>,
    /// How long after a run the next is due.
    pub(crate) every_days: Option<u32>,
    pub(crate) arms: Vec<Arm>,
    #[serde(skip)]
    scenarios: IndexMap<u32, Delta>,
    #[serde(default)]
    ablation: Vec<String>,
    #[serde(default)]
    components: IndexMap<Arm, Vec<String>>,
}

/// How an arm's workspace differs from that of `present`. A path covers what is below it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Delta {
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

impl Tier {
    /// Whether it compares `present` with other arms.
    pub(crate) fn is_paired(self) -> bool {
        matches!(self, Tier::Campaign | Tier::Documentation)
    }
}

impl Config {
    /// What a scenario keeps, writes and removes.
    pub fn moves(&self, scenario: u32) -> Result<Vec<Move<'_>>, Fault> {
        self.scenarios.moves(scenario)
    }
}

impl Envelope {
    pub(crate) fn delta(&self, arm: Arm) -> Delta {
        let component = || self.components.get(&arm).cloned().unwrap_or_default();
        match arm {
            Arm::Present => Delta::default(),
            Arm::Scenario(number) => self.scenarios.get(&number).cloned().unwrap_or_default(),
            Arm::Absent => Delta { removed: self.ablation.clone(), added: Vec::new() },
            Arm::Mcp => Delta { removed: Vec::new(), added: component() },
            _ => Delta { removed: component(), added: Vec::new() },
        }
    }
}

/// Whether a path of the configuration covers `path`.
pub(crate) fn covers(configured: &str, path: &str) -> bool {
    path == configured || path::is_under(path, configured)
}

pub fn config(db: &dyn Db) -> Result<Config, Fault> {
    settings::load(db, CONFIG_PATH, parse)?.ok_or_else(|| {
        let remedy = "run `headwater taxonomy add probes`, which writes one to start from";
        Fault::new("no tier of probes is declared, as the file is missing", remedy)
            .in_file(CONFIG_PATH)
    })
}

fn parse(file: &Node) -> Result<Config, Fault> {
    let tiers = file.get("tiers").map(Node::members).unwrap_or_default();
    if tiers.is_empty() {
        return Err(Fault::new("no tier is declared", "add `regression:` under `tiers:`"));
    }
    let mut config = Config {
        instrument: paths(file.get("instrument"))?,
        folds: paths(file.get("folds"))?,
        answer_keys: path_lists(file.get("answer_keys"))?,
        sets: file.get("sets").map(sets).transpose()?.unwrap_or_default(),
        typos: typos(file, KEYS).collect(),
        scenarios: Scenarios::read(file)?,
        ..Config::default()
    };
    for layer in file.get("layers").map(Node::members).unwrap_or_default() {
        path_lists(Some(&layer.value))?;
    }
    for member in tiers {
        let tier = member.key.parse().map_err(|it: Fault| it.at(member.key_span))?;
        config.typos.extend(typos(&member.value, TIER_KEYS));
        let mut envelope = envelope(tier, &member.value)?;
        for &arm in &envelope.arms {
            let Arm::Scenario(number) = arm else { continue };
            let moves = config.moves(number).map_err(|it| it.at(member.key_span))?;
            let signed = |sign| {
                moves.iter().filter(|it| it.sign == sign).map(|it| it.path.to_owned()).collect()
            };
            envelope.scenarios.insert(number, Delta { removed: signed('-'), added: signed('+') });
        }
        config.tiers.insert(tier, envelope);
    }
    Ok(config)
}

fn typos<'a>(node: &'a Node, keys: &'a str) -> impl Iterator<Item = Fault> + 'a {
    node.members().iter().filter_map(move |member| {
        let meant = suggest::nearest(&member.key, keys.split(' '))?;
        let message = format!("the key `{}` is unknown, and has no effect", member.key);
        let fault = Fault::new(message, format!("did you mean `{meant}`?"));
        node.get(meant).is_none().then(|| fault.at(member.key_span).in_file(CONFIG_PATH))
    })
}

fn envelope(tier: Tier, node: &Node) -> Result<Envelope, Fault> {
    let envelope: Envelope = node.deserialize()?;
    paths(node.get("ablation"))?;
    path_lists(node.get("components"))?;
    let refuse = |key: &str, message: &str, remedy: &str| {
        Err(Fault::new(message, remedy).at(node.get(key).unwrap_or(node).span))
    };
    for (key, number) in
        [("repetitions", Some(envelope.repetitions)), ("max_turns", envelope.max_turns)]
    {
        if number == Some(0) {
            return refuse(key, &format!("`{key}` is 0"), "write 1 or more");
        }
    }
    let arms = &envelope.arms;
    if arms.is_empty() {
        return refuse("arms", "the tier has no arm", "list `present`");
    }
    if tier.is_paired() && (!arms.contains(&Arm::Present) || arms.len() < 2) {
        let message = format!("`{tier}` compares `present` with another arm");
        return refuse("arms", &message, "list `present` and at least one more");
    }
    if arms.iter().any(|it| matches!(it, Arm::Scenario(_)) != (tier == Tier::Additive)) {
        return refuse(
            "arms",
            "scenarios are the arms of `additive`, and of no other tier",
            "correct the list",
        );
    }
    for arm in Arm::NAMED {
        let (key, name) = match arm {
            Arm::Absent => ("ablation", "ablation".to_owned()),
            _ => ("components", format!("components.{arm}")),
        };
        let runs = arms.iter().filter(|&&it| it == arm).count();
        let is_component = !matches!(arm, Arm::Present | Arm::Absent);
        let has_delta = envelope.delta(arm) != Delta::default();
        if runs > 1 {
            return refuse("arms", &format!("the arm `{arm}` is listed twice"), "remove one");
        } else if !is_component && envelope.components.contains_key(&arm) {
            return refuse("components", &format!("`{arm}` is no component"), "remove it here");
        } else if runs == 1 && !has_delta && arm != Arm::Present {
            let message = format!("nothing tells the arm `{arm}` from `present`");
            return refuse("arms", &message, &format!("list its paths under `{name}`"));
        } else if runs == 0 && has_delta {
            let message = format!("`{name}` is for the arm `{arm}`, which the tier does not run");
            return refuse(key, &message, "add the arm to `arms`, or remove the paths");
        }
    }
    Ok(envelope)
}

/// A workspace is cut by these, so none may lead out of it.
fn paths(node: Option<&Node>) -> Result<Vec<String>, Fault> {
    let Some(node) = node else { return Ok(Vec::new()) };
    let paths: Vec<String> = node.deserialize()?;
    for (written, item) in paths.iter().zip(node.one_or_many()) {
        let fault = match path::normalize(written) {
            Ok(path) if path == *written => continue,
            Ok(path) => {
                Fault::new(format!("`{written}` is no plain path"), format!("write `{path}`"))
            }
            Err(why) => Fault::new(format!("`{written}` {why}"), "write a path inside it"),
        };
        return Err(fault.at(item.span));
    }
    Ok(paths)
}

fn path_lists(node: Option<&Node>) -> Result<IndexMap<String, Vec<String>>, Fault> {
    let Some(node) = node else { return Ok(IndexMap::new()) };
    node.members().iter().try_for_each(|it| paths(Some(&it.value)).map(drop))?;
    node.deserialize()
}

fn sets(node: &Node) -> Result<IndexMap<String, Vec<String>>, Fault> {
    let sets: IndexMap<String, Vec<String>> = node.deserialize()?;
    let mut owners = IndexMap::new();
    for ((name, ids), member) in sets.iter().zip(node.members()) {
        if ids.is_empty() {
            let fault = Fault::new(format!("the set `{name}` is empty"), "list a probe in it");
            return Err(fault.at(member.key_span));
        }
        for (id, item) in ids.iter().zip(member.value.one_or_many()) {
            if let Some(other) = owners.insert(id, name) {
                let message = format!("`{id}` is in the set `{other}` already");
                return Err(Fault::new(message, "keep it in one set").at(item.span));
            }
        }
    }
    Ok(sets)
}
