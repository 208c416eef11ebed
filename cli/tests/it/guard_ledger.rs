//! The ledger guard.

use crate::guard::{LEDGER, OLD_ROW, OVERVIEW, branched, commit, fails, passes, resave};
use crate::support::Repo;

const ROW: &str = "| 2026-02-01 | PAY-1 | Charges | `src/lib.rs` |\n";

fn add_row(repo: &Repo, row: &str) {
    repo.replace(LEDGER, "---|\n", &format!("---|\n{row}"));
}

#[test]
fn a_touched_area_needs_a_row_however_far_the_change_has_got() {
    let repo = branched();
    repo.write("README.md", "No area owns this.\n");
    passes(&repo, "ledger");
    repo.write("src/é b.rs", "");
    fails(&repo, "ledger", "`src/é b.rs` changed, and this ledger has no new row");
    repo.git(&["add", "-A"]);
    fails(&repo, "ledger", "no new row");
    commit(&repo);
    fails(&repo, "ledger", "no new row");
    assert_eq!(repo.run(&["guard", "ledger", "--base", "HEAD"]).status, 0);
    add_row(&repo, ROW);
    passes(&repo, "ledger");
}

#[test]
fn a_file_that_leaves_an_area_touches_it() {
    let repo = branched();
    repo.git(&["mv", "src/lib.rs", "lib.rs"]);
    fails(&repo, "ledger", "`src/lib.rs` changed");
}

#[test]
fn what_the_default_branch_gained_since_is_not_the_branchs_work() {
    let repo = branched();
    repo.git(&["checkout", "-q", "main"]);
    add_row(repo.write("src/a.rs", ""), ROW);
    commit(&repo);
    repo.git(&["checkout", "-q", "work"]);
    passes(&repo, "ledger");
}

#[test]
fn a_commit_is_judged_by_what_is_staged() {
    let repo = branched();
    let in_hook =
        || repo.output(repo.command(&["guard", "ledger"]).env("GIT_INDEX_FILE", ".git/index"));
    repo.write("src/lib.rs", "fn a() {}\n");
    assert_eq!(in_hook().status, 0);
    repo.git(&["add", "src"]);
    assert!(in_hook().stdout.contains("no new row"));
    add_row(&repo, ROW);
    assert!(in_hook().stdout.contains("not staged"));
    repo.git(&["add", LEDGER]);
    assert_eq!(in_hook().status, 0);
}

#[test]
fn every_source_folder_needs_an_owner_with_a_ledger() {
    let repo = branched();
    repo.write("assets/logo.svg", "");
    passes(&repo, "ledger");
    repo.write("tools/a/run.py", "");
    fails(&repo, "ledger", "`tools` has no owner");
    add_row(repo.replace(OVERVIEW, "src/**", "src/**, tools/a/**"), ROW);
    passes(&repo, "ledger");
    repo.remove(LEDGER);
    fails(&repo, "ledger", "has no ledger");
    fails(&repo, "ledger", "this ledger is gone");
}

#[test]
fn a_new_row_needs_a_date_a_known_identifier_and_a_path() {
    let repo = branched();
    add_row(&repo, ROW);
    let text = repo.read(LEDGER);
    let with = |from, to| repo.write(LEDGER, &text).replace(LEDGER, from, to);
    fails(with("2026-02-01", "2026-02-30"), "ledger", "for its date");
    fails(with("2026-02-01", "2926-02-01"), "ledger", "in the future");
    fails(with("PAY-1", "PAY-10"), "ledger", "`PAY-10` is no known identifier");
    fails(with("PAY-1", ""), "ledger", "no identifier");
    fails(with("Charges", ""), "ledger", "what landed");
    fails(with("src/lib.rs", "src/gone.rs"), "ledger", "no path that resolves");
    fails(with("`src/lib.rs`", "[a](gone.rs)"), "ledger", "no path that resolves");
    fails(with("`src/lib.rs`", "`a | b`"), "ledger", "more cells");
    passes(with("PAY-1", "pay-2, `H-src`"), "ledger");
    passes(with("`src/lib.rs`", "[a](../../../src/lib.rs)"), "ledger");
    passes(with("`src/lib.rs`", "See src/lib.rs:3."), "ledger");
}

#[test]
fn old_rows_stay_as_they_are_and_come_last() {
    let repo = branched();
    let text = repo.read(LEDGER);
    let with = |from, to| repo.write(LEDGER, &text).replace(LEDGER, from, to);
    fails(with("opens", "is done"), "ledger", "changed or removed");
    fails(with("opens", "~~opens~~"), "ledger", "changed or removed");
    fails(with(OLD_ROW, ""), "ledger", "changed or removed");
    fails(repo.write(LEDGER, &text).append(LEDGER, ROW), "ledger", "below an old one");
    add_row(repo.write(LEDGER, &text).write("src/a.rs", ""), ROW);
    resave(&repo, LEDGER);
    passes(&repo, "ledger");
    repo.git(&["mv", "docs/areas/src", "docs/areas/core"]);
    passes(&repo, "ledger");
    fails(
        repo.replace("docs/areas/core/ledger.md", "opens", "ends"),
        "ledger",
        "changed or removed",
    );
}

#[test]
fn a_claimed_number_has_to_equal_its_measurement() {
    let repo = branched();
    let measure = |command: &str| {
        let text =
            format!("version: 1\nmeasurements:\n  tests: {{command: '{command}', timeout: 5}}\n");
        repo.write(".headwater/harness.yml", text)
    };
    add_row(&repo, &ROW.replace("Charges", "Adds 3 tests for PAY-1 tests, and fix 2 tests"));
    passes(&repo, "ledger");
    add_row(&repo, &ROW.replace("Charges", "All 1,204 Tests pass"));
    fails(&repo, "ledger", "no measurement is configured");
    fails(measure("echo 1203"), "ledger", "claims 1204 tests, but the measurement gives 1203");
    fails(measure("echo 1204; exit 1"), "ledger", "cannot be measured");
    fails(measure("echo 1204 of 1300"), "ledger", "exactly one number");
    passes(measure("echo 7; echo 1204 passed"), "ledger");
    add_row(&repo, &ROW.replace("Charges", "Green (tests: 1205)"));
    fails(&repo, "ledger", "claims 1205 tests");
    passes(measure("echo 1205"), "ledger");
}

#[test]
fn a_hook_sees_a_root_below_the_top_of_a_linked_worktree() {
    let (repo, inner) = (Repo::empty(), branched());
    for path in inner.git(&["ls-files"]).lines() {
        repo.write(&format!("shop/{path}"), inner.read(path));
    }
    repo.git(&["init", "-q", "-b", "main"]);
    commit(&repo);
    repo.git(&["worktree", "add", "-q", "linked"]);
    repo.write("linked/shop/src/a.rs", "").git(&["-C", "linked", "add", "-A"]);
    let own = repo.root().join(".git/worktrees/linked");
    let mut hook = repo.command(&["guard", "ledger", "--root", "linked/shop"]);
    let output = repo.output(hook.env("GIT_DIR", &own).env("GIT_INDEX_FILE", own.join("index")));
    assert!(output.stdout.contains("`src/a.rs` changed"), "{output}");
}
