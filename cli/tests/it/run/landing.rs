use serde_json::json;

use super::*;

#[test]
fn each_composition_is_tested_and_what_waits_on_an_ejection_stays() {
    let repo = project("test: '! { test -e p && test -e q; }'\n");
    ok(&repo, "claim --issue 2 --branch b2 q");
    ok(&repo, "claim --issue 3 --branch b3 q");
    ok(&repo, "claim --issue 1 --branch b1 p src");
    for (issue, file) in [(1, "p"), (2, "q"), (3, "r"), (4, "s")] {
        approve(&repo, issue, file);
    }
    repo.git(&["branch", "-f", "b4", "b3"]);
    let block = ok(&repo, "integrate");
    for part in
        ["MERGED: #1 ", "#2 ejected: `!", "#3 waits on 2", "#4 ejected: the branch has moved"]
    {
        assert!(block.contains(part), "{block}");
    }
    accept(&repo, "report integrate", &block);
    assert_eq!(column(&repo, "stage"), json!(["merged", "ejected", "ruled", "ejected"]));
    assert_eq!(repo.git(&["log", "--format=%s"]), "Task 1\nStart\n");
    assert!(ok(&repo, "board list").starts_with("#2 Task 2\n"));
}

#[test]
fn it_rebuilds_before_it_regenerates_and_spares_uncommitted_work() {
    let repo = project("build: cp src/a built\nregenerate: mv built derived\n");
    approve(&repo, 1, "src/a");
    repo.write("src/b", "mine");
    assert!(send(&repo, "integrate", "").stderr.contains("uncommitted changes"));
    assert_eq!(repo.read("src/b"), "mine");
    repo.write("src/b", "");
    assert!(ok(&repo, "integrate").contains("REGENERATED: derived in "));
    assert_eq!(repo.read("derived"), "1\n");
    assert_eq!(ok(&repo, "integrate"), "MERGED: none\nREGENERATED: none\nLEFT: none\n");
}

#[test]
fn the_local_board_tests_a_branch_and_holds_it_to_its_claims() {
    let repo = project("test: '! test -e bad'\n");
    ok(&repo, "claim --issue 3 --branch b3 src");
    for (issue, file, expected) in
        [(1, "good", "PASS"), (2, "bad", "FAIL `! test"), (3, "x", "FAIL it changes x")]
    {
        approve(&repo, issue, file);
        assert!(ok(&repo, &format!("board checks --issue {issue}")).starts_with(expected));
    }
    assert!(ok(&repo, "integrate").contains("#3 ejected: it changes x outside its claims"));
    let untested = project("");
    build(&untested, 1, "f");
    assert!(ok(&untested, "board checks --issue 1").starts_with("NONE"));
}

#[test]
fn two_children_of_one_area_land_with_both_rows_and_a_rebuilt_map() {
    let repo = project("");
    repo.write("src/a.py", "").write("docs/a.md", "# A\n").ok(&["init"]);
    repo.ok(&["install", "harness"]);
    repo.remove(".git/hooks").commit_all("Harness");
    for issue in [1, 2] {
        let adjudication = "VERDICT: BUILD\nFOOTPRINT: x\nDERIVED: none\nFIXTURE: t";
        accept(&repo, &format!("report adjudicate --issue {issue}"), adjudication);
        repo.git(&["checkout", "-qb", &format!("b{issue}"), "main"]);
        repo.write(&format!("src/{issue}.py"), "")
            .write(&format!(".claude/rules/{issue}.md"), "Be brief.\n");
        repo.ok(&["ledger", &format!("Task {issue}")]);
        repo.ok(&["guard", "--fix"]);
        repo.commit_all("Work");
        let commit = repo.git(&["rev-parse", "HEAD"]).trim().to_owned();
        repo.git(&["checkout", "-q", "main"]);
        let block =
            format!("BRANCH: b{issue}\nPR: local\nFIXTURE: t\nPUSHED: {commit}\nEXPLORE: none");
        accept(&repo, &format!("report build --issue {issue}"), &block);
        accept(&repo, &format!("report verify --issue {issue}"), &verdict("PASS", &commit));
        accept(&repo, &format!("report iterate --issue {issue}"), PASS);
        ok(&repo, &format!("rule --issue {issue} merge"));
    }
    let block = ok(&repo, "integrate");
    assert!(block.ends_with("LEFT: none\n"), "{block}");
    assert_eq!(repo.read("docs/harness/areas/src/ledger.md").matches("| Task ").count(), 2);
    repo.ok(&["guard", "--base", "HEAD~2"]);
}
