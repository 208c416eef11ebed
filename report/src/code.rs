//! The part of an explanation that says what governs a path.

use anstyle::AnsiColor;
use headwater_queries::explain::{Entry, Governance, GoverningEdge, Retired, Standing};
use serde_json::{Value, json};

use crate::pointer::{self, PointerJson};
use crate::{FAINT, Palette, count, edges, one_line};

pub(crate) fn lines(path: &str, it: &Governance, palette: Palette) -> Vec<String> {
    let mut lines = Vec::from_iter(match &it.entry {
        Entry::File => None,
        Entry::Folder { files, governed } => {
            Some(format!("  A folder, with {governed} of {} governed.", count(*files, "file")))
        }
        Entry::Unwritten { nearest: None } => Some("  Not written yet.".to_owned()),
        Entry::Unwritten { nearest: Some(it) } => {
            Some(format!("  Not written yet. Did you mean `{}`?", one_line(it)))
        }
    });
    let unreadable = it.unreadable.iter().map(|it| one_line(it));
    lines.extend(unreadable.map(|it| {
        format!("  {it} seems to govern it, and cannot be read. `headwater check` says why.")
    }));
    for Retired { pointer, successors, .. } in &it.retired {
        lines.push(format!("  Was governed by {}", pointer::text(pointer, palette)));
        lines.extend(
            successors.iter().map(|it| format!("    now see {}", pointer::text(it, palette))),
        );
    }
    if it.edges.is_empty() && !it.unreadable.is_empty() {
        return lines;
    } else if it.edges.is_empty() {
        let scope = if it.is_in_scope { ", though it is in the governed scope" } else { "" };
        lines.push(format!("  Nothing governs it{scope}."));
        lines.extend(declaration(path, it));
        return lines;
    }
    lines.push("  Governed by:".to_owned());
    for edges in it.edges.chunk_by(|a, b| a.pointer.path == b.pointer.path) {
        lines.push(format!("    {}", pointer::text(&edges[0].pointer, palette)));
        lines.extend(edges.iter().map(|it| edge_line(it, palette)));
    }
    lines
}

fn edge_line(edge: &GoverningEdge, palette: Palette) -> String {
    let (style, standing) = match edge.standing {
        Standing::Verified => (FAINT, "verified"),
        Standing::Suspect(_) => {
            (AnsiColor::Yellow.on_default(), "suspect: changed after this was verified")
        }
        Standing::Unverified => (FAINT, "never verified"),
        Standing::Unknown => (FAINT, "no revision to compare with"),
    };
    let entry = one_line(&format!("{} {}", edge.relation, edge.target));
    let changes = if let Standing::Suspect(it) = &edge.standing { it.summary() } else { None };
    let changes = changes.map(|it| format!("\n        {}", one_line(&it))).unwrap_or_default();
    format!("      {entry} {}{changes}", palette.paint(style, format!("[{standing}]")))
}

fn declaration(path: &str, it: &Governance) -> Vec<String> {
    let Some(relation) = it.declarable.first() else {
        return vec!["  The taxonomy has no relation by which a document could.".to_owned()];
    };
    // A literal folder would match only itself, and a missing file would bind to nothing.
    let (when, pattern) = match it.entry {
        Entry::File => ("Declare", path.to_owned()),
        Entry::Folder { .. } => ("Declare", format!("{path}/**")),
        Entry::Unwritten { .. } => ("Once it exists, declare", path.to_owned()),
    };
    let advice = format!("  {when} it in the document that describes it:");
    std::iter::once(advice).chain(edges::declaration(relation, &pattern)).collect()
}

pub(crate) fn value(it: &Governance) -> Value {
    let mut value = match &it.entry {
        Entry::File => json!({"entry": "file"}),
        Entry::Folder { files, governed } => {
            json!({"entry": "folder", "files": files, "governed_files": governed})
        }
        Entry::Unwritten { nearest: None } => json!({"entry": "unwritten"}),
        Entry::Unwritten { nearest: Some(it) } => json!({"entry": "unwritten", "nearest": it}),
    };
    value["edges"] = it.edges.iter().map(edge_value).collect();
    value["in_scope"] = it.is_in_scope.into();
    value["declare_with"] = json!(it.declarable);
    let retired = |it: &Retired| {
        let successors = Vec::from_iter(it.successors.iter().map(PointerJson::from));
        json!({"pointer": PointerJson::from(&it.pointer), "successors": successors})
    };
    value["retired"] = it.retired.iter().map(retired).collect();
    value["unreadable"] = json!(it.unreadable);
    value
}

fn edge_value(edge: &GoverningEdge) -> Value {
    let standing = match edge.standing {
        Standing::Verified => "verified",
        Standing::Suspect(_) => "suspect",
        Standing::Unverified => "unverified",
        Standing::Unknown => "unknown",
    };
    let mut value = json!({
        "pointer": PointerJson::from(&edge.pointer),
        "relation": edge.relation,
        "target": edge.target,
        "standing": standing,
    });
    if let Standing::Suspect(it) = &edge.standing {
        value["verified"] = json!(it.verified);
        value["current"] = json!(it.current);
        value["changed"] = crate::verify::changes_value(&it.changes);
    }
    value
}
