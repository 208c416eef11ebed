//! `run`, on real repositories, with scripted agents.

mod definitions;
#[cfg(unix)]
mod github;
#[cfg(unix)]
mod landing;
mod record;
#[cfg(unix)]
mod sessions;

use std::fs::File;
use std::io::{Seek, Write};

use serde_json::Value;

use crate::support::{Output, Repo};

const SETTINGS: &str = ".headwater/orchestration.yml";
const FOLDER: &str = ".git/headwater-runs/0001";

/// A repository with six issues and an open run.
fn project(settings: &str) -> Repo {
    let repo = Repo::empty();
    repo.git(&["init", "-q", "-b", "main"]);
    repo.write(SETTINGS, format!("version: 1\n{settings}"));
    for number in 1..=6 {
        repo.write(&format!(".headwater/issues/{number}-task.md"), format!("# Task {number}\r\n"));
    }
    repo.write("src/a", "").write("src/b", "").git(&["add", "-A"]);
    repo.git(&["commit", "-qm", "Start"]);
    ok(&repo, "start");
    repo
}

fn send(repo: &Repo, words: &str, input: &str) -> Output {
    let mut file: File = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
    repo.output(repo.command(&["run"]).args(words.split(' ')).stdin(file))
}

#[track_caller]
fn accept(repo: &Repo, words: &str, input: &str) -> String {
    let output = send(repo, words, input);
    assert_eq!(output.status, 0, "{words}\n{output}");
    output.stdout
}

#[track_caller]
fn ok(repo: &Repo, words: &str) -> String {
    accept(repo, words, "")
}

/// One member of each issue in the status.
fn column(repo: &Repo, key: &str) -> Value {
    let status = repo.json(&["run", "status", "--json"]);
    status["issues"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

/// Commits a file on the issue's branch, reports the build, and returns the commit.
fn build(repo: &Repo, issue: u32, file: &str) -> String {
    send(
        repo,
        &format!("report adjudicate --issue {issue}"),
        "VERDICT: BUILD\nFOOTPRINT: x\nDERIVED: none\nFIXTURE: t",
    );
    repo.git(&["checkout", "-q", "-B", &format!("b{issue}"), "main"]);
    repo.write(file, format!("{issue}\n")).git(&["add", "-A"]);
    repo.git(&["commit", "-qm", "Work"]);
    let commit = repo.git(&["rev-parse", "HEAD"]).trim().to_owned();
    repo.git(&["checkout", "-q", "main"]);
    let block =
        format!("BRANCH: b{issue}\nPR: #4{issue}\nFIXTURE: t\nPUSHED: {commit}\nEXPLORE: none");
    accept(repo, &format!("report build --issue {issue}"), &block);
    commit
}

fn verdict(word: &str, commit: &str) -> String {
    let fired = if word == "FAIL" { "one" } else { "none" };
    format!("VERDICT: {word}\nCOMMIT: {commit}\nRAN: all\nFIRED: {fired}\nUNCHECKED: none\n")
}

const PASS: &str = "VERDICT: PASS\nBRANCH: b\nPR: local\nROUNDS: 1\nUNCHECKED: none\nEXPLORE: none";

/// Takes an issue as far as the ruling to merge it.
fn approve(repo: &Repo, issue: u32, file: &str) -> String {
    let commit = build(repo, issue, file);
    accept(repo, &format!("report verify --issue {issue}"), &verdict("PASS", &commit));
    accept(repo, &format!("report iterate --issue {issue}"), PASS);
    ok(repo, &format!("rule --issue {issue} merge"));
    commit
}
