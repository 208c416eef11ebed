//! From a journal to one transcript document for each arm, all written or none.

use headwater_engine::taxonomy::Role;
use headwater_engine::worktrees::Turn;
use headwater_engine::{Change, Database, Db, Fault, plan as files};
use headwater_queries::author::new::{Request, propose};
use headwater_queries::capture::Surface;

use super::budget::Budget;
use super::journal::{Journal, Observation, Report};
use crate::config::{Arm, Config};
use crate::plan::{Plan, Session};
use crate::transcript::{Event, Identity, Transcript};
use crate::{identity, recall};

const KIND: &str = "probe_transcript";

#[derive(Debug)]
#[non_exhaustive]
pub struct Written {
    pub arm: Arm,
    pub path: String,
    pub sessions: usize,
    /// In how many of them the intent hook was live.
    pub hook_live: usize,
    pub cost_cents: u64,
}

/// Finds out, before anything is paid for, whether the taxonomy has a place for the transcripts.
pub(super) fn rehearse(db: &mut Database, plan: &Plan) -> Result<(), Fault> {
    let request = request(db, plan, plan.arms[0].0, "rehearsal");
    propose(db, &request, Surface::Terminal).map(drop).map_err(|it| Fault {
        message: format!("no transcript could be written: {}", it.message),
        ..it
    })
}

pub(super) fn write(
    db: &mut Database,
    config: &Config,
    plan: &Plan,
    journal: &Journal,
    budget: Budget,
) -> Result<Vec<Written>, Fault> {
    if journal.observations().next().is_none() {
        let message = "no session was observed, so there is nothing to write";
        return Err(Fault::new(message, "leave out `--finish`, or begin again with `--restart`"));
    }
    let root = (db as &dyn Db).root().to_owned();
    let _turn = Turn::wait(&root)?;
    db.apply([Change::Path(String::new())])?;
    let name =
        format!("{} {}", journal.at.get(..10).unwrap_or_default(), &journal.join_key("")[..6]);
    let (mut all, mut written) = (files::Plan::default(), Vec::new());
    let accounts =
        Vec::from_iter(plan.arms.iter().map(|&(arm, _)| Account::of(plan, journal, budget, arm)));
    let transcripts =
        db.answer(|db| Vec::from_iter(accounts.iter().map(|it| it.with_record(db, config))));
    for (account, transcript) in accounts.iter().zip(&transcripts) {
        let arm = account.arm;
        let proposal = propose(db, &request(db, plan, arm, &name), Surface::Terminal)?;
        let path = proposal.reading.document;
        for (file, change) in proposal.plan.files() {
            let text = change.new.as_ref();
            let text =
                text.map(|it| if file == path { account.fill(it, transcript) } else { it.clone() });
            // The next arm must not be given the same number.
            db.apply([Change::Buffer(file.to_owned(), text.clone())])?;
            all.change(file, change.old.clone(), text);
        }
        written.push(Written {
            arm,
            path,
            sessions: account.observed().count(),
            hook_live: account.observed().filter(|(_, it)| it.hook_was_live).count(),
            cost_cents: account.cost_cents,
        });
    }
    db.apply(all.files().map(|(file, _)| Change::Buffer(file.to_owned(), None)))?;
    all.commit(&root)?;
    db.apply(all.files().map(|(file, _)| Change::Path(file.to_owned())))?;
    Ok(written)
}

fn request(db: &dyn Db, plan: &Plan, arm: Arm, name: &str) -> Request {
    let (taxonomy, tier) = (db.taxonomy(), plan.tier);
    let mut request = Request::default();
    request.kind = KIND.to_owned();
    request.title = format!("Run {name}, {tier} {arm}");
    let scent = taxonomy.key_of(Role::Scent);
    request.summary = scent
        .filter(|it| !taxonomy.forbids(KIND, it))
        .map(|_| format!("The tool calls observed in the {arm} arm of the {tier} run {name}."));
    for facet in taxonomy.required_facets(KIND) {
        let value = match facet.trim_start_matches("probe_") {
            "tier" => tier.to_string(),
            "arm" => arm.name(),
            _ => continue,
        };
        request.facets.push((facet.to_owned(), value));
    }
    request
}

/// What the journal says of one arm.
struct Account<'a> {
    plan: &'a Plan,
    journal: &'a Journal,
    arm: Arm,
    sessions: Vec<(Session<'a>, Option<&'a Report>)>,
    cost_cents: u64,
    unknown_costs: usize,
}

impl<'a> Account<'a> {
    fn of(plan: &'a Plan, journal: &'a Journal, budget: Budget, arm: Arm) -> Account<'a> {
        let with_report = |it: Session<'a>| {
            let report = journal.settled(&it.name);
            (it, report)
        };
        let sessions: Vec<_> =
            plan.sessions().filter(|it| it.arm == arm).map(with_report).collect();
        let is_ours = |name: &str| sessions.iter().any(|(it, _)| it.name == name);
        let cost_cents = budget.charge(journal, is_ours).cents();
        let unknown_costs = journal
            .attempts
            .iter()
            .filter(|it| it.cost().is_none() && is_ours(&it.session))
            .count();
        Account { plan, journal, arm, sessions, cost_cents, unknown_costs }
    }

    fn observed(&self) -> impl Iterator<Item = (&Session<'a>, &'a Observation)> {
        self.sessions.iter().filter_map(|(it, report)| Some((it, (*report)?.observed.as_ref()?)))
    }

    /// The draft that `new` made, with our sections in place of its placeholders for them.
    fn fill(&self, draft: &str, transcript: &Transcript) -> String {
        let mut parts = draft.split("\n## ");
        let head = parts.next().unwrap_or_default();
        let is_ours = |it: &str| matches!(it.lines().next(), Some("Run identity" | "Events"));
        let others: String = parts.filter(|it| !is_ours(it)).flat_map(|it| ["\n## ", it]).collect();
        format!("{head}\n{}\n{}{others}", self.prose(), transcript.render())
    }

    /// The keys of a transcript are closed, so what else is known goes where no verb reads.
    fn prose(&self) -> String {
        let (observed, planned) = (self.observed().count(), self.sessions.len());
        let live = self.observed().filter(|(_, it)| it.hook_was_live).count();
        let mut text = format!(
            "The recorder observed {observed} of {planned} planned sessions. \
             The intent hook was live in {live} of {observed}.\n"
        );
        if self.unknown_costs > 0 {
            let count = self.unknown_costs;
            text += &format!("\nStarts of the agent whose cost is an estimate: {count}.\n");
        }
        text += "\n| Session | Probe | Phrasing | Ending | Hook | Lines skipped |\n";
        text += "|---|---|---|---|---|---|\n";
        for (session, report) in &self.sessions {
            let ending = report.map_or("not observed", |it| it.ending.name());
            let (hook, skipped) = match report.and_then(|it| it.observed.as_ref()) {
                Some(it) if it.hook_was_live => ("live", it.skipped_lines.to_string()),
                Some(it) => ("not live", it.skipped_lines.to_string()),
                None => ("", String::new()),
            };
            let (key, phrasing) = (self.journal.join_key(&session.name), session.phrasing);
            let probe = session.probe.id.replace(['`', '|', '\n', '\r'], " ");
            text +=
                &format!("| `{key}` | `{probe}` | {phrasing} | {ending} | {hook} | {skipped} |\n");
        }
        text
    }

    fn with_record(&self, db: &Database, config: &Config) -> Transcript {
        let transcript = self.transcript();
        let pointers = |event: &Event| {
            let mut sessions = self.observed();
            sessions
                .find(|(it, _)| self.journal.join_key(&it.name) == event.session)?
                .1
                .pointers
                .clone()
        };
        let mut recorded = recall::observe(db, config, &self.plan.probes, &transcript, pointers);
        recorded.surroundings = identity::surroundings(db, config);
        if let Arm::Scenario(number) = self.arm {
            recorded.base = config.scenarios.base(number).map(|it| Arm::Scenario(it).name());
        }
        Transcript { recorded: Some(recorded), ..transcript }
    }

    fn transcript(&self) -> Transcript {
        let (planned, journal) = (&self.plan.identity, self.journal);
        let model = journal.observations().find_map(|it| it.model.as_deref());
        let served = journal.observations().find_map(|it| it.served_version.as_deref());
        let identity = Identity {
            model: model.or(served).unwrap_or("unknown").to_owned(),
            served_version: served.or(model).unwrap_or("unknown").to_owned(),
            tree: planned.tree.to_string(),
            lock: planned.lock.to_string(),
            selection: planned.selection.to_string(),
            read_set: planned.read_set.to_string(),
            seed: planned.seed.to_string(),
            harness: planned.harness.to_owned(),
            tier: self.plan.tier.to_string(),
            arm: self.arm.to_string(),
            at: journal.at.clone(),
            cost_cents: self.cost_cents,
        };
        let events = self.observed().map(|(session, it)| self.event(session, it.clone()));
        Transcript { identity, events: events.collect(), recorded: None }
    }

    fn event(&self, session: &Session<'_>, observed: Observation) -> Event {
        Event {
            probe: session.probe.id.clone(),
            session: self.journal.join_key(&session.name),
            calls: observed.calls,
            produced: Some(observed.produced),
            answer: Some(observed.answer),
        }
    }
}
