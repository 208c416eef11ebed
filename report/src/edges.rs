//! What the verbs that change edges and states did: each as an account in prose, and as JSON members.

use headwater_engine::{edit, shell_word};
use headwater_queries::author::accept::Acceptance;
use headwater_queries::author::link::Link;
use headwater_queries::author::supersede::Succession;
use headwater_queries::author::unlink::Unlinked;
use serde_json::{Value, json};

use crate::{one_line, one_per_line};

/// The two ways to govern a path: a command, and front matter to paste.
pub(crate) fn declaration(relation: &str, pattern: &str) -> [String; 4] {
    let (word, relation) = (one_line(&shell_word(pattern)), one_line(relation));
    [
        format!(
            "    # Run `headwater link DOC {relation} {word}`, or add this to DOC's front matter."
        ),
        "    relations:".to_owned(),
        format!("      {relation}:"),
        format!("        - {}", edit::scalar(pattern)),
    ]
}

/// The members are those of the first link, and `links` has those of each.
pub fn links(links: &[Link], relation: &str) -> (String, Value) {
    let (accounts, values): (Vec<_>, Vec<_>) = links.iter().map(|it| link(it, relation)).unzip();
    let mut members = values.first().cloned().unwrap_or_default();
    members["links"] = values.into();
    (accounts.concat(), members)
}

fn link(it: &Link, relation: &str) -> (String, Value) {
    let Link { document, target, other_half, stamp, warnings, .. } = it;
    let verb = if it.plan.is_empty() { "Already linked" } else { "Linked" };
    let stamped = if stamp.is_some() { ", verified as it is now" } else { "" };
    let mut lines = vec![format!("{verb}: {document} {relation} {target}{stamped}.")];
    lines.extend(other_half.iter().map(|key| format!("Other half: {target} {key} {document}.")));
    let members = json!({
        "document": document, "relation": relation, "target": target,
        "other_half": other_half, "revision": stamp, "warnings": warnings,
    });
    (account(lines, warnings), members)
}

pub fn succession(it: &Succession) -> (String, Value) {
    let Succession { old, new, relation, state, draft, warnings, .. } = it;
    let already = if it.plan.is_empty() { "Already recorded: " } else { "" };
    let mut lines = vec![format!("{already}{new} {relation} {old}.")];
    lines.extend(state.iter().map(|state| format!("{old} is now `{state}`.")));
    lines.extend(draft.iter().map(|draft| {
        format!(
            "{new} is still `{draft}`, so {old} stands until you run `headwater accept {}`.",
            shell_word(new)
        )
    }));
    let targets = Vec::from_iter(it.open_edges.iter().map(|it| it.1.as_str())).join(", ");
    if it.takes_edges && !targets.is_empty() {
        lines.push(format!(
            "{new} now governs {targets}. Read them, and run `headwater verify {}`.",
            shell_word(new)
        ));
    } else if !targets.is_empty() {
        lines.push(format!("A retired record governs nothing. To give {new} its edges to {targets}, run this with `--take-edges`."));
    }
    let members = json!({
        "old": old, "new": new, "relation": relation,
        "state": state, "pending": draft.is_some(), "warnings": warnings,
        "open_edges": edges_value(&it.open_edges), "took_edges": it.takes_edges,
    });
    (account(lines, warnings), members)
}

pub fn acceptance(it: &Acceptance) -> (String, Value) {
    let Acceptance { document, state, accepted_by, retired, open_edges, warnings, .. } = it;
    let by = accepted_by.as_ref().map(|it| format!(" by {it}")).unwrap_or_default();
    let mut lines = vec![match it.plan.is_empty() {
        true => format!("{document} is in force already."),
        false => format!("{document} is accepted{by}."),
    }];
    lines.extend(now_lines(retired));
    lines.extend(open_edges.iter().map(|(key, target)| {
        let [document, key, target] = [document, key, target].map(|it| shell_word(it));
        format!("To take over an edge, run `headwater link {document} {key} {target}`.")
    }));
    let members = json!({
        "document": document, "state": state, "accepted_by": accepted_by,
        "retired": states_value(retired), "open_edges": edges_value(open_edges), "warnings": warnings,
    });
    (account(lines, warnings), members)
}

pub fn unlinked(it: &Unlinked, what: &str) -> (String, Value) {
    let lines = [format!("Unlinked: {what}.")].into_iter().chain(now_lines(&it.restored));
    let members = json!({"restored": states_value(&it.restored), "warnings": it.warnings});
    (account(lines.collect(), &it.warnings), members)
}

fn now_lines(states: &[(String, String)]) -> impl Iterator<Item = String> {
    states.iter().map(|(id, state)| format!("{id} is now `{state}`."))
}

fn states_value(states: &[(String, String)]) -> Value {
    states.iter().map(|(id, state)| json!({"document": id, "state": state})).collect()
}

fn edges_value(edges: &[(String, String)]) -> Value {
    edges.iter().map(|(key, target)| json!({"relation": key, "target": target})).collect()
}

pub fn account(lines: Vec<String>, warnings: &[String]) -> String {
    let warnings = warnings.iter().map(|it| format!("New warning in {it}"));
    one_per_line(lines.into_iter().chain(warnings))
}
