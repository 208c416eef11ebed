//! The voice, language and surface rules.

use crate::support::Repo;

const PAGE: &str = "docs/specs/loans.md";
const LOCK: &str = ".headwater/taxonomy.lock";

const REGIMES: &str = "
surface: {adopter_documents: [docs/specs/loans.md], local_roots: [tools], commands: [git]}
regimes:
  voice:
    plain: {forbid: [future_intent]}
  language:
    house:
      tag: en-US
      controlled: ste-house
      source_form: one_line_per_block
      retired_terms: [{term: patron, reason: They are members., replacement: member}]
      outside_root: [NOTES.md]
";

fn strict() -> Repo {
    let repo = Repo::library();
    let taxonomy = ".headwater/packages/library/taxonomy.yml";
    let kind = "purpose: behavior\n";
    repo.write("NOTES.md", "Notes.\n").replace(taxonomy, "\nregimes:\n", REGIMES).replace(
        taxonomy,
        kind,
        &format!("{kind}    voice: plain\n    language: house\n"),
    );
    repo.ok(&["taxonomy", "resolve"]);
    repo
}

/// Each finding in a new body for the page, as its rule and its line in that body.
fn findings_in(body: &str, save: fn(String) -> String) -> Vec<String> {
    let repo = strict();
    let text = repo.read(PAGE);
    let head = &text[..text.find("\n---\n").unwrap() + 5];
    repo.write(PAGE, save(format!("{head}{body}")));
    let in_body = |finding: &String| {
        let (rule, line) = finding.split_once(&format!(" {PAGE}:"))?;
        Some(format!(
            "{rule} {}",
            line.parse::<usize>().unwrap().checked_sub(head.lines().count())?
        ))
    };
    repo.findings().iter().filter_map(in_body).collect()
}

#[test]
fn every_rule_fires_however_the_file_is_saved() {
    let body = "It will be so. A\npatron waits.[^1]\n\n> We don't. `<a tools>`\n\n[^1]: We don't know.\n\n\
                ```sh\ngit log \\\n  -p\n\ncurl tools/a\n```\n";
    let expected = [
        "voice.forbidden_construction 1",
        "language.retired_term.used 1",
        "language.source_form.not_met 2",
        "language.controlled.not_met 6",
        "surface.command.undeclared 12",
        "surface.local_path.instructed 12",
    ];
    assert_eq!(findings_in(body, |text| text), expected);
    assert_eq!(
        findings_in(body, |text| format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        expected
    );
}

#[test]
fn only_a_word_that_is_whole_in_the_source_is_fixable() {
    let repo = strict();
    let notes = "É *Patron*.\n\nA pat**ron**.\n\nWe don&apos;t.\n\nSee <https://a.example/licence>.\n\n\
         See https://a.example/licence.\n";
    let report = repo.write("NOTES.md", notes).json(&["check", "--json"]);
    let findings = report["findings"].as_array().unwrap().iter();
    let in_notes: Vec<_> = findings.filter(|it| it["path"] == "NOTES.md").collect();
    let fixable: Vec<_> = in_notes.iter().map(|it| it["fixable"] == true).collect();
    assert_eq!(fixable, [true, false, false, false, false]);
    assert_eq!(in_notes[0]["column"], 4);
    assert_eq!(in_notes[0]["remediation"], "write `Member`");
}

#[test]
fn a_listed_file_that_is_gone_is_refused() {
    let findings = strict().remove("NOTES.md").findings();
    assert!(findings.contains(&format!("language.outside_root.refused {LOCK}:0")), "{findings:?}");
}

#[test]
fn a_huge_sentence_with_unclosed_marks_is_one_finding() {
    let body = "a “b e.g. c ".repeat(20_000) + &"(d ".repeat(20_000);
    assert_eq!(findings_in(&body, |text| text), ["language.controlled.not_met 1"]);
}
