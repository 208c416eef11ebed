//! GitHub's issues, pull requests and merge queue, through `gh`.

use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use headwater_engine::process::{Ending, stream_lines};
use headwater_engine::{Fault, git};
use serde_json::Value;

use super::{Board, Checks, Landing, MOVED, Ticket, Trunk};
use crate::run::{Issue, Run, Settings};

/// `gh pr view` has no field that tells whether a pull request is in the queue.
const STANDING: &str = "query=query($owner: String!, $name: String!, $number: Int!) { \
    repository(owner: $owner, name: $name) { pullRequest(number: $number) { \
    state headRefOid mergeable isInMergeQueue autoMergeRequest { enabledAt } mergeCommit { oid } } } }";

/// For one call, so that a hung one does not keep the checkout locked.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) struct GitHub<'a> {
    pub(super) run: &'a Run,
    pub(super) settings: &'a Settings,
}

impl GitHub<'_> {
    fn gh(&self, args: &[&str]) -> Result<String, Fault> {
        let mut output = String::new();
        let mut attempt = || -> io::Result<_> {
            let (mut command, errors) = (Command::new("gh"), tempfile::NamedTempFile::new()?);
            command.args(args).current_dir(self.run.checkout()).stderr(errors.reopen()?);
            let keep = |line: &[u8]| output.extend([&*String::from_utf8_lossy(line), "\n"]);
            Ok((stream_lines(command, b"", PATIENCE, keep)?, fs::read_to_string(&errors)?))
        };
        let complaint = match attempt() {
            Ok((Ending::Exited(status), _)) if status.success() => return Ok(output),
            Ok((Ending::Exited(_), complaint)) => complaint,
            Ok((Ending::TimedOut, _)) => "it timed out".to_owned(),
            Err(error) => {
                let remedy = "install it, or set `board: local`";
                return Err(Fault::new(format!("cannot run gh: {error}"), remedy));
            }
        };
        let message = format!("`gh {} {}` failed: {}", args[0], args[1], complaint.trim());
        Err(Fault::new(message, "mend what gh reports, and try again"))
    }

    fn json(&self, args: &[&str]) -> Result<Value, Fault> {
        serde_json::from_str(&self.gh(args)?).map_err(|_| unexpected())
    }

    fn git(&self, args: &[&str]) -> Result<String, Fault> {
        git::text(self.run.checkout(), args)
    }

    /// Pushes, without force, and opens a pull request unless the branch has one.
    fn open(&self, source: &str, branch: &str, title: &str, body: &str) -> Result<u32, Fault> {
        self.git(&["push", "-q", "origin", &format!("{source}:refs/heads/{branch}")])?;
        let open =
            self.json(&["pr", "list", "--head", branch, "--state", "open", "--json", "number"])?;
        number(&open[0]).map(Ok).unwrap_or_else(|| {
            let base = &self.settings.trunk;
            let url = self.gh(&[
                "pr", "create", "--base", base, "--head", branch, "--title", title, "--body", body,
            ])?;
            url.trim().rsplit('/').next().and_then(|it| it.parse().ok()).ok_or_else(unexpected)
        })
    }
}

impl Board for GitHub<'_> {
    fn list(&self) -> Result<Vec<Ticket>, Fault> {
        let fields = "number,title,milestone,labels,assignees";
        let open =
            self.json(&["issue", "list", "--state", "open", "--limit", "5000", "--json", fields])?;
        let ticket = |it: &Value| {
            let marks =
                (it["milestone"]["title"].as_str().map(|it| format!("milestone {it}")).into_iter())
                    .chain(items(&it["labels"]).map(|it| text(&it["name"])))
                    .chain(items(&it["assignees"]).map(|it| format!("@{}", text(&it["login"]))));
            Some(Ticket { number: number(it)?, title: text(&it["title"]), marks: marks.collect() })
        };
        items(&open).map(|it| ticket(it).ok_or_else(unexpected)).collect()
    }

    fn show(&self, issue: u32) -> Result<String, Fault> {
        let it =
            self.json(&["issue", "view", &issue.to_string(), "--json", "title,body,comments"])?;
        let comment = |it: &Value| {
            format!("\nComment by {}:\n{}\n", text(&it["author"]["login"]), text(&it["body"]))
        };
        let comments: String = items(&it["comments"]).map(comment).collect();
        Ok(format!("# {}\n\n{}\n{comments}", text(&it["title"]), text(&it["body"])))
    }

    fn take(&self, issue: u32) -> Result<(), Fault> {
        self.gh(&["issue", "edit", &issue.to_string(), "--add-assignee", "@me"]).map(drop)
    }

    fn comment(&self, issue: u32, text: &str) -> Result<(), Fault> {
        self.gh(&["issue", "comment", &issue.to_string(), "--body", text]).map(drop)
    }

    fn propose(&self, issue: u32, branch: &str) -> Result<Option<u32>, Fault> {
        let title =
            text(&self.json(&["issue", "view", &issue.to_string(), "--json", "title"])?["title"]);
        self.open(&format!("refs/heads/{branch}"), branch, &title, &format!("Closes #{issue}"))
            .map(Some)
    }

    fn checks(&self, issue: &Issue) -> Result<Checks, Fault> {
        let pr = issue.pr.ok_or_else(|| Fault::new(NO_PULL_REQUEST, "report the build first"))?;
        let checks = match self.json(&["pr", "checks", &pr.to_string(), "--json", "name,bucket"]) {
            // gh fails where there is no CI, with no exit status of its own for that.
            Err(fault) if fault.message.contains("no checks reported on") => Value::Null,
            reply => reply?,
        };
        if items(&checks).any(|it| it["bucket"] == "pending") {
            return Ok(Checks::Pending);
        }
        let failed =
            items(&checks).filter(|it| it["bucket"] != "pass" && it["bucket"] != "skipping");
        Ok(Checks::Settled(failed.map(|it| text(&it["name"])).collect()))
    }
}

impl Trunk for GitHub<'_> {
    fn land(&self, number: u32, issue: &Issue) -> Result<Landing, Fault> {
        let (Some(pr), Some(commit)) = (issue.pr, &issue.commit) else {
            return Ok(Landing::Ejected(NO_PULL_REQUEST.into()));
        };
        let fields = ["-F", "owner={owner}", "-F", "name={repo}", "-F", &format!("number={pr}")];
        let reply = self.json(&[&["api", "graphql", "-f", STANDING][..], &fields].concat())?;
        let it = &reply["data"]["repository"]["pullRequest"];
        // Only this mark tells a pull request that left the queue from one that never joined it.
        let mark = format!("enqueued-{number}");
        let was_enqueued =
            fs::read_to_string(self.run.folder().join(&mark)).is_ok_and(|it| it == *commit);
        let reason = match it["state"].as_str().ok_or_else(unexpected)? {
            "MERGED" => return Ok(Landing::Landed(text(&it["mergeCommit"]["oid"]))),
            "CLOSED" => "its pull request is closed".to_owned(),
            _ if it["headRefOid"] != *commit => MOVED.to_owned(),
            _ if it["mergeable"] == "CONFLICTING" => "it conflicts with the trunk".to_owned(),
            _ if it["isInMergeQueue"] == true => {
                return self.run.replace(&mark, commit).map(|()| Landing::Pending);
            }
            _ if !was_enqueued => {
                match self.gh(&[
                    "pr",
                    "merge",
                    &pr.to_string(),
                    "--squash",
                    "--match-head-commit",
                    commit,
                ]) {
                    Ok(_) => return self.run.replace(&mark, commit).map(|()| Landing::Pending),
                    // One that GitHub refuses, such as a draft, must not hold up the others.
                    Err(refusal) => refusal.message,
                }
            }
            _ => match self.checks(issue) {
                Ok(Checks::Settled(failed)) if !failed.is_empty() => {
                    format!("{} failed", failed.join(", "))
                }
                // It joins the queue by itself once its checks pass.
                _ if !it["autoMergeRequest"].is_null() => return Ok(Landing::Pending),
                _ => "the merge queue ejected it".to_owned(),
            },
        };
        self.run.replace(&mark, "").map(|()| Landing::Ejected(reason))
    }

    fn follow(&self) -> Result<(), Fault> {
        self.git(&["pull", "-q", "--ff-only", "origin", &self.settings.trunk]).map(drop)
    }

    fn deliver(&self, commit: &str) -> Result<String, Fault> {
        let branch = format!("regenerate-{}", &commit[..12]);
        let body = "The last merges left these files stale.";
        self.open(commit, &branch, "Regenerate derived files", body)
            .map(|it| format!("pull request {it}"))
    }
}

const NO_PULL_REQUEST: &str = "its build reported no pull request";

fn unexpected() -> Fault {
    Fault::new("gh gave a reply of an unknown form", "upgrade gh and Headwater")
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn number(item: &Value) -> Option<u32> {
    item["number"].as_u64()?.try_into().ok()
}
