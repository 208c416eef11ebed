//! What `link`, `supersede` and `verify` did: each as an account in prose, and as JSON members.

use headwater_engine::changes::Difference;
use headwater_engine::history::History;
use headwater_engine::{edit, shell_word};
use headwater_queries::author::link::Link;
use headwater_queries::author::supersede::Succession;
use headwater_queries::author::verify::{Edge, Verification, Was};
use jiff::civil::Date;
use serde_json::{Value, json};

use crate::one_line;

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

pub fn link(it: &Link, relation: &str) -> (String, Value) {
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
        format!("{new} is still `{draft}`, so {old} stands. Run this again once {new} is in force.")
    }));
    let members = json!({
        "old": old, "new": new, "relation": relation,
        "state": state, "pending": draft.is_some(), "warnings": warnings,
    });
    (account(lines, warnings), members)
}

fn account(lines: Vec<String>, warnings: &[String]) -> String {
    let warnings = warnings.iter().map(|it| format!("New warning in {it}"));
    lines.into_iter().chain(warnings).map(|it| one_line(&it) + "\n").collect()
}

pub fn verification(it: &Verification, now: Date) -> (String, Value) {
    let (document, mut lines) = (one_line(&it.document), Vec::new());
    for edge in &it.edges {
        let target = one_line(&edge.target);
        if let Was::Suspect(history) = &edge.was {
            lines.extend(changes(&target, history));
        }
        lines.push(match &edge.was {
            Was::Verified => format!("{target} has not changed."),
            Was::Unverified | Was::Suspect(_) => format!("Verified {document} against {target}."),
            Was::Unknown(why) => format!("{target} has no stamp: {}.", one_line(why)),
        });
    }
    lines.extend(it.dated.iter().map(|key| format!("`{key}` of {document} is {now}.")));
    let edges: Vec<_> = it.edges.iter().map(edge_value).collect();
    let date = it.dated.as_ref().map(|_| now.to_string());
    (lines.join("\n"), json!({"document": it.document, "edges": edges, "date": date}))
}

fn changes(target: &str, history: &History) -> Vec<String> {
    let why = match history {
        History::Since { commit, files } if !files.is_empty() => {
            let files =
                files.iter().map(|(path, how)| format!("  {} {}", word(how), one_line(path)));
            let title = format!("Changed since the stamp was committed in {commit}:");
            return std::iter::once(title).chain(files).collect();
        }
        History::Since { .. } => "nothing differs from the commit that wrote the stamp",
        History::Uncommitted => "the stamp was never committed",
        History::Shallow => "the history of this shallow clone ends too soon",
        _ => "there is no history to read",
    };
    vec![format!("{target} has changed, but git cannot tell how: {why}.")]
}

fn word(difference: &Difference) -> &'static str {
    match difference {
        Difference::Added => "added",
        Difference::Modified | Difference::Renamed(_) => "modified",
        Difference::Removed => "removed",
    }
}

fn edge_value(edge: &Edge) -> Value {
    let was = match edge.was {
        Was::Verified => "verified",
        Was::Unverified => "unverified",
        Was::Suspect(_) => "suspect",
        Was::Unknown(_) => "unknown",
    };
    let mut value = json!({"target": edge.target, "was": was, "revision": edge.revision});
    if let Was::Suspect(History::Since { commit, files }) = &edge.was {
        value["since"] = json!(commit);
        value["changed"] =
            files.iter().map(|(path, how)| json!({"path": path, "change": word(how)})).collect();
    }
    value
}
