//! What became of each mutation.

use headwater_harness::prove::{Progress, Proof, Report, Verdict};
use serde_json::{Value, json};

use crate::{count, one_line};

const NO_MUTATION: &str = "add one under `prove.mutations`";

pub fn progress(step: &Progress<'_>) -> String {
    one_line(&match step {
        Progress::Mirror(path) => format!("mirror: {path}"),
        Progress::Baseline(command) => format!("baseline: {command}"),
        Progress::Mutation { name, number, of } => format!("[{number}/{of}] {name}"),
    })
}

pub fn text(report: &Report) -> String {
    let mut text = String::new();
    let mut shown: &[String] = &[];
    for Proof { name, outcome, .. } in &report.proofs {
        let label = key(outcome.verdict).replace('_', " ");
        text += &one_line(&format!("{label:<12} {name}: {}", outcome.reason));
        text.push('\n');
        // One broken build is the reason for many mutations.
        if outcome.verdict != Verdict::Proven
            && !outcome.output.is_empty()
            && outcome.output != shown
        {
            shown = &outcome.output;
            text.extend(shown.iter().map(|line| format!("    | {}\n", one_line(line))));
        }
    }
    for guard in &report.guards_without_mutation {
        text += &format!("no mutation  {}: {NO_MUTATION}\n", one_line(guard));
    }
    text += &format!("{} of {} proven", report.proven(), report.proofs.len());
    match report.guards_without_mutation.len() {
        0 => text + "\n",
        bare => format!("{text}, and {} without a mutation\n", count(bare, "guard")),
    }
}

pub fn value(report: &Report) -> Value {
    let mutation = |it: &Proof| {
        json!({
            "name": it.name,
            "guard": it.guard,
            "verdict": key(it.outcome.verdict),
            "reason": it.outcome.reason,
            "resumed": it.is_resumed,
            "output": it.outcome.output,
        })
    };
    json!({
        "proven": report.proven(),
        "total": report.proofs.len(),
        "mutations": report.proofs.iter().map(mutation).collect::<Vec<_>>(),
        "guards_without_mutation": report.guards_without_mutation,
    })
}

fn key(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Proven => "proven",
        Verdict::NotCaught => "not_caught",
        Verdict::NoProof => "no_proof",
        Verdict::NoBaseline => "no_baseline",
        Verdict::Misfit => "misfit",
        Verdict::NotTried => "not_tried",
    }
}
