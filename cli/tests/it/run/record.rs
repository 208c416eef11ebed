use std::process::Stdio;

use serde_json::json;

use super::*;

#[test]
fn of_sixteen_racing_processes_exactly_one_holds_the_claim() {
    let repo = project("");
    (7..=16).for_each(|it| _ = repo.write(&format!(".headwater/issues/{it}.md"), ""));
    repo.commit_all("More");
    let start = |issue: u32| {
        let args = ["run", "claim", "--issue", &issue.to_string(), "--branch", "b", "src/a"];
        repo.command(&args).stdout(Stdio::piped()).spawn().unwrap()
    };
    let racers: Vec<_> = (1..=16).map(start).collect();
    let outputs: Vec<_> = racers.into_iter().map(|it| it.wait_with_output().unwrap()).collect();
    assert!(outputs.iter().all(|it| it.status.success()));
    let winner = 1 + outputs.iter().position(|it| it.stdout == b"CLAIMED\n").unwrap();
    let waiting = format!("WAITS-ON {winner}\n");
    assert_eq!(outputs.iter().filter(|it| it.stdout == waiting.as_bytes()).count(), 15);
    let files: Vec<_> = repo.root().join(FOLDER).join("claims").read_dir().unwrap().collect();
    let claim = std::fs::read(files[0].as_ref().unwrap().path()).unwrap();
    assert_eq!(
        (files.len(), &serde_json::from_slice::<Value>(&claim).unwrap()["issue"]),
        (1, &json!(winner))
    );
}

#[test]
fn a_folder_overlaps_its_files_and_crossed_claims_do_not_deadlock() {
    let repo = project("");
    assert_eq!(ok(&repo, "claim --issue 1 --branch b1 ./src/"), "CLAIMED\n");
    assert_eq!(ok(&repo, "claim --issue 2 --branch b2 src2 docs/x"), "CLAIMED\n");
    assert_eq!(ok(&repo, "claim --issue 2 --branch b2 src/a"), "WAITS-ON 1\n");
    assert_eq!(ok(&repo, "claim --issue 1 --branch b1 docs/**"), "CLAIMED\n");
    assert_eq!(column(&repo, "waits_on"), json!([[], [1]]));
    assert_eq!(column(&repo, "holds"), json!([["docs", "src"], ["src2"]]));
    ok(&repo, "release --issue 1");
    assert_eq!(column(&repo, "holds"), json!([[], ["docs/x", "src/a", "src2"]]));
    assert!(send(&repo, "claim --issue 3 --branch b ../x", "").stderr.contains("is no path"));
}

#[test]
fn the_widest_goes_first_but_never_before_its_wait_or_without_a_ruling() {
    let repo = project("");
    for (issue, paths) in [(1, "x"), (2, "src"), (3, "x y z"), (4, "w"), (5, "w v u t")] {
        ok(&repo, &format!("claim --issue {issue} --branch b{issue} {paths}"));
    }
    for issue in [1, 2, 3, 5] {
        approve(&repo, issue, "f");
    }
    assert_eq!(ok(&repo, "order"), "2\n1\n3\n");
    ok(&repo, "rule --issue 4 drop");
    assert_eq!(ok(&repo, "order"), "5\n2\n1\n3\n");
}

#[test]
fn a_block_is_held_to_its_form_and_its_turn() {
    let repo = project("");
    let commit = build(&repo, 1, "f");
    let refusal = |words, block: &str| send(&repo, words, block).stderr;
    let (verify, pass) = ("report verify --issue 1", verdict("PASS", &commit));
    assert!(
        refusal(verify, &pass.replace("UNCHECKED: none", "UNCHECKED:")).contains("`UNCHECKED`")
    );
    assert!(
        refusal(verify, &verdict("PASS", repo.git(&["rev-parse", "main"]).trim()))
            .contains("was built")
    );
    assert!(refusal(verify, &verdict("PASS or FAIL", &commit)).contains("write one verdict"));
    assert!(refusal(verify, &pass.replace("FIRED: none", "FIRED: a test")).contains("`FIRED`"));
    let built = format!("BRANCH: c1\nPR: local\nFIXTURE: t\nPUSHED: {commit}\nEXPLORE: none");
    assert!(refusal("report build --issue 1", &built).contains("no branch `c1`"));
    assert!(refusal("report iterate --issue 1", PASS).contains("out of turn"));
    assert!(refusal("rule --issue 1 merge", "").contains("out of turn"));
    let typed = format!("Done.\n```\n{}```\n", pass.replace("VERDICT: PASS", "**Verdict:** pass"));
    assert!(accept(&repo, verify, &typed.replace('\n', "\r\n")).starts_with("#1 verified"));
    assert!(refusal("finish", "").contains("issue 1 is under way"));
}

#[test]
fn a_veto_is_a_fail_a_repeat_counts_once_and_the_third_fail_stops() {
    let repo = project("");
    approve(&repo, 1, "f");
    assert!(
        ok(&repo, "rule --issue 1 veto --reason thin")
            .starts_with("#1 failed next=iterate fails=1")
    );
    for expected in ["#1 failed next=iterate fails=2", "#1 stopped next=rule fails=3 STOP"] {
        let fail = verdict("FAIL", &build(&repo, 1, "f"));
        for _ in 0..2 {
            assert!(accept(&repo, "report verify --issue 1", &fail).starts_with(expected));
        }
    }
}

#[test]
fn a_torn_line_costs_only_itself_and_start_resumes() {
    let repo = project("");
    ok(&repo, "claim --issue 1 --branch b x");
    repo.append(&format!("{FOLDER}/events.jsonl"), "{\"version\":1,\"event\":\"cl");
    ok(&repo, "claim --issue 2 --branch b x");
    ok(&repo, "start");
    assert_eq!(column(&repo, "waits_on"), json!([[], [1]]));
    for text in ["old", "new"] {
        accept(&repo, "handover --issue 1", text);
    }
    assert_eq!(ok(&repo, "handover --issue 1 --show"), "new");
    ok(&repo, "decision <b>\n#x");
    let decisions = repo.read(&format!("{FOLDER}/decisions.md"));
    assert!(decisions.lines().count() == 1 && !decisions.contains(" <b>"), "{decisions}");
    ok(&repo, "finish");
    assert!(ok(&repo, "start").contains("0002\n"));
    assert_eq!(repo.read(".git/headwater-runs/0002/decisions.md"), decisions);
}

#[test]
fn a_number_has_to_be_on_the_board() {
    let repo = project("");
    for (words, block) in [
        ("report queue", "QUEUE: 1, 44\nNOTES: none"),
        ("report adjudicate --issue 44", "VERDICT: BUILD\nFOOTPRINT: x\nDERIVED: no\nFIXTURE: t"),
        ("claim --issue 44 --branch b src", ""),
        ("release --issue 44", ""),
    ] {
        assert!(send(&repo, words, block).stderr.contains("no open issue 44"), "{words}");
    }
    accept(&repo, "report queue", "QUEUE: 2\nNOTES: none");
    assert_eq!(ok(&repo, "finish"), "The run is closed.\n#2 was never begun.\n");
}

#[test]
fn a_claim_takes_paths_as_they_are_typed() {
    let repo = project("");
    repo.ok(&["init"]);
    repo.run_in("src", &["run", "claim", "--issue", "1", "--branch", "b", "a, src/b"]);
    assert_eq!(column(&repo, "claims"), json!([["src/a", "src/b"]]));
}

#[test]
fn one_builder_gets_an_issue_until_it_is_gone() {
    let repo = project("");
    let start = |_| {
        repo.command(&["run", "board", "take", "1"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let racers = Vec::from_iter((0..8).map(start));
    assert_eq!(
        racers.into_iter().filter_map(|mut it| it.wait().unwrap().success().then_some(())).count(),
        1
    );

    ok(&repo, "release --issue 1");
    repo.git(&["worktree", "add", "-q", "--detach", "tree"]);
    assert_eq!(repo.run_in("tree", &["run", "board", "take", "1"]).status, 0);
    assert!(send(&repo, "board take 1", "").stderr.contains("is being built in"));
    ok(repo.remove("tree"), "board take 1");
}

#[test]
fn no_more_issues_are_built_than_the_width() {
    let repo = project("width: 1\n");
    let block = "VERDICT: BUILD\nFOOTPRINT: x\nDERIVED: none\nFIXTURE: t";
    accept(&repo, "report adjudicate --issue 1", block);
    assert!(send(&repo, "report adjudicate --issue 2", block).stderr.contains("`width`"));
    ok(&repo, "rule --issue 1 drop");
    accept(&repo, "report adjudicate --issue 2", block);
}

#[test]
fn a_bare_clone_has_its_settings_read_from_a_worktree() {
    let repo = project("width: 7\n");
    repo.git(&["clone", "-q", "--bare", ".", "bare"]);
    repo.git(&["-C", "bare", "worktree", "add", "-q", "../tree", "main"]);
    assert!(repo.run_in("tree", &["run", "start", "--json"]).stdout.contains(r#""width":7"#));
}
