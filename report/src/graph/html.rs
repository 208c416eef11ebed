//! The graph as one page that needs no network. `page.js` describes the data that it is given.

use headwater_queries::check::Finding;
use headwater_queries::coverage::Coverage;
use headwater_queries::graph::{Graph, Node};
use serde_json::{Value, json};

use super::{class, title};

pub fn render(name: &str, graph: &Graph, coverage: &Coverage) -> String {
    let edges = graph.edges.iter().map(|it| {
        json!({"from": it.from, "to": it.to, "relation": it.relation, "suspect": it.is_suspect})
    });
    let data = json!({
        "name": name,
        "nodes": Vec::from_iter(graph.nodes.iter().map(node)),
        "edges": Vec::from_iter(edges),
        "focus": graph.focus,
        "coverage": crate::coverage::value(coverage),
    });
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        // With no `<`, nothing can end the element or open a comment in it.
        data = data.to_string().replace('<', "\\u003c"),
    )
}

fn node(node: &Node) -> Value {
    let (title, (class, _)) = (title(node), class(node));
    let Node::Document(it) = node else {
        return json!({"key": format!("{class}:{title}"), "title": title, "class": class, "findings": []});
    };
    json!({
        "key": it.pointer.path,
        "title": title,
        "class": class,
        "id": it.pointer.id,
        "kind": it.pointer.kind,
        "state": it.state,
        "summary": it.pointer.summary,
        "findings": Vec::from_iter(it.findings.iter().map(finding)),
    })
}

fn finding(it: &Finding) -> Value {
    let severity = crate::check::severity_word(it.severity);
    json!({"severity": severity, "rule": it.rule.id(), "line": it.span.line, "message": it.message})
}
