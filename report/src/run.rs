//! Where a run stands.

use std::collections::BTreeMap;

use headwater_harness::run::{Issue, Phase, Run, Settings, State};
use serde_json::{Value, json};

use crate::{count, one_line};

pub fn text(run: &Run, state: &State) -> String {
    let mut text = format!("Run: {}\n", run.folder());
    if run.drain_path().exists() {
        text += "DRAIN: start no new stage, write the handovers and end the session.\n";
    }
    if state.queue.is_none() {
        text += "No queue has been reported.\n";
    }
    text.extend(in_order(state).into_iter().map(|(number, it)| issue_line(number, it)));
    let counts: String = by_phase(state)
        .iter()
        .map(|(phase, count)| format!(", {count} {}", phase.name()))
        .collect();
    text += &format!("Totals: {}{counts}.\n", count(state.issues.len(), "issue"));
    if !state.sessions.is_empty() {
        let sessions = count(state.sessions.len(), "session");
        text += &format!("Spent: {} cents in {sessions}.\n", state.spent_cents());
    }
    text
}

pub fn issue_line(number: u32, issue: &Issue) -> String {
    let next = issue.phase.next().unwrap_or("none");
    let stop = if issue.phase == Phase::Stopped { " STOP" } else { "" };
    let mut line =
        format!("#{number} {} next={next} fails={}{stop}", issue.phase.name(), issue.fails);
    line.extend(issue.branch.iter().map(|it| format!(" branch={it}")));
    line.extend(issue.waits_on.iter().map(|it| format!(" waits-on={it}")));
    let claims = issue.claims.iter().map(|it| if it.is_empty() { "." } else { it });
    line.extend(claims.map(|it| format!(" claims={it}")));
    one_line(&line) + "\n"
}

pub fn value(run: &Run, state: &State, settings: &Settings) -> Value {
    let issues = in_order(state).into_iter().map(|(number, issue)| {
        let mut value = issue_value(number, issue);
        value["holds"] = json!(Vec::from_iter(state.held_by(number)));
        value
    });
    let stages: BTreeMap<_, _> =
        by_phase(state).into_iter().map(|(it, count)| (it.name(), count)).collect();
    json!({
        "folder": run.folder().as_str(),
        "drain": run.drain_path().exists(),
        "queue": state.queue,
        "width": settings.width,
        "commands": {"build": settings.build, "test": settings.test, "regenerate": settings.regenerate},
        "issues": Vec::from_iter(issues),
        "totals": {
            "issues": state.issues.len(),
            "merged": state.merged(),
            "stages": stages,
            "sessions": state.sessions.len(),
            "spent_cents": state.spent_cents(),
        },
    })
}

pub fn issue_value(number: u32, issue: &Issue) -> Value {
    json!({
        "issue": number,
        "stage": issue.phase.name(),
        "next": issue.phase.next(),
        "branch": issue.branch,
        "commit": issue.commit,
        "pr": issue.pr,
        "fails": issue.fails,
        "claims": issue.claims,
        "waits_on": issue.waits_on,
        "note": issue.note,
    })
}

/// Issues from before the last queue come first.
fn in_order(state: &State) -> Vec<(u32, &Issue)> {
    let mut issues: Vec<_> = state.issues.iter().map(|(number, it)| (*number, it)).collect();
    issues
        .sort_by_cached_key(|(number, _)| state.queue.iter().flatten().position(|it| it == number));
    issues
}

fn by_phase(state: &State) -> BTreeMap<Phase, usize> {
    let mut counts = BTreeMap::new();
    state.issues.values().for_each(|it| *counts.entry(it.phase).or_default() += 1);
    counts
}
