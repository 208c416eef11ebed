use serde_json::{Value, json};

use crate::support::Repo;

fn explain(repo: &Repo, target: &str) -> Value {
    repo.json(&["explain", target, "--json"])
}

/// Each half as `relation target governs`.
fn related(repo: &Repo, target: &str) -> Vec<String> {
    let line = |it: &Value| format!("{} {} {}", it["relation"], it["target"], it["governs"]);
    let explanation = explain(repo, target);
    explanation["related"].as_array().unwrap().iter().map(|it| line(it).replace('"', "")).collect()
}

#[test]
fn every_half_reads_from_the_explained_document() {
    let repo = Repo::library();
    let old = [
        "superseded_by LIB-DEC-0002 target",
        "superseded_by docs/decisions/0002-no-fines.md target",
    ];
    assert_eq!(related(&repo, "LIB-DEC-0001"), old);
    let new = [
        "supersedes LIB-DEC-0001 source",
        "supersedes docs/decisions/0001-daily-fines.md source",
        "implemented_by docs/specs/loans.md source",
    ];
    assert_eq!(related(&repo, "LIB-DEC-0002"), new);
    let text = repo.run(&["explain", "LIB-DEC-0001"]).stdout;
    assert!(text.contains("state           superseded\n"), "{text}");
    assert_eq!(explain(&repo, "LIB-DEC-0001")["state"], "superseded");
    assert_eq!(text.matches("superseded_by").count(), 1, "{text}");
}

#[test]
fn every_spelling_of_a_target_gives_one_answer() {
    let repo = Repo::library();
    let expected = explain(&repo, "LIB-SPEC-holds");
    assert_eq!(expected["kind"], "specification");
    let absolute = repo.root().join("docs/specs/holds.md");
    for target in ["docs/specs/holds.md", "./src/../docs//specs/holds.md", absolute.as_str()] {
        assert_eq!(explain(&repo, target), expected, "{target}");
    }
}

#[test]
fn cutting_the_paths_changes_no_count() {
    let repo = Repo::library();
    let loans = repo.json(&["explain", "LIB-SPEC-loans", "--json", "--paths-at-most", "1"]);
    let member =
        json!({"pattern": "src/loans/**", "matched": 2, "paths": ["src/loans/checkout.py"]});
    assert_eq!(loans["related"][1]["reach"], json!({"total": 2, "members": [member]}));
    assert_eq!(loans["governed_entries"], 2);
    assert_eq!(explain(&repo, "LIB-DEC-0001").get("governed_entries"), None);
}

#[test]
fn a_declared_cue_replaces_the_summary() {
    let repo = Repo::library();
    let half = || explain(&repo, "LIB-SPEC-loans")["related"][0].clone();
    assert_eq!(half()["cue"], explain(&repo, "LIB-DEC-0002")["summary"]);
    assert_eq!(half()["cue_is_declared"], false);
    repo.replace("docs/specs/loans.md", "LIB-DEC-0002", "[{to: LIB-DEC-0002, cue: Why}]");
    assert_eq!(half()["cue"], "Why");
    assert_eq!(half()["cue_is_declared"], true);
}

#[test]
fn a_file_that_is_no_document_has_no_kind() {
    let repo = Repo::library();
    for path in ["docs/loose.md", "docs/scratch/idea.md", "docs/specs/plan.png"] {
        let explanation = explain(repo.write(path, "text"), path);
        assert_eq!((explanation.get("kind"), &explanation["related"]), (None, &json!([])));
    }
}

#[track_caller]
fn assert_refused(repo: &Repo, target: &str, reason: &str) {
    repo.refuses(&["explain", target, "--json"], reason);
}

#[test]
fn a_refusal_gives_the_reason_and_the_nearest_match() {
    let repo = Repo::library();
    let free = "is a path of this corpus, with no document written there yet";
    assert_refused(&repo, "docs/specs/new/barcodes.md", free);
    assert_refused(&repo, "docs/specs/hold.md", "did you mean `docs/specs/holds.md`?");
    assert_refused(&repo, "LIB-SPEC-hold", "did you mean `LIB-SPEC-holds`?");
    assert_refused(&repo, "docs/scratch/new.md", "excludes it");
    assert_refused(&repo, "docs/specs", "is a folder");
    assert_refused(&repo, "scr/holds.py", "did you mean `src/holds.py`?");
    assert_refused(&repo, "../elsewhere.md", "outside the repository");
    assert_eq!(repo.run(&["explain", "LIB-SPEC-holds", "--paths-at-most", "1"]).status, 1);
}

#[cfg(unix)]
#[test]
fn a_link_is_refused() {
    let repo = Repo::library();
    std::os::unix::fs::symlink("specs", repo.root().join("docs/alias")).unwrap();
    assert_refused(&repo, "docs/alias", "is a symbolic link");
    assert_refused(&repo, "docs/alias/holds.md", "behind the symbolic link `docs/alias`");
}

#[test]
fn a_name_that_leads_nowhere_gets_the_document_that_was_meant() {
    let repo = Repo::library();
    for (line, meant) in [
        ("explain lib-dec-2", "LIB-DEC-0002"),
        ("graph LIB-DEC-2", "LIB-DEC-0002"),
        ("mv LIB-DEC-2 a.md", "LIB-DEC-0002"),
        ("explain 0002-no-fines.md", "docs/decisions/0002-no-fines.md"),
        ("graph docs/specs/hold.md", "docs/specs/holds.md"),
    ] {
        let output = repo.run(&Vec::from_iter(line.split(' ')));
        assert!(output.stderr.contains(&format!("did you mean `{meant}`?")), "{line}\n{output}");
    }
    assert!(repo.run(&["graph", "src"]).stdout.contains("LIB-SPEC-holds"));
}

#[test]
fn a_slip_in_front_matter_is_never_blamed_on_what_names_the_document() {
    let repo = Repo::library();
    repo.replace("docs/decisions/0002-no-fines.md", "title: Pause", "title: Fines: pause");
    let cause = "0002-no-fines.md, whose front matter cannot be read";
    assert!(repo.run(&["explain", "LIB-DEC-0002"]).stderr.contains(cause));
    let report = repo.json(&["check", "--json"]);
    let findings = report["findings"].as_array().unwrap();
    for rule in ["identifier.claim.stale", "relation.target.unresolved"] {
        let finding = findings.iter().find(|it| it["rule"] == rule).unwrap();
        assert!(finding["message"].as_str().unwrap().contains(cause), "{finding}");
    }
}
