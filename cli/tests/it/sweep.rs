//! `sweep plan` and `sweep report`.

use serde_json::{Value, json};

use crate::support::Repo;

const FINDING: &str = "
  - class: quiet_supersession
    documents: [docs/guides/a.md, docs/guides/c.md]
    evidence: [{path: docs/guides/a.md, quote: stops at  *300* seconds}]
    message: The limits differ.
    proposal: {relation: supersedes, from: C, to: A}";

fn repo() -> Repo {
    let repo = Repo::empty();
    assert_eq!(repo.run(&["init"]).status, 0);
    let old = "---\nid: A\nrelations: {superseded_by: B}\n---\n\nIt stops\nat *300* seconds.\n";
    repo.write("docs/guides/a.md", old.replace('\n', "\r\n"))
        .write("docs/guides/b.md", "---\nid: B\n---\n")
        .write("docs/guides/c.md", "---\nid: C\n---\n")
        .write("docs/runbooks/d.md", "---\nid: D\n---\n")
        .write("docs/loose.md", "---\nUnreadable.\n");
    repo
}

fn report(repo: &Repo, findings: &str) -> Value {
    let lock = repo.json(&["sweep", "plan", "--json"])["taxonomy"].take();
    repo.write("sweep.yml", format!("taxonomy: {lock}\nfindings: {findings}\n"));
    repo.json(&["sweep", "report", "sweep.yml", "--json"])
}

#[test]
fn the_briefing_holds_the_slice_with_its_edges_read_forwards() {
    let repo = repo();
    let text = repo.run(&["sweep", "plan", "--under", "./docs/guides/"]).stdout;
    assert!(
        text.contains("3 of 4 typed documents") && text.contains("\n- B supersedes A\n"),
        "{text}"
    );
    let plan = repo.json(&["sweep", "plan", "--under", "docs/guides/a.md", "--json"]);
    assert_eq!((&plan["slice"]["documents"], &plan["edges"]), (&json!(1), &json!([])));
    assert!(repo.run(&["sweep", "plan", "--under", "docs/guide"]).stdout.contains("0 of 4"));
    for folder in ["guides", repo.root().join("docs/guides").as_str()] {
        let output = repo.run_in("docs", &["sweep", "plan", "--under", folder]);
        assert!(output.stdout.contains("3 of 4"), "{output}");
    }
}

#[test]
fn a_verified_finding_is_placed_and_its_remedy_runs() {
    let repo = repo();
    let finding = report(&repo, FINDING)["findings"][0].take();
    assert_eq!((&finding["line"], &finding["column"]), (&json!(6), &json!(4)));
    let owed = json!({"path": "docs/guides/a.md", "relation": "superseded_by", "id": "C"});
    assert_eq!(finding["proposal"]["owed"], owed);

    let text = repo.run(&["sweep", "report", "sweep.yml"]).stdout;
    assert!(text.contains("`headwater supersede A C`"), "{text}");
    let command = text.split('`').nth(1).unwrap().split(' ').skip(1);
    assert_eq!(repo.run(&Vec::from_iter(command)).status, 0);
    assert_eq!(report(&repo, FINDING)["counts"], json!({"read": 1, "carried": 0, "refused": 1}));
}

#[test]
fn a_finding_that_does_not_hold_is_refused_alone() {
    let repo = repo();
    for (from, to, reason) in [
        ("quiet_supersession", "typo", "unknown value `typo`"),
        ("The limits differ.", "' '", "`message` is empty"),
        ("guides/c.md", "loose.md", "no typed document"),
        ("path: docs/guides/a", "path: docs/guides/b", "not under `documents`"),
        ("*300*", "300", "does not say"),
        ("stops", "Stops", "does not say"),
        ("stops at  *300* seconds", "' '", "does not say"),
        ("relation: supersedes", "relation: replaces", "is no relation"),
        ("relation: supersedes", "relation: governs", "at that end"),
        ("proposal:", "proposl:", "did you mean `proposal`?"),
        ("to: A", "to: Z", "no document has"),
        ("to: A", "to: C", "both ends"),
        ("supersedes, from: C, to: A", "superseded_by, from: A, to: B", "declared already"),
        ("guides/c.md", "guides/b.md", "joined by `supersedes`"),
    ] {
        let report = report(&repo, &[FINDING, &FINDING.replace(from, to)].concat());
        assert_eq!(report["counts"], json!({"read": 2, "carried": 1, "refused": 1}), "{to}");
        assert_eq!(report["refused"][0]["at"], 2);
        assert!(report["refused"][0]["reason"].as_str().unwrap().contains(reason), "{report}");
    }
}

#[test]
fn a_refused_file_exits_0_and_a_missing_one_1() {
    let repo = repo();
    assert!(report(&repo, "none")["refusal"].as_str().unwrap().contains("is no list"));
    assert!(report(&repo, "[]").get("refusal").is_none());
    for text in ["- a", "a: [", "findings: []", "taxonomy: sha256:00\nfindings: []"] {
        let output = repo.write("sweep.yml", text).run(&["sweep", "report", "sweep.yml"]);
        assert!(output.status == 0 && output.stdout.starts_with("The file is refused"), "{output}");
    }
    assert_eq!(repo.run(&["sweep", "report", "gone.yml"]).status, 1);
}
