//! The recorder: runs the sessions of a plan with the user's agent, and writes their transcripts.
//!
//! It is the only part that starts a program which may reach a model. It grades nothing.

mod agent;
mod budget;
mod cost;
mod dialects;
mod journal;
mod produced;
mod publish;
mod session;
mod stream;
mod tree;
mod workspace;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::corpus::pages;
use headwater_engine::page::outline;
use headwater_engine::{Database, Db, Digest, Fault, git};

pub use journal::Ending;
pub use publish::Written;

use crate::config::Config;
use crate::document::Expectation;
use crate::plan::{Plan, Session};
use agent::Agent;
use budget::Budget;
use cost::Cost;
use journal::{Conditions, Journal, Observation};
use produced::Judge;
use session::{Scratch, Sitting};
use workspace::{SETTINGS, Workspaces};

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The folder of the journals, in place of the one in git's own.
    pub journal: Option<Utf8PathBuf>,
    /// Set an unfinished run aside.
    pub restart: bool,
    /// Start no session, and write what an unfinished run has observed.
    pub finish: bool,
}

/// A session is about to start, or has ended.
#[non_exhaustive]
pub struct Progress<'a> {
    pub session: &'a Session<'a>,
    /// Its place in the plan, from 1.
    pub number: usize,
    pub ending: Option<Ending>,
    pub spent_cents: u64,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Run {
    /// How many sessions have an event.
    pub observed: usize,
    /// How many sessions an earlier command had already settled.
    pub resumed: usize,
    /// With an estimate for each start of the agent whose cost is unknown.
    pub spent_cents: u64,
    /// How many such starts there were.
    pub unknown_costs: usize,
    pub journal: Utf8PathBuf,
    /// A transcript for each arm, or why the run stopped before them.
    pub transcripts: Result<Vec<Written>, Fault>,
}

/// Begins the run or takes it up. An `Err` means that no session was started.
pub fn record(
    db: &mut Database,
    config: &Config,
    plan: &Plan,
    options: &Options,
    progress: impl FnMut(Progress<'_>),
) -> Result<Run, Fault> {
    let (root, today) = ((db as &dyn Db).root().to_owned(), (db as &dyn Db).today());
    let agent = Agent::load(&root, plan.max_turns)?;
    let folder = journal_folder(&root, options.journal.as_deref())?;
    let workspaces = Workspaces::new(&root, config, &config.tiers[&plan.tier], &plan.probes)?;
    for session in plan.sessions().filter(|it| it.repetition == 1) {
        workspaces.verify(session.probe, session.arm)?;
    }
    publish::rehearse(db, plan)?;
    let ids = db.answer(|db| {
        pages(db).iter().filter_map(|&it| outline(db, it).id.clone()).map(String::from).collect()
    });

    let path = folder.join(format!("{}.jsonl", plan.tier));
    let journal = Journal::open(&path, &conditions(plan, &agent, &workspaces), options.restart)?;
    if options.finish && journal.attempts.is_empty() {
        let message = format!("the tier `{}` has no unfinished run", plan.tier);
        return Err(Fault::new(message, "leave out `--finish`, or name another with `--tier`"));
    }
    for attempt in journal.attempts.iter().filter(|it| it.report.is_none()) {
        Scratch::sweep(&attempt.scratch);
    }
    let mut recorder = Recorder {
        plan,
        agent,
        workspaces: &workspaces,
        judge: Judge { source: &workspaces.source, ids: &ids, today },
        budget: Budget {
            ceiling: Cost::from_cents(plan.budget_cents.into()),
            declared: Cost::from_cents(plan.session_cost_cents.into()),
        },
        shadow_log: folder.join("shadow-log"),
        journal,
    };
    let resumed = plan.sessions().filter(|it| recorder.journal.settled(&it.name).is_some()).count();
    let ran = if options.finish { Ok(()) } else { recorder.run(progress) };

    let Recorder { journal, budget, .. } = recorder;
    Ok(Run {
        observed: journal.observations().count(),
        resumed,
        spent_cents: budget.charge(&journal, |_| true).cents(),
        unknown_costs: journal.attempts.iter().filter(|it| it.cost().is_none()).count(),
        journal: path,
        transcripts: ran.and_then(|()| {
            let written = publish::write(db, config, plan, &journal, budget)?;
            journal.set_aside().map(|()| written)
        }),
    })
}

struct Recorder<'a> {
    plan: &'a Plan,
    agent: Agent,
    workspaces: &'a Workspaces<'a>,
    judge: Judge<'a>,
    budget: Budget,
    shadow_log: Utf8PathBuf,
    journal: Journal,
}

impl Recorder<'_> {
    fn run(&mut self, mut progress: impl FnMut(Progress<'_>)) -> Result<(), Fault> {
        for (session, number) in self.plan.sessions().zip(1..) {
            if self.journal.settled(&session.name).is_some() {
                continue;
            }
            let left = self.budget.allow(&self.journal)?;
            let mut tell = |ending, recorder: &Recorder<'_>| {
                let spent_cents = recorder.budget.charge(&recorder.journal, |_| true).cents();
                progress(Progress { session: &session, number, ending, spent_cents });
            };
            tell(None, self);
            let (ending, stop) = self.attempt(&session, left)?;
            tell(Some(ending), self);
            stop.map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn attempt(
        &mut self,
        session: &Session<'_>,
        left: Cost,
    ) -> Result<(Ending, Option<Fault>), Fault> {
        let scratch = Scratch::new(&self.workspaces.source.root)?;
        let before = self.workspaces.make(session.probe, session.arm, &scratch.workspace())?;
        let sitting = Sitting {
            key: &self.journal.join_key(&session.name),
            prompt: session.prompt,
            answers: match &session.probe.expectation {
                Expectation::Answered { answers, .. } => answers,
                _ => &[],
            },
            max_turns: self.plan.max_turns,
            left,
            scratch: &scratch,
            before: &before,
            shadow_log: &self.shadow_log,
        };
        self.journal.start(&session.name, &scratch.path)?;
        let (mut report, mut stop) = sitting.run(&self.agent, &self.judge);
        if let Some(fault) = report.observed.as_ref().and_then(|it| drift(&self.journal, it)) {
            (report.ending, report.observed, stop) = (Ending::Failed, None, Some(fault));
        }
        let ending = report.ending;
        self.journal.end(report)?;
        Ok((ending, stop))
    }
}

/// A transcript names one model, so a session with another has no place in it.
fn drift(journal: &Journal, new: &Observation) -> Option<Fault> {
    let pairs = journal
        .observations()
        .flat_map(|old| [(&old.model, &new.model), (&old.served_version, &new.served_version)]);
    let mut known = pairs.filter_map(|(old, new)| old.as_ref().zip(new.as_ref()));
    let (old, new) = known.find(|(old, new)| old != new)?;
    let remedy = "pin the model and go on, or end the run with `--finish` or `--restart`";
    Some(Fault::new(format!("the model changed from {old:?} to {new:?} during the run"), remedy))
}

/// The budget and the time-out are not among them, so that a stopped run can be given more.
fn conditions(plan: &Plan, agent: &Agent, workspaces: &Workspaces<'_>) -> Conditions {
    let first_round = plan.sessions().filter(|it| it.repetition == 1);
    let recipes: String = first_round
        .map(|it| format!("{}\n{}", it.name, workspaces.recipe(it.probe, it.arm)))
        .collect();
    let identity = &plan.identity;
    [
        ("lock", identity.lock.to_string()),
        ("tree", identity.tree.to_string()),
        ("selection", identity.selection.to_string()),
        ("seed", identity.seed.to_string()),
        ("harness", identity.harness.to_owned()),
        ("repetitions", plan.repetitions.to_string()),
        ("max_turns", plan.max_turns.map(|it| it.to_string()).unwrap_or_default()),
        ("command", Digest::of(agent.command.join("\0")).to_string()),
        ("files", workspaces.source.digest(&SETTINGS).to_string()),
        ("workspaces", Digest::of(recipes).to_string()),
    ]
    .into_iter()
    .map(|(name, value)| (name.to_owned(), value))
    .collect()
}

fn journal_folder(root: &Utf8Path, given: Option<&Utf8Path>) -> Result<Utf8PathBuf, Fault> {
    let remedy = "name a folder outside the repository with `--journal`";
    let Some(given) = given else {
        let own = git::own_path(root, "headwater-probe-runs");
        return own.map_err(|_| Fault::new("outside git, the journal has no usual place", remedy));
    };
    let full = camino::absolute_utf8(given).unwrap_or_else(|_| given.to_owned());
    let existing = full.ancestors().find_map(|it| it.canonicalize_utf8().ok());
    if existing.is_some_and(|it| it.starts_with(root) && !it.starts_with(root.join(".git"))) {
        return Err(Fault::new(format!("in {given}, every arm would see the journal"), remedy));
    }
    Ok(full)
}
