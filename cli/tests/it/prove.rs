//! `prove`, on repositories whose suite is a shell script.

#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::support::{Output, Repo};

const CONFIG: &str = ".headwater/harness.yml";
const GUARD: &str = "limit=10\nfits() { [ \"$1\" -le $limit ]; }\n# spare\n";

struct Project {
    repo: Repo,
    cache: tempfile::TempDir,
}

impl Project {
    /// Each mutation is a name, a text to find and its replacement.
    fn new(mutations: &[[&str; 3]]) -> Project {
        let project = Project { repo: Repo::library(), cache: tempfile::tempdir().unwrap() };
        let repo = &project.repo;
        repo.write("guard.sh", GUARD)
            .write("tests/size.sh", ". ./guard.sh\nfits 10 && ! fits 11\n");
        project.configure(mutations, json!({}));
        repo.git(&["init", "-q"]);
        repo.git(&["add", "."]);
        repo.git(&["commit", "-qm", "Start"]);
        project
    }

    fn configure(&self, mutations: &[[&str; 3]], more: Value) {
        let mut prove = json!({"build": "sh -n guard.sh", "guards": ["size"], "mutations": {}});
        for [name, find, replace] in mutations {
            prove["mutations"][name] = json!({
                "guard": "size", "file": "guard.sh", "find": find, "replace": replace,
                "witness": "sh tests/size.sh", "witness_files": ["tests/*.sh"],
            });
        }
        prove.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.repo.write(CONFIG, format!("version: 1\nprove: {prove}\n"));
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = self.repo.command(&["prove"]);
        command.args(args).env("XDG_CACHE_HOME", self.cache.path());
        command.env("SIGNAL", self.cache.path().join("signal"));
        command
    }

    fn prove(&self, args: &[&str]) -> Output {
        self.repo.output(&mut self.command(args))
    }

    /// The verdict of each mutation, with a star if an earlier run proved it.
    #[track_caller]
    fn verdicts(&self) -> Vec<String> {
        let output = self.prove(&["--json"]);
        let report: Value = serde_json::from_str(&output.stdout).expect(&output.stderr);
        let verdict = |it: &Value| {
            it["verdict"].as_str().unwrap().to_owned()
                + if it["resumed"] == true { "*" } else { "" }
        };
        report["mutations"].as_array().unwrap().iter().map(verdict).collect()
    }
}

const LAX: [&str; 3] = ["lax", "limit=10", "limit=99"];
const STRICT: [&str; 3] = ["strict", "-le", "-lt"];

#[test]
fn only_a_red_witness_is_a_proof() {
    let project = Project::new(&[]);
    let mutations = [
        LAX,
        ["idle", "# spare", "# other"],
        ["broken", "# spare", "fi"],
        ["slow", "# spare", "sleep 60"],
        ["killed", "# spare", "kill -9 $$"],
        ["missing", "# spare", "exec no-such-command"],
        ["gone", "limit=7", "limit=8"],
        ["twice", "limit", "bound"],
    ];
    project.configure(&mutations, json!({"timeout": 3, "guards": ["size", "colour"]}));
    let output = project.prove(&[]);
    let lines: Vec<_> = output.stdout.lines().filter(|it| !it.starts_with(' ')).collect();
    assert_eq!(
        lines,
        [
            "proven       lax: the witness failed",
            "not caught   idle: the witness passed",
            "no proof     broken: the build failed",
            "no proof     slow: the witness timed out",
            "no proof     killed: the witness was ended by a signal",
            "no proof     missing: the witness names a command that is missing or cannot run",
            "misfit       gone: in `guard.sh`, the text to find does not occur; update `find`",
            "misfit       twice: in `guard.sh`, the text to find occurs more than once; make `find` longer",
            "no mutation  colour: add one under `prove.mutations`",
            "1 of 8 proven, and 1 guard without a mutation",
        ],
        "{output}"
    );
    assert!(output.status == 1 && output.stderr.contains("[2/6] idle\n"), "{output}");
}

#[test]
fn a_guard_without_a_mutation_fails_a_run_that_proves_the_rest() {
    let project = Project::new(&[LAX]);
    assert_eq!(project.prove(&[]).status, 0);
    project.configure(&[LAX], json!({"guards": ["size", "colour"]}));
    let output = project.prove(&[]);
    assert!(
        output.status == 1
            && output.stdout.ends_with("\n1 of 1 proven, and 1 guard without a mutation\n"),
        "{output}"
    );
}

#[test]
fn a_red_baseline_proves_nothing() {
    let project = Project::new(&[LAX]);
    project.repo.write("tests/size.sh", "exit 1\n");
    assert_eq!(project.verdicts(), ["no_baseline"]);
}

#[test]
fn a_resumed_run_tries_only_what_moved() {
    let project = Project::new(&[LAX, STRICT]);
    let output = project.prove(&["lax"]);
    assert!(output.status == 0 && output.stdout.ends_with("\n1 of 2 proven\n"), "{output}");
    assert_eq!(project.verdicts(), ["proven*", "proven"]);
    project.configure(&[["lax", "limit=10", "limit=98"], STRICT], json!({}));
    assert_eq!(project.verdicts(), ["proven", "proven*"]);
    project.repo.write("guard.sh", format!("{GUARD}\n"));
    assert_eq!(project.verdicts(), ["proven", "proven"]);
    project.repo.write("tests/size.sh", ". ./guard.sh\nfits 10\n");
    assert_eq!(project.verdicts(), ["not_caught", "proven"]);
    assert_eq!(project.verdicts(), ["not_caught", "proven*"]);

    assert!(project.prove(&["lux"]).stderr.contains("no mutation has the name"));
    project.repo.write(".headwater/proofs.json", r#"{"version": 2}"#);
    assert!(project.prove(&[]).stderr.contains("upgrade Headwater"));
}

#[test]
fn a_kill_loses_neither_work_nor_proofs_and_a_second_run_is_refused() {
    let hang = ["hang", "# spare", "[ -e \"$SIGNAL\" ] || { : >\"$SIGNAL\"; sleep 60; }; exit 1"];
    let project = Project::new(&[LAX, hang]);
    let uncommitted = format!("{GUARD}# not committed\n");
    project.repo.write("guard.sh", &uncommitted);
    let mut run = project.command(&[]).stderr(Stdio::null()).spawn().unwrap();
    while !project.cache.path().join("signal").exists() {
        assert_eq!(run.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(20));
    }
    let second = project.prove(&[]);
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(second.stderr.contains("another `prove` is running"), "{second}");
    assert_eq!(project.repo.read("guard.sh"), uncommitted);
    assert_eq!(project.repo.git(&["status", "-s"]), " M guard.sh\n?? .headwater/proofs.json\n");
    assert_eq!(project.verdicts(), ["proven*", "proven"]);
}

#[test]
fn no_link_leads_a_write_back_and_git_sees_only_the_mirror() {
    let project = Project::new(&[LAX]);
    let (repo, root) = (&project.repo, project.repo.root());
    repo.write("lib/real.sh", GUARD).remove("guard.sh");
    symlink(root.join("lib/real.sh"), root.join("guard.sh")).unwrap();
    symlink(root.join("lib/log"), root.join("dangling")).unwrap();
    let suite = "set -e; echo x >dangling; git add .; git commit -qm Test\n";
    repo.write("tests/size.sh", &(suite.to_owned() + &repo.read("tests/size.sh")));
    let output = repo.output(project.command(&[]).env("GIT_DIR", root.join(".git")));
    assert_eq!(output.status, 0, "{output}");
    assert_eq!(repo.read("lib/real.sh"), GUARD);
    assert!(!root.join("lib/log").exists());
    assert_eq!(repo.git(&["log", "--format=%s"]), "Start\n");
}

#[test]
fn the_mirror_follows_the_tree_and_keeps_what_was_built() {
    let project = Project::new(&[LAX]);
    let repo = &project.repo;
    repo.write(".gitignore", "deps/\nbuilt\n").write("deps/a", "").write("old", "");
    project.configure(&[LAX], json!({"build": "ls deps/a old && touch built"}));
    assert_eq!(project.verdicts(), ["no_baseline"]);
    project.configure(&[LAX], json!({"build": "ls deps/a old && touch built", "copy": ["deps"]}));
    assert_eq!(project.verdicts(), ["proven"]);
    repo.remove("old");
    project.configure(&[LAX], json!({"build": "ls built && ! ls old && ! ls deps"}));
    assert_eq!(project.verdicts(), ["proven"]);
}

#[test]
fn a_cache_that_counts_whole_seconds_sees_each_edit_and_no_trial_taints_the_next() {
    let project = Project::new(&[]);
    let suite = "key=cache/$(date -r guard.sh +%s); mkdir -p cache
        [ -e $key ] || cp guard.sh $key
        . ./$key; [ ! -e litter ] && ! fits 11 || { : >litter; exit 1; }\n";
    project.repo.write(".gitignore", "cache/\n").write("tests/size.sh", suite);
    project.configure(&[LAX, ["idle", "# spare", "# other"]], json!({}));
    assert_eq!(project.verdicts(), ["proven", "not_caught"]);
}

#[test]
fn a_check_runs_nothing_and_fits_a_mutation_to_any_line_ends() {
    let project = Project::new(&[["lines", "limit=10\nfits", "fits"]]);
    project.repo.write("guard.sh", GUARD.replace('\n', "\r\n"));
    assert_eq!(project.prove(&["--check"]).status, 0);
    assert_eq!(fs::read_dir(project.cache.path()).unwrap().count(), 0);
    project.repo.remove("tests/size.sh");
    let output = project.prove(&["--check"]);
    assert!(output.status == 1 && output.stdout.contains("matches no file"), "{output}");
}
