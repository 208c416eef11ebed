//! What the shadow log shows, as text and as JSON.

use std::cmp::Reverse;

use headwater_probes::shadow::{Log, Period, Report, Uptake};
use serde_json::{Map, Value, json};

use crate::{count, listing};

/// The most entries of a list in the text. The JSON has all of them.
const LISTED: usize = 10;

pub fn text(log: &Log, report: &Report) -> String {
    let mut text = format!("{} in {}.\n", count(report.prompts, "prompt"), log.folder());
    if !log.is_on() {
        text += "The log is off: `headwater shadow enable` turns it on.\n";
    }
    text += "\n";
    text += &listing("Lines that are torn, or of a later version:", &report.unreadable);
    if report.prompts > 0 {
        text += &listing("All prompts:", overall(report));
    }
    for (digest, model) in &report.models {
        let agreement = &model.agreement;
        let lines = [
            Some(format!(
                "same first document: {}",
                share(agreement.same_first, agreement.compared)
            )),
            Some(format!(
                "any shared document: {}",
                share(agreement.any_shared, agreement.compared)
            )),
            uptake("route", &model.route),
            uptake("neighbors", &model.neighbors),
            uptake("neighbors alone", &model.neighbors_only),
            Some(period(&model.period)),
        ];
        let title = format!("{} with the model {digest}:", count(model.prompts, "prompt"));
        text += &listing(&crate::one_line(&title), lines.into_iter().flatten());
    }
    let mut abandoned = Vec::from_iter(&report.abandoned);
    abandoned.sort_by_key(|it| Reverse(it.1));
    let abandoned = abandoned
        .iter()
        .take(LISTED)
        .map(|(path, times)| format!("{path}: {}", count(**times, "time")));
    text += &listing("Offered and not opened, so the summary may promise too much:", abandoned);
    let mut missed = Vec::from_iter(&report.missed);
    missed.sort_by_key(|it| Reverse(it.1.prompts));
    let missed = missed.iter().take(LISTED).map(|(path, it)| {
        format!(
            "{path}: after {} ({} silent); try: {}",
            count(it.prompts, "prompt"),
            it.silent,
            it.cue().join(", ")
        )
    });
    text += &listing("Opened and not offered, with words for the summary:", missed);
    if report.prompts > 0 && report.period.prompts == 0 {
        text += "No prompt is known to be a person's: `--sessions` has to name the host's logs of them.\n";
    }
    text.trim_end().to_owned() + "\n"
}

fn overall(report: &Report) -> Vec<String> {
    let routed = report.prompts - report.skipped;
    let mut lines = vec![
        format!("from probes: {}", report.probe_prompts),
        format!("route failed: {}", report.skipped),
        format!("pointers injected: {}", share(report.injected, routed)),
        format!("route silent: {}", share(report.silent.values().sum(), routed)),
    ];
    lines.extend(report.silent.iter().map(|(why, number)| format!("silent for {why}: {number}")));
    lines.push(format!("joined to a transcript: {}", share(report.joined, report.prompts)));
    lines.extend(uptake("route", &report.route));
    lines.push(period(&report.period));
    lines
}

fn share(part: usize, whole: usize) -> String {
    match whole {
        0 => "unmeasured".to_owned(),
        _ => format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole as f64),
    }
}

fn uptake(path: &str, uptake: &Uptake) -> Option<String> {
    (uptake.prompts > 0).then(|| {
        let opened = share(uptake.opened.values().sum(), uptake.offered);
        let abandoned = share(uptake.abandoned, uptake.prompts);
        format!("offers of {path} opened: {opened}; prompts with none opened: {abandoned}")
    })
}

fn period(period: &Period) -> String {
    format!(
        "collection {}: {} of {} person prompts or {} of {} days, and {} of {} silent prompts",
        if period.is_complete() { "complete" } else { "incomplete" },
        period.prompts,
        Period::PROMPTS,
        period.days(),
        Period::DAYS,
        period.silent,
        Period::SILENT,
    )
}

pub fn json(log: &Log, report: &Report) -> String {
    let models = report.models.iter().map(|(digest, model)| {
        let value = json!({
            "prompts": model.prompts,
            "agreement": {
                "compared": model.agreement.compared,
                "same_first": model.agreement.same_first,
                "any_shared": model.agreement.any_shared,
            },
            "route": uptake_json(&model.route),
            "neighbors": uptake_json(&model.neighbors),
            "neighbors_only": uptake_json(&model.neighbors_only),
            "period": period_json(&model.period),
        });
        (digest.clone(), value)
    });
    crate::versioned(json!({
        "log": log.folder().as_str(),
        "enabled": log.is_on(),
        "prompts": report.prompts,
        "probe_prompts": report.probe_prompts,
        "injected": report.injected,
        "skipped": report.skipped,
        "silent": report.silent.values().sum::<usize>(),
        "silent_by_reason": report.silent,
        "unreadable": report.unreadable,
        "joined": report.joined,
        "route": uptake_json(&report.route),
        "period": period_json(&report.period),
        "abandoned": report.abandoned,
        "missed": Vec::from_iter(report.missed.iter().map(|(path, it)| json!({"path": path, "prompts": it.prompts, "silent": it.silent, "cue": it.cue()}))),
        "models": models.collect::<Map<_, _>>(),
    }))
}

fn uptake_json(uptake: &Uptake) -> Value {
    json!({
        "prompts": uptake.prompts,
        "abandoned": uptake.abandoned,
        "offered": uptake.offered,
        "opened": uptake.opened.values().sum::<usize>(),
        "documents": uptake.opened,
    })
}

fn period_json(period: &Period) -> Value {
    json!({
        "complete": period.is_complete(),
        "person_prompts": period.prompts,
        "silent": period.silent,
        "days": period.days(),
    })
}
