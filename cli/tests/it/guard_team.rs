//! The harness as it is installed, under parallel work, bots and plans.
#![cfg(unix)]

use crate::guard::{fails, passes};
use crate::support::{Repo, ok, shell};

const LEDGER: &str = "docs/harness/areas/crates-a/ledger.md";
const CONFIG: &str = ".headwater/harness.yml";

/// Two packages, on the branch `work`.
fn installed() -> Repo {
    let repo = Repo::empty();
    repo.git(&["init", "-q", "-b", "main"]);
    for name in ["a", "b"] {
        repo.write(&format!("crates/{name}/Cargo.toml"), format!("[package]\nname = \"{name}\"\n"));
        repo.write(&format!("crates/{name}/src/lib.rs"), "");
    }
    repo.write("docs/a.md", "# A\n").ok(&["init"]);
    repo.ok(&["install", "harness"]);
    ok(shell(&repo, "git add -A && git commit -qm Start && git checkout -qb work"));
    repo
}

#[test]
fn two_branches_that_pass_still_pass_when_merged_either_way() {
    let repo = installed();
    ok(shell(
        &repo,
        r##"set -e
        for name in one two; do
            git checkout -qb $name main
            echo "[$name]" >crates/a/$name.toml
            headwater new guide --title $name
            headwater ledger "Adds $name | more" --id '#7'
            git add -A && git commit -qm $name
        done
        git checkout -q main && git merge -q one
        git checkout -qb other two && git merge -q --no-edit main && headwater guard
        git checkout -q main && git merge -q --no-edit two && headwater guard"##,
    ));
    assert_eq!(repo.read(LEDGER).matches("| Adds ").count(), 2);
    assert!(!repo.read("docs/harness/areas/crates-b/ledger.md").contains("Adds"));
}

#[test]
fn bots_reverts_and_chosen_paths_need_no_row() {
    let repo = installed();
    repo.append("crates/a/Cargo.toml", "# Bumped.\n");
    assert_eq!(shell(&repo, "git commit -qam Bump").status, 1);
    ok(shell(&repo, "git commit -qam Bump --author 'renovate[bot] <bot@example.com>'"));
    passes(&repo, "ledger");

    repo.write("crates/a/src/lib.rs", "fn a() {}\n").ok(&["ledger", "Adds a"]);
    ok(shell(&repo, "git commit -qam A && git branch -f main && git revert --no-edit HEAD"));
    passes(&repo, "ledger");
    fails(repo.replace(CONFIG, "reverts: true", "reverts: false"), "ledger", "changed or removed");
    repo.replace(CONFIG, "reverts: false", "reverts: true").write("crates/b/x.lock", "");
    fails(&repo, "ledger", "x.lock");
    passes(repo.replace(CONFIG, "paths: []", "paths: ['**/*.lock']"), "ledger");
    passes(repo.replace(CONFIG, "'**/*.lock'", "./crates/b/"), "ledger");
}

#[test]
fn a_fresh_harness_is_proven_covers_nothing_and_says_what_it_did_not_judge() {
    let repo = installed();
    assert!(repo.ok(&["prove"]).ends_with("5 of 5 proven\n"));
    assert!(repo.ok(&["prove", "map"]).contains("the-map-goes-stale"));
    assert!(repo.ok(&["guard"]).contains("nothing to judge: hazards, local."));
    assert!(!repo.ok(&["route", "change crates/a/src/lib.rs"]).contains("governs crates"));
    let coverage = || repo.json(&["coverage", "--json"]).to_string();
    let before = coverage();
    repo.replace("docs/harness/areas/crates-a/overview.md", "No design is locked.", "It adds.");
    assert_ne!(coverage(), before);
    repo.write(CONFIG, "version: 1\nguards: []\n").refuses(&["guard"], "no guard is switched on");
}

#[test]
fn the_constitution_keeps_its_limits() {
    let (repo, path) = (installed(), ".headwater/constitution.md");
    fails(repo.append(path, &"1. More.\n".repeat(5)), "map", "11 rules, and may have 10");
    fails(repo.write(path, "- Long.".repeat(400)), "map", "bytes, and may have 2400");
    fails(repo.remove(path), "map", "cannot run");
}

#[test]
fn a_child_has_its_contract_keeps_to_its_cut_and_stays_off_the_default_branch() {
    let repo = installed();
    repo.ok(&["new", "child_plan", "--title", "Add"]);
    repo.replace("docs/harness/children/add.md", "each in a code span.", "`crates/a`");
    repo.write("crates/a/x.toml", "").write("crates/b/x.toml", "");
    let report = repo.run(&["guard", "plan"]).stdout;
    assert_eq!(report.matches("outside the cut").count(), 1, "{report}");
    assert!(report.contains("crates/b/x.toml") && !report.contains("contract"), "{report}");

    repo.append(".git/hooks/pre-push", "cat >.git/refs-seen\n");
    ok(shell(
        &repo,
        "git init -q --bare .git/o && git remote add origin .git/o && git push -q origin work",
    ));
    assert!(repo.read(".git/refs-seen").starts_with("refs/heads/work "));
    for push in ["git push origin HEAD:main", "CLAUDECODE=1 git push origin main"] {
        assert!(shell(&repo, push).stderr.contains("only a person"), "{push}");
    }
    ok(shell(
        &repo,
        "unset CLAUDECODE CODEX_THREAD_ID COPILOT_CLI CURSOR_AGENT; git push -q origin main",
    ));
}

#[test]
fn a_picture_says_what_where_and_when() {
    let repo = installed();
    repo.write("crates/a/shot.png", "").ok(&["ledger", "Draws", "--proof", "SHOT"]);
    fails(
        repo.replace(LEDGER, "SHOT", "[The cart](/crates/a/shot.png)"),
        "ledger",
        "what, where and when",
    );
    passes(repo.replace(LEDGER, "shot.png)", "shot.png), on staging, 2026-03-01"), "ledger");
}

#[test]
fn a_guard_may_not_list_its_files() {
    let repo = installed();
    ["a", "b", "c", "d"].iter().for_each(|it| _ = repo.write(&format!("sql/{it}.txt"), ""));
    let mutation = "{guard: g, file: g.sh, find: a, replace: b, witness: c, witness_files: [g.sh]}";
    repo.append(CONFIG, &format!("prove: {{mutations: {{m: {mutation}}}}}\n"));
    fails(
        repo.write("g.sh", "lint sql/a.txt sql/b.txt sql/c.txt"),
        "reach",
        "leaves out `sql/d.txt`",
    );
    passes(repo.write("g.sh", "lint sql/*.txt"), "reach");
}

#[test]
fn the_map_comes_first_and_an_areas_documents_before_its_code() {
    let repo = installed();
    let is_denied = |tool: &str, path: &str| {
        let event = serde_json::json!({"session_id": "s", "tool_name": tool, "tool_input": {"file_path": path}});
        ok(shell(&repo, &format!("echo '{event}' | headwater orient hook claude-code")))
            .contains("deny")
    };
    let code = "crates/a/src/lib.rs";
    for page in [
        "inventory",
        "hazards",
        "map",
        "inventory",
        "hazards",
        "areas/crates-a/overview",
        "areas/crates-a/ledger",
    ] {
        assert!(is_denied("Read", code) && is_denied("Edit", code), "{page}");
        assert!(!is_denied("Read", &format!("docs/harness/{page}.md")));
    }
    assert!(!is_denied("Edit", code) && is_denied("Write", "crates/b/src/new.rs"));
}
