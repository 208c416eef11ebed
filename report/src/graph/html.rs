//! The graph as one page that needs no network. `page.js` describes the data that it is given.

use std::collections::{BTreeMap, HashSet};

use headwater_engine::revision::reach_of_all;
use headwater_engine::{Database, Db};
use headwater_queries::check::{Finding, check};
use headwater_queries::coverage::coverage;
use headwater_queries::drift::{Drift, Level, Passage};
use headwater_queries::explain::governing_docs;
use headwater_queries::graph::{Graph, Node};
use serde_json::{Value, json};

use super::{class, title};

pub fn render(db: &Database, graph: &Graph, drift: Option<&Drift>) -> String {
    let paths = graph.nodes.iter().filter_map(|it| match it {
        Node::Document(it) => Some(it.pointer.path.as_str()),
        _ => None,
    });
    let paths: HashSet<_> = paths.collect();
    // A document that cannot be read is no node, so the findings come from the report itself.
    let is_shown = |path: &str| graph.focus.is_empty() || paths.contains(path);
    let report = check(db);
    let mut findings = Vec::from_iter(report.live().filter(|it| is_shown(&it.path)).map(finding));
    findings.extend(
        drift.iter().flat_map(|it| &it.passages).filter(|it| is_shown(&it.path)).map(passage),
    );
    let edges = graph.edges.iter().map(|it| {
        json!({"from": it.from, "to": it.to, "relation": it.relation, "suspect": it.is_suspect})
    });
    let data = json!({
        "name": (db as &dyn Db).root().file_name().unwrap_or_default(),
        "findings": findings,
        "governors": governors(db, graph),
        "nodes": Vec::from_iter(graph.nodes.iter().map(node)),
        "edges": Vec::from_iter(edges),
        "focus": graph.focus,
        "coverage": crate::coverage::value(coverage(db)),
    });
    format!(
        include_str!("page/page.html"),
        style = include_str!("page/page.css"),
        script = include_str!("page/page.js"),
        // With no `<`, nothing can end the element or open a comment in it.
        data = data.to_string().replace('<', "\\u003c"),
    )
}

fn node(node: &Node) -> Value {
    let (title, (class, _)) = (title(node), class(node));
    let Node::Document(it) = node else {
        return json!({"key": format!("{class}:{title}"), "title": title, "class": class});
    };
    json!({
        "key": it.pointer.path,
        "title": title,
        "class": class,
        "id": it.pointer.id,
        "kind": it.pointer.kind,
        "state": it.state,
        "summary": it.pointer.summary,
    })
}

fn finding(it: &Finding) -> Value {
    let severity = crate::check::severity_word(it.severity);
    json!({"path": it.path, "severity": severity, "rule": it.rule.id(), "line": it.span.line, "message": it.message})
}

fn passage(it: &Passage) -> Value {
    let severity = if it.level() == Level::Broken { "warning" } else { "note" };
    let (rule, message) = (format!("drift.{}", it.level().name()), crate::drift::summary(it));
    json!({"path": it.path, "severity": severity, "rule": rule, "line": it.line, "message": message})
}

/// For each governed file, what `governing-docs-for-path` lists.
fn governors(db: &Database, graph: &Graph) -> BTreeMap<String, Vec<String>> {
    let patterns = graph.nodes.iter().flat_map(|it| match it {
        Node::Files(patterns) => &patterns[..],
        _ => &[],
    });
    let documents = |file: &str| {
        let pointers = governing_docs(db, file).ok()?.pointers;
        Some((file.to_owned(), pointers.into_iter().map(|it| it.path).collect()))
    };
    reach_of_all(db, patterns).into_iter().filter_map(documents).collect()
}
