//! The graph as a Mermaid flowchart.

use std::collections::BTreeSet;

use headwater_queries::graph::{Graph, Node};

use super::{alarm, class, edge_label, label};

pub fn render(graph: &Graph) -> String {
    let mut out = "flowchart LR\n".to_owned();
    for (index, node) in graph.nodes.iter().enumerate() {
        let lines: Vec<_> = label(node).iter().map(|it| escape(it)).collect();
        let (open, close) = match node {
            _ if graph.focus.contains(&index) => ("[[", "]]"),
            Node::Files(_) => ("[/", "/]"),
            _ => ("(", ")"),
        };
        out += &format!("  n{index}{open}\"{}\"{close}:::{}\n", lines.join("<br>"), class(node).0);
        if let Some(color) = alarm(node) {
            out += &format!("  style n{index} stroke:{color},stroke-width:3px\n");
        }
    }
    for edge in &graph.edges {
        let (arrow, label) =
            (if edge.is_suspect { "-.->" } else { "-->" }, escape(&edge_label(edge)));
        out += &format!("  n{} {arrow}|\"{label}\"| n{}\n", edge.from, edge.to);
    }
    for (name, fill) in graph.nodes.iter().map(class).collect::<BTreeSet<_>>() {
        out += &format!("  classDef {name} fill:{fill},stroke:#64748b,color:#111827\n");
    }
    out
}

/// A label passes through Mermaid's directives, its grammar, Markdown and HTML, so all but the
/// plainest characters are written as entity codes.
fn escape(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_plain = match c {
            // The grammar takes any line that holds `direction TB` for a statement.
            ' ' => !before.ends_with("direction"),
            ',' | '/' => true,
            '-' | '.' | '_' => {
                before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric)
                    && !before.ends_with("www")
            }
            _ => c.is_alphanumeric(),
        };
        if is_plain { out.push(c) } else { out += &format!("#{};", u32::from(c)) }
    }
    out
}
