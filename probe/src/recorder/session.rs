//! One session: start the agent in its workspace, and watch it from outside.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::process::{self, stream_lines_within};
use headwater_engine::{Database, Fault, Options, path};
use headwater_queries::route::{BUDGET, route};
use serde_json::Value;
use tempfile::TempDir;

use super::agent::{AGENT_PATH, Agent};
use super::cost::Cost;
use super::journal::{Ending, Observation, Report};
use super::produced::Judge;
use super::stream::{Conclusion, Stream, ToolUse, answer};
use super::tree::{Tree, below};
use crate::opening::WRITING_TOOLS;
use crate::shadow::Log;
use crate::transcript::Call;

const SCRATCH_PREFIX: &str = "headwater-session-";

/// A private folder for the workspace and what lies beside it.
pub(super) struct Scratch {
    pub(super) path: Utf8PathBuf,
    _folder: TempDir,
}

impl Scratch {
    pub(super) fn new(root: &Utf8Path) -> Result<Scratch, Fault> {
        let failed = |error| {
            Fault::new(
                format!("cannot make a temporary folder: {error}"),
                "free some space, or set TMPDIR",
            )
        };
        let folder = tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir().map_err(failed)?;
        let path = folder.path().canonicalize().map_err(failed)?;
        let path = Utf8PathBuf::try_from(path).map_err(|it| failed(it.into_io_error()))?;
        if path.starts_with(root) {
            let message =
                "temporary files go inside the repository, where every arm would see them";
            return Err(Fault::new(message, "set TMPDIR to a folder outside it"));
        }
        Ok(Scratch { path, _folder: folder })
    }

    /// Removes the folder that a killed recorder left.
    pub(super) fn sweep(path: &Utf8Path) {
        if path.file_name().is_some_and(|it| it.starts_with(SCRATCH_PREFIX)) {
            let _ = fs::remove_dir_all(path);
        }
    }

    pub(super) fn workspace(&self) -> Utf8PathBuf {
        self.path.join("repository")
    }

    /// The real log would show the way to the repository, and holds other sessions' prompts.
    fn shadow_log(&self) -> Utf8PathBuf {
        self.path.join("log")
    }
}

/// What one start of the agent needs.
pub(super) struct Sitting<'a> {
    pub(super) key: &'a str,
    pub(super) prompt: &'a str,
    /// The closed set of an `answered` probe.
    pub(super) answers: &'a [String],
    pub(super) max_turns: Option<u32>,
    pub(super) left: Cost,
    pub(super) scratch: &'a Scratch,
    pub(super) before: &'a Tree,
    /// Where the hook's lines are kept afterwards.
    pub(super) shadow_log: &'a Utf8Path,
}

impl Sitting<'_> {
    /// What happened, and why the run cannot go on if that is so.
    pub(super) fn run(&self, agent: &Agent, judge: &Judge<'_>) -> (Report, Option<Fault>) {
        let unobserved =
            |ending, cost, fault| (Report { ending, cost, observed: None }, Some(fault));
        let pointers = Database::open(&self.before.root, Options::new(judge.today, false))
            .ok()
            .map(|mut db| {
                db.answer(|db| {
                    route(db, self.prompt, BUDGET.get())
                        .pointers
                        .into_iter()
                        .map(|it| it.pointer.path)
                        .collect()
                })
            });
        let mut stream = Stream::default();
        let ending = match self.drive(agent, &judge.source.root, &mut stream) {
            Ok(ending) => ending,
            Err(error) => {
                let message = format!("cannot run `{}`: {error}", agent.command[0]);
                let fault = Fault::new(message, "correct `command`").in_file(AGENT_PATH);
                return unobserved(Ending::Failed, Some(Cost::default()), fault);
            }
        };
        let cost = stream.cost();
        let (ending, message) = match (&stream.conclusion, ending) {
            (Some(it), _) if it.subtype == "error_max_turns" => (Ending::TurnCap, None),
            (Some(it), _) if it.subtype == "success" && !it.is_error => {
                (Ending::Finished, it.result.as_deref())
            }
            (Some(it), _) => {
                let message = format!("the agent failed: {}", it.complaint());
                let fault = Fault::new(message, "fix that, and run the command again to go on");
                return unobserved(Ending::Failed, cost, fault);
            }
            (None, process::Ending::TimedOut) => {
                let message = "a session timed out, so its cost is unknown and it gets no event";
                let remedy =
                    "raise `timeout_seconds`, and run the command again to go on without it";
                return unobserved(Ending::TimedOut, None, Fault::new(message, remedy));
            }
            (None, process::Ending::Exited(status)) => {
                let message = format!("the agent ended ({status}) with no `result` event");
                let remedy = match status.success() {
                    true => "have it print its events as JSON, and run the command again",
                    false => "start it by hand to see why, and then run the command again",
                };
                return unobserved(Ending::Failed, None, Fault::new(message, remedy));
            }
        };
        let after = match Tree::read(&self.before.root, &[]) {
            Ok(after) => after,
            Err(fault) => return unobserved(Ending::Failed, cost, fault),
        };
        let observed = Observation {
            model: stream.model.clone(),
            served_version: stream.served_version.clone(),
            calls: (!stream.lost_a_call).then(|| self.calls(&stream.calls, &after)),
            produced: judge.produced(self.before, &after, &self.scratch.path.join("check")),
            answer: message.and_then(|it| answer(it, self.answers)).map(str::to_owned),
            hook_was_live: self.collect_shadow_log(),
            pointers,
            skipped_lines: stream.skipped,
        };
        let fault = (cost.is_none() && !stream.tells_no_cost).then(|| {
            let message = "the agent reported no cost, so the budget cannot be held";
            Fault::new(message, "use one whose `result` event has `total_cost_usd`")
        });
        (Report { ending, cost, observed: Some(observed) }, fault)
    }

    fn drive(
        &self,
        agent: &Agent,
        root: &Utf8Path,
        stream: &mut Stream,
    ) -> std::io::Result<process::Ending> {
        fs::create_dir(self.scratch.shadow_log())?;
        let mut command =
            agent.command(root, &self.before.root, self.max_turns, self.left, self.prompt);
        command.env("HEADWATER_PROBE_SESSION", self.key);
        command.env("HEADWATER_SHADOW_LOG_DIR", self.scratch.shadow_log());
        let (timeout, cap) =
            (Cell::new(agent.timeout()), self.max_turns.filter(|_| !agent.passes_cap()));
        let ending = stream_lines_within(command, self.prompt.as_bytes(), &timeout, |line| {
            if !timeout.get().is_zero() {
                stream.read(line);
            }
            // A host with no cap of its own is held to that many tool calls.
            if cap.is_some_and(|it| stream.calls.len() >= it as usize)
                && stream.conclusion.is_none()
            {
                stream.conclusion =
                    Some(Conclusion { subtype: "error_max_turns".into(), ..Conclusion::default() });
                stream.tells_no_cost = true;
                timeout.set(Duration::ZERO);
            }
        });
        stream.model = stream.model.take().or(agent.model.clone());
        ending
    }

    /// A call gets the digest that its file started with, until a tool has written that file.
    /// Hashing as the event arrives would race with the agent.
    fn calls(&self, uses: &[ToolUse], after: &Tree) -> Vec<Call> {
        let workspace = &self.before.root;
        let mut written = BTreeSet::new();
        let call = |it: &ToolUse| {
            let name = it.path().and_then(|given| {
                let inside = below(workspace, given.into());
                path::normalize(inside.as_deref().unwrap_or(given)).ok()
            });
            let digest = name.as_ref().and_then(|name| {
                if WRITING_TOOLS.contains(&it.name.as_str()) {
                    written.insert(name.clone());
                }
                let first = self.before.digest_of(name).filter(|_| !written.contains(name));
                first.or_else(|| after.digest_of(name))
            });
            let argument = name.unwrap_or_else(|| {
                let given = it.path().map_or_else(|| it.input.to_string(), str::to_owned);
                given.replace(workspace.as_str(), ".")
            });
            let result = digest.map(|it| it.to_string()).unwrap_or_default();
            Call { tool: it.name.clone(), argument, result }
        };
        uses.iter().map(call).collect()
    }

    /// Keeps what the prompt hook logged, and tells whether it ran in this session.
    fn collect_shadow_log(&self) -> bool {
        let is_ours = |line: &str| {
            serde_json::from_str::<Value>(line).is_ok_and(|it| it["probe_session"] == self.key)
        };
        let files = self.scratch.shadow_log().read_dir_utf8().into_iter().flatten().flatten();
        let kept = Log::at(self.shadow_log.to_owned());
        let adopted = files.filter(|it| kept.adopt(it.path(), |text| text.lines().any(is_ours)));
        // A short session ends before the hook's writer has its line, so the hook leaves a mark.
        adopted.count() > 0 || self.scratch.shadow_log().join("hook-ran").exists()
    }
}
