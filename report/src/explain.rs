//! An explanation as text and as JSON.

use std::collections::HashSet;

use headwater_queries::explain::{Explanation, Governs, Related};
use serde::Serialize;

use crate::pointer::{PointerJson, UNWARRANTED};
use crate::{LABEL_WIDTH, Palette, STRONG, code, count, fact, one_line};

pub fn text(it: &Explanation, palette: Palette) -> String {
    let mut lines = vec![palette.paint(STRONG, one_line(&it.path))];
    let kind = it.kind.as_deref().unwrap_or("none");
    let permitted: Vec<_> = it.permitted.iter().map(|it| it.relation.as_str()).collect();
    let facts = [
        ("id", it.id.clone().map(String::from)),
        ("name", it.name.clone()),
        ("summary", it.summary.clone()),
        (
            "kind",
            (!it.derivation.is_empty()).then(|| format!("{kind} ({})", it.derivation.join("; "))),
        ),
        ("purpose", it.purpose.as_ref().map(|(name, intent)| format!("{name} — {intent}"))),
        ("state", it.state.clone()),
        ("warrant", it.warrant.clone()),
        ("needs facets", Some(it.facets.join(", "))),
        ("needs sections", Some(it.sections.join(", "))),
        ("may declare", Some(permitted.join(", "))),
    ];
    lines.extend(crate::facts(facts, palette));
    if let Some(governance) = &it.governance {
        lines.extend(code::lines(&it.path, governance, palette));
    }

    // An edge that both documents declare is one fact to a reader.
    let mut seen = HashSet::new();
    let edges = it.related.iter().filter(|it| {
        it.pointer.as_ref().is_none_or(|other| seen.insert((&it.relation, &other.path)))
    });
    let edges: Vec<_> = edges.collect();
    let width = edges.iter().map(|it| it.relation.chars().count()).fold(LABEL_WIDTH, usize::max);
    lines.extend((!edges.is_empty()).then(String::new));
    lines.extend(edges.iter().map(|it| fact(&it.relation, width, &far_end(it), palette)));
    lines.extend((!it.cited_by.is_empty()).then(String::new));
    for (path, line) in &it.cited_by {
        lines.push(fact("cited in", width, &format!("{path}:{line}"), palette));
    }
    lines.join("\n") + "\n"
}

fn far_end(edge: &Related) -> String {
    let target = edge.targets.join(", ");
    let place = match (&edge.pointer, &edge.reach) {
        (Some(pointer), _) => pointer.path.clone(),
        (_, Some(reach)) if reach.members.iter().all(|(it, paths)| *paths == [it.as_str()]) => {
            target
        }
        (_, Some(reach)) => format!("{target} ({})", count(reach.total, "file")),
        (None, None) => format!("{target} [binds to nothing]"),
    };
    let is_unwarranted = edge.pointer.as_ref().is_some_and(|it| it.is_unwarranted);
    let cue = edge.cue().map(|it| format!("— {}", it.trim()));
    let parts = [Some(place), cue, is_unwarranted.then(|| UNWARRANTED.to_owned())];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn json(it: &Explanation, paths_at_most: usize) -> String {
    let permitted = it.permitted.iter().map(|it| PermittedJson {
        relation: &it.relation,
        to: &it.to,
        inverse: it.inverse.as_deref(),
    });
    crate::json(&ExplanationJson {
        version: "1.1",
        path: &it.path,
        id: it.id.as_deref(),
        kind: it.kind.as_deref(),
        derivation: &it.derivation,
        purpose: it.purpose.as_ref().map(|(name, intent)| PurposeJson { name, intent }),
        summary: it.summary.as_deref(),
        state: it.state.as_deref(),
        warrant: it.warrant.as_deref(),
        facets: &it.facets,
        sections: &it.sections,
        permitted: permitted.collect(),
        related: it.related.iter().map(|it| RelatedJson::new(it, paths_at_most)).collect(),
        governed_entries: it.governed_entries,
        governance: it.governance.as_ref().map(code::value),
        cited_by: it
            .cited_by
            .iter()
            .map(|(path, line)| CitationJson { path, line: *line })
            .collect(),
    })
}

#[derive(Serialize)]
struct ExplanationJson<'a> {
    version: &'static str,
    path: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'a str>,
    derivation: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    purpose: Option<PurposeJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warrant: Option<&'a str>,
    facets: &'a [String],
    sections: &'a [String],
    permitted: Vec<PermittedJson<'a>>,
    related: Vec<RelatedJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    governed_entries: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cited_by: Vec<CitationJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    governance: Option<serde_json::Value>,
}

#[derive(Serialize)]
struct CitationJson<'a> {
    path: &'a str,
    line: u32,
}

#[derive(Serialize)]
struct PurposeJson<'a> {
    name: &'a str,
    intent: &'a str,
}

#[derive(Serialize)]
struct PermittedJson<'a> {
    relation: &'a str,
    to: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    inverse: Option<&'a str>,
}

#[derive(Serialize)]
pub(crate) struct RelatedJson<'a> {
    relation: &'a str,
    inbound: bool,
    target: String,
    targets: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    pointer: Option<PointerJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cue: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cue_is_declared: Option<bool>,
    governs: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reach: Option<ReachJson<'a>>,
}

#[derive(Serialize)]
struct ReachJson<'a> {
    total: usize,
    members: Vec<MemberJson<'a>>,
}

#[derive(Serialize)]
struct MemberJson<'a> {
    pattern: &'a str,
    matched: usize,
    paths: &'a [String],
}

impl<'a> RelatedJson<'a> {
    pub(crate) fn new(it: &'a Related, paths_at_most: usize) -> Self {
        let member = |(pattern, paths): &'a (String, Vec<String>)| MemberJson {
            pattern,
            matched: paths.len(),
            paths: &paths[..paths.len().min(paths_at_most)],
        };
        RelatedJson {
            relation: &it.relation,
            inbound: it.is_inbound,
            target: it.targets.join(", "),
            targets: &it.targets,
            pointer: it.pointer.as_ref().map(PointerJson::from),
            cue: it.cue(),
            cue_is_declared: it.cue().map(|_| it.declared_cue.is_some()),
            governs: match it.governs {
                Governs::ThisDocument => "source",
                Governs::OtherEnd => "target",
                Governs::Neither => "neither",
            },
            reach: it.reach.as_ref().map(|it| ReachJson {
                total: it.total,
                members: it.members.iter().map(member).collect(),
            }),
        }
    }
}
