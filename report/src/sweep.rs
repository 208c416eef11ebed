//! A sweep's briefing, and the report on what came back.

use std::fmt::Write;

use headwater_engine::edit::scalar;
use headwater_engine::shell_word;
use headwater_engine::suggest::alternatives;
use headwater_probes::sweep::{Class, Finding, Intake, Member, Proposal, Slice};
use serde_json::{Value, json};

use crate::{count, one_line};

const CAVEAT: &str = "A sweep is one agent's reading. Its quotations are verified and its \
                      judgement is not, and another reading may find more.";

pub fn briefing(slice: &Slice) -> String {
    let mut text = format!(
        "# Sweep of {}\n\nThe slice holds {} of {}.\ntaxonomy: {}\n",
        if slice.under == "." { "the corpus".to_owned() } else { one_line(&slice.under) },
        slice.documents.len(),
        count(slice.corpus, "typed document"),
        slice.lock
    );
    if slice.documents.is_empty() {
        return text
            + "\nThere is nothing to read. `--under` takes a folder or a document, and no glob.\n";
    }
    text += "\nRead each one whole. Report only problems of the classes below, which `check` cannot \
             see. A person decides on each, so change nothing.\n\n## Documents\n\n";
    text.extend(slice.documents.iter().map(member));
    text += "\n## Edges that are declared already\n\n";
    for edge in &slice.edges {
        let _ = writeln!(
            text,
            "- {}",
            one_line(&format!("{} {} {}", edge.from, edge.relation, edge.to))
        );
    }
    text += if slice.edges.is_empty() { "None joins two of these documents.\n" } else { "" };
    text += "\n## Classes\n\n";
    text.extend(Class::ALL.iter().map(|it| format!("- `{it}`: {}\n", it.meaning())));
    let _ = writeln!(
        text,
        "\n## What to return\n\nWrite this file, and run `headwater sweep report FILE` on it. A \
         finding is refused if a quotation is not in its document word for word.\n\n```yaml\n{}```",
        template(slice)
    );
    if !slice.relations.is_empty() {
        let _ = writeln!(text, "\nA proposal's relation is {}.", alternatives(&slice.relations));
    }
    text
}

fn member(member: &Member) -> String {
    let Member { path, kind, id, title, summary, state, .. } = member;
    let id = &id.clone().map(String::from);
    let facts = [("id", id), ("title", title), ("summary", summary), ("state", state)];
    let facts = facts.map(|(key, it)| Some(format!("    {key}: {}\n", one_line(it.as_ref()?))));
    format!("- {} ({kind})\n{}", one_line(path), facts.into_iter().flatten().collect::<String>())
}

fn template(slice: &Slice) -> String {
    format!(
        "taxonomy: {}
slice: {}
findings:  # [] if there are none
  - class: CLASS
    documents: [PATH, OTHER_PATH]  # one or more
    evidence:
      - path: PATH
        quote: |
          THE PASSAGE, COPIED
    message: |
      WHAT IS WRONG, IN ONE SENTENCE
    proposal: {{relation: RELATION, from: ID, to: OTHER_ID}}  # optional
",
        slice.lock,
        scalar(&slice.under)
    )
}

pub fn slice_value(slice: &Slice) -> Value {
    let classes = Class::ALL.iter().map(|it| json!({"class": it, "meaning": it.meaning()}));
    json!({
        "taxonomy": slice.lock.to_string(),
        "slice": size(slice),
        "documents": slice.documents,
        "edges": slice.edges,
        "relations": slice.relations,
        "classes": classes.collect::<Value>(),
        "template": template(slice),
    })
}

fn size(slice: &Slice) -> Value {
    json!({"under": slice.under, "documents": slice.documents.len(), "corpus": slice.corpus})
}

pub fn intake_text(intake: &Intake) -> String {
    if let Some(refusal) = &intake.refusal {
        let place = Some(refusal.span.line).filter(|&it| it > 0).map(|it| format!(" at line {it}"));
        let reason = one_line(&refusal.to_string());
        return format!("The file is refused{}: {reason}\n", place.unwrap_or_default());
    }
    let mut text: String = intake.findings.iter().map(finding_text).collect();
    for it in &intake.refused {
        let reason = one_line(&it.reason.to_string());
        let _ = writeln!(text, "Finding {}, at line {}, is refused: {reason}", it.number, it.line);
    }
    text += if intake.refused.is_empty() { "" } else { "\n" };
    text + &format!(
        "{} carried and {} refused, over {} of {}.\n{CAVEAT}\n",
        count(intake.findings.len(), "finding"),
        intake.refused.len(),
        intake.slice.documents.len(),
        count(intake.slice.corpus, "document"),
    )
}

fn finding_text(finding: &Finding) -> String {
    let (path, line) = (one_line(&finding.documents[0]), finding.span().line);
    let place = if line == 0 { path } else { format!("{path}:{line}") };
    let mut text = format!("{place}: sweep.{}: {}\n", finding.class, one_line(&finding.message));
    for it in &finding.evidence {
        let _ = writeln!(
            text,
            "  {}:{}: \"{}\"",
            one_line(&it.path),
            it.span.line,
            one_line(&it.quote)
        );
    }
    text + &format!("  If you agree: {}\n\n", one_line(&remediation(finding)))
}

fn remediation(finding: &Finding) -> String {
    finding.proposal.as_ref().map_or(finding.remedy.to_owned(), |it| {
        if let Some([old, new]) = &it.succession {
            return format!("run `headwater supersede {} {}`", shell_word(old), shell_word(new));
        }
        let [from, relation, to] = [&it.from, &it.relation, &it.to].map(|it| shell_word(it));
        format!("run `headwater link {from} {relation} {to}`")
    })
}

pub fn intake_value(intake: &Intake) -> Value {
    let (carried, refused) = (intake.findings.len(), intake.refused.len());
    let refusals = intake.refused.iter();
    let refusals = refusals
        .map(|it| json!({"at": it.number, "line": it.line, "reason": it.reason.to_string()}));
    let mut value = json!({
        "version": "1.2",
        "tool": "headwater",
        "mechanism": "sweep",
        "provenance": "agent",
        "sample": CAVEAT,
        "slice": size(&intake.slice),
        "counts": {"read": carried + refused, "carried": carried, "refused": refused},
        "findings": intake.findings.iter().map(finding_value).collect::<Value>(),
        "refused": refusals.collect::<Value>(),
    });
    if let Some(refusal) = &intake.refusal {
        value["refusal"] = refusal.to_string().into();
    }
    value
}

fn finding_value(finding: &Finding) -> Value {
    let evidence = finding.evidence.iter();
    let evidence =
        evidence.map(|it| json!({"path": it.path, "line": it.span.line, "quote": it.quote}));
    json!({
        "rule": format!("sweep.{}", finding.class),
        "class": finding.class,
        "provenance": "agent",
        "severity": "info",
        "obligation": null,
        "path": finding.documents[0],
        "line": finding.span().line,
        "column": finding.span().column,
        "message": finding.message,
        "remediation": remediation(finding),
        "fixable": false,
        "documents": finding.documents,
        "evidence": evidence.collect::<Value>(),
        "proposal": finding.proposal.as_ref().map(proposal_value),
    })
}

fn proposal_value(proposal: &Proposal) -> Value {
    let owed =
        |relation| json!({"path": proposal.to_path, "relation": relation, "id": proposal.from});
    json!({
        "relation": proposal.relation,
        "from": proposal.from,
        "to": proposal.to,
        "path": proposal.from_path,
        "owed": proposal.owed.as_ref().map(owed),
        // A proposal that is declared already refuses its finding.
        "declared": false,
    })
}
