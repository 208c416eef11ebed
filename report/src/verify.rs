//! What `verify` found changed, and what it recorded.

use anstyle::{AnsiColor, Style};
use headwater_engine::changes::Difference;
use headwater_engine::readings::Changed;
use headwater_queries::author::verify::{Edge, Review, Untold, Verification, Verified, Was};
use jiff::civil::Date;
use serde_json::{Value, json};

use crate::{FAINT, Palette, count, one_line};

/// For one edge. An agent pays for each line, and git has the rest.
const MOST_DIFF_LINES: usize = 160;
const MOST_LISTED: usize = 30;

pub fn text(verification: &Verification, now: Date, palette: Palette) -> String {
    let mut lines = Vec::new();
    for Verified { document, path, edges, is_dated, date_key, .. } in &verification.documents {
        let document = one_line(document);
        for edge in edges {
            let target = one_line(&edge.target);
            if let Was::Suspect(it) = &edge.was {
                lines.extend(review(it, &target, &one_line(path), palette));
            }
            lines.push(match &edge.was {
                Was::Verified => format!("{target} has not changed."),
                Was::Unverified | Was::Suspect(_) => {
                    format!("Verified {document} against {target}.")
                }
                Was::Unknown(why) => format!("{target} has no stamp: {}.", one_line(why)),
            });
        }
        match date_key {
            Some(key) => lines.push(format!("`{key}` of {document} is {now}.")),
            None if *is_dated && edges.is_empty() => {
                lines.push(format!("Verified {document} on {now}."))
            }
            None => {}
        }
    }
    if lines.is_empty() { "No edge is suspect.".to_owned() } else { lines.join("\n") }
}

fn review(it: &Review, target: &str, document: &str, palette: Palette) -> Vec<String> {
    if let Some(why) = it.untold {
        let why = match why {
            Untold::SameAsCommit => "nothing differs from the commit that wrote the stamp",
            Untold::Uncommitted => "the stamp was never committed",
            Untold::Shallow => "the history of this shallow clone ends too soon",
            Untold::NoHistory => "there is no history to read",
        };
        return vec![format!("{target} has changed, but git cannot tell how: {why}.")];
    }
    let (mut lines, mut room) =
        (vec!["Changed since it was last verified:".to_owned()], MOST_DIFF_LINES);
    for Changed { path, how, symbols } in it.changes.iter().take(MOST_LISTED) {
        let symbols =
            if symbols.is_empty() { String::new() } else { format!(": {}", symbols.join(", ")) };
        lines.push(format!("  {}", one_line(&format!("{} {path}{symbols}", word(how)))));
        let diff = it.diffs.iter().find(|it| it.0 == *path).map_or("", |it| &it.1);
        let shown = Vec::from_iter(diff.lines().take(room).map(|it| diff_line(it, palette)));
        let cut = diff.lines().count() - shown.len();
        room -= shown.len();
        lines.extend(shown);
        lines.extend((cut > 0).then(|| format!("    ({} not shown)", count(cut, "line"))));
    }
    lines.extend(more(it.changes.len()));
    lines.extend((!it.passages.is_empty()).then(|| "The document speaks of that here:".to_owned()));
    let passage = |(line, text): &(u32, String)| {
        format!("  {document}:{line}: {}", one_line(&text[..text.floor_char_boundary(200)]))
    };
    lines.extend(it.passages.iter().take(MOST_LISTED).map(passage).chain(more(it.passages.len())));
    lines
}

fn more(all: usize) -> Option<String> {
    (all > MOST_LISTED).then(|| format!("  and {} more, which --json lists", all - MOST_LISTED))
}

fn diff_line(line: &str, palette: Palette) -> String {
    let style = match line.chars().next() {
        Some('+') => AnsiColor::Green.on_default(),
        Some('-') => AnsiColor::Red.on_default(),
        Some('@') => FAINT,
        _ => Style::new(),
    };
    let line =
        line[..line.floor_char_boundary(200)].replace(|c: char| c.is_control() && c != '\t', " ");
    format!("    {}", palette.paint(style, line)).trim_end().to_owned()
}

/// The members are those of the first document, and `documents` has those of each.
pub fn value(verification: &Verification, now: Date) -> Value {
    let document = |it: &Verified| {
        let edges = Vec::from_iter(it.edges.iter().map(edge_value));
        json!({"document": it.document, "edges": edges, "date": it.is_dated.then(|| now.to_string())})
    };
    let documents: Vec<_> = verification.documents.iter().map(document).collect();
    let mut members = documents.first().cloned().unwrap_or_default();
    members["documents"] = documents.into();
    members
}

fn word(difference: &Difference) -> &'static str {
    match difference {
        Difference::Added => "added",
        Difference::Modified | Difference::Renamed(_) => "modified",
        Difference::Removed => "removed",
    }
}

pub(crate) fn changes_value(changes: &[Changed]) -> Value {
    changes
        .iter()
        .map(|it| json!({"path": it.path, "change": word(&it.how), "symbols": it.symbols}))
        .collect()
}

fn edge_value(edge: &Edge) -> Value {
    let was = match edge.was {
        Was::Verified => "verified",
        Was::Unverified => "unverified",
        Was::Suspect(_) => "suspect",
        Was::Unknown(_) => "unknown",
    };
    let mut value = json!({"target": edge.target, "was": was, "revision": edge.revision});
    if let Was::Suspect(review @ Review { untold: None, .. }) = &edge.was {
        value["since"] = json!(review.since);
        value["changed"] = changes_value(&review.changes);
        value["passages"] = review
            .passages
            .iter()
            .map(|(line, text)| json!({"line": line, "text": text}))
            .collect();
    }
    value
}
