//! Proves the guards: brings back the defect that each claims to catch, and sees a test go red.

mod fit;
mod link;
mod manifest;
mod mirror;
mod tree;
mod trial;

use std::time::Duration;

use camino::Utf8Path;
use headwater_engine::yaml::Node;
use headwater_engine::{Fault, settings};
use jiff::civil::Date;

use crate::config::{CONFIG_PATH, Config};
use crate::guard::mutations::try_guard;
use fit::{Fitted, fit};
use manifest::{Manifest, Record};
use mirror::Mirror;
use tree::Tree;
use trial::Bench;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Proven,
    NotCaught,
    /// The build failed, or the witness did not finish.
    NoProof,
    NoBaseline,
    Misfit,
    /// It fits and has no current proof, and this run was not to try it.
    NotTried,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub verdict: Verdict,
    pub reason: String,
    /// The last lines of the command that decided it.
    pub output: Vec<String>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Proof {
    pub name: String,
    pub guard: String,
    pub outcome: Outcome,
    /// Whether an earlier run proved it, on the same hashes.
    pub is_resumed: bool,
    is_asked: bool,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// Every mutation, asked for or not.
    pub proofs: Vec<Proof>,
    pub guards_without_mutation: Vec<String>,
}

impl Report {
    pub fn proven(&self) -> usize {
        self.proofs.iter().filter(|it| it.outcome.verdict == Verdict::Proven).count()
    }

    pub fn passes(&self) -> bool {
        let is_fine = |it: &Proof| {
            !it.is_asked || matches!(it.outcome.verdict, Verdict::Proven | Verdict::NotTried)
        };
        self.guards_without_mutation.is_empty() && self.proofs.iter().all(is_fine)
    }
}

/// What is about to run.
pub enum Progress<'a> {
    Mirror(&'a Utf8Path),
    Baseline(&'a str),
    Mutation { name: &'a str, number: usize, of: usize },
}

/// Says whether each mutation fits and has a current proof. It runs and writes nothing.
pub fn check(root: &Utf8Path, today: Date, names: &[String]) -> Result<Report, Fault> {
    let config = load(root, names)?;
    let tree = Tree::list(root, &[])?;
    with_shipped(survey(&config, names, &tree, &Manifest::load(root)?).0, root, today, &config)
}

/// Tries the mutations that lack a current proof. `names` picks some, by their name or guard.
pub fn prove(
    root: &Utf8Path,
    today: Date,
    names: &[String],
    mut show: impl FnMut(Progress<'_>),
) -> Result<Report, Fault> {
    let config = load(root, names)?;
    let source = Tree::list(root, &config.prove.copy)?;
    let mirror = Mirror::open(&source)?;
    show(Progress::Mirror(&mirror.tree.top));
    let mut manifest = Manifest::load(root)?;
    manifest.mutations.retain(|name, _| config.prove.mutations.contains_key(name));
    // The hashes are those of the mirror, since the user may go on editing.
    let (mut report, due) = survey(&config, names, &mirror.tree, &manifest);

    let mut bench = Bench::new(mirror, Duration::from_secs(config.prove.timeout.into()));
    let mut ready = Vec::new();
    for (index, fitted) in due {
        match bench.confirm_baseline(&fitted, |script| show(Progress::Baseline(script)))? {
            Some(outcome) => report.proofs[index].outcome = outcome,
            None => ready.push((index, fitted)),
        }
    }
    for (number, (index, fitted)) in (1..).zip(&ready) {
        let proof = &mut report.proofs[*index];
        show(Progress::Mutation { name: &proof.name, number, of: ready.len() });
        proof.outcome = bench.try_mutation(fitted)?;
        let went_red = proof.outcome.verdict == Verdict::Proven;
        let record = Record { went_red, hashes: fitted.hashes.clone() };
        manifest.mutations.insert(proof.name.clone(), record);
        manifest.save(root)?;
    }
    with_shipped(report, root, today, &config)
}

/// Our own guards bring their mutations. These need no build, so they are tried on every run.
fn with_shipped(
    mut report: Report,
    root: &Utf8Path,
    today: Date,
    config: &Config,
) -> Result<Report, Fault> {
    for name in std::mem::take(&mut report.guards_without_mutation) {
        let Ok(guard) = name.parse() else {
            report.guards_without_mutation.push(name);
            continue;
        };
        let Some(trial) = try_guard(root, today, config, guard)? else { continue };
        let (verdict, reason) = match trial.is_caught {
            true => (Verdict::Proven, "the guard refused it"),
            false => (Verdict::NotCaught, "the guard said nothing new"),
        };
        let outcome = Outcome { verdict, reason: reason.into(), output: Vec::new() };
        report.proofs.push(Proof {
            name: trial.name.into(),
            guard: name,
            outcome,
            is_resumed: false,
            is_asked: true,
        });
    }
    Ok(report)
}

fn load(root: &Utf8Path, names: &[String]) -> Result<Config, Fault> {
    let refuse = |message: String, remedy: &str| Fault::new(message, remedy).in_file(CONFIG_PATH);
    let config: Config = settings::load_from_disk(root, CONFIG_PATH, Node::deserialize)?
        .ok_or_else(|| refuse("the file is missing".into(), "run `headwater install harness`"))?;
    if config.prove.timeout == 0 {
        return Err(refuse(
            "`prove.timeout` is 0".to_owned(),
            "give each command a second or more",
        ));
    }
    let mutations = &config.prove.mutations;
    let is_known = |name: &String| {
        mutations.contains_key(name)
            || mutations.values().any(|it| it.guard == *name)
            || guards_to_prove(&config).contains(name)
    };
    if let Some(name) = names.iter().find(|it| !is_known(it)) {
        let message = format!("no mutation has the name or the guard `{name}`");
        return Err(refuse(message, "`headwater prove --check` lists the mutations"));
    }
    Ok(config)
}

/// What is known before anything runs, and the mutations to try, by their place in the report.
fn survey<'a>(
    config: &'a Config,
    names: &[String],
    tree: &Tree,
    manifest: &Manifest,
) -> (Report, Vec<(usize, Fitted<'a>)>) {
    let settings = &config.prove;
    let (mut proofs, mut due) = (Vec::new(), Vec::new());
    for (name, mutation) in &settings.mutations {
        let is_asked = names.is_empty() || names.contains(name) || names.contains(&mutation.guard);
        let (verdict, reason) = match fit(tree, settings, mutation) {
            Err(reason) => (Verdict::Misfit, reason),
            Ok(it) if manifest.proves(name, &it.hashes) => {
                (Verdict::Proven, "nothing has moved since its proof".to_owned())
            }
            Ok(fitted) => {
                due.extend(is_asked.then_some((proofs.len(), fitted)));
                (Verdict::NotTried, "it fits, and has no current proof".to_owned())
            }
        };
        proofs.push(Proof {
            name: name.clone(),
            guard: mutation.guard.clone(),
            outcome: Outcome { verdict, reason, output: Vec::new() },
            is_resumed: verdict == Verdict::Proven,
            is_asked,
        });
    }
    let mut guards = guards_to_prove(config);
    guards.retain(|guard| proofs.iter().all(|it| it.guard != *guard));
    (Report { proofs, guards_without_mutation: guards }, due)
}

fn guards_to_prove(config: &Config) -> Vec<String> {
    let built_in = || config.guards.iter().map(|it| it.name().to_owned()).collect();
    config.prove.guards.clone().unwrap_or_else(built_in)
}
