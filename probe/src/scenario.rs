//! The scenarios of the additive tier. Each is an earlier one and one more layer of files.

use headwater_engine::Fault;
use headwater_engine::yaml::Node;
use indexmap::IndexMap;
use serde::Deserialize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub(crate) struct Scenarios {
    layers: IndexMap<String, Layer>,
    scenarios: IndexMap<String, Scenario>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
struct Layer {
    /// Kept from the repository.
    paths: Vec<String>,
    /// Written in, even if git ignores them.
    arms: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
struct Scenario {
    base: Option<u32>,
    layers: Vec<String>,
}

/// What a scenario does with a path: `=` keeps, `+` writes and `-` removes it.
pub struct Move<'a> {
    pub sign: char,
    pub layer: &'a str,
    pub path: &'a str,
}

impl Scenarios {
    pub(crate) fn read(file: &Node) -> Result<Scenarios, Fault> {
        let all: Scenarios = file.deserialize()?;
        for (name, scenario) in &all.scenarios {
            let base = scenario.base.map(|it| all.scenarios.get(&it.to_string()));
            let problem = match base {
                _ if scenario.layers.iter().any(|it| !all.layers.contains_key(it)) => {
                    "names a layer that is not declared"
                }
                None if name == "0" && scenario.layers.is_empty() => continue,
                Some(Some(base))
                    if scenario.layers.len() == base.layers.len() + 1
                        && base.layers.iter().all(|it| scenario.layers.contains(it)) =>
                {
                    continue;
                }
                _ => "does not add exactly one layer to a `base`",
            };
            let remedy =
                "start from `0: {layers: []}`, and list each other's base's layers and one more";
            let span = file.find(["scenarios", name]).map(|it| it.span).unwrap_or_default();
            return Err(Fault::new(format!("scenario {name} {problem}"), remedy).at(span));
        }
        Ok(all)
    }

    pub(crate) fn base(&self, number: u32) -> Option<u32> {
        self.scenarios.get(&number.to_string())?.base
    }

    pub(crate) fn moves(&self, number: u32) -> Result<Vec<Move<'_>>, Fault> {
        let scenario = self.scenarios.get(&number.to_string());
        let scenario = scenario.ok_or_else(|| {
            Fault::new(format!("there is no scenario {number}"), "add it under `scenarios`")
        })?;
        let mut moves = Vec::new();
        for (layer, Layer { paths, arms }) in &self.layers {
            let (kept, written) =
                if scenario.layers.contains(layer) { ('=', '+') } else { ('-', '-') };
            let signed =
                paths.iter().map(|it| (kept, it)).chain(arms.iter().map(|it| (written, it)));
            moves.extend(signed.map(|(sign, path)| Move { sign, layer, path }));
        }
        // One layer may write in what another holds.
        let present = Vec::from_iter(moves.iter().filter(|it| it.sign != '-').map(|it| it.path));
        moves.retain(|it| it.sign != '-' || !present.contains(&it.path));
        Ok(moves)
    }
}
