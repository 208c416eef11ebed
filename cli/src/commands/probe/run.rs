//! `headwater probe run`: record the sessions of a plan with the user's agent.

use camino::Utf8PathBuf;
use headwater_engine::Sweep;
use headwater_probes::config::config;
use headwater_probes::plan::{Plan, dollars, plan};
use headwater_probes::recorder::{Options, Progress, Run, Written, record};
use headwater_report::{self as report, count, one_line};
use serde_json::{Value, json};

use super::plan::Selection;
use crate::clock;
use crate::context::{self, Context, Outcome, Refusal};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Where unfinished runs are kept [default: headwater-probe-runs in git's own folder]
    #[arg(long, value_name = "DIR")]
    journal: Option<Utf8PathBuf>,
    /// Set the unfinished run aside, and pay for every session anew
    #[arg(long, conflicts_with = "finish")]
    restart: bool,
    /// Start no session, and write what the unfinished run has observed
    #[arg(long)]
    finish: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(crate) fn run(self, cx: &Context) -> Outcome {
        let mut db = cx.open(headwater_engine::Options::new(clock::today(), true))?;
        let (config, plan) = db.answer(|db| -> Result<_, Refusal> {
            let config = config(db)?;
            let plan = plan(db, &config, &self.selection.request())?;
            Ok((config, plan))
        })?;
        plan.warnings.iter().for_each(|it| cx.warn(it));
        let mut options = Options::default();
        (options.restart, options.finish) = (self.restart, self.finish);
        options.journal = self.journal;
        let run = record(&mut db, &config, &plan, &options, |it| cx.note(&progress(&plan, &it)))?;
        context::finish(db, Sweep::Partial);

        cx.print(if self.json {
            report::versioned(value(&plan, &run))
        } else {
            text(&plan, &run)
        })?;
        Ok(context::status(run.transcripts.inspect_err(|fault| cx.error(fault)).is_ok()))
    }
}

fn progress(plan: &Plan, progress: &Progress<'_>) -> String {
    let Progress { session, number, ending, spent_cents, .. } = progress;
    let place = format!("[{number}/{}]", plan.session_count());
    match ending {
        None => format!("{place} {}, {} arm", one_line(&session.probe.id), session.arm),
        Some(ending) => {
            let (spent, budget) = (dollars(*spent_cents), dollars(plan.budget_cents));
            format!("{:1$} {2}; {spent} of {budget} spent", "", place.len(), ending.name())
        }
    }
}

fn text(plan: &Plan, run: &Run) -> String {
    let mut text = format!("observed {} of {} sessions", run.observed, plan.session_count());
    text += &format!(", for {} of {}\n", dollars(run.spent_cents), dollars(plan.budget_cents));
    if run.resumed > 0 {
        text += &format!("took {} from the journal\n", count(run.resumed, "session"));
    }
    if run.unknown_costs > 0 {
        text += &format!("the cost of {} is an estimate\n", count(run.unknown_costs, "attempt"));
    }
    match &run.transcripts {
        Ok(written) => {
            for Written { path, sessions, hook_live, .. } in written {
                let path = one_line(path);
                text += &format!("wrote {path} (hook live in {hook_live} of {sessions})\n");
            }
            text + "`headwater generate` writes the result\n"
        }
        Err(_) => text + &format!("stopped; the run is kept in {}\n", run.journal),
    }
}

fn value(plan: &Plan, run: &Run) -> Value {
    let transcript = |it: &Written| {
        json!({
            "arm": it.arm,
            "path": it.path,
            "sessions": it.sessions,
            "hook_live": it.hook_live,
            "cost_cents": it.cost_cents,
        })
    };
    let journal = run.journal.as_str();
    let stopped = run.transcripts.as_ref().err().map(
        |it| json!({"path": it.path, "message": it.message, "remedy": it.remedy, "journal": journal}),
    );
    json!({
        "tier": plan.tier,
        "sessions": {"planned": plan.session_count(), "observed": run.observed, "resumed": run.resumed},
        "budget_cents": plan.budget_cents,
        "spent_cents": run.spent_cents,
        "unknown_costs": run.unknown_costs,
        "transcripts": run.transcripts.iter().flatten().map(transcript).collect::<Value>(),
        "stopped": stopped,
    })
}
