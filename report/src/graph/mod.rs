//! The graph as Mermaid, DOT or HTML, and what the three say alike about a node.

pub mod dot;
pub mod html;
pub mod mermaid;

use headwater_engine::taxonomy::{Severity, Stage};
use headwater_queries::graph::{Document, Edge, Node};

use crate::{count, one_line};

const ERROR_COLOR: &str = "#c62828";
const WARNING_COLOR: &str = "#b26a00";

/// The name of a node's class, and its fill.
fn class(node: &Node) -> (&'static str, &'static str) {
    match node {
        Node::Document(it) => match it.stage {
            Some(Stage::Initial) => ("initial", "#dbeafe"),
            Some(Stage::Live) => ("live", "#dcfce7"),
            Some(Stage::Terminal) => ("terminal", "#e5e7eb"),
            Some(Stage::Unknown) | None => ("stateless", "#ffffff"),
        },
        Node::Files(_) => ("files", "#f3e8ff"),
        Node::Unresolved(_) => ("unresolved", "#fee2e2"),
    }
}

fn title(node: &Node) -> String {
    match node {
        Node::Document(it) => {
            let name = it.pointer.name.as_ref().filter(|it| !it.trim().is_empty());
            one_line(name.unwrap_or(&it.pointer.path))
        }
        Node::Files(patterns) => one_line(&patterns.join(", ")),
        Node::Unresolved(target) => one_line(target),
    }
}

/// The lines of a label. They say in words whatever the colours say.
fn label(node: &Node) -> Vec<String> {
    let details = match node {
        Node::Document(it) => {
            let findings = [(Severity::Error, "error"), (Severity::Warn, "warning")]
                .map(|(severity, noun)| (findings(it, severity), noun))
                .map(|(number, noun)| (number > 0).then(|| count(number, noun)));
            let details = [it.pointer.id.clone().map(String::from), it.state.clone()]
                .into_iter()
                .chain(findings);
            one_line(&details.flatten().collect::<Vec<_>>().join(", "))
        }
        Node::Files(_) => String::new(),
        Node::Unresolved(_) => "unresolved".to_owned(),
    };
    [title(node), details].into_iter().filter(|it| !it.is_empty()).collect()
}

fn edge_label(edge: &Edge) -> String {
    one_line(&edge.relation) + if edge.is_suspect { ", suspect" } else { "" }
}

/// The colour of a node's outline, if something is wrong with it.
fn alarm(node: &Node) -> Option<&'static str> {
    match node {
        Node::Document(it) if findings(it, Severity::Error) > 0 => Some(ERROR_COLOR),
        Node::Document(it) if findings(it, Severity::Warn) > 0 => Some(WARNING_COLOR),
        Node::Unresolved(_) => Some(ERROR_COLOR),
        _ => None,
    }
}

fn findings(document: &Document, severity: Severity) -> usize {
    document.findings.iter().filter(|it| it.severity == severity).count()
}
