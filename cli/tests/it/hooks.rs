//! The installed hook commands, run as each host runs them, with its documented payloads.

#![cfg(unix)]

use std::cell::Cell;
use std::io::{Seek, Write};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::{env, fs};

use camino::Utf8PathBuf;
use serde_json::{Value, json};

use crate::support::Repo;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Host {
    Claude,
    Codex,
    Cursor,
    Copilot,
}
use Host::{Claude, Codex, Copilot, Cursor};

const HOSTS: [Host; 4] = [Claude, Codex, Cursor, Copilot];
const LOANS: &str = "docs/specs/loans.md";

impl Host {
    fn pick<T: Copy>(self, items: [T; 4]) -> T {
        items[self as usize]
    }

    fn target(self) -> &'static str {
        self.pick(["claude-code", "codex", "cursor", "copilot"])
    }

    fn event(self, name: &str) -> String {
        match (self, name) {
            (Claude | Codex, _) => name.to_owned(),
            (Cursor, "UserPromptSubmit") => "beforeSubmitPrompt".to_owned(),
            (Copilot, "Stop") => "agentStop".to_owned(),
            (Copilot, "UserPromptSubmit") => "userPromptTransformed".to_owned(),
            _ => name[..1].to_lowercase() + &name[1..],
        }
    }
}

struct Session {
    repo: Repo,
    host: Host,
    /// The host whose configuration is read.
    reads: Host,
    cwd: Utf8PathBuf,
    search_path: String,
    /// The number of the conversation.
    number: Cell<u32>,
}

impl Session {
    fn new(host: Host) -> Session {
        let repo = Repo::library();
        repo.git(&["init", "-q", "-b", "main"]);
        let bin = Path::new(env!("CARGO_BIN_EXE_headwater")).parent().unwrap().display();
        let search_path = format!("{bin}:{}", env::var("PATH").unwrap());
        let session = Session {
            cwd: repo.root().to_owned(),
            repo,
            host,
            reads: host,
            search_path,
            number: Cell::new(0),
        };
        session.install(host);
        session
    }

    fn install(&self, host: Host) {
        self.repo.ok(&["install", host.target()]);
    }

    fn commit(&self) {
        self.repo.commit_all("Change");
    }

    /// Runs the entries that match, and returns what they print.
    fn run(&self, event: &str, tool: &str, input: &str) -> Vec<Value> {
        let file = self.reads.pick([
            ".claude/settings.json",
            ".codex/hooks.json",
            ".cursor/hooks.json",
            ".github/hooks/headwater.json",
        ]);
        let config: Value = serde_json::from_str(&self.repo.read(file)).unwrap();
        let groups = config["hooks"][self.reads.event(event)].as_array().into_iter().flatten();
        let groups = groups.filter(|it| {
            it["matcher"].as_str().is_none_or(|names| names.split('|').any(|it| it == tool))
        });
        let entries =
            groups.flat_map(|it| it["hooks"].as_array().cloned().unwrap_or(vec![it.clone()]));
        let answer = |entry: Value| {
            let mut stdin = tempfile::tempfile().unwrap();
            stdin.write_all(input.as_bytes()).unwrap();
            stdin.rewind().unwrap();
            let line = &entry[if self.reads == Copilot { "bash" } else { "command" }];
            let mut command = self.repo.isolated("/bin/sh");
            command.args(["-c", line.as_str().unwrap()]).stdin(stdin);
            command.env("PATH", &self.search_path).env("CLAUDE_PROJECT_DIR", self.repo.root());
            if self.host == Codex {
                command.current_dir(&self.cwd);
            }
            let output = self.repo.output(&mut command);
            assert_eq!((output.status, output.stderr.as_str()), (0, ""), "{line}");
            (!output.stdout.is_empty()).then(|| serde_json::from_str(&output.stdout).unwrap())
        };
        entries.filter_map(answer).collect()
    }

    /// The one answer to an event, or null.
    fn fire(&self, event: &str, tool: &str, mut payload: Value) -> Value {
        let (cwd, name) = (self.cwd.as_str(), self.reads.event(event));
        let id = format!("s{}", self.number.get());
        let common = match self.host {
            Claude | Codex => json!({"session_id": id, "cwd": cwd, "hook_event_name": name}),
            Cursor => {
                json!({"conversation_id": id, "workspace_roots": [cwd], "hook_event_name": name})
            }
            Copilot => json!({"sessionId": id, "timestamp": 1, "cwd": cwd}),
        };
        payload.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        let mut answers = self.run(event, tool, &payload.to_string());
        assert!(answers.len() <= 1, "{answers:?}");
        answers.pop().unwrap_or_default()
    }

    fn tool(&self, event: &str, tool: &str, input: &Value) -> Value {
        let payload = match self.host {
            Copilot => json!({"toolName": tool, "toolArgs": input.to_string()}),
            _ => json!({"tool_name": tool, "tool_input": input}),
        };
        self.fire(event, tool, payload)
    }

    fn edit(&self, event: &str, path: &str) -> Value {
        let full = self.cwd.join(path).into_string();
        let patch = format!("*** Begin Patch\n*** Update File: {path}\n@@\n+x\n*** End Patch\n");
        let input = match self.host {
            Claude | Cursor => json!({"file_path": full, "content": "x"}),
            Codex => json!({"command": patch}),
            Copilot => json!({"path": full, "file_text": "x"}),
        };
        self.tool(event, self.host.pick(["Write", "apply_patch", "Write", "create"]), &input)
    }

    /// What an answer adds to the context. It may hold nothing else, such as a permission.
    fn context(&self, event: &str, answer: &Value) -> String {
        let place = match self.host {
            Claude | Codex => "/hookSpecificOutput/additionalContext",
            Cursor => "/additional_context",
            Copilot => "/additionalContext",
        };
        if answer.is_null() {
            return String::new();
        }
        let text = answer.pointer(place).unwrap_or_else(|| panic!("{answer}"));
        let whole = match self.host {
            Claude | Codex => {
                json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
            }
            _ => json!({&place[1..]: text}),
        };
        assert_eq!(*answer, whole);
        text.as_str().unwrap().to_owned()
    }

    /// All that a new conversation is told before and after an edit.
    fn advice(&self, path: &str) -> String {
        self.number.update(|it| it + 1);
        self.further_advice(path)
    }

    fn read(&self, path: &str) -> String {
        let event = if self.host == Claude { "PreToolUse" } else { "PostToolUse" };
        let (full, command) = (self.cwd.join(path).into_string(), format!("nl '{path}' | head"));
        let (tool, input) = match self.host {
            Claude | Cursor => ("Read", json!({"file_path": full})),
            Codex => ("Bash", json!({"command": command})),
            Copilot => ("view", json!({"path": full})),
        };
        self.context(event, &self.tool(event, tool, &input))
    }

    fn further_advice(&self, path: &str) -> String {
        ["PreToolUse", "PostToolUse"].map(|it| self.context(it, &self.edit(it, path))).join("\n")
    }

    fn denial(&self, answer: &Value) -> String {
        let (decision, reason) = match self.host {
            Claude | Codex => (
                "/hookSpecificOutput/permissionDecision",
                "/hookSpecificOutput/permissionDecisionReason",
            ),
            Cursor => ("/permission", "/agent_message"),
            Copilot => ("/permissionDecision", "/permissionDecisionReason"),
        };
        assert_eq!(answer.pointer(decision), Some(&json!("deny")), "{:?}: {answer}", self.host);
        answer.pointer(reason).unwrap().as_str().unwrap().to_owned()
    }

    fn prompt(&self, prompt: &str) -> String {
        let mut payload = json!({"prompt": prompt});
        if self.host == Cursor {
            assert_eq!(self.fire("UserPromptSubmit", "", payload), Value::Null);
            return self.context("PostToolUse", &self.tool("PostToolUse", "Grep", &json!({})));
        } else if self.host != Copilot {
            return self.context("UserPromptSubmit", &self.fire("UserPromptSubmit", "", payload));
        }
        let transformed = format!("<now/>{prompt}.");
        payload["transformedPrompt"] = json!(transformed);
        let answer = self.fire("UserPromptSubmit", "", payload);
        let text = answer["modifiedTransformedPrompt"].as_str().unwrap_or(&transformed);
        text.strip_prefix(&transformed).unwrap().to_owned()
    }

    fn stop(&self, is_again: bool) -> Value {
        let payload = match self.host {
            Cursor => json!({"status": "completed", "loop_count": u8::from(is_again)}),
            _ => json!({"stop_hook_active": is_again}),
        };
        self.fire("Stop", "", payload)
    }

    fn break_a_link(&self) {
        let path = self.cwd.join(LOANS);
        fs::write(&path, fs::read_to_string(&path).unwrap() + "\nSee [it](gone.md).\n").unwrap();
    }

    fn assert_silent(&self) {
        self.number.update(|it| it + 1);
        assert_eq!(self.prompt("change src/holds.py"), "");
        assert_eq!(self.advice("src/holds.py").trim(), "");
        assert_eq!(self.edit("PreToolUse", "docs/specs/new.md"), Value::Null);
        let start = self.fire("SessionStart", "", json!({"source": "resume"}));
        assert!(start.is_null() || start.to_string().contains("not installed"), "{start}");
        assert_eq!(self.stop(false), Value::Null, "{:?}", self.host);
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text:?}");
}

#[test]
fn a_prompt_is_data_and_gets_pointers_or_nothing() {
    for it in HOSTS.map(Session::new) {
        let long = "the ".repeat(40_000);
        for start in ["", "--help ", "'\" $(touch ran) `touch ran` * \\\r\nPROMPT\n", &long] {
            assert_has(&it.prompt(&format!("{start}change src/loans/renewal.py")), LOANS);
        }
        assert!(!it.cwd.join("ran").exists());
        assert_eq!(it.prompt("thanks"), "");
    }
}

#[test]
fn a_governing_document_is_named_at_the_first_moment_and_not_again() {
    for it in HOSTS.map(Session::new) {
        for path in ["config/branches.toml", "docs/specs/new.md", "../elsewhere"] {
            assert_eq!(it.read(path), "");
        }
        assert_has(&it.read("src/loans/renewal.py"), LOANS);
        assert_eq!(it.read("src/loans/checkout.py"), "");
        assert!(!it.further_advice("src/loans/renewal.py").contains(LOANS));

        it.fire("SessionStart", "", json!({"source": "compact"}));
        assert_has(&it.read("src/loans/renewal.py"), LOANS);

        it.number.set(1);
        assert_has(&it.prompt("change src/loans/renewal.py"), LOANS);
        assert_eq!(it.read("src/loans/renewal.py"), "");
    }
}

/// Each line of a recording is an event, and the payload that the real client sent with it.
#[test]
fn the_payloads_of_the_real_clients_get_one_answer() {
    for (host, recording) in [
        (Claude, include_str!("../client/claude-code.payloads")),
        (Codex, include_str!("../client/codex.payloads")),
        (Copilot, include_str!("../client/copilot.payloads")),
    ] {
        let it = Session::new(host);
        if host == Codex {
            let start = it.context("SessionStart", &it.fire("SessionStart", "", json!({})));
            assert_has(&start, "](docs/standards/privacy.md)");
        }
        it.repo.write("src/a.py", "").ok(&["link", LOANS, "governs", "src/a.py"]);
        it.commit();
        let answers = recording.lines().flat_map(|line| {
            let (event, payload) = line.split_once(' ').unwrap();
            let payload = payload.replace("/repository", it.cwd.as_str());
            let fields: Value = serde_json::from_str(&payload).unwrap();
            let tool = fields["tool_name"].as_str().or(fields["toolName"].as_str());
            it.run(event, tool.unwrap_or_default(), &payload)
        });
        let answers = answers.map(|it| it.to_string()).filter(|it| it.contains(LOANS));
        let answers = Vec::from_iter(answers);
        assert!(answers.len() == 1 && answers[0].contains("a.py is governed by"), "{answers:?}");
    }
}

#[test]
fn vs_code_is_answered_in_its_own_words() {
    let it = Session::new(Copilot);
    let fire = |event: &str, tool: &str, path: &str| {
        let payload = json!({"timestamp": "0", "hook_event_name": event, "session_id": "s",
            "cwd": it.cwd.as_str(), "tool_name": tool, "tool_input": {"filePath": path}});
        it.run(event, if tool == "read_file" { "view" } else { "create" }, &payload.to_string())
            .pop()
            .unwrap()["hookSpecificOutput"]
            .take()
    };
    assert_eq!(fire("PreToolUse", "create_file", "docs/specs/a.md")["permissionDecision"], "deny");
    assert_has(&fire("PostToolUse", "read_file", "src/loans/renewal.py").to_string(), LOANS);
}

#[test]
fn the_projects_own_binary_is_found_and_a_missing_one_is_told_once() {
    for folder in ["node_modules/.bin", ".venv/bin"] {
        let mut it = Session::new(Claude);
        it.search_path = "/usr/bin:/bin".into();
        let start = || it.context("SessionStart", &it.fire("SessionStart", "", json!({})));
        assert_has(&start(), "not installed");
        assert_eq!((start(), it.read("src/loans/renewal.py")), Default::default());
        fs::create_dir_all(it.cwd.join(folder)).unwrap();
        symlink(env!("CARGO_BIN_EXE_headwater"), it.cwd.join(folder).join("headwater")).unwrap();
        assert_has(&it.read("src/loans/renewal.py"), LOANS);
    }
}

#[test]
fn a_repository_with_no_set_up_can_have_hooks() {
    let it = Session::new(Claude);
    it.repo.remove(".headwater").remove(".claude").remove(".mcp.json");
    it.install(Claude);
    it.commit();
    it.break_a_link();
    assert_has(&it.stop(false).to_string(), "gone.md");
    it.repo.ok(&["init"]);
}

#[test]
fn only_a_new_document_is_denied() {
    for it in HOSTS.map(Session::new) {
        let reason = it.denial(&it.edit("PreToolUse", "docs/specs/late fees.md"));
        assert_has(&reason, "`docs/specs/late fees.md` would be a new document");
        assert_has(&reason, "headwater new specification --title");
        for path in ["docs/specs/flow.png", "NOTES.md", "../elsewhere/docs/specs/a.md"] {
            assert_eq!(it.advice(path).trim(), "");
        }
    }
}

#[test]
fn an_edit_is_told_what_it_touches() {
    for it in HOSTS.map(Session::new) {
        let advice = it.advice("src/loans/renewal.py");
        assert_has(&advice, &format!("src/loans/renewal.py is governed by:\n  {LOANS}"));
        assert!(!advice.contains("suspect"), "{advice}");
        assert_has(&it.advice("src/new.py"), "      governs:\n        - src/new.py");
        assert_has(&it.advice(LOANS), "governs:\n  src/loans/checkout.py\n  src/loans/renewal.py");
        assert_has(&it.advice("docs/decisions/0002-no-fines.md"), "is pointed at by:\n  docs/");

        for number in 0..19 {
            it.repo.write(&format!("src/loans/{number}.py"), "");
        }
        assert_has(&it.advice(LOANS), "governs:\n  src/loans/** (21 files)");
        it.number.set(0);
        let after = it.context("PostToolUse", &it.edit("PostToolUse", "src/loans/0.py"));
        assert_has(after.lines().next().unwrap(), "to src/loans/** is suspect");
    }
}

#[test]
fn a_path_is_data() {
    for it in HOSTS.map(Session::new) {
        for name in ["-n a  b.py", "'\"$(touch ran)`touch ran`.py", "*", "%s é.py"] {
            let path = format!("src/loans/{name}");
            assert_has(&it.advice(&path), &format!("{path} is governed by"));
        }
        assert_has(&it.advice("src/loans/a\\c\nb.py"), LOANS);
        assert_eq!(it.advice("--help").trim(), "");
        assert!(!it.cwd.join("ran").exists());
    }
}

#[test]
fn a_patch_may_touch_several_files() {
    let patch = "*** Begin Patch\r\n*** Update File: src/holds.py\r\n*** Move to: src/loans/a b.py\r\n\
                 +*** Add File: docs/specs/quoted.md\r\n*** Delete File: src/members.py\r\n";
    let it = Session::new(Codex);
    let answer = it.tool("PreToolUse", "apply_patch", &json!({"command": patch}));
    for document in [LOANS, "docs/specs/holds.md", "docs/standards/privacy.md"] {
        assert_has(&it.context("PreToolUse", &answer), document);
    }
    let patch = format!("{patch}*** Add File: docs/specs/new.md\n");
    let answer = it.tool("PreToolUse", "apply_patch", &json!({"command": patch}));
    assert_has(&it.denial(&answer), "docs/specs/new.md");

    let it = Session::new(Copilot);
    for arguments in [json!(patch), json!({"input": patch})] {
        let answer = it.fire(
            "PreToolUse",
            "apply_patch",
            json!({"toolName": "apply_patch", "toolArgs": arguments}),
        );
        assert_has(&it.denial(&answer), "docs/specs/new.md");
    }
}

#[test]
fn the_gate_refuses_the_first_stop_only() {
    for it in HOSTS.map(Session::new) {
        assert_eq!(it.stop(false), Value::Null);
        it.break_a_link();
        let answer = it.stop(false);
        let key = if it.host == Cursor { "followup_message" } else { "reason" };
        assert_has(answer[key].as_str().unwrap(), LOANS);
        assert_has(answer[key].as_str().unwrap(), "headwater ");
        assert_eq!(answer["decision"] == "block", it.host != Cursor);
        assert_eq!(it.stop(true), Value::Null);
        assert_eq!(it.fire("Stop", "", json!({})), Value::Null);
    }
}

#[test]
fn the_end_of_a_turn_leaves_out_what_was_broken_before_the_prompt() {
    for it in HOSTS.map(Session::new) {
        it.commit();
        it.break_a_link();
        it.prompt("renew an overdue loan");
        assert_eq!(it.stop(false), Value::Null);
        it.repo.append("docs/specs/holds.md", "\n[a](lost.md)\n");
        let answer = it.stop(false).to_string();
        assert!(answer.contains("lost.md") && !answer.contains(LOANS), "{answer}");
    }
}

#[test]
fn the_checkout_is_the_one_that_the_payload_names() {
    for mut it in HOSTS.map(Session::new) {
        it.commit();
        let outside = Repo::empty();
        let tree = outside.root().join("linked tree");
        it.repo.git(&["worktree", "add", "-q", "--detach", tree.as_str()]);
        it.cwd = tree.clone();
        it.break_a_link();
        symlink(tree.join("src"), outside.root().join("link")).unwrap();
        for cwd in [tree.join("src"), outside.root().join("link")] {
            it.cwd = cwd;
            assert_has(&it.advice("loans/renewal.py"), LOANS);
            it.denial(&it.edit("PreToolUse", "../docs/specs/new.md"));
            assert_has(&it.stop(false).to_string(), LOANS);
        }
    }
}

#[test]
fn a_host_that_reads_claudes_file_hears_each_hook_once() {
    for host in [Cursor, Copilot] {
        let mut it = Session::new(Claude);
        it.host = host;
        it.break_a_link();
        assert_has(&it.stop(false).to_string(), LOANS);
        assert_eq!(it.stop(true), Value::Null);
        it.install(host);
        assert_eq!(it.stop(false), Value::Null);
        it.reads = host;
        assert_has(&it.stop(false).to_string(), LOANS);
        (it.host, it.reads) = (Claude, Claude);
        assert_has(&it.stop(false).to_string(), LOANS);
    }
}

#[test]
fn whatever_is_missing_or_broken_gives_silence() {
    for mut it in HOSTS.map(Session::new) {
        it.break_a_link();
        for event in ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"] {
            for input in ["", "{\"cwd\":", "[]", r#"{"cwd":"/no/such","prompt":"loans"}"#] {
                let tool = it.host.pick(["Write", "apply_patch", "Write", "create"]);
                assert!(it.run(event, tool, input).is_empty());
            }
        }

        let tools = Repo::empty();
        for name in ["sh", "cat", "sed", "grep"] {
            let folders = env::split_paths(&it.search_path);
            let found = folders.map(|it| it.join(name)).find(|it| it.exists()).unwrap();
            symlink(found, tools.root().join(name)).unwrap();
        }
        let search_path = std::mem::replace(&mut it.search_path, tools.root().to_string());
        it.assert_silent();
        it.search_path = search_path;

        let (path, lock) = (".headwater/taxonomy.lock", it.repo.read(".headwater/taxonomy.lock"));
        it.repo.write(path, "lock: [");
        it.assert_silent();
        it.repo.remove(path);
        it.assert_silent();
        it.repo.write(path, lock).remove(".headwater/hooks");
        it.assert_silent();
    }
}

#[test]
fn doctor_tells_a_quiet_hook_from_a_dead_one() {
    for it in HOSTS.map(Session::new) {
        let doctor = || it.repo.output(it.repo.command(&["doctor"]).env("PATH", &it.search_path));
        let output = doctor();
        assert_eq!(output.status, 0, "{output}");
        let without_us = it.repo.output(it.repo.command(&["doctor"]).env("PATH", "/usr/bin:/bin"));
        assert_has(&without_us.stdout, "its answer lacks");
        it.repo.write(".headwater/taxonomy.lock", "lock: [");
        let output = doctor();
        assert_has(&output.stdout, "FAILED  the lock");
        assert!(!output.stdout.contains(") hook"), "{output}");
    }
}

#[test]
fn a_derived_file_names_its_command_on_an_edit_and_in_a_conflict() {
    let (lock, command) = (".headwater/taxonomy.lock", "`headwater taxonomy resolve`");
    for it in HOSTS.map(Session::new) {
        assert_has(&it.advice(lock), command);
        let merge = || {
            let event = if it.host == Claude { "PostToolUseFailure" } else { "PostToolUse" };
            let tool = it.host.pick(["Bash", "Bash", "Shell", "bash"]);
            it.context(event, &it.tool(event, tool, &json!({"command": "git merge side"})))
        };
        it.commit();
        it.repo.git(&["branch", "side"]);
        for branch in ["side", "main"] {
            it.repo.git(&["switch", "-q", branch]);
            it.repo.append(lock, &format!("# {branch}\n")).append(LOANS, branch);
            it.commit();
        }
        assert_eq!(merge(), "");
        assert_eq!(it.repo.output(it.repo.isolated("git").args(["merge", "side"])).status, 1);
        assert_has(&merge(), command);
        assert!(!merge().contains(LOANS));
    }
}

#[test]
fn a_session_starts_with_the_rule_files_that_are_stale() {
    for it in HOSTS.map(Session::new) {
        let start = || it.context("SessionStart", &it.fire("SessionStart", "", json!({})));
        let settings = "rule_files: {hosts: [cursor], budget: {file: 2000, total: 16000}}\n";
        it.repo.write(".headwater/settings.yml", settings).run(&["generate"]);
        assert_eq!(start(), "");
        it.repo.replace("docs/standards/privacy.md", "src/members.py", "src/holds.py");
        assert_has(&start(), "stale: .cursor/rules/");
    }
}

#[test]
fn drift_is_told_once_after_the_edit_and_once_at_the_end_and_refuses_no_commit() {
    for host in HOSTS {
        let session = Session::new(host);
        let repo = &session.repo;
        repo.write("pool.py", "def open_pool(): pass\n").write("NOTES.md", "`open_pool`\n");
        session.commit();
        repo.write("pool.py", "");
        assert!(session.advice("pool.py").contains("broken NOTES.md:1: `open_pool` was removed"));
        assert!(!session.further_advice("pool.py").contains("NOTES.md"));
        let stop = || session.stop(false).to_string();
        assert!(stop().contains("NOTES.md:1"));
        assert_eq!(stop(), "null");

        repo.ok(&["install", "git"]);
        let mut commit = repo.isolated("git");
        let output = repo.output(
            commit.args(["commit", "-qam", "Drop pools"]).env("PATH", &session.search_path),
        );
        assert!(output.status == 0 && output.stderr.contains("NOTES.md:1"), "{output}");
    }
}
