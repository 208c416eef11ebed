//! The lines in which a record gives its status, its date and its successor.

use super::blocks::Block;
use super::states;
use crate::naming;
use crate::yaml::Node;

/// A line that says something about the record, and the destinations of its links.
pub(super) struct Statement<'a> {
    pub(super) label: String,
    pub(super) value: &'a str,
    links: Vec<&'a str>,
}

pub(super) fn state(statements: &[Statement<'_>]) -> Option<String> {
    let stated = statements.iter().filter(|it| matches!(&*it.label, "status" | "state"));
    stated.map(|it| it.value).find_map(states::normalize)
}

/// From the front matter, from `Label: value` lines near the top, and from the sections that hold a
/// status, a date or links.
pub(super) fn all<'a>(fields: &'a Node, blocks: &'a [Block]) -> Vec<Statement<'a>> {
    let mut found = Vec::new();
    for member in fields.members() {
        let values = member.value.one_or_many().iter().filter_map(Node::text);
        found.extend(values.map(|value| Statement {
            label: naming::slug(&member.key),
            value,
            links: Vec::new(),
        }));
    }
    let is_about_record =
        |it: &&Block| matches!(it.topic(), "" | "status" | "state" | "date" | "links" | "metadata");
    for block in blocks.iter().filter(is_about_record) {
        let mut start = 0;
        for line in block.text.split('\n') {
            let range = start..start + line.len() + 1;
            start = range.end;
            let links = block
                .links
                .iter()
                .filter(|(at, _)| range.contains(at))
                .map(|(_, it)| it.as_str())
                .collect();
            let labelled = line.split_once([':', '|']).filter(|(label, _)| {
                label.len() <= 16 && !label.contains(|c: char| c.is_ascii_digit())
            });
            let (label, value) = labelled.unwrap_or((block.topic(), line));
            found.push(Statement {
                label: naming::slug(label),
                value: value.trim_matches([' ', '|']),
                links,
            });
        }
    }
    found
}

pub(super) fn edges(statements: &[Statement<'_>]) -> Vec<(String, String)> {
    // adr-tools spells it with a c.
    const PHRASES: [(&str, &str); 10] = [
        ("superseded-by", "superseded_by"),
        ("superceded-by", "superseded_by"),
        ("replaced-by", "superseded_by"),
        ("supersedes", "supersedes"),
        ("supercedes", "supersedes"),
        ("replaces", "supersedes"),
        ("amended-by", "amended_by"),
        ("amends", "amends"),
        // As in "Superseded - [2. Push jobs](…)".
        ("superseded", "superseded_by"),
        ("superceded", "superseded_by"),
    ];
    const HEDGES: [&str; 7] = ["amend", "clarif", "extend", "narrow", "only", "part", "refine"];
    let mut edges = Vec::new();
    for Statement { label, value, links } in statements {
        let said = naming::slug(value);
        // "Partly superseded by" is another claim, so the phrase has to open the line or follow a state.
        let said =
            said.strip_prefix("accepted-").or(said.strip_prefix("deprecated-")).unwrap_or(&said);
        let is_said = |phrase: &str| {
            label == phrase
                || (matches!(&**label, "" | "status" | "state" | "links")
                    && said.starts_with(phrase))
        };
        let Some(&(phrase, key)) = PHRASES.iter().find(|(phrase, _)| is_said(phrase)) else {
            continue;
        };
        // "Supersedes: amends ADR-1 for tax alone" retires nothing.
        let is_partial = said.split('-').any(|word| HEDGES.iter().any(|it| word.starts_with(it)));
        let key = match key {
            "supersedes" if is_partial => "amends",
            "superseded_by" if said.contains("in-part") || said.contains("partial") => "amended_by",
            key => key,
        };
        let written = value.split(['(', ')']).filter(|it| crate::path::is_markdown(it));
        let mut targets: Vec<_> = links.iter().copied().chain(written).collect();
        if targets.is_empty() {
            // In "Superseded on 2024-01-02" the number names no record.
            let names_one =
                label.starts_with(phrase) || said.contains("by-") || !phrase.ends_with("ded");
            let numbers = value
                .split([',', ';'])
                .filter_map(|it| it.split(|c: char| !c.is_ascii_digit()).find(|it| !it.is_empty()));
            targets.extend(numbers.filter(|_| names_one).take(if label.starts_with("stat") {
                1
            } else {
                usize::MAX
            }));
        }
        edges.extend(targets.into_iter().map(|it| (key.to_owned(), it.to_owned())));
    }
    edges
}
