//! What a run has paid for so far: one JSON value a line, each on disk before the next step.

use std::collections::BTreeMap;
use std::fs;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::jsonl::Locked;
use headwater_engine::{Digest, Fault, FileLock};
use serde::{Deserialize, Serialize};

use super::cost::Cost;
use crate::transcript::{Artifact, Call};

const VERSION: u32 = 1;

/// Everything that has to be the same for two sessions to belong to one run.
pub(super) type Conditions = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    #[serde(default)]
    at: String,
    #[serde(default)]
    conditions: Conditions,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Started { session: String, scratch: String },
    Ended(Report),
}

/// One start of the agent. It has no report if the recorder was stopped meanwhile.
pub(super) struct Attempt {
    pub(super) session: String,
    pub(super) scratch: Utf8PathBuf,
    pub(super) report: Option<Report>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Report {
    pub(super) ending: Ending,
    pub(super) cost: Option<Cost>,
    pub(super) observed: Option<Observation>,
}

/// How a session ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ending {
    Finished,
    TurnCap,
    /// Not tried again: that would keep only the quick sessions of a slow arm.
    TimedOut,
    /// Tried again by the next run.
    Failed,
}

impl Ending {
    pub fn name(self) -> &'static str {
        match self {
            Ending::Finished => "finished",
            Ending::TurnCap => "turn cap",
            Ending::TimedOut => "timed out",
            Ending::Failed => "failed",
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Observation {
    pub(super) model: Option<String>,
    pub(super) served_version: Option<String>,
    /// `None` if the stream was damaged where a call may have been.
    pub(super) calls: Option<Vec<Call>>,
    pub(super) produced: Vec<Artifact>,
    pub(super) answer: Option<String>,
    pub(super) hook_was_live: bool,
    /// What `route` offers for the prompt in the workspace, which lacks the probe itself.
    #[serde(default)]
    pub(super) pointers: Option<Vec<String>>,
    pub(super) skipped_lines: u32,
}

pub(super) struct Journal {
    /// Locked, so that two recorders never pay for the same session.
    file: Locked,
    /// When the run began.
    pub(super) at: String,
    pub(super) attempts: Vec<Attempt>,
}

impl Journal {
    /// Takes up the run in `path`, or begins one. `restart` sets an earlier one aside.
    pub(super) fn open(
        path: &Utf8Path,
        conditions: &Conditions,
        restart: bool,
    ) -> Result<Journal, Fault> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder).map_err(Fault::cannot("create", folder))?;
        let busy =
            Fault::new(format!("another recorder is using {path}"), "wait until it has ended");
        let mut file = Locked(FileLock::take(path, busy)?);
        let is_empty = file.drop_torn_line()? == 0;
        let mut journal = Journal { file, at: String::new(), attempts: Vec::new() };
        if is_empty {
            return journal.begin(conditions);
        }
        if restart {
            journal.set_aside()?;
            return Journal::open(path, conditions, false);
        }

        let refusal = |why: String, remedy: &str| {
            let remedy = format!("{remedy}, or pass `--restart` to pay for every session anew");
            Fault::new(format!("the unfinished run in {path} {why}"), remedy)
        };
        let damaged = |line| refusal(format!("is damaged at line {line}"), "fix the line");
        let (mut header, mut entries) = (None, Vec::new());
        journal.file.each_line(|line| {
            if header.is_some() {
                entries.push(line.parse().map_err(|_| damaged(line.number))?);
                return Ok(());
            }
            match header.insert(line.parse::<Header>().map_err(|_| damaged(line.number))?).version {
                VERSION => Ok(()),
                other => Err(refusal(format!("has version {other}"), "upgrade Headwater")),
            }
        })?;
        let header = header.ok_or_else(|| damaged(1))?;
        journal.at = header.at;
        entries.into_iter().for_each(|it| journal.take(it));
        let differs = |name: &&String| header.conditions.get(*name) != conditions.get(*name);
        let changed: Vec<_> = conditions.keys().filter(differs).map(String::as_str).collect();
        if changed.is_empty() {
            Ok(journal)
        } else if journal.attempts.iter().all(Attempt::was_free) {
            journal.attempts.clear();
            journal.file.clear()?;
            journal.begin(conditions)
        } else {
            let remedy = match changed.contains(&"files") {
                true => "undo the change, which may be to any file that git does not ignore",
                false => "undo the change",
            };
            Err(refusal(format!("differs in: {}", changed.join(", ")), remedy))
        }
    }

    fn begin(mut self, conditions: &Conditions) -> Result<Journal, Fault> {
        self.at = format!("{:.3}", jiff::Timestamp::now());
        let at = self.at.clone();
        self.file.append(&Header { version: VERSION, at, conditions: conditions.clone() })?;
        Ok(self)
    }

    pub(super) fn start(&mut self, session: &str, scratch: &Utf8Path) -> Result<(), Fault> {
        self.append(Entry::Started { session: session.to_owned(), scratch: scratch.to_string() })
    }

    /// Reports on the session that was started last.
    pub(super) fn end(&mut self, report: Report) -> Result<(), Fault> {
        self.append(Entry::Ended(report))
    }

    fn append(&mut self, entry: Entry) -> Result<(), Fault> {
        self.file.append(&entry)?;
        self.take(entry);
        Ok(())
    }

    fn take(&mut self, entry: Entry) {
        match (entry, self.attempts.last_mut()) {
            (Entry::Started { session, scratch }, _) => {
                self.attempts.push(Attempt { session, scratch: scratch.into(), report: None });
            }
            (Entry::Ended(report), Some(attempt)) => attempt.report = Some(report),
            (Entry::Ended(_), None) => {}
        }
    }

    /// The name of a session in transcripts and the shadow log. It differs from run to run, and
    /// tells the agent nothing of its probe or arm.
    pub(super) fn join_key(&self, session: &str) -> String {
        let digest = Digest::of(format!("{}\n{session}", self.at)).to_string();
        digest[digest.len() - 12..].to_owned()
    }

    /// The report that spares a session from being run again.
    pub(super) fn settled(&self, session: &str) -> Option<&Report> {
        let attempts = self.attempts.iter().filter(|it| it.session == session);
        attempts.filter_map(|it| it.report.as_ref()).find(|it| it.ending != Ending::Failed)
    }

    pub(super) fn observations(&self) -> impl Iterator<Item = &Observation> {
        self.attempts.iter().filter_map(|it| it.report.as_ref()?.observed.as_ref())
    }

    /// Frees the name for the next run. What was paid for is never deleted.
    pub(super) fn set_aside(self) -> Result<(), Fault> {
        let path = self.file.0.path();
        let names = (1..).map(|number| path.with_extension(format!("{number}.jsonl")));
        let free = names.into_iter().find(|it| !it.exists()).expect("the names have no end");
        fs::rename(path, free).map_err(Fault::cannot("rename", path))
    }
}

impl Attempt {
    pub(super) fn cost(&self) -> Option<Cost> {
        self.report.as_ref()?.cost
    }

    /// Whether it failed at no cost, as a mistyped command does.
    fn was_free(&self) -> bool {
        let report = self.report.as_ref();
        report.is_some_and(|it| it.ending == Ending::Failed && it.cost == Some(Cost::default()))
    }
}
