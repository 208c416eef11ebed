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
