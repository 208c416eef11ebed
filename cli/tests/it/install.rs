//! `install`, `uninstall`, `doctor`, and the gate under a real git.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use camino::Utf8Path;
use serde_json::{Value, json};

use crate::support::{Repo, ok, shell};

const HOSTS: [&str; 4] = ["claude-code", "codex", "cursor", "copilot"];
const GUIDE: &str = "docs/guides/setup.md";

/// A committed repository whose governed root is `folder`.
fn governed(folder: &str) -> Repo {
    let repo = Repo::empty();
    repo.git(&["init", "-q", "-b", "main"]);
    repo.write(&format!("{folder}/{GUIDE}"), "# Setup\n\nPlug it in.\n");
    repo.ok(&["init", "--root", folder]);
    repo.commit_all("Start");
    repo
}

fn script(repo: &Repo, path: &str, text: impl AsRef<[u8]>) {
    repo.write(path, text);
    fs::set_permissions(repo.root().join(path), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Every file and folder, but for git's and the cache.
fn tree(folder: &Utf8Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir_utf8().unwrap().flatten() {
        if !matches!(entry.file_name(), ".git" | "cache") {
            files.insert(
                entry.path().to_string(),
                fs::read_to_string(entry.path()).unwrap_or_default(),
            );
            if entry.path().is_dir() {
                files.extend(tree(entry.path()));
            }
        }
    }
    files
}

#[test]
fn the_users_files_are_kept_and_come_back_byte_for_byte() {
    let repo = governed(".");
    let jsons = [
        "",
        "{ }",
        "\u{feff}{\r\n\t\"z\": 1.50,\r\n\t\"hooks\": {\r\n\t},\r\n\t\"a\": \"\\u00e9\"\r\n}\r\n",
        r#"{"version":1,"mcpServers":{"x":{}},"hooks":{"Stop":[],"stop":[{"command":"mine"}]}}"#,
        "{\n    \"mcpServers\": {\n        \"headwater\": {\"command\": \"mine\"}\n    }\n}",
    ];
    let texts = ["", "# Mine", "# Mine\r\n\r\n", "# Mine\n", "[mcp_servers.headwater]\n"];
    for (json, text) in jsons.into_iter().zip(texts) {
        let files = [".claude/settings.json", ".cursor/hooks.json", ".mcp.json"];
        files.iter().for_each(|it| _ = repo.write(it, json));
        repo.write("AGENTS.md", text).write("CLAUDE.md", text).write(".codex/config.toml", text);
        let before = tree(repo.root());
        ok(repo.run(&[&["install"][..], &HOSTS].concat()));
        for file in files.map(|it| repo.read(it)).iter().filter(|it| *it != json) {
            serde_json::from_str::<Value>(file.trim_start_matches('\u{feff}')).unwrap();
            let mut rest = file.chars();
            assert!(json.chars().filter(|it| *it != ' ').all(|c| rest.any(|it| it == c)), "{file}");
            assert!(!json.contains('\r') || !file.replace("\r\n", "").contains('\n'), "{file:?}");
        }
        assert_eq!(repo.read(".codex/config.toml").matches("[mcp_servers.headwater]").count(), 1);

        let installed = tree(repo.root());
        assert!(repo.ok(&["install"]).starts_with("Nothing to change"));
        assert_eq!(tree(repo.root()), installed);
        HOSTS.iter().for_each(|it| _ = repo.ok(&["uninstall", it]));
        assert_eq!(tree(repo.root()), before);
    }
}

#[test]
fn a_file_that_cannot_take_a_piece_stops_the_whole_run() {
    let repo = governed(".");
    for (path, text, complaint) in [
        (".mcp.json", "{\"a\": 1,}", "not JSON"),
        (".mcp.json", "{\"mcpServers\": []}", "`mcpServers` is not an object"),
        (".claude/skills/headwater-sweep/SKILL.md", "mine", "a file of yours"),
        ("AGENTS.md", "<!-- headwater install: begin -->\nmine\n", "not one pair"),
    ] {
        let before = tree(repo.write(path, text).root());
        let output = repo.run(&["install", "claude-code"]);
        assert!(
            output.status == 1 && output.stderr.contains(complaint) && output.stderr.contains(path),
            "{output}"
        );
        assert_eq!(tree(repo.root()), before);
        repo.remove(path);
    }
}

#[test]
fn a_dry_run_writes_nothing_and_check_sees_drift() {
    let repo = governed(".");
    let before = tree(repo.root());
    assert!(repo.ok(&["install", "cursor", "--dry-run"]).contains("+++ b/.cursor/mcp.json"));
    assert_eq!(repo.run(&["install", "cursor", "--check"]).status, 1);
    assert_eq!(tree(repo.root()), before);

    repo.ok(&["install", "cursor"]);
    repo.replace(".cursor/mcp.json", "--watch", "--old").replace("AGENTS.md", "Stop rather", "Go");
    ok(shell(&repo, "chmod -x .headwater/hooks/gate.sh"));
    let drift = json!([".cursor/mcp.json", ".headwater/hooks/gate.sh", "AGENTS.md"]);
    assert_eq!(repo.json(&["install", "--check", "--json"])["drift"], drift);
    repo.ok(&["install"]);
    repo.ok(&["install", "--check"]);
}

#[test]
fn hosts_share_what_both_read_until_the_last_one_leaves() {
    let repo = governed(".");
    repo.write("AGENTS.md", "Mine\n");
    symlink("AGENTS.md", repo.root().join("CLAUDE.md")).unwrap();
    let skills = || [".agents", ".claude"].map(|it| repo.root().join(it).join("skills").exists());
    repo.ok(&["install", "copilot"]);
    assert_eq!(skills(), [true, false]);
    repo.ok(&["install", "claude-code"]);
    assert_eq!(skills(), [false, true]);
    assert!(!repo.read("CLAUDE.md").contains("@AGENTS.md"));
    repo.ok(&["uninstall", "claude-code"]);
    assert_eq!(skills(), [true, false]);
    repo.ok(&["install", "--check", "copilot"]);
}

#[test]
fn a_commit_with_broken_links_is_refused_briefly_and_passes_after_the_repair() {
    for folder in [".", "it's below"] {
        let repo = governed(folder);
        repo.ok(&["install", "git", "--root", folder]);
        let (guide, links) = (format!("{folder}/{GUIDE}"), "\n[a](gone.md)\n".repeat(30));
        repo.append(&guide, &links);
        let refusal = shell(&repo, "git commit -am Break");
        assert!(refusal.status == 1 && refusal.stderr.lines().count() < 20, "{refusal}");
        for part in [GUIDE, "link.path.unresolved", "and 18 more", "headwater check --fix"] {
            assert!(refusal.stderr.contains(part), "{refusal}");
        }
        repo.replace(&guide, &links, "\nMended.\n");
        assert_eq!(shell(&repo, "git commit -qam Fix").to_string(), "status: 0\n");
    }
}

#[test]
fn the_gate_lets_a_commit_through_without_the_binary_or_the_lock() {
    let repo = governed(".");
    repo.ok(&["install", "git"]);
    repo.append(GUIDE, "\n[a](gone.md)\n").git(&["add", GUIDE]);
    assert_eq!(shell(&repo, ".headwater/hooks/gate.sh").status, 1);
    let without = || shell(&repo, "HOME=/nowhere PATH=/usr/bin:/bin .headwater/hooks/gate.sh");
    assert!(without().stderr.contains("not installed"));
    assert_eq!(without().to_string(), "status: 0\n");
    repo.write(".headwater/taxonomy.lock", "lock: [").git(&["commit", "-qnam", "Break"]);
    let broken = shell(&repo, ".headwater/hooks/gate.sh");
    assert!(broken.status == 0 && broken.stderr.contains("nothing was checked"), "{broken}");
    repo.remove(".headwater/taxonomy.lock");
    assert_eq!(shell(&repo, ".headwater/hooks/gate.sh").to_string(), "status: 0\n");
}

#[test]
fn an_existing_hook_keeps_running_and_comes_back() {
    let repo = governed(".");
    repo.git(&["config", "core.hooksPath", "my hooks"]);
    for hook in [
        "#!/usr/bin/env sh\necho mine ran\nexit 0\n",
        "#!/usr/bin/awk -f\nBEGIN { print \"mine ran\" }\n",
    ] {
        script(&repo, "my hooks/pre-commit", hook);
        let before = tree(repo.root());
        repo.ok(&["install", "git"]);
        repo.ok(&["install", "--check"]);
        let commit = shell(&repo, "git commit -q --allow-empty -m Fine");
        assert_eq!((commit.status, &*commit.stderr), (0, "mine ran\n"));
        assert_eq!(shell(repo.append(GUIDE, "\n[a](gone.md)\n"), "git commit -am Break").status, 1);
        repo.git(&["checkout", GUIDE]);
        repo.ok(&["uninstall", "git"]);
        assert_eq!(tree(repo.root()), before);
    }
}

/// Installs, sees a broken link refused and the user's hook run, and uninstalls.
fn joins(repo: &Repo, rewrite: &str) {
    let kept =
        || (tree(repo.root()), tree(&repo.root().join(".git/hooks")), repo.read(".git/config"));
    let before = kept();
    repo.ok(&["install", "git"]);
    ok(shell(repo, rewrite));
    repo.ok(&["install", "--check"]);
    let commit = shell(repo, "git commit -q --allow-empty -m Fine");
    assert_eq!((commit.status, &*commit.stderr), (0, "pre-commit ran\n"));
    assert_eq!(shell(repo.append(GUIDE, "\n[a](gone.md)\n"), "git commit -am Break").status, 1);
    repo.git(&["checkout", GUIDE]);
    repo.ok(&["uninstall", "git"]);
    assert_eq!(kept(), before);
}

#[test]
fn a_hook_manager_keeps_running_and_keeps_the_gate() {
    const MINE: &str = "#!/bin/sh\necho \"${0##*/} ran\"\n";
    let outside = Repo::empty();
    script(&outside, "pre-commit", MINE);
    let untouched = tree(outside.root());

    let repo = governed(".");
    repo.git(&["config", "core.hooksPath", outside.root().as_str()]);
    joins(&repo, &format!("test $(ls '{}' | wc -l) = 1", outside.root()));
    assert_eq!(tree(outside.root()), untouched);

    let repo = governed(".");
    script(&repo, ".git/hooks/all", MINE);
    symlink("all", repo.root().join(".git/hooks/pre-commit")).unwrap();
    joins(&repo, "true");

    let repo = governed(".");
    script(
        repo.write(".husky/pre-commit", "echo pre-commit ran\n"),
        ".git/husky",
        "sh -e .husky/pre-commit\n",
    );
    repo.git(&["config", "core.hooksPath", ".husky/_"]);
    let prepare = "mkdir -p .husky/_ && cp .git/husky .husky/_/pre-commit";
    ok(shell(&repo, prepare));
    joins(&repo, prepare);

    let repo = governed(".");
    let framework =
        "#!/bin/sh\n# File generated by pre-commit\n\"$0.legacy\" && echo pre-commit ran\n";
    script(&repo, ".git/hooks/pre-commit", framework);
    joins(&repo, "! grep -q headwater .git/hooks/pre-commit");
}

#[test]
fn lefthook_gets_a_command_wherever_its_configuration_has_room() {
    let repo = governed(".");
    for config in [
        "pre-commit:\n  commands:\n    a:\n      run: a\n",
        "---\r\npre-commit:\r\n    jobs:\r\n        - run: a\r\n",
        "pre-push:\n  parallel: true",
    ] {
        repo.write("lefthook.yml", config).ok(&["install", "git"]);
        let run = "headwater json field pre-commit commands headwater run <lefthook.yml";
        assert!(ok(shell(&repo, run)).contains("gate.sh"));
        repo.ok(&["install", "--check"]);
        repo.ok(&["uninstall", "git"]);
        assert_eq!(repo.read("lefthook.yml"), config);
    }
}

#[test]
fn a_linked_folder_serves_two_hosts_unless_it_leads_outside() {
    let (repo, outside) = (governed("."), Repo::empty());
    ok(shell(&repo, "mkdir -p .agents/skills .claude && ln -s ../.agents/skills .claude/skills"));
    repo.ok(&["install", "claude-code", "codex"]);
    repo.ok(&["uninstall", "codex"]);
    assert!(repo.read(".claude/skills/headwater-sweep/SKILL.md").contains("sweep"));
    symlink(outside.root(), repo.root().join(".cursor")).unwrap();
    assert!(repo.run(&["install", "cursor"]).stderr.contains("leads out of the repository"));
}

#[test]
fn codex_finds_our_lines_in_a_long_file_and_in_an_override() {
    let (repo, long) = (governed("."), "Mine.\n".repeat(6000));
    repo.write("AGENTS.md", &long).write("AGENTS.override.md", "Mine.\n").ok(&["install", "codex"]);
    assert!(repo.read("AGENTS.md")[..2000].contains("headwater route"));
    assert!(repo.read("AGENTS.override.md").contains("headwater route"));
    repo.ok(&["uninstall", "codex"]);
    assert!(repo.read("AGENTS.md") == long);
}

#[test]
fn a_linked_worktree_meets_the_gate() {
    let repo = governed(".");
    ok(shell(
        &repo,
        "git worktree add -q -b side '.git/a tree' && cd '.git/a tree' && headwater install git && git add -A && git commit -qm Install",
    ));
    repo.append(&format!(".git/a tree/{GUIDE}"), "\n[a](gone.md)\n");
    assert!(shell(&repo, "cd '.git/a tree' && git commit -am Break").stderr.contains("gone.md"));
    ok(shell(&repo, "cd '.git/a tree' && git commit --no-verify -am Break"));
    assert_eq!(shell(&repo, "cd '.git/a tree' && git commit -q --allow-empty -m More").status, 0);
}

#[test]
fn the_workflow_holds_its_url_as_text_and_remembers_it() {
    let repo = governed(".");
    assert!(repo.run(&["install", "github"]).stderr.contains("--from GIT_URL"));
    repo.ok(&["install", "github", "--from", "a: \"$(b)\" #\nc", "--rev", "1.10"]);
    let workflow = repo.read(".github/workflows/headwater.yml");
    assert!(workflow.contains(r#"HEADWATER_URL: "a: \"$(b)\" #\nc""#), "{workflow}");
    assert!(workflow.contains(r#"HEADWATER_REV: "1.10""#), "{workflow}");
    repo.ok(&["install", "--check", "github"]);
}

#[test]
fn doctor_passes_a_sound_installation_and_names_what_broke() {
    let repo = governed(".");
    ok(repo.run(&[&["install", "git"][..], &HOSTS].concat()));
    repo.ok(&["check", "--strict"]);
    assert!(ok(shell(&repo, "headwater doctor")).contains("ok      git: the gate"));
    let stale = shell(repo.append(".headwater/overlay.yml", "# More.\n"), "headwater doctor");
    assert!(stale.stdout.contains("FAILED  the lock: "), "{stale}");
    repo.remove(".git/hooks/pre-commit");
    let output = shell(&repo, "headwater doctor");
    assert!(
        output.status == 1 && output.stdout.contains("run `headwater install git`"),
        "{output}"
    );
    let output = repo.output(repo.command(&["doctor"]).env("PATH", "/nowhere"));
    assert!(output.stdout.contains("FAILED  `headwater` for the hooks"), "{output}");
}

#[test]
fn rule_files_come_and_go_with_their_host() {
    const SETTINGS: &str = ".headwater/settings.yml";
    let repo = governed(".");
    let standard = "---\nid: STD-a\nstatus: accepted\nrelations: {governs: [a.py]}\n---\n# A\n";
    repo.write("a.py", "").write("docs/standards/a.md", standard);
    let budget = "budget: {file: 900, total: 900}";
    for settings in [
        "# Mine\nversion: 1".to_owned(),
        format!("rule_files: {{hosts: [], {budget}}}\n"),
        format!("rule_files: {{hosts: ['copilot'], {budget}}}\n"),
        format!("rule_files:\r\n  hosts:\r\n  - copilot # mine\r\n  {budget}\r\n"),
    ] {
        repo.write(SETTINGS, settings).ok(&["generate", "--rule-files"]);
        let before = tree(repo.root());
        repo.ok(&["install", "claude-code", "cursor"]);
        assert!(repo.read(".claude/rules/headwater-std-a.md").contains("a.py"));
        repo.ok(&["generate", "--check", "--rule-files"]);
        repo.ok(&["uninstall", "claude-code"]);
        assert!(repo.read(".cursor/rules/headwater-std-a.mdc").contains("a.py"));
        repo.ok(&["uninstall", "cursor"]);
        assert_eq!(tree(repo.root()), before);
    }
    ok(repo.remove(SETTINGS).run(&["install", "cursor"]));
    ok(repo.replace(SETTINGS, "16000", "20000").run(&["install", "copilot", "cursor"]));
    assert!(repo.read(SETTINGS).contains("20000"));
}

#[test]
fn the_action_annotates_what_a_change_broke_in_a_shallow_clone() {
    let repo = governed("svc");
    let guide = format!("svc/{GUIDE}");
    repo.write("svc/a.py", "def old_name(): pass\n").append(&guide, "\n`old_name` [a](old.md)\n");
    repo.commit_all("Base");
    repo.write("svc/a.py", "def new_name(): pass\n").append(&guide, "\n[b](new.md)\n");
    repo.commit_all("Change");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../.github/action/check.sh");
    let output = shell(
        &repo,
        &format!(
            "base=$(git rev-parse HEAD^) && git clone -q --depth 1 \"file://$PWD\" .git/clone && \
         cd .git/clone/svc && GITHUB_EVENT_NAME=merge_group BASE=$base '{script}'"
        ),
    );
    assert!(output.status == 1 && !output.stdout.contains("old.md"), "{output}");
    for line in [format!("::error file={guide},line=7"), format!("::warning file={guide},line=5")] {
        assert!(output.stdout.contains(&line), "{output}");
    }
}

#[test]
fn codex_keeps_a_server_of_the_users_in_any_spelling() {
    let (repo, file) = (governed("."), ".codex/config.toml");
    repo.write(file, "mcp_servers = { other = { command = \"mine\" } }\n");
    repo.refuses(&["install", "codex"], "nothing was written");
    for text in
        ["[mcp_servers]\nheadwater = { command = \"mine\" }\n", "[mcp_servers.'headwater']\n"]
    {
        repo.write(file, text).ok(&["install", "codex"]);
        assert_eq!(repo.read(file), text);
    }
}

#[test]
fn a_raised_budget_outlasts_the_last_host() {
    let (repo, settings) = (governed("."), ".headwater/settings.yml");
    repo.ok(&["install", "cursor"]);
    repo.replace(settings, "16000", "20000").ok(&["uninstall", "cursor"]);
    let text = repo.read(settings);
    assert!(text.contains("20000") && !text.contains("cursor"), "{text}");
}

#[test]
fn a_byte_order_mark_stays_first() {
    let repo = governed(".");
    let files = [
        ("AGENTS.md", format!("\u{feff}{}", "Mine.\n".repeat(6000))),
        ("lefthook.yml", "\u{feff}colors: false\n".to_owned()),
        (".vscode/settings.json", "\u{feff}{}\n".to_owned()),
    ];
    files.iter().for_each(|(path, text)| _ = repo.write(path, text));
    repo.ok(&["install", "claude-code", "copilot", "git"]);
    for (path, text) in &files {
        let new = repo.read(path);
        assert!(new != *text && new.rfind('\u{feff}') == Some(0), "{path}");
    }
    repo.ok(&["uninstall", "claude-code", "copilot", "git"]);
    files.iter().for_each(|(path, text)| assert!(repo.read(path) == *text, "{path}"));
}
