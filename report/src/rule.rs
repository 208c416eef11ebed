//! The list of rules, and the page of one.

use headwater_queries::check::Rule;
use serde::Serialize;

use crate::check::severity_id;
use crate::{Palette, STRONG};

#[derive(Serialize)]
struct Entry {
    rule: &'static str,
    severity: &'static str,
    summary: &'static str,
    documentation: &'static str,
}

impl Entry {
    fn new(rule: Rule) -> Entry {
        Entry {
            rule: rule.id(),
            severity: severity_id(rule.severity()),
            summary: rule.summary(),
            documentation: rule.documentation(),
        }
    }
}

fn entries(rules: &[Rule]) -> Vec<Entry> {
    let mut entries: Vec<_> = rules.iter().copied().map(Entry::new).collect();
    entries.sort_by_key(|it| it.rule);
    entries
}

pub fn json(rule: Rule) -> String {
    crate::versioned(Entry::new(rule))
}

pub fn list_json() -> String {
    crate::versioned(serde_json::json!({
        "rules": entries(Rule::ALL),
        "guards": entries(Rule::GUARDS),
        "not_implemented": Rule::NOT_IMPLEMENTED,
    }))
}

/// The rules of `check`, and then those of `guard`.
pub fn list(palette: Palette) -> String {
    let entries = Vec::from_iter([Rule::ALL, Rule::GUARDS].into_iter().flat_map(entries));
    let width = entries.iter().map(|it| it.rule.len()).max().unwrap_or_default();
    let line = |Entry { rule, severity, summary, .. }| {
        format!("{}  {severity:5}  {summary}\n", palette.paint(STRONG, format!("{rule:width$}")))
    };
    entries.into_iter().map(line).collect()
}

/// The Markdown of the page, with each fenced block indented under the name of its file.
pub fn text(rule: Rule, palette: Palette) -> String {
    let Entry { rule, severity, documentation, .. } = Entry::new(rule);
    let mut out = format!("{} ({severity})\n\n", palette.paint(STRONG, rule));
    let mut lines = documentation.lines();
    while let Some(line) = lines.next() {
        if line.starts_with("```") {
            let (fence, info) = line.split_at(line.len() - line.trim_start_matches('`').len());
            out.extend(info.split('"').nth(1).map(|title| format!("  {title}:\n")));
            for code in lines.by_ref().take_while(|it| *it != fence) {
                out = out + format!("      {code}").trim_end() + "\n";
            }
        } else if let Some(heading) = line.strip_prefix("## ") {
            out = out + &palette.paint(STRONG, heading) + "\n";
        } else {
            out = out + line + "\n";
        }
    }
    out
}
