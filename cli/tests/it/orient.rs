//! The orientation gate, asked through its script as a host asks it.

#![cfg(unix)]

use std::io::{Seek, Write};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::{env, thread};

use serde_json::{Value, json};

use crate::support::{Output, Repo};

const SCRIPT: &str = ".headwater/hooks/orient.sh";
const READS: [&str; 3] = ["docs/map.md", "docs/inventory.md", "docs/hazards.md"];
const MAP: &str = READS[0];

fn gated() -> Repo {
    let repo = Repo::empty();
    repo.git(&["init", "-q", "-b", "main"]);
    repo.write("src/lib.rs", "").write("docs/decisions/0001-cents.md", "# Keep cents\n");
    assert_eq!(repo.run(&["init"]).status, 0);
    let mut overlay = "add:\n".to_owned();
    for kind in ["map", "inventory", "hazards", "overview", "ledger"] {
        overlay += &format!(
            "  kinds.{kind}: {{is_a: document, purpose: behavior}}\n  \
             shelves.{kind}: {{path: docs/{kind}.md, homogeneous: true, kind: {kind}}}\n"
        );
        repo.write(&format!("docs/{kind}.md"), "---\ntitle: Title\n---\n");
    }
    repo.write(
        "docs/overview.md",
        "---\nid: GUIDE-source\nrelations:\n  governs: [src/**]\n---\n# Source\n",
    )
    .write(".headwater/overlay.yml", overlay)
    .write(".headwater/harness.yml", "version: 1\n")
    .write(SCRIPT, include_str!("../../../install/kit/hooks/orient.sh"));
    let resolved = repo.run(&["taxonomy", "resolve"]);
    assert_eq!(resolved.status, 0, "{resolved}");
    repo.git(&["add", "."]);
    repo.git(&["commit", "-qm", "Start"]);
    repo
}

fn send(repo: &Repo, args: &[&str], payload: &str, variables: &[(&str, &str)]) -> Output {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(payload.as_bytes()).unwrap();
    input.rewind().unwrap();
    let bin = Path::new(env!("CARGO_BIN_EXE_headwater")).parent().unwrap();
    let path = format!("{}:{}", bin.display(), env::var("PATH").unwrap());
    let mut command = repo.isolated("/bin/sh");
    command.arg(SCRIPT).args(args).env("PATH", path).envs(variables.iter().copied());
    repo.output(command.stdin(input))
}

fn payload(repo: &Repo, event: &str, tool: &str, input: Value) -> Value {
    json!({"session_id": "one", "cwd": repo.root().as_str(), "hook_event_name": event,
        "tool_name": tool, "tool_input": input})
}

/// The reason for a denial, or `None` if the call passes.
fn ask(repo: &Repo, payload: &impl ToString) -> Option<String> {
    let output = send(repo, &["claude-code"], &payload.to_string(), &[]);
    assert_eq!(output.status, 0, "{output}");
    (!output.stdout.is_empty()).then(|| {
        let answer = &serde_json::from_str::<Value>(&output.stdout).unwrap()["hookSpecificOutput"];
        assert_eq!(answer["permissionDecision"], "deny", "{output}");
        answer["permissionDecisionReason"].as_str().unwrap().to_owned()
    })
}

fn call(repo: &Repo, tool: &str, input: Value) -> Option<String> {
    ask(repo, &payload(repo, "PreToolUse", tool, input))
}

fn write(repo: &Repo) -> Option<String> {
    call(repo, "Write", json!({"file_path": "notes.txt", "content": ""}))
}

fn shell(repo: &Repo, command: &str) -> Option<String> {
    call(repo, "Bash", json!({"command": command}))
}

fn read(repo: &Repo, path: &str) {
    assert_eq!(call(repo, "Read", json!({"file_path": repo.root().join(path).as_str()})), None);
}

fn orient(repo: &Repo) {
    READS.iter().for_each(|it| read(repo, it));
    assert_eq!(write(repo), None);
}

#[track_caller]
fn assert_next(repo: &Repo, path: &str) {
    let denial = write(repo).expect("the gate is open");
    assert!(denial.contains(&format!("Read {path} next")), "{denial}");
}

#[test]
fn the_required_reads_open_the_gate_and_leave_the_tree_alone() {
    let repo = gated();
    assert_eq!(repo.run(&["orient", "required"]).stdout, READS.join("\n") + "\n");
    let more = repo.run(&["orient", "required", "--for", "src/new.rs"]).stdout;
    assert_eq!(more, READS.join("\n") + "\ndocs/overview.md\ndocs/ledger.md\n");
    for tool in ["Edit", "Grep", "Glob", "Agent", "Task", "WebSearch", "mcp__files__write"] {
        assert!(call(&repo, tool, json!({"file_path": MAP})).is_some(), "{tool}");
    }
    for path in READS {
        assert_next(&repo, path);
        read(&repo, path);
    }
    assert_eq!(write(&repo), None);
    assert_eq!(shell(&repo, "git status; rm x"), None);
    assert_eq!(repo.run(&["orient", "status"]).stdout, "one: open\n");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_start_a_branch_change_and_another_conversation_each_find_it_closed() {
    let repo = gated();
    orient(&repo);
    let mut other = payload(&repo, "PreToolUse", "Grep", json!({}));
    other["session_id"] = "../two".into();
    assert!(ask(&repo, &other).is_some());
    repo.git(&["commit", "-q", "--allow-empty", "-m", "More"]);
    assert_eq!(write(&repo), None);

    let start = payload(&repo, "SessionStart", "", Value::Null).to_string();
    assert!(send(&repo, &["claude-code"], &start, &[]).stdout.contains("Read docs/map.md next"));
    assert_next(&repo, MAP);
    for checkout in [&["checkout", "-qb", "topic"], &["checkout", "-q", "main"]] {
        orient(&repo);
        repo.git(checkout);
        assert_next(&repo, MAP);
    }
}

#[test]
fn only_listed_shell_commands_pass() {
    let repo = gated();
    let denied = "git status; rm x|git status && rm x|git status\nrm x|git status & rm x|\
        git log $(rm x)|git log `rm x`|git log \"$(rm x)\"|git status > x|git diff <(rm x)|\
        GIT_PAGER=rm git log|git -c core.pager=rm log|git -C .. status|git diff --output=x|\
        git diff --outp=x|git diff '--out'put=x|git log -n -- --output=x|git diff --ext-diff|\
        git show --textconv|git log --format=%GS|git log -Sword|git grep x|git status --help|\
        git branch new|git branch -D main|git checkout x|git diff *|git log {a,b}|git log 'x|\
        ./git status|ls|cat src/lib.rs|cat docs/map.md > x|cat docs/map.md src/lib.rs|cat|\
        headwater orient open|headwater orient hook codex|HEADWATER_ORIENT=off rm x";
    for command in denied.split('|').chain(["git log | sh"]) {
        assert!(shell(&repo, command).is_some(), "{command}");
    }
    let allowed = "git status|git status -sb\n|git --no-pager log --oneline -5|git log -n 3|\
        git log --format='%h; %s'|git diff --stat HEAD~1 -- src|git branch --show-current|\
        git rev-parse --abbrev-ref HEAD|git show HEAD:docs/map.md|headwater orient required";
    for command in allowed.split('|') {
        assert_eq!(shell(&repo, command), None, "{command}");
    }
    assert_next(&repo, MAP);
    assert_eq!(shell(&repo, &format!("cat {}", READS.join(" "))), None);
    assert_eq!(write(&repo), None);
}

#[test]
fn only_a_whole_read_of_the_very_file_counts() {
    let repo = gated();
    repo.write("copy/docs/map.md", repo.read(MAP));
    read(&repo, "copy/docs/map.md");
    let mut below = payload(&repo, "PreToolUse", "Read", json!({"file_path": MAP}));
    below["cwd"] = repo.root().join("copy").as_str().into();
    assert_eq!(ask(&repo, &below), None);
    call(&repo, "Read", json!({"file_path": MAP, "limit": 1}));
    call(&repo, "Read", json!({"file_path": MAP, "offset": 2}));
    assert_next(&repo, MAP);

    symlink(MAP, repo.root().join("link")).unwrap();
    read(&repo, "src/../link");
    call(&repo, "Read", json!({"file_path": READS[1], "offset": 1, "limit": 3}));
    assert_next(&repo, READS[2]);
}

#[test]
fn no_edit_in_an_area_passes_before_its_documents_are_read_whole() {
    let repo = gated();
    orient(&repo);
    let documents = ["docs/overview.md", "docs/ledger.md"];
    for path in documents {
        assert_eq!(call(&repo, "Read", json!({"file_path": path, "limit": 1})), None);
    }
    let denials = || {
        [
            call(&repo, "Edit", json!({"file_path": "src/lib.rs"})),
            call(&repo, "MultiEdit", json!({"file_path": "src/lib.rs"})),
            call(&repo, "NotebookEdit", json!({"notebook_path": "src/a.ipynb"})),
            call(&repo, "apply_patch", json!("*** Begin Patch\n*** Update File: src/lib.rs\n")),
        ]
        .map(|it| it.is_some())
    };
    assert_eq!(denials(), [true; 4]);
    documents.iter().for_each(|it| read(&repo, it));
    assert_eq!(denials(), [false; 4]);
}

#[test]
fn parallel_reads_all_count() {
    let repo = &gated();
    for round in 0..5 {
        repo.git(&["checkout", "-qb", &format!("round-{round}")]);
        read(repo, MAP);
        thread::scope(|scope| {
            for path in READS {
                scope.spawn(move || read(repo, path));
            }
        });
        assert_eq!(write(repo), None);
    }
}

#[test]
fn it_fails_closed() {
    let repo = gated();
    orient(&repo);
    let no_input = r#"{"session_id":"one","tool_name":"Write"}"#;
    let no_session = r#"{"tool_name":"Read","tool_input":{}}"#;
    for event in ["", "{", "[]", "{}", r#"{"session_id":"one"}"#, no_input, no_session] {
        assert!(ask(&repo, &event).unwrap().contains("HEADWATER_ORIENT=off"), "{event}");
    }
    let no_binary = send(&repo, &["claude-code"], "{}", &[("PATH", "/no-such-folder")]);
    assert_eq!(no_binary.status, 2);
    assert!(no_binary.stderr.contains("HEADWATER_ORIENT=off"));

    repo.write(".headwater/taxonomy.lock", "{");
    assert_eq!(write(&repo), None, "an oriented agent may fix what it broke");
    repo.git(&["checkout", "-qb", "topic"]);
    assert!(write(&repo).unwrap().contains("cannot decide"));
}

#[test]
fn losing_the_documents_does_not_lift_it() {
    let repo = gated();
    for path in READS {
        repo.remove(path);
    }
    assert!(write(&repo).unwrap().contains("there is no document"));
    assert_eq!(repo.run(&["orient", "required"]).status, 1);
}

#[test]
fn a_person_can_get_out() {
    let repo = gated();
    let off = [("HEADWATER_ORIENT", "off"), ("PATH", "/no-such-folder")];
    let output = send(&repo, &["claude-code"], "{", &off);
    assert_eq!((output.status, output.stdout.as_str()), (0, ""));

    assert!(write(&repo).unwrap().contains("`headwater orient open --session=one`"));
    for verb in ["open", "status"] {
        assert_eq!(repo.run(&["orient", verb, "--session=other"]).status, 1);
    }
    assert_next(&repo, MAP);
    assert_eq!(repo.run(&["orient", "open", "--session=one"]).stdout, "one: open\n");
    assert_eq!(write(&repo), None);
    repo.git(&["checkout", "-qb", "topic"]);
    repo.run(&["orient", "open"]);
    assert_next(&repo, MAP);
}

#[test]
fn each_host_is_answered_in_its_own_form() {
    let repo = gated();
    let answer = |host, payload: Value| send(&repo, &[host], &payload.to_string(), &[]).stdout;
    let cursor = |tool, path| {
        let roots = [repo.root().as_str()];
        let event = json!({"conversation_id": "a", "workspace_roots": roots, "tool_name": tool,
            "tool_input": {"path": path}});
        answer("cursor", event)
    };
    let copilot = |tool, path| {
        let arguments = json!({"path": path}).to_string();
        answer("copilot", json!({"sessionId": "b", "toolName": tool, "toolArgs": arguments}))
    };
    let patch = json!({"command": "*** Add File: x"});
    let codex = answer("codex", payload(&repo, "PreToolUse", "apply_patch", patch));
    assert!(codex.contains(r#""PreToolUse","permissionDecision":"deny""#));
    assert!(cursor("Write", "x").starts_with(r#"{"permission":"deny","agent_message":"#));
    assert!(copilot("create", "x").starts_with(r#"{"permissionDecision":"deny""#));
    for path in READS {
        assert_eq!(cursor("Read", path) + &copilot("view", path), "");
    }
    assert_eq!(cursor("Write", "x") + &copilot("create", "x"), "");
}

#[test]
fn a_page_with_broken_front_matter_is_still_required() {
    let repo = gated();
    repo.replace(MAP, "Title", "Map: x");
    assert_eq!(repo.json(&["orient", "required", "--json"])["required"], json!(READS));
}
