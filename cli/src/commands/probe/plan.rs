//! `headwater probe plan`.

use std::str::FromStr;

use headwater_engine::{Db, Fault};
use headwater_probes::config::{Arm, Tier, config};
use headwater_probes::document::{Category, probes};
use headwater_probes::plan::{self, Request};
use headwater_report::{self as report, probe_plan};
use serde_json::json;

use crate::context::{Context, Outcome, Refusal};

/// The flags that say which sessions a run has.
#[derive(clap::Args)]
pub(crate) struct Selection {
    /// regression, campaign, documentation or additive
    #[arg(long, default_value = "regression", value_parser = named::<Tier>)]
    tier: Tier,
    /// Only this arm, of a tier that compares none
    #[arg(long, value_parser = named::<Arm>, group = "which")]
    arm: Option<Arm>,
    /// Only the probes of discovery, sufficiency, navigability or consistency
    #[arg(long, value_parser = named::<Category>, conflicts_with = "set")]
    category: Option<Category>,
    /// Only the probes of one of the `sets` in .headwater/probe.yml
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    /// Leave this probe out
    #[arg(long, value_name = "ID")]
    exclude: Vec<String>,
    /// Fewer repetitions than the tier has
    #[arg(long, value_name = "N")]
    repetitions: Option<u32>,
    /// Where the rotation of phrasings starts
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Selection {
    pub(crate) fn request(&self) -> Request {
        let mut request = Request::new(self.tier);
        request.arm = self.arm;
        request.category = self.category;
        request.set.clone_from(&self.set);
        request.exclude.clone_from(&self.exclude);
        request.repetitions = self.repetitions;
        request.seed = self.seed;
        request
    }
}

fn named<T: FromStr<Err = Fault>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|fault: Fault| fault.remedy)
}

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Print only the paths that every arm removes
    #[arg(long, group = "only")]
    instrument: bool,
    /// Print only the files that may name a probe and stay
    #[arg(long, group = "only")]
    folds: bool,
    /// Print only the paths that give this probe's answer away
    #[arg(long, group = "only", value_name = "ID")]
    answer_keys: Option<String>,
    /// Print only what `--arm` removes (-) and adds (+)
    #[arg(long, group = "only", requires = "which")]
    delta: bool,
    /// With --delta, a scenario in place of an arm. `=` marks what it keeps
    #[arg(long, value_name = "N", requires = "delta", group = "which", conflicts_with = "json")]
    scenario: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        cx.succeed(cx.ask(|db| self.answer(cx, db))??)
    }

    fn answer(&self, cx: &Context, db: &dyn Db) -> Result<String, Refusal> {
        let config = config(db)?;
        let paths = |paths: &[String]| match self.json {
            true => report::versioned(json!({"paths": paths})),
            false => probe_plan::lines("", paths),
        };
        Ok(if self.instrument {
            paths(&config.instrument)
        } else if self.folds {
            paths(&config.folds)
        } else if let Some(id) = &self.answer_keys {
            // A mistyped identifier must not pass for a probe with nothing to hide.
            let probes = probes(db);
            let id = probes.find(id).inspect_err(|it| cx.warn(it)).map_or(id, |it| &it.id);
            paths(config.answer_keys.get(id).map_or(&[], Vec::as_slice))
        } else if let Some(number) = self.scenario {
            let lines = config
                .moves(number)?
                .into_iter()
                .map(|it| format!("{} {} {}", it.sign, it.layer, it.path));
            probe_plan::lines("", &Vec::from_iter(lines))
        } else if let Some(arm) = self.selection.arm.filter(|_| self.delta) {
            let delta = plan::delta(&config, self.selection.tier, arm)?;
            match self.json {
                true => report::versioned(probe_plan::delta_value(arm, &delta)),
                false => probe_plan::delta_text(&delta),
            }
        } else {
            let planned = plan::plan(db, &config, &self.selection.request());
            planned.iter().flat_map(|it| &it.warnings).for_each(|it| cx.warn(it));
            match self.json {
                true => report::versioned(probe_plan::value(&planned, &config)),
                false => probe_plan::text(&planned),
            }
        })
    }
}
