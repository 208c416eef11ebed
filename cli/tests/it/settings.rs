//! The settings file, and the rules that it switches on or tunes: citations and scent.

use serde_json::json;

use crate::support::Repo;

const SETTINGS: &str = ".headwater/settings.yml";
const LOANS: &str = "docs/specs/loans.md";
const SUMMARY: &str = "How long a member keeps a copy, and when a loan can be renewed.";

#[test]
fn a_rule_can_be_raised_lowered_or_switched_off() {
    let repo = Repo::library();
    repo.append(LOANS, "\n[a](gone.md) ![b](gone.png)\n");
    let verdict = |rules: &str| {
        repo.write(SETTINGS, format!("version: 1\nrules: {{{rules}}}\n"));
        (repo.findings().len(), repo.run(&["check", "--strict"]).status)
    };
    assert_eq!(verdict(""), (2, 1));
    assert_eq!(verdict("link.path.unresolved: warning"), (2, 0));
    assert_eq!(verdict("link.path.unresolved: off"), (1, 0));
    assert_eq!(verdict("link.path.unresolved: off, link.target.dead: error"), (1, 1));
}

#[test]
fn a_slip_costs_only_its_own_setting_and_cannot_be_hidden() {
    let repo = Repo::library();
    repo.write(
        SETTINGS,
        "citation: []\ncitations: [/src, none/**]\nrules:\n  link.target.ded: off\n  settings.invalid: off\n",
    );
    let output = repo.run(&["check", "--strict"]);
    for says in ["unknown key `citation`", "`/src` is absolute", "is no rule", "matches no file"] {
        assert!(output.stdout.contains(says), "{output}");
    }
    assert_eq!(output.status, 1, "{output}");
}

#[test]
fn a_slip_in_the_settings_fails_the_gate_and_gets_the_nearest_name() {
    let repo = Repo::library();
    for (settings, line, remedy) in [
        ("\nrule: {}", 2, "did you mean `rules`?"),
        ("rules:\n  link.path.unresolve: off", 2, "did you mean `link.path.unresolved`?"),
        ("rules:\n  link.path.unresolved: Off", 2, "did you mean `off`?"),
        ("summary_length: {mni: 3}", 1, "did you mean `min`?"),
        ("citations: src/**", 1, "write a list here"),
        ("later: true\nversion: 2", 2, "upgrade"),
    ] {
        let output = repo.write(SETTINGS, settings).run(&["check", "--strict", "--quiet"]);
        assert_eq!(output.status, 1, "{output}");
        assert!(output.stdout.starts_with(&format!("{SETTINGS}:{line}:")), "{output}");
        assert!(output.stdout.contains(remedy), "{output}");
    }
}

#[test]
fn comments_in_the_named_code_cite_documents() {
    let repo = Repo::library();
    repo.write(
        "src/fines.py",
        "# per LIB-DEC-0001\nx = 'LIB-DEC-0007'  # LIB-SPEC-loan, LIB-SPEC-loans.\n",
    )
    .write("src/ui.ts", "// XLIB-DEC-0009 and LIB-DEC-00099 are other words\n/* LIB-SPEC-loans */");
    assert_eq!(repo.findings(), [""; 0]);

    repo.write(SETTINGS, "citations: [src/fines.py, '**/*.ts']");
    assert_eq!(
        repo.findings(),
        ["citation.target.superseded src/fines.py:1", "citation.target.unresolved src/fines.py:2"]
    );
    assert!(repo.run(&["check"]).stdout.contains("`LIB-DEC-0001` is superseded by `LIB-DEC-0002`"));
    assert_eq!(
        repo.json(&["explain", "--json", LOANS])["cited_by"],
        json!([{"path": "src/fines.py", "line": 2}, {"path": "src/ui.ts", "line": 2}])
    );
}

#[test]
fn the_length_band_can_be_moved_and_counts_wide_characters_twice() {
    let repo = Repo::library();
    repo.replace(LOANS, SUMMARY, "貸出期間と延長の条件");
    assert_eq!(repo.findings(), [""; 0]);
    repo.write(SETTINGS, "summary_length: {min: 21}");
    assert_eq!(repo.findings(), [format!("scent.summary.length {LOANS}:4")]);
}

#[test]
fn a_summary_is_judged_against_its_own_shelf() {
    let repo = Repo::library();
    let add = |shelf: &str, scheme: &str, summary: &str, slug: &str| {
        let fields =
            format!("id: LIB-{scheme}-{slug}\ntitle: T\nsummary: {summary}\nstatus: draft");
        repo.write(&format!("docs/{shelf}/{slug}.md"), format!("---\n{fields}\n---\n"));
    };
    add("standards", "STD", SUMMARY, "elsewhere");
    add("specs", "SPEC", "How long a member keeps a copy in phase 1.", "a");
    add("specs", "SPEC", "How long a member keeps a copy in phase 2.", "b");
    assert_eq!(repo.findings(), [""; 0]);
    add("specs", "SPEC", "About the copies that members keep.", "c");
    assert_eq!(repo.findings(), ["scent.summary.indistinct docs/specs/c.md:4"]);
}
