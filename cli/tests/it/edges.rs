//! `link`, `supersede` and `verify`.

use serde_json::json;

use crate::support::{NOW, Repo};

const PACKAGE: &str = ".headwater/packages/shop/taxonomy.yml";
const SUCCESSION: &str = "  supersedes:
    {family: succession, from: [decision], to: [decision], created_by: author,
     inverse: superseded_by, reciprocal: required, on_target: {set_state: superseded}}
  governs:";

/// Decisions `a` and `b` in force, the draft `c`, and a specification with no edges.
fn shop() -> Repo {
    let repo = Repo::fixture("example");
    repo.remove("docs/decisions/integer-cents.md").remove("docs/specs/refunds.md");
    let live = "      - {value: accepted, role: live}\n";
    let states = format!("{live}      - {{value: superseded, role: terminal-retained}}\n");
    repo.replace(PACKAGE, live, &states).replace(PACKAGE, "  governs:", SUCCESSION);
    repo.replace(PACKAGE, "In force.\n", "In force.\n      superseded: Replaced.\n");
    let dates = "facets:
  since: {role: state_entered, type: date, required: false, volatility: mutable}\n";
    repo.replace(PACKAGE, "facets:\n", dates);
    says(&repo, "taxonomy resolve");
    for (path, id, state) in [
        ("decisions/a", "DEC-a", "accepted"),
        ("decisions/b", "DEC-b", "accepted"),
        ("decisions/c", "DEC-c", "draft"),
        ("specs/pay", "SPEC-pay", "accepted"),
    ] {
        let facets = format!("id: SHOP-{id}\ntitle: {id}\nsummary: How {path} is paid for.");
        repo.write(&format!("docs/{path}.md"), format!("---\n{facets}\nstatus: {state}\n---\n"));
    }
    repo
}

#[track_caller]
fn says(repo: &Repo, line: &str) -> String {
    repo.ok(&line.split(' ').collect::<Vec<_>>())
}

#[track_caller]
fn refuses(repo: &Repo, line: &str, words: &str) {
    repo.refuses(&line.split(' ').collect::<Vec<_>>(), words);
}

#[test]
fn a_folder_is_stamped_as_a_glob_and_linking_again_keeps_the_stamp() {
    let repo = shop();
    says(&repo, "link docs/specs/pay.md governs src/ --cue #1:money");
    let linked = repo.read("docs/specs/pay.md");
    assert!(linked.contains("src/**") && linked.contains("#1:money"), "{linked}");
    repo.append("src/refunds.py", "MORE = 1\n");
    assert!(says(&repo, "link SHOP-SPEC-pay governs src").starts_with("Already linked"));
    assert_eq!(repo.read("docs/specs/pay.md"), linked);
    assert!(says(&repo, "check").contains("`headwater verify SHOP-SPEC-pay 'src/**'`"));
}

#[test]
fn an_edge_that_can_hold_no_stamp_says_why() {
    for (target, why) in [("docs", "it matches this document"), ("build", "that git would keep")] {
        let repo = shop();
        repo.write(".gitignore", "build").write("build/a", "");
        assert!(says(&repo, &format!("link SHOP-SPEC-pay governs {target}")).contains(why));
        assert!(says(&repo, "verify SHOP-SPEC-pay").contains(why));
        assert!(!repo.read("docs/specs/pay.md").contains("verified_revision"));
    }
}

#[test]
fn a_bad_edge_is_refused_and_nothing_is_written() {
    let repo = shop();
    let before = repo.read("docs/specs/pay.md");
    refuses(&repo, "link SHOP-SPEC-pya governs src", "did you mean `SHOP-SPEC-pay`");
    refuses(&repo, "link SHOP-SPEC-pay govern src", "did you mean `governs`");
    refuses(&repo, "link SHOP-SPEC-pay governs src/refund.py", "src/refunds.py");
    refuses(&repo, "link SHOP-SPEC-pay supersedes SHOP-DEC-a", "cannot start at");
    refuses(&repo, "link SHOP-DEC-a supersedes src/refunds.py", "for code, use `governs`");
    refuses(&repo, "link SHOP-SPEC-pay governs src --cue=", "the cue is blank");
    refuses(&repo, "link SHOP-DEC-a superseded_by SHOP-DEC-b", "headwater supersede");
    assert_eq!(repo.read("docs/specs/pay.md"), before);
}

#[test]
fn superseding_writes_both_halves_the_state_and_the_date_once() {
    let repo = shop();
    says(&repo, &format!("supersede SHOP-DEC-a SHOP-DEC-b --now {NOW}"));
    let old = repo.read("docs/decisions/a.md");
    for line in ["status: superseded", "since: 2026-03-01", "superseded_by:"] {
        assert!(old.contains(line), "{old}");
    }
    assert!(repo.read("docs/decisions/b.md").contains("SHOP-DEC-a"));
    says(&repo, "supersede SHOP-DEC-a SHOP-DEC-b --now 2026-04-01");
    assert_eq!(repo.read("docs/decisions/a.md"), old);

    assert!(says(&repo, "supersede SHOP-DEC-b SHOP-DEC-c").contains("still `draft`"));
    assert!(repo.read("docs/decisions/b.md").contains("status: accepted"));
    refuses(&repo, "supersede SHOP-DEC-c SHOP-DEC-a", "cycle");
}

#[test]
fn a_successor_that_was_given_up_retires_nothing() {
    let repo = shop();
    says(&repo, "supersede SHOP-DEC-a SHOP-DEC-c");
    let dated = |state| format!("status: {state}\nsince: 2026-01-01");
    repo.replace("docs/decisions/a.md", "status: accepted", &dated("accepted"));
    repo.replace("docs/decisions/c.md", "status: draft", &dated("superseded"));
    refuses(&repo, "supersede SHOP-DEC-a SHOP-DEC-c", "cannot replace");
    assert!(says(&repo, "check --fix").contains("so remove that edge"));
    assert!(repo.read("docs/decisions/a.md").contains("status: accepted"));
}

#[test]
fn superseding_tells_of_a_status_that_the_text_still_gives() {
    for (body, is_stale) in [
        ("\n**Status:** Accepted in May\n", true),
        ("\n## Status\n\nAccepted\n", false),
        ("\nStatus: Superseded by b\n", false),
        ("\n```\nStatus: Accepted\n```\n", false),
    ] {
        let repo = shop();
        repo.append("docs/decisions/a.md", body);
        let said = repo.run(&["supersede", "SHOP-DEC-a", "SHOP-DEC-b"]);
        assert_eq!(said.status, 0, "{said}");
        assert_eq!(
            said.stderr.contains("still gives the status `accepted`"),
            is_stale,
            "{body}{said}"
        );
        assert_eq!(repo.read("docs/decisions/a.md").ends_with(body), !body.contains("##"));
    }
}

#[test]
fn verifying_a_list_names_the_files_that_changed() {
    let repo = shop();
    let edge = "relations:\n  governs:\n    - [src/**, pay.toml]\nstatus:";
    repo.replace("docs/specs/pay.md", "status:", edge).write("pay.toml", "");
    repo.git(&["init", "-q"]);
    repo.git(&["commit", "-q", "--allow-empty", "-m", "Start"]);
    says(&repo, "verify SHOP-SPEC-pay");
    repo.append("pay.toml", "a = 1\n").remove(".headwater/readings");
    assert!(says(&repo, "verify SHOP-SPEC-pay").contains("never committed"));

    repo.commit_all("Stamp");
    repo.append("pay.toml", "b = 2\n").write("src/né w.py", "").write("other.py", "");
    let report = repo.json(&["verify", "SHOP-SPEC-pay", "src/refunds.py", "--json"]);
    let changed = json!([
        {"path": "pay.toml", "change": "modified", "symbols": []},
        {"path": "src/né w.py", "change": "added", "symbols": []},
    ]);
    assert_eq!(report["edges"][0]["changed"], changed);
    assert!(says(&repo, "verify SHOP-SPEC-pay").contains("has not changed"));
}
