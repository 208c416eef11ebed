//! GitHub's issues, pull requests and merge queue, through `gh`.

use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use headwater_engine::process::{Ending, stream_lines};
use headwater_engine::{Fault, git};
use serde_json::Value;

use super::{Board, Checks, Edit, Landing, MOVED, Ticket, Trunk};
use crate::run::{Issue, Note, Run, Settings};

/// `gh pr view` has no field that tells whether a pull request is in the queue.
const STANDING: &str = "query=query($owner: String!, $name: String!, $number: Int!) { \
    repository(owner: $owner, name: $name) { pullRequest(number: $number) { \
    id state headRefOid mergeable isInMergeQueue autoMergeRequest { enabledAt } mergeCommit { oid } } } }";

/// For one call, so that a hung one does not keep the checkout locked.
const PATIENCE: Duration = Duration::from_secs(120);

/// How long after a push "no checks" may still mean "not yet".
const REGISTRATION: Duration = Duration::from_secs(90);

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
            // With these gh colours its JSON.
            command.env_remove("CLICOLOR_FORCE").env_remove("GH_FORCE_TTY");
            // Left to itself, gh prefers a remote named `upstream`, and its default host.
            let origin = self.git(&["config", "remote.origin.url"]).unwrap_or_default();
            if let Some((host, name)) = repository(&origin) {
                // A host without a dot is an alias in the user's SSH configuration.
                command.envs(host.contains('.').then_some(("GH_HOST", host)));
                command.env("GH_REPO", name);
            }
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
        Err(Fault::new(
            message,
            "fix what gh reports, and try again. It has to be gh 2.50 or later",
        ))
    }

    fn json(&self, args: &[&str]) -> Result<Value, Fault> {
        serde_json::from_str(&self.gh(args)?).map_err(|_| unexpected())
    }

    fn git(&self, args: &[&str]) -> Result<String, Fault> {
        git::text(self.run.checkout(), args)
    }

    fn standing(&self, pr: u32) -> Result<Value, Fault> {
        let fields = ["-F", "owner={owner}", "-F", "name={repo}", "-F", &format!("number={pr}")];
        let mut reply = self.json(&[&["api", "graphql", "-f", STANDING][..], &fields].concat())?;
        reply.pointer_mut("/data/repository/pullRequest").map(Value::take).ok_or_else(unexpected)
    }

    /// Merges at once where there is no queue, so the checks have to have passed.
    fn merge(&self, pr: u32, standing: &Value, commit: &str) -> Result<(), Fault> {
        const ENQUEUE: &str = "query=mutation($id: ID!, $head: GitObjectID!) { \
            enqueuePullRequest(input: {pullRequestId: $id, expectedHeadOid: $head}) { clientMutationId } }";
        match self.gh(&["pr", "merge", &pr.to_string(), "--squash", "--match-head-commit", commit])
        {
            // gh joins a queue through auto-merge, which a repository has off by default.
            Err(fault) if fault.message.contains("Auto merge is not allowed") => {
                let (id, head) =
                    (format!("id={}", text(&standing["id"])), format!("head={commit}"));
                self.gh(&["api", "graphql", "-f", ENQUEUE, "-f", &id, "-f", &head]).map(drop)
            }
            result => result.map(drop),
        }
    }

    /// Pushes, without force, and opens a pull request unless the branch has one.
    fn open(&self, source: &str, branch: &str, title: &str, body: &str) -> Result<u32, Fault> {
        self.git(&["push", "-q", "origin", &format!("{source}:refs/heads/{branch}")])?;
        let (base, fields) = (&self.settings.trunk, "number,isCrossRepository");
        let open = self.json(&[
            "pr", "list", "--head", branch, "--base", base, "--state", "open", "--json", fields,
        ])?;
        // A fork may have a branch of the same name.
        let ours = items(&open).find(|it| it["isCrossRepository"] != true).and_then(number);
        ours.map(Ok).unwrap_or_else(|| {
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
        let mut open = Vec::from_iter(items(&open));
        // Defects first, and then by milestone: those that are due, the others, and none.
        open.sort_by_cached_key(|it| {
            let is_defect = items(&it["labels"])
                .any(|it| matches!(&*text(&it["name"]).to_lowercase(), "bug" | "defect"));
            let due = it["milestone"]["dueOn"].as_str();
            (
                !is_defect,
                due.is_none(),
                due,
                it["milestone"].is_null(),
                number(&it["milestone"]),
                number(it),
            )
        });
        open.into_iter().map(|it| ticket(it).ok_or_else(unexpected)).collect()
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

    fn edit(&self, issue: u32, edit: &Edit) -> Result<(), Fault> {
        let issue = issue.to_string();
        let args: &[&str] = match edit {
            Edit::Label(name) => &["issue", "edit", &issue, "--add-label", name],
            Edit::Milestone(name) => &["issue", "edit", &issue, "--milestone", name],
            Edit::Close => &["issue", "close", &issue],
        };
        self.gh(args).map(drop)
    }

    fn checks(&self, issue: &Issue) -> Result<Checks, Fault> {
        let pr = issue.pr.ok_or_else(|| Fault::new(NO_PULL_REQUEST, "report the build first"))?;
        let checks = match self.json(&["pr", "checks", &pr.to_string(), "--json", "name,bucket"]) {
            // gh fails where there is no CI, with no exit status of its own for that.
            Err(fault) if fault.message.contains("no checks reported on") => {
                let mark = self
                    .run
                    .folder()
                    .join(format!("unchecked-{}", issue.commit.as_deref().unwrap_or_default()));
                let _ = fs::File::create_new(&mark);
                let age = mark
                    .metadata()
                    .and_then(|it| it.modified())
                    .ok()
                    .and_then(|it| it.elapsed().ok());
                return Ok(if age > Some(REGISTRATION) { Checks::None } else { Checks::Pending });
            }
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
        let it = self.standing(pr)?;
        // Only this mark tells a pull request that left the queue from one that never joined it.
        let mark = format!("enqueued-{number}");
        let was_enqueued =
            fs::read_to_string(self.run.folder().join(&mark)).is_ok_and(|it| it == *commit);
        let reason = match it["state"].as_str().ok_or_else(unexpected)? {
            "MERGED" => {
                // "Closes" works only on the default branch. The merge stands whatever this gives.
                if let Err(fault) = self.edit(number, &Edit::Close) {
                    self.run.note(Note::Finding, Some(number), &fault.message)?;
                }
                return Ok(Landing::Landed(text(&it["mergeCommit"]["oid"])));
            }
            "CLOSED" => "its pull request is closed".to_owned(),
            _ if it["headRefOid"] != *commit => MOVED.to_owned(),
            _ if it["mergeable"] == "CONFLICTING" => "it conflicts with the trunk".to_owned(),
            _ if it["isInMergeQueue"] == true => {
                return self.run.replace(&mark, commit).map(|()| Landing::Pending);
            }
            _ => match self.checks(issue)? {
                Checks::Settled(failed) if !failed.is_empty() => {
                    format!("{} failed", failed.join(", "))
                }
                // With auto-merge it joins the queue by itself.
                _ if was_enqueued && !it["autoMergeRequest"].is_null() => {
                    return Ok(Landing::Pending);
                }
                _ if was_enqueued => "the merge queue ejected it".to_owned(),
                Checks::Pending => return Ok(Landing::Pending),
                Checks::None | Checks::Settled(_) => match self.merge(pr, &it, commit) {
                    Ok(()) => return self.run.replace(&mark, commit).map(|()| Landing::Pending),
                    // One that GitHub refuses, such as a draft, must not hold up the others.
                    Err(refusal) => refusal.message,
                },
            },
        };
        Ok(Landing::Ejected(reason))
    }

    fn withdraw(&self, number: u32, issue: &Issue) -> Result<(), Fault> {
        const DEQUEUE: &str = "query=mutation($id: ID!) { dequeuePullRequest(input: {id: $id}) { clientMutationId } }";
        let Some(pr) = issue.pr else { return Ok(()) };
        let it = self.standing(pr)?;
        if !it["autoMergeRequest"].is_null() {
            self.gh(&["pr", "merge", &pr.to_string(), "--disable-auto"])?;
        }
        if it["isInMergeQueue"] == true {
            self.gh(&["api", "graphql", "-f", DEQUEUE, "-f", &format!("id={}", text(&it["id"]))])?;
        }
        self.run.replace(&format!("enqueued-{number}"), "")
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

/// The host and the `OWNER/NAME` in a remote's address.
fn repository(url: &str) -> Option<(&str, &str)> {
    let (authority, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        None => url.split_once(':')?,
    };
    let host = authority.rsplit('@').next()?.split(':').next()?.trim_start_matches("ssh.");
    let name = path.trim_matches('/').trim_end_matches(".git");
    (!host.is_empty() && name.matches('/').count() == 1).then_some((host, name))
}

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
