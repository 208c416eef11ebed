//! The frame of `guard`, and the repository that the tests of the record's guards share.

use headwater_queries::check::Rule;

use crate::support::Repo;

pub(crate) const OVERVIEW: &str = "docs/areas/src/overview.md";
pub(crate) const LEDGER: &str = "docs/areas/src/ledger.md";
pub(crate) const HAZARDS: &str = "docs/hazards.md";
pub(crate) const MASTER: &str = "docs/masters/pay.md";
pub(crate) const OLD_ROW: &str = "| 2026-01-05 | H-src | The area opens | `src` |\n";

const TAXONOMY: &str = r#"taxonomy: base
version: 1.0.0
purposes:
  reference: {intent: Say what holds.}
facets:
  title: {role: name, type: string, volatility: stable}
identifier_schemes:
  h: {pattern: "{namespace}-{slug}", namespace: H, allocation: minted-once}
kinds:
  overview: {purpose: reference, identifier: {scheme: h}}
  ledger: {purpose: reference, identifier: {scheme: h}}
  hazards: {purpose: reference, identifier: {scheme: h}}
  master_plan: {purpose: reference, identifier: {scheme: h}}
  child_plan: {purpose: reference, identifier: {scheme: h}}
shelves:
  overviews: {path: docs/areas/*/overview.md, homogeneous: true, kind: overview}
  ledgers: {path: docs/areas/*/ledger.md, homogeneous: true, kind: ledger}
  hazards: {path: docs/hazards.md, homogeneous: true, kind: hazards}
  masters: {path: docs/masters/**, homogeneous: true, kind: master_plan}
  children: {path: docs/children/**, homogeneous: true, kind: child_plan}
anchors:
  code: {resolver: source-tree}
relations:
  governs: {family: governance, from: [overview], to: [code], created_by: author}
  cuts: {family: derivation, from: [child_plan], to: [master_plan], created_by: author, nucleus: to}
"#;

/// One area, a master and an empty hazards list, with no commit yet.
pub(crate) fn uncommitted() -> Repo {
    let repo = Repo::fixture("rule-examples");
    let columns = "| Date | Identifier | What landed | Proof |\n|---|---|---|---|\n";
    let catalog = "| Identifier | Item |\n|---|---|\n| PAY-1 | Charge |\n| PAY-2 | Refund |\n";
    repo.write(".headwater/packages/base/taxonomy.yml", TAXONOMY)
        .write("src/lib.rs", "")
        .write(OVERVIEW, "---\nid: H-src\nrelations:\n  governs: [src/**]\n---\n\nIt pays.\n")
        .write(LEDGER, format!("---\nid: H-log\n---\n\n{columns}{OLD_ROW}"))
        .write(HAZARDS, "---\nid: H-hazards\n---\n\n| Hazard | Cost | Check |\n|---|---|---|\n")
        .write(
            MASTER,
            format!("---\nid: H-pay\n---\n\n## Design\n\nCents.\n\n## Catalog\n\n{catalog}"),
        );
    let resolved = repo.run(&["taxonomy", "resolve"]);
    assert_eq!(resolved.status, 0, "{resolved}");
    repo.git(&["init", "-q", "-b", "main"]);
    repo
}

/// The same, committed to `main`, and on the branch `work`.
pub(crate) fn branched() -> Repo {
    let repo = uncommitted();
    commit(&repo);
    repo.git(&["checkout", "-qb", "work"]);
    repo
}

pub(crate) fn commit(repo: &Repo) {
    repo.git(&["add", "-A"]);
    repo.git(&["commit", "-qm", "Work"]);
}

#[track_caller]
pub(crate) fn passes(repo: &Repo, guard: &str) {
    let output = repo.run(&["guard", guard]);
    assert_eq!(output.status, 0, "{output}");
}

#[track_caller]
pub(crate) fn fails(repo: &Repo, guard: &str, expected: &str) {
    let output = repo.run(&["guard", guard]);
    assert!(output.status == 1 && output.stdout.contains(expected), "no {expected:?} in {output}");
}

/// Rewrites a file as another editor might save it.
pub(crate) fn resave(repo: &Repo, path: &str) {
    let text = repo.read(path).replace("|\n| ", "|\n\n|   ").replace("## Catalog", "## CATALOG");
    repo.write(path, format!("\u{feff}{}", text.replace("| Date", "| date").replace('\n', "\r\n")));
}

#[test]
fn fresh_files_pass_before_and_after_the_first_commit() {
    for repo in [uncommitted(), branched()] {
        let output = repo.run(&["guard", "hazards", "Plan", "ledger"]);
        assert_eq!(
            output.stdout,
            "Guards passed: ledger, plan, hazards. Found nothing to judge: hazards.\n"
        );
    }
}

#[test]
fn every_format_gives_the_finding_and_the_verdict() {
    let repo = branched();
    repo.write("src/a.rs", "");
    for format in ["text", "json", "sarif", "markdown"] {
        let output = repo.run(&["guard", "ledger", "--format", format]);
        assert!(output.status == 1 && output.stdout.contains("has no new row"), "{output}");
    }
    let report = repo.json(&["guard", "ledger", "plan", "--json"]);
    assert_eq!([&report["failed"][0], &report["passed"][0]], ["ledger", "plan"]);
    for rule in Rule::GUARDS {
        assert_eq!(repo.json(&["rule", rule.id(), "--json"])["severity"], "error");
    }
}

#[test]
fn a_guard_without_its_base_fails_closed() {
    let repo = branched();
    let output = repo.run(&["guard", "ledger", "--base", "nowhere"]);
    assert!(output.status == 1 && output.stdout.contains("names no commit"), "{output}");
    repo.git(&["branch", "-m", "main", "stable"]);
    fails(&repo, "ledger", "no branch is known to be the default");
    repo.write(".headwater/harness.yml", "version: 1\nbase: stable\n");
    passes(&repo, "ledger");
    repo.remove(".git");
    fails(&repo, "ledger", "cannot run");
}
