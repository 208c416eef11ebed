//! `headwater change`, and the rules that need its manifest.

use serde_json::{Value, json};

use crate::support::Repo;

const OLD: &str = "docs/decisions/0001-daily-fines.md";
const LOANS: &str = "docs/specs/loans.md";

fn committed(repo: Repo) -> Repo {
    repo.git(&["init", "-q"]);
    repo.commit_all("Before");
    repo
}

/// The JSON report against `HEAD`. `flags` go to both verbs, and `verified` to `change`.
fn report(repo: &Repo, flags: &[&str], verified: &[&str]) -> Value {
    let out = Repo::empty();
    let recorded = repo.run(&[&["change", "HEAD", out.root().as_str()], flags, verified].concat());
    assert_eq!(recorded.status, 0, "{recorded}");
    repo.json(&[&["check", "--json", "--change", recorded.stdout.trim()], flags].concat())
}

fn fixable(report: &Value) -> Vec<(&str, bool)> {
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|it| (it["rule"].as_str().unwrap(), it["fixable"] == true)).collect()
}

#[test]
fn a_state_cannot_go_back_even_under_a_new_name() {
    let repo = committed(Repo::library());
    repo.replace(LOANS, "status: active", "status: draft");
    repo.git(&["mv", LOANS, "docs/specs/prêts et retours.md"]);
    assert!(
        fixable(&report(&repo, &[], &[])).contains(&("lifecycle.transition.not_permitted", false))
    );
}

#[test]
fn a_retained_record_cannot_be_deleted() {
    let repo = committed(Repo::library());
    repo.remove(OLD);
    assert!(
        fixable(&report(&repo, &[], &[])).contains(&("lifecycle.deletion.not_permitted", false))
    );
}

#[test]
fn only_a_rereading_makes_a_suspect_edge_fixable() {
    let repo = committed(Repo::library());
    repo.append("src/loans/renewal.py", "# changed\n").append(LOANS, "\nAn edit.\n");
    let verdict =
        |verified| fixable(&report(&repo, &[], verified)) == [("relation.target.suspect", true)];
    assert!(!verdict(&[]));
    assert!(verdict(&["--verified", LOANS]));
    assert!(verdict(&["--verified", "LIB-SPEC-loans"]));
    assert!(verdict(&["--verified-edge", LOANS, "src/loans/checkout.py"]));
    repo.git(&["commit", "-qam", "unnoticed"]);
    assert!(!verdict(&["--verified", LOANS]));
}

#[test]
fn the_root_may_lie_below_the_top_of_the_checkout() {
    let (library, repo) = (Repo::library(), Repo::empty());
    std::fs::rename(library.root(), repo.root().join("service")).unwrap();
    let repo = committed(repo);
    repo.replace(&format!("service/{LOANS}"), "status: active", "status: draft")
        .write("docs/a.md", "");
    let report = report(&repo, &["--root", "service"], &["--verified-edge", LOANS, "src/none"]);
    assert!(fixable(&report).contains(&("lifecycle.transition.not_permitted", false)));
    assert_eq!(report["change"]["unmatched"], json!(["../docs/a.md"]));
    assert_eq!(report["change"]["unstated"], json!([{"document": LOANS, "target": "src/none"}]));
}

#[test]
fn refusals_name_their_cause() {
    let (repo, out) = (Repo::library(), Repo::empty());
    let out = out.root().as_str();
    repo.refuses(&["change", "HEAD", out], "inside a git checkout");
    let repo = committed(repo);
    repo.refuses(&["change", "nowhere", out], "no revision `nowhere`");
    let slip = repo.run(&["change", "HEAD", out, "--verified", "LIB-SPEC-lons"]);
    assert!(slip.stderr.contains("did you mean `LIB-SPEC-loans`?"), "{slip}");
    let twice = ["change", "HEAD", out, "--verified", OLD, "--verified", OLD];
    repo.refuses(&twice, "twice");
    repo.write("manifest", "headwater change 1\r\n\r\nadded\ta\r\nprior\t./a\tb\r\n");
    repo.refuses(&["check", "--change", "manifest"], "manifest:4:1");
}

#[test]
fn only_an_earlier_manifest_is_overwritten() {
    let repo = committed(Repo::library());
    repo.append(LOANS, "More.\n");
    let record = |out: &Repo| repo.run(&["change", "HEAD", out.root().as_str()]).status;
    for path in ["manifest", "prior/1"] {
        let out = Repo::empty();
        assert_eq!((record(out.write(path, "mine")), out.read(path)), (1, "mine".to_owned()));
        assert_eq!([record(out.remove(path)), record(&out)], [0, 0]);
    }
}
