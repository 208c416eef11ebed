//! Findings as SARIF 2.1.0, with all that GitHub's code scanning asks for.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use headwater_engine::{Db, Lines, Source};
use headwater_queries::check::{Escape, Finding, Rule};
use headwater_queries::fix;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::severity_word;

const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(crate) fn render(db: &dyn Db, rules: &[Rule], findings: &[&Finding]) -> String {
    let mut files = Files { db, prefix: super::github::prefix(db), lines: HashMap::new() };
    let results = findings.iter().map(|it| result(&mut files, it)).collect();
    let fired: HashSet<_> = findings.iter().map(|it| it.rule.id()).collect();
    log(rules.iter().map(|&it| descriptor(it, fired.contains(it.id()))).collect(), results)
}

pub(crate) fn log(rules: Vec<Value>, results: Vec<Value>) -> String {
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "headwater",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            }},
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
        }],
    });
    log["runs"][0]["results"] = Value::Array(results);
    crate::json(&log)
}

/// The help of all rules together would outweigh most reports.
fn descriptor(rule: Rule, has_fired: bool) -> Value {
    let help = if has_fired { rule.documentation() } else { rule.summary() };
    json!({
        "id": rule.id(),
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.summary()},
        "help": {"text": help, "markdown": help},
        "defaultConfiguration": {"level": severity_word(rule.severity())},
    })
}

fn result(files: &mut Files<'_>, finding: &Finding) -> Value {
    let mut result = json!({
        "ruleId": finding.rule.id(),
        "level": severity_word(finding.severity),
        "message": message(&format!("{}; {}", finding.message, finding.remedy)),
        "locations": [{"physicalLocation": {
            "artifactLocation": artifact(&files.prefix, &finding.path),
            "region": files.place(finding),
        }}],
        // Either every result of a run has this member, or none has.
        "suppressions": Vec::from_iter(finding.escape.iter().map(suppression)),
    });
    if let Some(changes) = changes(files, finding) {
        result["fixes"] =
            json!([{"description": message(&finding.remedy), "artifactChanges": changes}]);
    }
    result
}

fn suppression(escape: &Escape) -> Value {
    let (kind, justification) = match escape {
        Escape::Directive { reason, until, note, .. } => {
            let note = note.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
            ("inSource", format!("{reason} until {until}{note}"))
        }
        Escape::Adoption { task, owner, until } => {
            ("external", format!("adoption task {task}, owned by {owner}, until {until}"))
        }
    };
    json!({"kind": kind, "status": "accepted", "justification": justification})
}

/// `None` also for a fix that creates a file, which SARIF cannot say.
fn changes(files: &mut Files<'_>, finding: &Finding) -> Option<Vec<Value>> {
    if !finding.is_fixable() || finding.escape.is_some() {
        return None;
    }
    let edits = fix::edits(files.db, finding);
    let mut changes = Vec::new();
    for edits in edits.chunk_by(|a, b| a.path == b.path) {
        let location = artifact(&files.prefix, &edits[0].path);
        let lines = files.lines(&edits[0].path)?;
        let replacements = edits.iter().map(|it| {
            json!({
                "deletedRegion": region(lines, it.range.clone()),
                "insertedContent": {"text": it.replacement},
            })
        });
        changes.push(json!({
            "artifactLocation": location,
            "replacements": Vec::from_iter(replacements),
        }));
    }
    (!changes.is_empty()).then_some(changes)
}

/// Braces would be read as placeholders, and brackets as a link.
pub(crate) fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]");
    json!({"text": text})
}

pub(crate) fn artifact(prefix: &str, path: &str) -> Value {
    let uri = utf8_percent_encode(&format!("{prefix}{path}"), RESERVED).to_string();
    json!({"uri": uri, "uriBaseId": "%SRCROOT%"})
}

fn region(lines: &Lines<'_>, range: Range<usize>) -> Value {
    let [start, end] = [range.start, range.end].map(|at| {
        let span = lines.span(at..at);
        (span.line, span.column)
    });
    between(start, end)
}

fn between(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1})
}

/// The lines of each file, found once.
struct Files<'db> {
    db: &'db dyn Db,
    prefix: String,
    lines: HashMap<Source, Option<Lines<'db>>>,
}

impl<'db> Files<'db> {
    fn lines(&mut self, path: &str) -> Option<&Lines<'db>> {
        let file = Source::at(self.db, path);
        self.lines.entry(file).or_insert_with(|| file.text(self.db).ok().map(Lines::new)).as_ref()
    }

    /// GitHub needs a region, so a finding on a whole file gets its first character.
    fn place(&mut self, finding: &Finding) -> Value {
        let span = finding.span;
        let (line, column) = (span.line.max(1), span.column.max(1));
        match (span.start < span.end).then(|| self.lines(&finding.path)).flatten() {
            Some(lines) if lines.source().get(span.range()).is_some() => {
                region(lines, span.range())
            }
            _ => between((line, column), (line, column + 1)),
        }
    }
}
