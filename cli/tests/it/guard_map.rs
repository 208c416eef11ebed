//! The map guard, and the command that fixes what it finds.
#![cfg(unix)]

use crate::install_harness::harnessed;
use crate::support::{Repo, ok};

const MAP: &str = "docs/harness/map.md";
const FIX: &[&str] = &["guard", "map", "--fix"];

#[track_caller]
fn assert_caught(repo: &Repo, words: &str) {
    let output = repo.run(&["guard", "map", "--json"]);
    assert!(output.status == 1 && output.stdout.contains(words), "{output}");
}

#[test]
fn each_kind_of_drift_is_caught_and_fixed() {
    let repo = harnessed();
    let caught_and_fixed = |words| {
        assert_caught(&repo, words);
        ok(repo.run(FIX));
        ok(repo.run(&["guard", "map"]));
    };
    repo.replace(MAP, "### Areas", "### Regions");
    caught_and_fixed("Regions");
    repo.write("web/app.go", "package main\n");
    caught_and_fixed("`web/`: no owner");
    repo.remove("docs/harness/areas/src/ledger.md");
    caught_and_fixed("no ledger");
    for (path, text) in [
        (".claude/rules/style/tabs.md", "Use tabs.\n"),
        (".cursor/rules/tabs.mdc", "---\nglobs: *.ts\nalwaysApply: true\n---\nUse tabs.\n"),
        (".github/instructions/tabs.instructions.md", "---\napplyTo: \"**\"\n---\nUse tabs.\n"),
    ] {
        repo.write(path, text);
        caught_and_fixed(path);
    }
    repo.remove("CLAUDE.md");
    caught_and_fixed("CLAUDE.md");
}

#[test]
fn what_the_map_does_not_claim_is_no_drift() {
    let repo = harnessed();
    repo.write(".claude/rules/rust.md", "---\npaths: [\"src/**\"]\n---\nUse tabs.\n");
    repo.write(".cursor/rules/rust.mdc", "---\nglobs: *.rs\nalwaysApply: false\n---\nUse tabs.\n");
    repo.write(".claude/rules/mine.md", "Use tabs.\n").append(".gitignore", "mine.md\n");
    // As a stored page has them.
    repo.replace(MAP, "### Areas", "### Areas (1)");
    repo.write("src/more.rs", "").write("data/a.csv", "").append(MAP, "\nOur own note.\n");
    repo.write(MAP, repo.read(MAP).replace('\n', "\r\n"));
    ok(repo.run(&["guard", "map"]));
}

#[test]
fn a_commit_needs_the_fixed_page_staged() {
    let repo = harnessed();
    let commit =
        || repo.output(repo.command(&["guard", "map"]).env("GIT_INDEX_FILE", ".git/index"));
    repo.write("web/app.go", "").git(&["add", "-A"]);
    ok(repo.run(FIX));
    assert!(commit().stdout.contains("the current inventory is not staged"));
    repo.git(&["add", "-A"]);
    ok(commit());
}

#[test]
fn the_fix_keeps_every_other_byte() {
    let repo = harnessed();
    let text = format!("\u{feff}{}\r\nOur note.  ", repo.read(MAP).replace('\n', "\r\n"));
    repo.write(MAP, text.replace("### Areas", "### Regions"));
    ok(repo.run(FIX));
    assert_eq!(repo.read(MAP), text);
}

#[test]
fn a_map_without_its_markers_or_no_map_at_all_fails() {
    let repo = harnessed();
    repo.replace(MAP, "<!-- headwater guard map: end -->", "");
    let broken = repo.read(MAP);
    assert_caught(&repo, "not one pair");
    assert_eq!((repo.run(FIX).status, repo.read(MAP)), (1, broken));
    repo.replace(MAP, "<!-- headwater guard map: begin -->", "");
    assert_caught(&repo, "has no generated part");
    repo.remove(MAP);
    assert_caught(&repo, "there is no map");
}
