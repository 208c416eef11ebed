//! A plan of probes. Recorders written for the reference engine parse the text, so its markers stay.

use std::fmt::Write;

use headwater_engine::Fault;
use headwater_probes::config::{Arm, Config, Delta};
use headwater_probes::document::{Expectation, Probe};
use headwater_probes::plan::{Identity, Plan, dollars};
use serde_json::{Value, json};

use crate::{count, one_line};

pub fn text(planned: &Result<Plan, Vec<Fault>>) -> String {
    let plan = match planned {
        Ok(plan) => plan,
        Err(faults) => {
            let reasons: Vec<_> = faults.iter().map(Fault::to_string).collect();
            return format!(
                "# Probe plan\n\n## This run does not start\n\n{}",
                lines("", &reasons)
            );
        }
    };
    let Identity { lock, tree, selection, read_set, seed, harness, .. } = &plan.identity;
    let arms: Vec<_> = plan.arms.iter().map(|(arm, _)| arm.name()).collect();
    let mut text = format!(
        "# Probe plan\n\n## Run identity\n\n```yaml\nlock: {lock}\ntree: {tree}\n\
         selection: {selection}\nread_set: {read_set}\nseed: {seed}\nharness: {harness}\n\
         tier: {}\narms: [{}]\n```\n\n## Probes\n\n",
        plan.tier,
        arms.join(", ")
    );
    text.extend(plan.probes.iter().map(probe_text));
    for (arm, delta) in plan.arms.iter().filter(|(arm, _)| *arm != Arm::Present) {
        let (verb, paths) = match delta.added.is_empty() {
            true => ("removes", &delta.removed),
            false => ("adds", &delta.added),
        };
        let _ = writeln!(text, "\nThe arm `{arm}` {verb} {}.", one_line(&paths.join(", ")));
    }
    let _ = writeln!(
        text,
        "\n## Cost\n\n{} × {} × {} = {}, at a declared {} each.\n\
         That is {}, against a ceiling of {}.",
        count(plan.probes.len(), "probe"),
        count(arms.len(), "arm"),
        count(plan.repetitions as usize, "repetition"),
        count(plan.session_count() as usize, "session"),
        dollars(plan.session_cost_cents),
        dollars(plan.projected_cents()),
        dollars(plan.budget_cents),
    );
    text.extend(plan.max_turns.map(|it| format!("A session stops at a turn cap of {it}.\n")));
    text
}

fn probe_text(probe: &Probe) -> String {
    let mut facts = vec![
        format!("category: {}", probe.category),
        format!("expects: {}", probe.expectation.form()),
    ];
    let documents = probe.examines.documents.iter().map(|it| format!("{} at {}", it.id, it.path));
    let examined: Vec<_> = documents.chain(probe.examines.anchors.clone()).collect();
    facts.extend((!examined.is_empty()).then(|| format!("examines: {}", examined.join(", "))));
    match &probe.expectation {
        Expectation::Patched { oracle } => facts.push(format!("oracle: {oracle}")),
        Expectation::Answered { answers, expected } => facts.extend([
            format!("answers: {}", answers.join(", ")),
            format!("expected: {}", expected.join(", ")),
        ]),
        _ => {}
    }
    let phrasings = probe.phrasings.len();
    facts.extend((phrasings > 1).then(|| format!("phrasings: {phrasings}")));
    lines("- ", &[format!("{} ({})", probe.id, probe.path)]) + &lines("    ", &facts)
}

pub fn lines(prefix: &str, items: &[String]) -> String {
    items.iter().map(|it| format!("{prefix}{}\n", one_line(it))).collect()
}

pub fn delta_text(delta: &Delta) -> String {
    lines("- ", &delta.removed) + &lines("+ ", &delta.added)
}

pub fn delta_value(arm: Arm, delta: &Delta) -> Value {
    json!({"arm": arm, "removed": delta.removed, "added": delta.added})
}

pub fn value(planned: &Result<Plan, Vec<Fault>>, config: &Config) -> Value {
    let plan = match planned {
        Ok(plan) => plan,
        Err(faults) => return json!({"starts": false, "refusals": crate::faults(faults)}),
    };
    let identity = &plan.identity;
    let sessions = plan.sessions().map(|it| {
        json!({
            "session": it.name,
            "probe": it.probe.id,
            "arm": it.arm,
            "repetition": it.repetition,
            "phrasing": it.phrasing,
            "prompt": it.prompt,
        })
    });
    json!({
        "starts": true,
        "refusals": [],
        "identity": {
            "lock": identity.lock.to_string(),
            "tree": identity.tree.to_string(),
            "selection": identity.selection.to_string(),
            "read_set": identity.read_set.to_string(),
            "seed": identity.seed,
            "harness": identity.harness,
        },
        "tier": plan.tier,
        "arms": plan.arms.iter().map(|(arm, delta)| delta_value(*arm, delta)).collect::<Value>(),
        "instrument": config.instrument,
        "folds": config.folds,
        "probes": plan.probes.iter().map(|it| probe_value(it, config)).collect::<Value>(),
        "repetitions": plan.repetitions,
        "max_turns": plan.max_turns,
        "session_cost_cents": plan.session_cost_cents,
        "projected_cents": plan.projected_cents(),
        "budget_cents": plan.budget_cents,
        "sessions": sessions.collect::<Value>(),
    })
}

fn probe_value(probe: &Probe, config: &Config) -> Value {
    let mut value = json!({
        "id": probe.id,
        "path": probe.path,
        "category": probe.category,
        "expects": probe.expectation.form(),
        "examines": probe.examines.paths().collect::<Value>(),
        "answer_keys": config.answer_keys.get(&probe.id).unwrap_or(&Vec::new()),
    });
    match &probe.expectation {
        Expectation::Patched { oracle } => value["oracle"] = json!(oracle),
        Expectation::Answered { answers, expected } => {
            value["answers"] = json!(answers);
            value["expected"] = json!(expected);
        }
        _ => {}
    }
    value
}
