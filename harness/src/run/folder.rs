//! The run directory, which lies in git's common folder so that every worktree reaches it.

use std::fs;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::{Fault, FileLock, git, jsonl, worktrees, write};

use super::state::{Event, Issue, State};
use super::{DOCTRINE, stamp};

const EVENTS: &str = "events.jsonl";
const FINISHED: &str = "finished";

pub struct Run {
    folder: Utf8PathBuf,
    checkout: Utf8PathBuf,
}

impl Run {
    /// The run that is open.
    pub fn open(root: &Utf8Path) -> Result<Run, Fault> {
        let runs = runs_folder(root)?;
        match latest(&runs).map(|it| runs.join(name(it))) {
            Some(folder) if !folder.join(FINISHED).exists() => Run::at(root, folder),
            _ => Err(Fault::new("no run is open", "run `headwater run start`")),
        }
    }

    /// Resumes the open run, or else begins one.
    pub fn start(root: &Utf8Path) -> Result<Run, Fault> {
        let runs = runs_folder(root)?;
        fs::create_dir_all(&runs).map_err(Fault::cannot("create", &runs))?;
        let _lock = FileLock::wait(&runs.join("lock"))?;
        let number = match latest(&runs) {
            Some(it) if !runs.join(name(it)).join(FINISHED).exists() => it,
            earlier => earlier.unwrap_or(0) + 1,
        };
        let run = Run::at(root, runs.join(name(number)))?;
        run.inherit_notes(&runs.join(name(number.saturating_sub(1))))?;
        run.replace("doctrine.md", DOCTRINE)?;
        Ok(run)
    }

    fn at(root: &Utf8Path, folder: Utf8PathBuf) -> Result<Run, Fault> {
        let (depth, runs) =
            (git::prefix(root)?.matches('/').count(), folder.parent().unwrap_or(&folder));
        let checkout = worktrees::checkouts(root)?.into_iter().find(|it| {
            // Git also lists a bare repository, and for a submodule its folder in `.git`.
            it.ancestors()
                .nth(depth)
                .is_some_and(|top| top.join(".git").exists() && !top.starts_with(runs))
        });
        Ok(Run { folder, checkout: checkout.unwrap_or_else(|| root.to_owned()) })
    }

    /// Closes the run, unless an issue is under way.
    pub fn finish(&self) -> Result<(), Fault> {
        let _lock = self.lock()?;
        if let Some((number, _)) = self.state()?.issues.iter().find(|it| it.1.is_in_flight()) {
            let remedy = format!("land it, or run `headwater run rule --issue {number} drop`");
            return Err(Fault::new(format!("issue {number} is under way"), remedy));
        }
        self.replace(FINISHED, &(stamp::now() + "\n"))
    }

    pub(super) fn is_closed(&self) -> bool {
        self.folder.join(FINISHED).exists()
    }

    pub fn folder(&self) -> &Utf8Path {
        &self.folder
    }

    /// The governed folder of the shared checkout.
    pub fn checkout(&self) -> &Utf8Path {
        &self.checkout
    }

    /// While this file exists, the parent starts no new stage.
    pub fn drain_path(&self) -> Utf8PathBuf {
        self.folder.join("drain")
    }

    pub fn state(&self) -> Result<State, Fault> {
        let mut state = State::default();
        for event in jsonl::read(&self.folder.join(EVENTS), stamp::VERSION)? {
            state.apply(event);
        }
        Ok(state)
    }

    pub fn issue(&self, number: u32) -> Result<Issue, Fault> {
        self.state()?.issues.remove(&number).ok_or_else(|| {
            Fault::new(format!("issue {number} is not in this run"), "see `headwater run status`")
        })
    }

    /// Events are only appended, so an unchanged size means an unchanged state.
    pub(super) fn events_size(&self) -> u64 {
        self.folder.join(EVENTS).metadata().map_or(0, |it| it.len())
    }

    /// Records the event that `decide` makes of the state, with nobody else in between.
    pub(super) fn record(
        &self,
        decide: impl FnOnce(&State) -> Result<Option<Event>, Fault>,
    ) -> Result<State, Fault> {
        let _lock = self.lock()?;
        let mut state = self.state()?;
        if let Some(event) = decide(&state)? {
            jsonl::append(&self.folder.join(EVENTS), &stamp::stamped(&event))?;
            state.apply(event);
        }
        // Also without an event, which repairs a kill between the two writes.
        self.write_claims(&state)?;
        Ok(state)
    }

    pub(super) fn lock(&self) -> Result<FileLock, Fault> {
        FileLock::wait(&self.folder.join("lock"))
    }

    pub(super) fn replace(&self, name: &str, text: &str) -> Result<(), Fault> {
        let path = self.folder.join(name);
        write::atomically(&path, text.as_bytes()).map_err(Fault::cannot("write", &path))
    }
}

fn runs_folder(root: &Utf8Path) -> Result<Utf8PathBuf, Fault> {
    let common = git::common_folder(root)?;
    Ok(common.canonicalize_utf8().map_err(Fault::cannot("open", &common))?.join("headwater-runs"))
}

fn latest(runs: &Utf8Path) -> Option<u32> {
    runs.read_dir_utf8().ok()?.filter_map(|it| it.ok()?.file_name().parse().ok()).max()
}

fn name(number: u32) -> String {
    format!("{number:04}")
}
