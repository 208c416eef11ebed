//! The shadow log, from the installed intent hook to the report.

#![cfg(unix)]

use std::io::{Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use headwater_probes::transcript::{Call, Event, Identity, Transcript};
use serde_json::{Value, json};

use crate::neighbors::add_model;
use crate::support::Repo;

const LOG: &str = ".git/headwater-shadow-log";
const TASK: &str = "when can a loan be renewed";

/// Notes each verb, and holds the writer back until the hook has returned.
const WRAPPER: &str = r#"#!/bin/sh
echo "$1" >>"${0%/*}/verbs"
[ "$1" = shadow ] || exec "$REAL" "$@"
n=0
until [ -e "${0%/*}/go" ]; do
    n=$((n + 1)) && [ $n -lt 600 ] && sleep 0.1 || exit
done
"$REAL" "$@"
echo $? >"${0%/*}/done"
"#;

fn hooked() -> Repo {
    let repo = Repo::library();
    repo.git(&["init", "-q"]);
    assert_eq!(repo.run(&["install", "claude-code"]).status, 0);
    repo.write(".git/bin/headwater", WRAPPER);
    let executable = fs::Permissions::from_mode(0o755);
    fs::set_permissions(repo.root().join(".git/bin/headwater"), executable).unwrap();
    repo
}

/// What the hook tells the agent. If `logs`, this then lets the writer run to its end.
fn submit(repo: &Repo, mut payload: Value, vars: &[(&str, &str)], logs: bool) -> String {
    let bin = repo.root().join(".git/bin");
    for name in ["go", "done", "verbs"] {
        let _ = fs::remove_file(bin.join(name));
    }
    payload["cwd"] = json!(repo.root().join(payload["cwd"].as_str().unwrap_or("docs")).as_str());
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(payload.to_string().as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let mut hook = repo.isolated("sh");
    hook.args([".headwater/hooks/intent.sh", "claude-code", "UserPromptSubmit"]).stdin(stdin);
    hook.env("PATH", format!("{bin}:{}", env::var("PATH").unwrap()));
    hook.env("REAL", env!("CARGO_BIN_EXE_headwater")).envs(vars.iter().copied());
    let output = repo.output(&mut hook);
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
    repo.write(".git/bin/go", "");
    let start = Instant::now();
    while logs && !bin.join("done").exists() {
        assert!(start.elapsed() < Duration::from_secs(60), "the writer did not outlive the hook");
        thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(repo.read(".git/bin/verbs").contains("shadow"), logs);
    output.stdout
}

fn prompt(text: &str) -> Value {
    json!({"session_id": "s-1", "prompt_id": "p", "prompt": text})
}

fn last_line(repo: &Repo, path: &str) -> Value {
    serde_json::from_str(repo.read(path).lines().last().unwrap()).unwrap()
}

#[test]
fn the_hook_logs_in_private_once_the_user_opts_in_and_says_nothing_more() {
    let repo = hooked();
    add_model(&repo, ".git/headwater-models");
    let advice = submit(&repo, prompt(TASK), &[], false);
    assert!(advice.contains("loans.md") && !repo.root().join(LOG).exists());

    assert_eq!(repo.json(&["shadow", "enable", "--json"])["enabled"], true);
    assert_eq!(submit(&repo, prompt(TASK), &[], true), advice);
    let file = format!("{LOG}/s-1.jsonl");
    let line = last_line(&repo, &file);
    let members = ["version", "task", "prompt_id", "injected"].map(|it| &line[it]);
    assert_eq!(json!(members), json!([1, TASK, "p", true]));
    assert_eq!(line["route"], repo.run(&["route", "--json", TASK]).stdout);
    assert_eq!(line["neighbors"], repo.run(&["neighbors", "--json", TASK]).stdout);
    let mode = |path| fs::metadata(repo.root().join(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!([LOG, file.as_str()].map(mode), [0o700, 0o600]);

    // Only the model knows this word, and its answer goes to the log alone.
    repo.append(&file, "{\"version\":1,\"at\":\"20");
    assert_eq!(submit(&repo, prompt("queue zebra xylophone quasar"), &[], true), "");
    let line = last_line(&repo, &file);
    assert!(line["injected"] == false && line["neighbors"].as_str().unwrap().contains("holds.md"));

    submit(&repo, prompt("<task-notification>loans"), &[], true);
    submit(&repo, json!({"prompt": TASK}), &[], true);
    submit(&repo, prompt(TASK), &[("HEADWATER_PROBE", "1")], false);
    assert_eq!(repo.json(&["shadow", "disable", "--json"])["enabled"], false);
    submit(&repo, prompt(TASK), &[], false);
    let report = repo.json(&["shadow", "report", "--json"]);
    assert_eq!(json!(["prompts", "injected", "silent"].map(|it| &report[it])), json!([2, 1, 1]));
    assert_eq!(report["unreadable"], json!([format!("[ROOT]/{file}:2")]));
}

#[test]
fn a_worktree_logs_into_its_clone_and_a_failed_route_is_noted() {
    let repo = hooked();
    repo.git(&["add", "-A"]);
    repo.git(&["commit", "-qm", "Start"]);
    repo.git(&["worktree", "add", "-q", "--detach", "other tree"]);
    repo.run(&["shadow", "enable"]);
    repo.write("other tree/.headwater/taxonomy.lock", "[");
    let payload = json!({"session_id": "w", "prompt": TASK, "cwd": "other tree/docs"});
    assert_eq!(submit(&repo, payload, &[], true), "");
    assert_eq!(last_line(&repo, &format!("{LOG}/w.jsonl"))["skip"], "route_failed");
}

#[test]
fn a_named_folder_opts_in_and_an_unwritable_one_costs_nothing() {
    let repo = hooked();
    let log_in = |folder: &str, session: &str| {
        let folder = repo.root().join(folder);
        let vars =
            [("HEADWATER_SHADOW_LOG_DIR", folder.as_str()), ("HEADWATER_PROBE_SESSION", "k")];
        submit(&repo, json!({"session_id": session, "prompt": TASK}), &vars, true)
    };
    let advice = log_in(".git/named", "s");
    let line = last_line(&repo, ".git/named/s.jsonl");
    assert!(line["probe_session"] == "k" && line["neighbors"].is_null(), "{line}");
    log_in(".git/named", "../out");
    assert_eq!(fs::read_dir(repo.root().join(".git/named")).unwrap().count(), 3);
    assert_eq!(repo.read(".git/named/hook-ran"), "");
    assert_eq!(log_in(".git/HEAD/log", "s"), advice);
}

/// A line as the reference engine writes it, with no `version`.
fn line(day: u8, key: (&str, &str), route: &[&str], model: &str, near: &[&str]) -> String {
    let paths = |paths: &[&str]| paths.iter().map(|it| json!({"path": it})).collect::<Vec<_>>();
    let silence = route.is_empty().then(|| json!({"reason": "no_terms"}));
    let line = json!({
        "at": format!("2026-03-{day:02}T09:30:00Z"), key.0: key.1, "injected": !route.is_empty(),
        "route": json!({"pointers": paths(route), "silence": silence}).to_string(),
        "model_digest": model, "neighbors": json!({"neighbors": paths(near)}).to_string(),
    });
    format!("{line}\r\n")
}

#[test]
fn the_report_joins_each_prompt_to_its_own_calls_and_keeps_models_apart() {
    let repo = Repo::empty();
    let lines = [
        line(1, ("prompt_id", "p1"), &["a.md", "b.md"], "m1", &["a.md", "c.md"]),
        line(4, ("prompt_id", "p2"), &[], "m1", &["b.md"]),
        line(9, ("prompt_id", "p3"), &["a.md"], "m1", &["c.md", "a.md"]),
        line(9, ("prompt_id", "lost"), &["a.md"], "m1", &["c.md"]),
        line(9, ("probe_session", "k"), &["b.md"], "m2", &["b.md"]),
        "{\"version\":2,\"at\":\"2026-03-09T09:30:00Z\"}\n\n".to_owned(),
    ];
    repo.write("log/s.jsonl", [b"{\"task\":\"\xc3\n", lines.concat().as_bytes()].concat());

    let user = |id, kind| json!({"type": "user", "promptId": id, "origin": {"kind": kind}});
    let uses = |name, input| {
        let block = json!({"type": "tool_use", "name": name, "input": input});
        json!({"type": "assistant", "message": {"content": [block]}})
    };
    let session = [
        user("p1", "human"),
        uses("Read", json!({"file_path": "/work/a.md"})),
        uses("Write", json!({"file_path": "/work/c.md"})),
        user("p2", "human"),
        uses("Bash", json!({"command": "cat b.md"})),
        user("p3", "task-notification"),
    ];
    repo.write("host/project/s.jsonl", session.map(|it| format!("{it}\n")).concat());
    let call = Call { tool: "Read".into(), argument: "b.md".into(), ..Call::default() };
    let transcript = Transcript {
        recorded: None,
        identity: Identity {
            tier: "regression".into(),
            arm: "present".into(),
            ..Identity::default()
        },
        events: vec![Event { session: "k".into(), calls: Some(vec![call]), ..Event::default() }],
    };
    repo.write("run.md", transcript.render());

    let args = ["shadow", "report", "--log=log", "--sessions=host", "--transcript=run.md"];
    insta::assert_snapshot!(repo.run(&args));
    let report = repo.json(&[&args[..], &["--json"]].concat());
    let route = json!({
        "prompts": 3, "abandoned": 1, "offered": 4, "opened": 2, "documents": {"a.md": 1, "b.md": 1},
    });
    assert_eq!(report["route"], route);
    let model = &report["models"]["m1"];
    assert_eq!(model["agreement"], json!({"compared": 3, "same_first": 1, "any_shared": 2}));
    assert_eq!(model["neighbors_only"]["documents"], json!({"b.md": 1}));
    let period = json!({"complete": false, "person_prompts": 2, "silent": 1, "days": 3});
    assert_eq!(report["period"], period);
    assert_eq!(repo.run(&["shadow", "report", "--log=typo"]).status, 1);
}
