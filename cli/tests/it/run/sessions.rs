use std::os::unix::fs::PermissionsExt;
use std::{fs, thread};

use serde_json::json;

use super::*;

/// Runs the scripted parent to the end. Returns what is left, and how often it was killed.
fn whole_run(kills: &str) -> (Value, usize) {
    let desk = Repo::empty();
    desk.write("parent.sh", include_str!("parent.sh"));
    let repo = project(
        r#"test: sh "$DESK/parent.sh" crash in-test
regenerate: cat src/* >all; sh "$DESK/parent.sh" crash in-regenerate
supervise: {command: exec sh "$DESK/parent.sh", merges: 9}
"#,
    );
    // Git runs this once the trunk has moved, and before the run has heard of it.
    let hook = ".git/hooks/post-merge";
    repo.write(hook, "#!/bin/sh\n[ \"$1\" = 1 ] || sh \"$DESK/parent.sh\" crash on-trunk\n");
    fs::set_permissions(repo.root().join(hook), fs::Permissions::from_mode(0o755)).unwrap();

    let variables = [
        ("DESK", desk.root().as_str()),
        ("KILLS", kills),
        ("HEADWATER", env!("CARGO_BIN_EXE_headwater")),
    ];
    let supervise = || repo.command(&["run", "supervise"]).envs(variables).output().unwrap();
    let mut deaths = 0;
    let last = loop {
        match supervise() {
            output if output.status.code().is_some() => break output,
            _ => deaths += 1,
        }
    };
    assert!(last.status.success(), "{last:?}\n{}", ok(&repo, "status"));
    assert!(desk.root().join("drained").exists());
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    let subjects = repo.git(&["log", "--reverse", "--format=%s", "--grep=Headwater-Landed"]);
    let left = json!({
        "stages": column(&repo, "stage"),
        "fails": column(&repo, "fails"),
        "claims": repo.root().join(FOLDER).join("claims").read_dir().unwrap().count(),
        "logged": repo.read(&format!("{FOLDER}/log.jsonl")).lines().count(),
        "conflicted": repo.read(&format!("{FOLDER}/events.jsonl")).contains("conflicts with the trunk in src/a"),
        "open": ok(&repo, "board list"),
        "landed": subjects,
        "all": repo.read("all"),
    });
    (left, deaths)
}

#[test]
fn a_run_that_is_killed_at_every_stage_ends_like_one_that_is_not() {
    let (calm, killed) = thread::scope(|scope| {
        let killed = scope.spawn(|| whole_run("yes"));
        (whole_run(""), killed.join().unwrap())
    });
    let expected = json!({
        "stages": ["merged", "merged", "dropped", "merged", "dropped", "merged"],
        "fails": [0, 0, 0, 1, 3, 1],
        "claims": 0,
        "logged": 4,
        "conflicted": true,
        "open": "#3 Task 3\n#5 Task 5\n",
        "landed": "Task 1\nTask 4\nTask 6\nTask 2\n",
        "all": "4 fails=1\n6 fails=1\n1 fails=0\n2 fails=0\n",
    });
    assert_eq!(calm, (expected.clone(), 0));
    assert_eq!(killed.0, expected);
    assert!(killed.1 >= 20, "only {} kills", killed.1);
}

#[test]
fn the_supervisor_stops_on_its_budget_and_without_progress() {
    let paid = r#"echo '{"type":"result","total_cost_usd":0.6}'"#;
    for (limits, stop, sessions) in [
        (json!({"command": paid, "budget_cents": 100, "stalls": 9}), "budget", 2),
        (json!({"command": "true", "budget_cents": 100}), "unknown_cost", 1),
        (json!({"command": paid, "stalls": 3}), "stalled", 3),
        (json!({"command": paid, "max_sessions": 1}), "sessions", 1),
    ] {
        let repo = project(&format!("supervise: {limits}\n"));
        assert_eq!(repo.json(&["run", "supervise", "--json"])["stop"], stop);
        assert_eq!(repo.json(&["run", "status", "--json"])["totals"]["sessions"], sessions);
    }
}

#[test]
fn a_run_that_is_closed_early_is_no_success_and_its_cost_is_exact() {
    let script = format!(
        r#"{} run finish; echo '{{"total_cost_usd":0.07}}'; exit 3"#,
        headwater_engine::shell_word(env!("CARGO_BIN_EXE_headwater")),
    );
    let repo = project(&format!("supervise: {}\n", json!({"command": script})));
    accept(&repo, "report queue", "QUEUE: 1\nNOTES: none");
    let output = send(&repo, "supervise", "");
    assert!(output.status == 1 && output.stdout.contains("before its queue"), "{output}");
    assert!(output.stderr.contains("after `#1 was never begun.`"), "{output}");
    assert!(repo.read(&format!("{FOLDER}/events.jsonl")).contains(r#""cents":7}"#));
}

#[test]
fn an_unknown_cost_holds_across_a_restart_and_a_subagent_drains_nothing() {
    let usage = json!({"usage": {"input_tokens": 999_999}});
    let line = json!({"type": "assistant", "parent_tool_use_id": "t1", "message": usage});
    let limits = json!({"command": format!("echo '{line}'; exit 3"), "budget_cents": 100});
    let repo = project(&format!("supervise: {limits}\n"));
    let first = send(&repo, "supervise", "").stderr;
    assert!(first.contains("the session failed") && !first.contains("draining"), "{first}");
    let second = send(&repo, "supervise", "");
    assert!(second.stderr.is_empty() && second.stdout.contains("--last-cost"), "{second}");
    assert!(send(&repo, "supervise --last-cost 100", "").stdout.contains("budget is spent"));
}

#[test]
fn the_merge_count_drains_a_session() {
    let script = format!(
        "h={}; $h run integrate; echo {{}}; $h run wait -- test -e {FOLDER}/drain; cp {FOLDER}/drain why",
        headwater_engine::shell_word(env!("CARGO_BIN_EXE_headwater")),
    );
    let repo = project(&format!(
        "supervise: {}\n",
        json!({"command": script, "merges": 1, "max_sessions": 1})
    ));
    approve(&repo, 1, "f");
    send(&repo, "supervise", "");
    assert_eq!(repo.read("why"), "it has merged its share\n");
}

#[test]
fn a_wait_is_bounded_and_leaves_no_child() {
    let repo = Repo::empty();
    let wait = |seconds, script| {
        repo.run(&["run", "wait", "--seconds", seconds, "--", "sh", "-c", script])
    };
    assert_eq!(
        wait("60", "test -e seen && echo yes || { touch seen; false; }").stdout,
        "yes\nMET\n"
    );
    assert!(wait("300", "true").stderr.contains("prompt cache"));
    // A child that lived on would hold standard error open, and this call would not return.
    let output = wait("1", "sleep 100000 & wait");
    assert_eq!((output.status, output.stdout.as_str()), (1, "NOT-YET: wait again\n"));
}

#[test]
fn a_session_is_ended_at_the_budget_and_a_capped_one_is_charged_its_cap() {
    let endless = r#"echo '{"total_cost_usd":2}'; sleep 100000"#;
    let repo =
        project(&format!("supervise: {}\n", json!({"command": endless, "budget_cents": 100})));
    assert!(send(&repo, "supervise", "").stderr.contains("ended at the budget"));

    let silent = "echo $HEADWATER_SESSION_USD >>caps";
    let repo = project(&format!(
        "supervise: {}\n",
        json!({"command": silent, "budget_cents": 1001, "stalls": 9})
    ));
    assert!(send(&repo, "supervise", "").stdout.contains("budget is spent"));
    assert_eq!(repo.read("caps"), "2.51\n2.51\n2.51\n2.48\n");
}
