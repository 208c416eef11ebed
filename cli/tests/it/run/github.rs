use std::os::unix::fs::PermissionsExt;
use std::{env, fs};

use serde_json::json;

use super::*;

/// A project whose `origin` is a folder, and a desk that holds the scripted `gh` and its replies.
fn hosted() -> (Repo, Repo) {
    let (repo, desk) = (project("board: github\n"), Repo::empty());
    desk.write("gh", include_str!("gh.sh")).write("checks", "[]");
    fs::set_permissions(desk.root().join("gh"), fs::Permissions::from_mode(0o755)).unwrap();
    let origin = desk.root().join("origin");
    repo.git(&["clone", "-q", "--bare", ".", origin.as_str()]);
    repo.git(&["remote", "add", "origin", origin.as_str()]);
    with_gh(&repo, &desk, "claim --issue 1 --branch b1 f");
    (repo, desk)
}

fn with_gh(repo: &Repo, desk: &Repo, words: &str) -> String {
    let path = format!("{}:{}", desk.root(), env::var("PATH").unwrap());
    let mut command = repo.command(&["run"]);
    let output =
        repo.output(command.args(words.split(' ')).env("PATH", path).env("DESK", desk.root()));
    assert!(!output.stderr.contains("error"), "{output}");
    output.stdout
}

#[test]
fn the_board_goes_through_gh() {
    let (repo, desk) = hosted();
    let run = |words| with_gh(&repo, &desk, words);
    assert_eq!(run("board list"), "#1 One [milestone v1] [bug]\n#2 Two [@octocat]\n");
    assert_eq!(run("board show 1"), "# One\n\nText\n\nComment by octocat:\nYes\n");
    assert_eq!([run("board take 1"), run("board comment 1 hi")], ["Recorded.\n"; 2]);
    let commit = build(&repo, 1, "f");
    assert_eq!(run("board propose --issue 1 --branch b1"), "41\n");
    assert!(repo.git(&["ls-remote", "origin", "b1"]).starts_with(&commit));
    for (bucket, expected) in
        [("pending", "PENDING\n"), ("skipping", "PASS\n"), ("cancel", "FAIL lint\n")]
    {
        desk.write("checks", json!([{"name": "lint", "bucket": bucket}]).to_string());
        assert_eq!(run("board checks --issue 1"), expected);
    }
    desk.remove("checks");
    assert_eq!(run("board checks --issue 1"), "PENDING\n");

    repo.git(&["remote", "set-url", "origin", "git@git.example.com:fork/shop.git"]);
    for words in ["board label 1 a", "board milestone 1 v2", "board close 1"] {
        assert_eq!(run(words), "Recorded.\n");
    }
    assert!(desk.read("calls").ends_with("git.example.com/fork/shop issue close 1\n"));
}

#[test]
fn a_pull_request_is_enqueued_once_and_then_lands_or_is_ejected() {
    let (repo, desk) = hosted();
    let commit = approve(&repo, 1, "f");
    let integrate = |state: &str, is_queued: bool| {
        let merged = (state == "MERGED").then(|| json!({"oid": commit}));
        let pull = json!({
            "state": state, "headRefOid": commit, "mergeable": "MERGEABLE",
            "isInMergeQueue": is_queued, "autoMergeRequest": null, "mergeCommit": merged,
        });
        with_gh(&repo, desk.write("pull", pull.to_string()), "integrate --seconds 0")
    };
    let enqueued = || desk.read("calls").matches(&format!("--match-head-commit {commit}")).count();
    assert!(integrate("OPEN", false).contains("LEFT: #1 in the merge queue"));
    assert!(integrate("OPEN", true).contains("LEFT: #1 in the merge queue"));
    assert!(integrate("OPEN", false).contains("#1 ejected: the merge queue"));
    assert_eq!(enqueued(), 1);

    ok(&repo, "rule --issue 1 merge");
    desk.write("draft", "");
    assert!(
        integrate("OPEN", false).contains("#1 ejected: `gh pr merge` failed: is still a draft")
    );
    desk.remove("draft");

    ok(&repo, "rule --issue 1 merge");
    integrate("OPEN", false);
    repo.git(&["push", "-q", "origin", "b1:main"]);
    assert!(integrate("MERGED", false).starts_with(&format!("MERGED: #1 {commit}")));
    assert_eq!((enqueued(), repo.read("f")), (3, "1\n".into()));
}

#[test]
fn nothing_merges_before_its_checks_pass_or_after_it_is_dropped() {
    let (repo, desk) = hosted();
    let commit = approve(&repo, 1, "f");
    let stand = |auto: Value| {
        let pull = json!({"state": "OPEN", "headRefOid": commit, "isInMergeQueue": !auto.is_null(), "autoMergeRequest": auto});
        desk.write("pull", pull.to_string())
    };
    for (bucket, expected) in [("pending", "in the merge queue"), ("fail", "ejected: lint failed")]
    {
        stand(Value::Null).write("checks", json!([{"name": "lint", "bucket": bucket}]).to_string());
        assert!(with_gh(&repo, &desk, "integrate --seconds 0").contains(expected));
    }
    assert!(!desk.read("calls").contains("pr merge"));
    ok(&repo, "rule --issue 1 merge");
    with_gh(&repo, stand(json!({})), "rule --issue 1 drop");
    assert!(
        desk.read("calls").contains("--disable-auto") && desk.read("calls").contains("dequeue")
    );
}
