//! `check` on the index and on revisions, and what a change introduced.

#![cfg(unix)]

mod base;
mod gate;
mod membership;
mod property;

use serde_json::Value;

use crate::support::{NOW, Repo};

const LOANS: &str = "docs/specs/loans.md";
const HOLDS: &str = "docs/specs/holds.md";
const BROKEN: &str = "\nSee [this](gone.md).\n";

/// The library, which checks clean, in one commit.
fn committed() -> Repo {
    let repo = Repo::library();
    repo.git(&["init", "-q", "-b", "main"]);
    repo.commit_all("Start");
    repo
}

/// Each finding of `check` with some flags, as `rule path`.
#[track_caller]
fn found(repo: &Repo, flags: &[&str]) -> Vec<String> {
    let report = repo.json(&[&["check", "--json", "--now", NOW], flags].concat());
    let line =
        |it: &Value| format!("{} {}", it["rule"].as_str().unwrap(), it["path"].as_str().unwrap());
    report["findings"].as_array().unwrap().iter().map(line).collect()
}

const NONE: [&str; 0] = [];
