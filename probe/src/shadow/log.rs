//! The log's folder, with a file of JSON lines for each session.

use std::fs::{self, File};
use std::io;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::jsonl::Locked;
use headwater_engine::{Digest, Fault, FileLock, git};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub(super) const VERSION: u32 = 1;
const FOLDER_VARIABLE: &str = "HEADWATER_SHADOW_LOG_DIR";
/// The intent hook looks for this file too.
const SWITCH: &str = "enabled";

/// A hook's payload, if it holds a task of a known session.
#[derive(Deserialize)]
pub struct Prompt {
    #[serde(alias = "sessionId")]
    session_id: String,
    prompt_id: Option<String>,
    prompt: String,
}

impl Prompt {
    pub fn parse(payload: &str) -> Option<Prompt> {
        let prompt: Prompt = serde_json::from_str(payload).ok()?;
        let is_from_host = (["<task-notification>", "<cross-session-message"].iter())
            .any(|it| prompt.prompt.starts_with(it));
        (!prompt.session_id.is_empty() && !is_from_host).then_some(prompt)
    }
}

/// One line. The reference engine writes the same members, but for `version`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Entry {
    pub(crate) version: u32,
    pub(crate) at: String,
    pub(crate) session: String,
    pub(crate) prompt_id: String,
    pub(crate) probe_session: String,
    pub(crate) corpus_root: String,
    pub(crate) engine_version: String,
    pub lock_digest: String,
    pub task: String,
    pub(crate) injected: bool,
    pub skip: Option<String>,
    /// The output of `route --json`.
    pub route: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree_digest: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_digest: Option<String>,
    /// The output of `neighbors --json`.
    pub neighbors: Option<String>,
}

impl Entry {
    /// An entry for this moment, with neither path's answer yet.
    pub fn new(prompt: Prompt, root: &Utf8Path, injected: bool) -> Entry {
        Entry {
            version: VERSION,
            at: format!("{:.0}", Timestamp::now()),
            session: prompt.session_id,
            prompt_id: prompt.prompt_id.unwrap_or_default(),
            probe_session: std::env::var("HEADWATER_PROBE_SESSION").unwrap_or_default(),
            corpus_root: root.to_string(),
            engine_version: format!("headwater {}", env!("CARGO_PKG_VERSION")),
            task: prompt.prompt,
            injected,
            ..Entry::default()
        }
    }
}

pub struct Log {
    folder: Utf8PathBuf,
    /// Naming the folder is one way to opt in.
    is_named: bool,
}

impl Log {
    pub fn at(folder: Utf8PathBuf) -> Log {
        Log { folder, is_named: true }
    }

    /// The folder that the environment names, or else the one that all worktrees share.
    pub fn of(root: &Utf8Path) -> Result<Log, Fault> {
        match std::env::var(FOLDER_VARIABLE).unwrap_or_default() {
            folder if folder.is_empty() => Log::in_git(root),
            folder if Utf8Path::new(&folder).is_absolute() => Ok(Log::at(folder.into())),
            // It would follow the session's working directory, and put prompts into the tree.
            _ => Err(Fault::new(format!("{FOLDER_VARIABLE} is relative"), "give an absolute path")),
        }
    }

    pub fn in_git(root: &Utf8Path) -> Result<Log, Fault> {
        let remedy = format!("run this in a git repository, or set {FOLDER_VARIABLE}");
        let common = git::common_folder(root).map_err(|it| Fault::new(it.message, remedy))?;
        Ok(Log { folder: common.join("headwater-shadow-log"), is_named: false })
    }

    pub fn folder(&self) -> &Utf8Path {
        &self.folder
    }

    pub fn is_on(&self) -> bool {
        self.is_named || self.folder.join(SWITCH).exists()
    }

    /// Turning it off keeps what was logged.
    pub fn switch(&self, on: bool) -> Result<(), Fault> {
        let outcome = match on {
            true => self.create(SWITCH),
            false if self.is_on() => fs::remove_file(self.folder.join(SWITCH)),
            false => Ok(()),
        };
        outcome.map_err(Fault::cannot("write in", &self.folder))
    }

    /// The file is locked while `complete` runs, which may take long. That keeps the lines of two
    /// quick prompts in order, and lets a reader wait for one that is under way.
    pub fn append(&self, mut entry: Entry, complete: impl FnOnce(&mut Entry)) -> Result<(), Fault> {
        let mut file = self.lock(&file_name(&entry.session))?;
        complete(&mut entry);
        file.append(&entry)
    }

    /// Takes over a file of another log if `wanted` accepts its text, and tells whether it did.
    pub(crate) fn adopt(&self, path: &Utf8Path, wanted: impl Fn(&str) -> bool) -> bool {
        // The lock waits for a line that is still under way.
        let read = FileLock::wait_to_read(path).and_then(|it| Locked(it).text());
        let Some(text) = read.ok().filter(|it| wanted(it)) else { return false };
        // No verdict rests on the log, so losing it stops nothing.
        let name = path.file_name().unwrap_or_default();
        let _ = self.lock(name).and_then(|mut it| it.append_text(text.trim_end()));
        true
    }

    pub(super) fn files(&self) -> Result<Vec<Utf8PathBuf>, Fault> {
        match self.is_named || self.folder.exists() {
            true => jsonl_files(&self.folder),
            false => Ok(Vec::new()),
        }
    }

    fn lock(&self, name: &str) -> Result<Locked, Fault> {
        self.create(name).map_err(Fault::cannot("write in", &self.folder))?;
        FileLock::wait(&self.folder.join(name)).map(Locked)
    }

    /// The log holds prompts, so only its owner may read it.
    fn create(&self, name: &str) -> io::Result<()> {
        let (mut folder, mut file) = (fs::DirBuilder::new(), File::options());
        #[cfg(unix)]
        {
            use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
            folder.mode(0o700);
            file.mode(0o600);
        }
        folder.recursive(true).create(&self.folder)?;
        file.create(true).append(true).open(self.folder.join(name)).map(drop)
    }
}

/// The host chooses a session's name, which may be no good as a file's.
fn file_name(session: &str) -> String {
    let is_plain = |it: u8| it.is_ascii_alphanumeric() || b"-_".contains(&it);
    match session.len() <= 128 && session.bytes().all(is_plain) {
        true => format!("{session}.jsonl"),
        false => format!("{}.jsonl", Digest::of(session)).replace(':', "-"),
    }
}

/// The file itself, or the `.jsonl` files below a folder, in order.
pub(super) fn jsonl_files(path: &Utf8Path) -> Result<Vec<Utf8PathBuf>, Fault> {
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = Vec::new();
    for entry in path.read_dir_utf8().map_err(Fault::cannot("read", path))? {
        let entry = entry.map_err(Fault::cannot("read", path))?;
        if entry.file_type().is_ok_and(|it| it.is_dir()) {
            files.extend(jsonl_files(entry.path())?);
        } else if entry.path().extension() == Some("jsonl") {
            files.push(entry.into_path());
        }
    }
    files.sort();
    Ok(files)
}
