use std::collections::BTreeSet;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{NOW, Repo};

const TAXONOMY: &str = ".headwater/packages/library/taxonomy.yml";

/// The library, with some texts of its taxonomy replaced.
fn library_with(changes: &[(&str, &str)]) -> Repo {
    let repo = Repo::library();
    for (from, to) in changes {
        repo.replace(TAXONOMY, from, to);
    }
    repo.ok(&["taxonomy", "resolve"]);
    repo
}

#[track_caller]
fn new(repo: &Repo, kind: &str, title: &str, more: &[&str]) -> Value {
    repo.json(&[&["new", kind, "--title", title, "--now", NOW, "--json"], more].concat())
}

fn text(repo: &Repo, created: &Value) -> String {
    repo.read(created["path"].as_str().unwrap())
}

#[track_caller]
fn assert_refused(repo: &Repo, args: &[&str], reason: &str) {
    repo.refuses(&[&["new"], args].concat(), reason);
    assert!(!repo.root().join(".headwater/capture-cost.jsonl").exists());
}

#[test]
fn a_dry_run_shows_what_a_real_run_writes() {
    let repo = Repo::library();
    let more = ["--summary", "Nobody borrows over ten items."];
    let dry = new(&repo, "decision", "Cap loans", &[&more[..], &["--dry-run"]].concat());
    assert!(dry["diff"].as_str().unwrap().contains("+id: LIB-DEC-0003\n"));
    let created = new(&repo, "decision", "Cap loans", &more);
    assert_eq!(created["files"], dry["files"]);
    assert_eq!(
        repo.read("docs/decisions/0003-cap-loans.md"),
        "---\nid: LIB-DEC-0003\ntitle: \"Cap loans\"\nsummary: \"Nobody borrows over ten items.\"\n\
         status: draft\nprovenance:\n  warrant: asserted\n---\n\n# Cap loans\n\n\
         ## Context\n\nTODO: write this section.\n\n## Decision\n\nTODO: write this section.\n"
    );
    let claim = repo.read(".headwater/ids/decision/LIB-DEC-0003");
    assert_eq!(claim, "docs/decisions/0003-cap-loans.md\n");
}

#[test]
fn every_kind_passes_check() {
    for (fixture, kinds) in [
        ("library", ["decision", "specification", "standard", "tutorial", "runbook"]),
        ("rule-examples", ["spec", "decision", "note", "tutorial", "runbook"]),
    ] {
        let repo = Repo::fixture(fixture);
        repo.ok(&["taxonomy", "resolve"]);
        let before = repo.findings();
        for kind in kinds {
            assert_eq!(new(&repo, kind, &format!("A fresh {kind}"), &[])["kind"], kind);
        }
        // Two summaries that are still placeholders earn a note, and rightly.
        let mut after = repo.findings();
        after.retain(|it| !it.starts_with("scent.summary.indistinct"));
        assert_eq!(after, before);
        assert_eq!(repo.json(&["capture", "--json"])["reached"], kinds.len());
    }
}

#[test]
fn any_title_stays_text_and_gives_a_name() {
    let repo = Repo::library();
    let long = "word ".repeat(100);
    for (title, slug, heading) in [
        ("Cafe\u{301} Größe", "cafe-grosse", "Cafe\u{301} Größe"),
        ("Выдача книг", "vydacha-knig", "Выдача книг"),
        ("北京", "bei-jing", "北京"),
        ("C# & F#: \"yes\"", "c-f-yes", "C# & F#: \"yes\""),
        ("- [a](b.md) <i> #", "a-b-md-i", r"- \[a\](b.md) \<i\> \#"),
        ("x\n---\nid: y", "x-id-y", "x --- id: y"),
        (&long, &["word"; 13].join("-"), long.trim()),
    ] {
        let created = new(&repo, "standard", title, &[]);
        assert_eq!(created["path"], format!("docs/standards/{slug}.md"));
        let text = text(&repo, &created);
        assert!(text.contains(&format!("\ntitle: {}\n", json!(title))), "{text}");
        assert!(text.ends_with(&format!("\n# {heading}\n")), "{text}");
    }
    repo.ok(&["check", "--strict"]);
}

#[test]
fn refuses_rather_than_guesses() {
    let repo = library_with(&[("created_by: author", "created_by: scaffold")]);
    for (kind, title, more, reason) in [
        ("decison", "A", "", "did you mean `decision`?"),
        ("document", "A", "", "is abstract"),
        ("decision", "?!", "", "no letter or digit"),
        ("specification", "Loans", "", "already"),
        ("decision", "A", "--facet=status=active", "cannot set `status`"),
        ("decision", "A", "--facet=colour=red", "neither requires nor lists"),
        ("decision", "A", "--summary= ", "is blank"),
        ("decision", "A", "--directory=../x", "climbs"),
        ("decision", "A", "--relates=governs=src/holds.py", "`created_by: author`"),
        ("decision", "A", "--relates=supersedes=LIB-DEC-0009", "no document has"),
        ("decision", "A", "--relates=supersedes=LIB-SPEC-loans", "cannot end at"),
        ("standard", "A", "--relates=supersedes=LIB-DEC-0002", "cannot declare"),
    ] {
        let args = [kind, "--title", title, more];
        assert_refused(&repo, &args[..if more.is_empty() { 3 } else { 4 }], reason);
    }
    // A draft leaves its target alone.
    let created = new(&repo, "decision", "A", &["--relates", "supersedes=LIB-DEC-0002"]);
    assert_eq!(created["id"], "LIB-DEC-0003");
    assert_eq!(created["files"].as_array().unwrap().len(), 2);
}

#[test]
fn fills_optional_facets_and_layouts_on_the_chosen_shelf() {
    let facets = "\nfacets:\n  born: {role: created, type: date, volatility: stable}\n  \
                  team: {type: string, volatility: stable}\n  \
                  rank: {type: integer, volatility: stable}\n";
    let shelves = "\nshelves:\n  dated: {path: docs/dated/*.md, homogeneous: true, \
                   kind: standard, layout: '{born}-{slug}.md'}\n  ranked: {path: docs/ranked/**, \
                   homogeneous: true, kind: standard, layout: 'r-{rank:02d}.md'}\n";
    let kind = "  standard:\n    facets: {optional: [born, team, rank]}\n";
    let repo = library_with(&[
        ("\nfacets:\n", facets),
        ("\nshelves:\n", shelves),
        ("  standard:\n", kind),
    ]);
    assert_refused(&repo, &["standard", "--title", "A"], "`docs/dated/*.md`");

    let created = new(&repo, "standard", "A", &["--directory=docs/dated/", "--facet=team=no"]);
    assert_eq!(created["path"], "docs/dated/2026-03-01-a.md");
    assert!(text(&repo, &created).contains("born: 2026-03-01\nteam: \"no\"\nprovenance"));

    repo.write("docs/ranked/r-07.md", "# No front matter\n");
    let created = new(&repo, "standard", "B", &["--directory=docs/ranked"]);
    assert_eq!(created["path"], "docs/ranked/r-08.md");
    assert!(text(&repo, &created).contains("\nrank: 8\n"));
}

#[test]
fn twenty_at_once_all_succeed() {
    // These have no claims, and no draft state that would put off the other half.
    let relation = "\nrelations:\n  cites: {family: association, from: [memo], to: [memo], \
                    created_by: agent, inverse: cited_by, reciprocal: required}\n";
    let kind = "\nkinds:\n  memo: {purpose: rationale, identifier: {scheme: memo}}\n";
    let scheme = "\nidentifier_schemes:\n  memo: {pattern: '{namespace}-{seq:02d}', \
                  namespace: MEMO, allocation: minted-once}\n";
    let shelf = "\nshelves:\n  memos: {path: docs/memos/**, homogeneous: true, kind: memo}\n";
    for has_git in [false, true] {
        let repo = library_with(&[
            ("role: state\n    required: true", "role: state"),
            ("\nrelations:\n", relation),
            ("\nkinds:\n", kind),
            ("\nidentifier_schemes:\n", scheme),
            ("\nshelves:\n", shelf),
        ]);
        if has_git {
            repo.git(&["init", "-q"]);
        }
        new(&repo, "memo", "First", &[]);
        let start = |n| {
            let title = format!("--title=Memo {n}");
            let mut command =
                repo.command(&["new", "memo", &title, "--relates=cites=MEMO-01", "--json"]);
            command.stdout(Stdio::piped()).spawn().unwrap()
        };
        let mut ids = BTreeSet::new();
        for child in Vec::from_iter((0..20).map(start)) {
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success());
            ids.insert(serde_json::from_slice::<Value>(&output.stdout).unwrap()["id"].to_string());
        }
        assert_eq!(ids.len(), 20);
        assert_eq!(repo.read("docs/memos/first.md").matches("MEMO-").count(), 21);
        assert_eq!(repo.json(&["capture", "--json"])["edge_halves"], json!([20, 40]));
        repo.ok(&["check", "--strict"]);
    }
}

#[test]
fn skips_numbers_taken_in_other_worktrees() {
    let (repo, other) = (Repo::library(), Repo::empty());
    repo.git(&["init", "-q"]);
    repo.commit_all("Start");
    repo.git(&["worktree", "add", "-qb", "other", other.root().as_str()]);
    for (checkout, id) in [(&other, "0003"), (&repo, "0004"), (&other, "0005")] {
        assert_eq!(new(checkout, "decision", "A", &[])["id"], format!("LIB-DEC-{id}"));
    }
    drop(other);
    assert_eq!(new(&repo, "decision", "A", &[])["id"], "LIB-DEC-0005");
}

#[test]
fn a_target_is_spelled_as_link_spells_it() {
    let repo = Repo::empty();
    repo.write("docs/adr/0001-cents.md", "# Cents\n").write("src/pay.py", "").run(&["init"]);
    let edges = ["--relates=governs=src", "--relates=see_also=docs/adr/0001-cents.md"];
    let text = text(&repo, &new(&repo, "decision", "A", &edges));
    assert!(text.contains("src/**") && text.contains("ADR-0001"), "{text}");
}
