//! The graph in Graphviz's language.

use headwater_queries::graph::{Graph, Node};

use super::{WARNING_COLOR, alarm, class, edge_label, label};

const HEAD: &str = r##"digraph headwater {
  rankdir=LR
  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11]
  edge [color="#64748b", fontname="Helvetica", fontsize=10]
"##;

pub fn render(graph: &Graph) -> String {
    let mut out = HEAD.to_owned();
    for (index, node) in graph.nodes.iter().enumerate() {
        let lines: Vec<_> = label(node).iter().map(|it| escape(it)).collect();
        let (label, (_, fill)) = (lines.join("\\n"), class(node));
        out += &format!("  n{index} [label=\"{label}\", fillcolor=\"{fill}\"");
        if matches!(node, Node::Files(_)) {
            out += ", shape=folder";
        }
        if let Some(color) = alarm(node) {
            out += &format!(", color=\"{color}\", penwidth=2");
        }
        if graph.focus.contains(&index) {
            out += ", peripheries=2";
        }
        out += "]\n";
    }
    for edge in &graph.edges {
        out +=
            &format!("  n{} -> n{} [label=\"{}\"", edge.from, edge.to, escape(&edge_label(edge)));
        if edge.is_suspect {
            out += &format!(", style=dashed, color=\"{WARNING_COLOR}\"");
        }
        out += "]\n";
    }
    out + "}\n"
}

/// Graphviz reads HTML entities in a plain string too.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
