//! `install harness` in real git repositories.
#![cfg(unix)]

use crate::support::{Output, Repo, ok, shell};

const INSTALL: &[&str] = &["install", "harness"];
const CONFIG: &str = ".headwater/harness.yml";
const OVERVIEW: &str = "docs/harness/areas/src/overview.md";
const LEDGER: &str = "docs/harness/areas/src/ledger.md";

/// A governed and committed crate, with a module that nothing runs.
fn started() -> Repo {
    let repo = Repo::empty();
    repo.git(&["init", "-q", "-b", "main"]);
    repo.write("Cargo.toml", "[package]\nname = \"app\"\nversion = \"0.1.0\"\n");
    repo.write("src/main.rs", "fn main() {}\n").write("src/orphan.rs", "fn lost() {}\n");
    repo.write("build/out.js", "").write(".gitignore", "/build\n").write("assets/a.svg", "");
    repo.write("docs/guides/setup.md", "# Setup\n\nPlug it in.\n");
    repo.ok(&["init"]);
    repo.commit_all("Start");
    repo
}

pub(crate) fn harnessed() -> Repo {
    let repo = started();
    repo.ok(INSTALL);
    repo
}

fn commit(repo: &Repo) -> Output {
    shell(repo, "git add -A && git commit -qm Change")
}

fn exists(repo: &Repo, path: &str) -> bool {
    repo.root().join(path).exists()
}

#[track_caller]
fn assert_passes(repo: &Repo) {
    repo.ok(&["guard"]);
    repo.ok(&["check", "--strict"]);
    repo.ok(&["install", "--check"]);
}

#[test]
fn the_guards_pass_straight_afterwards_committed_or_not() {
    let repo = harnessed();
    assert_passes(&repo);
    ok(commit(&repo));
    assert_passes(&repo);
    repo.ok(&["guard", "--base", "HEAD~1"]);
    assert!(ok(shell(&repo, "headwater doctor")).contains("the orientation gate"));

    assert!(repo.read(CONFIG).contains("src/orphan.rs"));
    assert!(repo.read("AGENTS.md").contains("Evidence discipline"));
    assert!(repo.read("CLAUDE.md").contains("@AGENTS.md"));
    assert!(repo.read(".claude/settings.json").contains("orient.sh"));
    let workflow = repo.read(".github/workflows/headwater-guard.yml");
    assert!(workflow.contains("fetch-depth: 0") && workflow.contains("guard --base"));
    let areas = repo.root().join("docs/harness/areas").read_dir_utf8().unwrap().flatten();
    assert_eq!(areas.map(|it| it.file_name().to_owned()).collect::<Vec<_>>(), ["src"]);
}

#[test]
fn a_manifest_that_does_not_parse_becomes_an_exception() {
    let repo = started();
    repo.write("src/template/package.json", "{\"name\": {{name}}}");
    ok(repo.write("src/template/main.js", "").run(INSTALL));
    assert_passes(&repo);
    assert!(repo.read(CONFIG).contains("package.json") && !repo.read(CONFIG).contains("main.js"));
    assert!(ok(repo.run(&["guard", "reach"])).contains("cannot be read from this manifest"));
}

#[test]
fn the_hook_refuses_a_commit_that_the_ledger_does_not_record() {
    let repo = harnessed();
    ok(commit(&repo));
    repo.git(&["checkout", "-qb", "work"]);
    repo.append("src/main.rs", "// Starts here.\n");
    let refused = commit(&repo);
    assert!(refused.status != 0 && refused.stderr.contains("guard.ledger"), "{refused}");

    let rule = "|---|---|---|---|\n";
    let today = jiff::Timestamp::now().strftime("%F");
    let row = format!("{rule}| {today} | AREA-src | A comment. | `src/main.rs` |\n");
    repo.replace(LEDGER, rule, &row);
    ok(commit(&repo));
}

#[test]
fn a_second_run_adds_only_what_is_missing() {
    let repo = harnessed();
    assert!(repo.ok(INSTALL).starts_with("Nothing to change"));
    repo.append(OVERVIEW, "\nIt is ours.\n").append(CONFIG, "# Ours.\n");
    let before = [OVERVIEW, LEDGER, CONFIG].map(|it| repo.read(it));

    for folder in ["my app", "my_app", "[x]", "données"] {
        repo.write(&format!("{folder}/main.go"), "package main\n");
    }
    assert_eq!(repo.run(&["install", "--check"]).status, 1);
    repo.ok(INSTALL);
    assert_eq!([OVERVIEW, LEDGER, CONFIG].map(|it| repo.read(it)), before);
    assert!(repo.read("docs/harness/areas/my_app/ledger.md").contains("| AREA-my-app-2 |"));
    assert_passes(&repo);
}

#[test]
fn uninstalling_takes_the_wiring_and_leaves_the_record() {
    let repo = started();
    repo.ok(&["install", "git", "codex"]);
    let wiring =
        || ["AGENTS.md", ".git/hooks/pre-commit", ".codex/hooks.json"].map(|it| repo.read(it));
    let before = wiring();
    repo.ok(INSTALL);
    assert!(wiring().iter().zip(&before).all(|(now, before)| now != before));
    assert!(!exists(&repo, ".claude"));
    assert_passes(&repo);

    repo.ok(&["uninstall", "harness"]);
    assert_eq!(wiring(), before);
    assert!(!exists(&repo, ".headwater/hooks/orient.sh") && !exists(&repo, ".github"));
    assert!(exists(&repo, LEDGER) && exists(&repo, CONFIG));
    repo.ok(&["install", "--check"]);
}

#[test]
fn the_gate_and_the_map_follow_the_hosts() {
    let repo = harnessed();
    repo.ok(&["install", "cursor"]);
    assert!(repo.read(".cursor/hooks.json").contains("orient.sh") && !exists(&repo, "CLAUDE.md"));
    assert_passes(&repo);
    repo.ok(&["uninstall", "cursor"]);
    assert!(repo.read(".claude/settings.json").contains("orient.sh"));
    assert_passes(&repo);
}

#[test]
fn new_writes_each_kind_with_its_headings() {
    let repo = harnessed();
    repo.ok(&["new", "master_plan", "--title", "Search"]);
    repo.ok(&["new", "child_plan", "--title", "Index", "--relates", "cuts=MASTER-search"]);
    assert!(repo.read("docs/harness/masters/search.md").contains("## Catalog"));
    assert!(repo.read("docs/harness/children/index.md").contains("## Does not cover"));
    for kind in ["overview", "ledger"] {
        repo.ok(&["new", kind, "--title", "Web", "--directory", "docs/harness/areas/web"]);
        assert!(repo.read(&format!("docs/harness/areas/web/{kind}.md")).contains("\n## "));
    }
    for kind in ["map", "inventory", "hazards"] {
        let path = format!("docs/harness/{kind}.md");
        ok(repo.remove(&path).run(&["new", kind, "--title", "Again"]));
        assert!(repo.read(&path).contains("\n## "));
    }
}

#[test]
fn another_package_gets_the_kinds_through_its_overlay() {
    let repo = Repo::library();
    repo.git(&["init", "-q", "-b", "main"]);
    ok(commit(&repo));
    repo.ok(INSTALL);
    assert_eq!(repo.git(&["status", "--porcelain", ".headwater/packages"]), "");
    assert!(repo.read(OVERVIEW).contains("governs:"));
    repo.ok(&["taxonomy", "resolve", "--check"]);
    assert_passes(&repo);
}

#[test]
fn what_does_not_fit_is_refused_before_anything_is_written() {
    let clashing = started();
    let shelf = "add:\n  shelves.ledger: {path: docs/books/**, homogeneous: true, kind: guide}\n";
    ok(clashing.write(".headwater/overlay.yml", shelf).run(&["taxonomy", "resolve"]));
    let taken = started();
    taken.write(OVERVIEW, "# Mine\n");
    for (repo, cause) in [(clashing, "does not fit this taxonomy"), (taken, "has to go here")] {
        let status = || repo.git(&["status", "--porcelain", "-uall"]);
        let (before, output) = (status(), repo.run(INSTALL));
        assert!(output.status == 1 && output.stderr.contains(cause), "{output}");
        assert_eq!(status(), before);
        assert!(!exists(&repo, ".git/hooks/pre-commit"));
    }
}
