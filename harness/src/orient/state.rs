//! What each conversation has read, kept in git's folder for the worktree.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::{Digest, Fault, FileLock, git, write};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) version: u32,
    pub(super) conversation: String,
    pub(super) branch: String,
    pub(super) read: BTreeSet<String>,
    #[serde(rename = "open")]
    pub(super) is_open: bool,
    /// As they were when the gate opened, so that an open gate needs no corpus.
    #[serde(default)]
    pub(super) areas: Vec<AreaReads>,
}

/// The patterns that an area owns, and its overview and ledger.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct AreaReads {
    pub(super) patterns: Vec<String>,
    pub(super) reads: Vec<String>,
}

impl Record {
    pub(super) fn closed(conversation: &str, branch: &str) -> Record {
        let (conversation, branch) = (conversation.to_owned(), branch.to_owned());
        Record {
            version: VERSION,
            conversation,
            branch,
            read: BTreeSet::new(),
            is_open: false,
            areas: Vec::new(),
        }
    }

    pub(super) fn pending(&self, required: &[String]) -> Vec<String> {
        required.iter().filter(|it| !self.is_open && !self.read.contains(*it)).cloned().collect()
    }
}

/// The records of a worktree. Hosts run hooks in parallel, so one process has them at a time.
pub(super) struct Store {
    folder: Utf8PathBuf,
    /// The branch that is checked out. Empty on a detached head.
    pub(super) branch: String,
    _lock: FileLock,
}

impl Store {
    pub(super) fn lock(root: &Utf8Path) -> Result<Store, Fault> {
        let folder = git::own_path(root, "headwater-orient")?;
        let branch = git::text(root, &["branch", "--show-current"])?;
        fs::create_dir_all(&folder).map_err(Fault::cannot("create", &folder))?;
        let lock = FileLock::wait(&folder.join("lock"))?;
        Ok(Store { folder, branch, _lock: lock })
    }

    pub(super) fn load(&self, conversation: &str) -> Option<Record> {
        read(self.path(conversation).as_std_path())
    }

    /// The latest first.
    pub(super) fn all(&self) -> Vec<Record> {
        let mut files: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().collect();
        files.sort_by_cached_key(|it| Reverse(it.metadata().and_then(|it| it.modified()).ok()));
        files.iter().filter_map(|it| read(&it.path())).collect()
    }

    pub(super) fn save(&self, record: Record) -> Result<Record, Fault> {
        let bytes = serde_json::to_vec(&record).expect("a record has only text keys");
        write::atomically(&self.path(&record.conversation), &bytes)
            .map_err(Fault::cannot("write in", &self.folder))?;
        Ok(record)
    }

    /// The host chooses the conversation's name, so only its digest goes into a path.
    fn path(&self, conversation: &str) -> Utf8PathBuf {
        self.folder.join(format!("{}.json", Digest::of(conversation)).replace(':', "-"))
    }
}

/// A damaged record, or one of another version, costs no more than doing the reads again.
fn read(path: &Path) -> Option<Record> {
    let record: Record = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    (record.version == VERSION).then_some(record)
}
