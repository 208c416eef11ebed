//! The report of `probe run`, and its progress.

use headwater_probes::plan::{Plan, dollars};
use headwater_probes::recorder::{Progress, Run, Written};
use serde_json::{Value, json};

use crate::{count, one_line};

pub fn progress(plan: &Plan, progress: &Progress<'_>) -> String {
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

pub fn text(plan: &Plan, run: &Run) -> String {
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

pub fn value(plan: &Plan, run: &Run) -> Value {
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
