//! The parts of a run that agents write in their own words.

use std::fs;

use camino::Utf8Path;
use headwater_engine::{Fault, jsonl, write};
use headwater_queries::markdown;
use serde::{Deserialize, Serialize};

use super::Run;
use super::stamp::{self, stamped};

const LOG: &str = "log.jsonl";
const DECISIONS: &str = "decisions.md";
const LESSONS: &str = "lessons.md";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    Log,
    Finding,
    Decision,
    Lesson,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    issue: Option<u32>,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    merged: Option<String>,
}

impl Run {
    pub fn note(&self, note: Note, issue: Option<u32>, text: &str) -> Result<(), Fault> {
        ensure_written(text)?;
        let _lock = self.lock()?;
        let entry = Entry { issue, text: text.to_owned(), merged: None };
        let about = issue.map(|it| format!(", issue {it}")).unwrap_or_default();
        let prose = format!("- {}{about}: {}", stamp::now(), markdown::text(text));
        let add_prose = |name| {
            let path = self.folder().join(name);
            write::append_line(&path, &prose).map_err(Fault::cannot("write", &path))
        };
        match note {
            Note::Log => jsonl::append(&self.folder().join(LOG), &stamped(entry)),
            Note::Finding => jsonl::append(&self.folder().join("findings.jsonl"), &stamped(entry)),
            Note::Decision => add_prose(DECISIONS),
            Note::Lesson => add_prose(LESSONS),
        }
    }

    /// The owner answers as a run ends, and a lesson is for later, so both pass to the next run.
    pub(super) fn inherit_notes(&self, earlier: &Utf8Path) -> Result<(), Fault> {
        for name in [DECISIONS, LESSONS] {
            let source = earlier.join(name);
            if source.exists() && !self.folder().join(name).exists() {
                let text = fs::read_to_string(&source).map_err(Fault::cannot("read", &source))?;
                self.replace(name, &text)?;
            }
        }
        Ok(())
    }

    /// Replaces what the next session is told about an issue.
    pub fn hand_over(&self, issue: u32, text: &str) -> Result<(), Fault> {
        ensure_written(text)?;
        self.replace(&handover_name(issue), text)
    }

    pub fn handover(&self, issue: u32) -> Option<String> {
        fs::read_to_string(self.folder().join(handover_name(issue))).ok()
    }

    pub(super) fn log_merge(&self, issue: u32, commit: &str) -> Result<(), Fault> {
        let (_lock, path) = (self.lock()?, self.folder().join(LOG));
        let earlier: Vec<Entry> = jsonl::read(&path, stamp::VERSION)?;
        if earlier.iter().any(|it| it.issue == Some(issue) && it.merged.is_some()) {
            return Ok(());
        }
        let merged = Some(commit.to_owned());
        jsonl::append(&path, &stamped(Entry { issue: Some(issue), text: "merged".into(), merged }))
    }
}

fn handover_name(issue: u32) -> String {
    format!("handover/{issue}.md")
}

fn ensure_written(text: &str) -> Result<(), Fault> {
    match text.trim() {
        "" => Err(Fault::new("the text is empty, so nothing was written", "say what to record")),
        _ => Ok(()),
    }
}
