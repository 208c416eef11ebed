//! A verb that writes leaves the old state or the new one, wherever it fails, and loses no edit.

#![cfg(all(unix, debug_assertions))]

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::{fs, thread};

use camino::Utf8Path;

use crate::support::{Repo, ok, shell};

type State = BTreeMap<String, (u32, Vec<u8>)>;

/// What has to be there first, and the verb.
const WRITES: [(&str, &str); 12] = [
    ("", "mv docs/specs/holds.md docs/specs/a/queue.md"),
    ("", "mv src/loans src/lending"),
    ("", "new runbook --title Fresh"),
    ("ln docs/specs/holds.md hard", "link LIB-SPEC-holds governs src/members.py"),
    ("echo x >>src/loans/renewal.py", "verify LIB-SPEC-loans"),
    ("headwater new decision --title Next", "supersede LIB-DEC-0002 LIB-DEC-0003"),
    (
        "cp docs/decisions/0002-no-fines.md docs/decisions/0002-twin.md",
        "renumber docs/decisions/0002-twin.md",
    ),
    ("rm .headwater/ids/decision/*", "check --fix"),
    ("echo '[a](gone.md)' >>docs/specs/holds.md", "infer --write --owner team --until 2999-01-01"),
    ("echo '# A note.' >>.headwater/overlay.yml", "taxonomy resolve"),
    ("mkdir -p .git/hooks && echo '#!/bin/awk' >.git/hooks/pre-commit", "install git"),
    (
        "rm -r .headwater docs/specs docs/guides docs/standards docs/decisions/0002*",
        "init --owner team",
    ),
];

#[test]
fn a_failure_at_any_operation_leaves_the_old_state_or_the_new() {
    thread::scope(|scope| {
        for (before, verb) in WRITES {
            scope.spawn(move || interrupt_everywhere(before, verb));
        }
    });
}

fn interrupt_everywhere(before: &str, verb: &str) {
    let fresh = || {
        let repo = Repo::library();
        ok(shell(&repo, &format!("git init -q --template= && {{ :; {before}\n}}")));
        repo
    };
    let args: Vec<_> = verb.split(' ').collect();
    let mut repo = fresh();
    let (old, done) = (state(repo.root()), fresh());
    done.ok(&args);
    let new = state(done.root());
    assert_ne!(old, new, "{verb}");

    // Each operation fails once, in one way or the other.
    let mut rng = fastrand::Rng::with_seed(verb.len() as u64);
    let mut undone = 0;
    for number in 1.. {
        let run = |repo: &Repo, how| {
            repo.output(repo.command(&args).env("HEADWATER_FAIL", format!("{how}:{number}")))
        };
        let how = if rng.bool() { "full" } else { "kill" };
        let output = run(&repo, how);
        if how == "kill" && output.status == 0 {
            break;
        }
        repo.run(&["derived", "nothing"]);
        let now = state(repo.root());
        assert!(now == old || now == new, "{verb}, {how} at {number}: {:?}\n{output}", now.keys());
        assert!(
            how == "kill" || (output.status == 0) == (now == new),
            "{verb} at {number}\n{output}"
        );
        undone += usize::from(now == old);
        if now == new {
            repo = fresh();
        }
    }
    assert!(undone > 4, "{verb} was hardly interrupted");
}

/// The mode and bytes of each file and folder, less git's, the cache and the log of readings.
fn state(root: &Utf8Path) -> State {
    let (mut state, mut pending) = (State::new(), vec![root.to_owned(), root.join(".git/hooks")]);
    while let Some(folder) = pending.pop() {
        for entry in folder.read_dir_utf8().into_iter().flatten().map(Result::unwrap) {
            if [".git", "cache", "capture-cost.jsonl"].contains(&entry.file_name()) {
                continue;
            }
            let (path, metadata) = (entry.path(), entry.metadata().unwrap());
            pending.extend(metadata.is_dir().then(|| path.to_owned()));
            let contents = (metadata.permissions().mode(), fs::read(path).unwrap_or_default());
            state.insert(path.strip_prefix(root).unwrap().to_string(), contents);
        }
    }
    state
}

#[test]
fn an_edit_after_the_kill_is_not_undone() {
    let repo = Repo::library();
    let old = repo.read("docs/specs/loans.md");
    let args = ["mv", "docs/specs/holds.md", "docs/specs/queue.md"];
    for number in 1.. {
        repo.output(repo.command(&args).env("HEADWATER_FAIL", format!("kill:{number}")));
        if repo.read("docs/specs/loans.md") != old {
            break;
        }
    }
    let next = repo.append("docs/specs/loans.md", "Mine.\n").run(&["check"]);
    assert!(next.stderr.contains("its changes were undone"), "{next}");
    assert!(repo.read("docs/specs/loans.md").ends_with("Mine.\n"));
}

#[test]
fn a_journal_that_came_with_the_files_is_not_followed_outside_or_if_committed() {
    let (repo, outside) = (Repo::library(), Repo::empty());
    let plant = |to: &str| {
        let journal = format!(
            r#"P{{"version":1,"root":0,"steps":[{{"move":{{"from":"{to}","to":"src/holds.py"}}}}]}}"#
        );
        repo.write(".headwater-journal", journal);
    };
    plant(outside.root().join("planted").as_str());
    assert!(repo.run(&["check"]).stderr.contains("comes from another checkout"));
    plant("planted");
    ok(shell(&repo, "git init -q && git add -A"));
    assert!(repo.run(&["check"]).stderr.contains("comes from another checkout"));
    assert!(repo.root().join("src/holds.py").exists());
}

#[test]
fn of_writers_at_once_each_lands_or_is_told_to_retry() {
    let repo = Repo::library();
    let files: Vec<_> = (0..8).map(|it| format!("src/f{it}.py")).collect();
    files.iter().for_each(|it| _ = repo.write(it, ""));
    let outputs: Vec<_> = thread::scope(|scope| {
        let repo = &repo;
        let link = |it| {
            scope
                .spawn(move || repo.run(&["link", "LIB-SPEC-holds", "governs", String::as_str(it)]))
        };
        Vec::from_iter(files.iter().map(link)).into_iter().map(|it| it.join().unwrap()).collect()
    });
    let page = repo.read("docs/specs/holds.md");
    for (file, output) in files.iter().zip(outputs) {
        assert_eq!(page.contains(file), output.status == 0, "{output}");
        assert!(output.status == 0 || output.stderr.contains("run the command again"), "{output}");
    }
}

#[test]
fn the_cache_is_bound_to_its_folder_and_follows_no_link() {
    let (repo, copy, outside) = (Repo::library(), Repo::empty(), Repo::empty());
    repo.write(".headwater/cache/.gitignore", "").ok(&["check"]);
    assert_eq!(repo.read(".headwater/cache/.gitignore"), "*\n");
    ok(shell(&copy, &format!("cp -Rp '{}/.' . && headwater check", repo.root())));
    let seal = |it: &Repo| {
        fs::read(it.root().join(".headwater/cache/documents.base")).unwrap()[..8].to_vec()
    };
    assert_ne!(seal(&repo), seal(&copy));

    std::os::unix::fs::symlink(
        outside.root(),
        repo.remove(".headwater/cache").root().join(".headwater/cache"),
    )
    .unwrap();
    repo.ok(&["check"]);
    assert_eq!(fs::read_dir(outside.root()).unwrap().count(), 0);
}
