//! Tells a resident database what changed on disk.
//!
//! Only the folders that hold an input are followed. A build folder that no query has looked into
//! therefore wakes nobody, however large or busy it is.

#![expect(clippy::disallowed_methods, reason = "this tells the inputs of the disk")]

mod batch;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, thread};

use camino::Utf8Path;
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{ErrorKind, Event, EventKind, RecursiveMode};

use crate::snapshot::CACHE_PATH;
use crate::taxonomy::LOCK_PATH;
use crate::{Change, Database, Db, Fault, path};
use batch::Signal;

/// The path under which any change to git's own files is reported.
const GIT: &str = ".git";

/// How a system's watches have to be used.
#[derive(Clone, Copy)]
struct System {
    /// Whether one watch covers all below the root. Windows cannot rename a folder above a watch,
    /// and macOS restarts its stream for each one.
    is_recursive: bool,
    /// How often to start over, where events and watches get lost without a word.
    audit: Option<Duration>,
}

const THIS_SYSTEM: System = System {
    is_recursive: cfg!(any(windows, target_os = "macos")),
    audit: if cfg!(windows) { Some(Duration::from_secs(10)) } else { None },
};

/// What the events are sifted by.
#[derive(Default)]
struct Interest {
    /// Git's own folders, of whose files only a few matter.
    of_git: Vec<PathBuf>,
    /// The folders to follow, where a watch covers others too.
    folders: Option<BTreeSet<PathBuf>>,
}

/// Give each batch from [`Watcher::changes`] to [`Database::apply`], answer, and then call
/// [`Watcher::sync`].
///
/// A batch says what *may* differ. Its paths come again once their stamps have settled, so a
/// [`Database::save`] after each batch keeps the snapshot fresh.
pub struct Watcher {
    root: PathBuf,
    system: System,
    /// `None` while polling.
    backend: Option<Box<dyn notify::Watcher + Send>>,
    /// Why polling began, until `sync` has said so.
    failure: Option<notify::Error>,
    /// By real path, because the system has one watch for a folder however it is reached.
    watched: BTreeSet<PathBuf>,
    /// Where something came or went. A watch at or below one may be on a folder that has left.
    replaced: Receiver<PathBuf>,
    interest: Arc<Mutex<Interest>>,
    signals: Sender<Signal>,
    changes: Receiver<Vec<Change>>,
}

impl Watcher {
    /// Watches nothing until the first [`Watcher::sync`].
    pub fn new(root: &Utf8Path) -> Watcher {
        Watcher::with_backend(root, THIS_SYSTEM, |events| {
            Ok(Box::new(notify::recommended_watcher(move |it| events.take(it))?))
        })
    }

    fn with_backend(
        root: &Utf8Path,
        system: System,
        start: impl FnOnce(Events) -> notify::Result<Box<dyn notify::Watcher + Send>>,
    ) -> Watcher {
        let root = root.canonicalize().unwrap_or_else(|_| root.into());
        let (signals, inbox) = unbounded();
        let (outbox, changes) = bounded(1);
        let (replace, replaced) = unbounded();
        thread::spawn(move || batch::run(&inbox, &outbox));
        let interest = Arc::default();
        let events = Events {
            root: root.clone(),
            interest: Arc::clone(&interest),
            signals: signals.clone(),
            replace,
        };
        if let Some(period) = system.audit {
            let events = events.clone();
            thread::spawn(move || events.audit(period));
        }
        let (backend, failure) = match start(events) {
            Ok(backend) => (Some(backend), None),
            Err(error) => (None, Some(error)),
        };
        Watcher {
            root,
            system,
            backend,
            failure,
            watched: BTreeSet::new(),
            replaced,
            interest,
            signals,
            changes,
        }
    }

    pub fn changes(&self) -> &Receiver<Vec<Change>> {
        &self.changes
    }

    /// Follows whatever the database has read so far. If the system refuses, polls from then on,
    /// and returns a warning that once.
    pub fn sync(&mut self, db: &Database) -> Option<Fault> {
        let error = self.failure.take().or_else(|| self.watch_inputs(db).err())?;
        self.backend = None;
        let _ = self.signals.send(Signal::Poll);
        Some(Fault::new(
            format!("polling once a second, because files cannot be watched: {error}"),
            "close other watchers, or raise the limit (on Linux, `fs.inotify.max_user_watches` \
             and `max_user_instances`)",
        ))
    }

    fn watch_inputs(&mut self, db: &Database) -> notify::Result<()> {
        let Some(backend) = &mut self.backend else { return Ok(()) };
        let replaced: BTreeSet<_> = self.replaced.try_iter().collect();
        let is_stale = |folder: &PathBuf| folder.ancestors().any(|it| replaced.contains(it));
        let mut unwanted: Vec<_> = self.watched.extract_if(.., is_stale).collect();

        let (mut folders, links) = db.files().places(db);
        // The index and git's ignore files decide which files count.
        let tree = db.files().tree();
        let of_git = tree.repository().map(|it| it.folders()).into_iter().flatten();
        let of_git: Vec<_> = of_git.filter_map(|it| it.canonicalize().ok()).collect();
        folders.extend(["", path::parent(LOCK_PATH)].map(str::to_owned));
        let folders = folders.iter().map(|it| self.root.join(it));
        let link_targets = links.iter().filter_map(|it| folder_behind(&self.root.join(it)));
        let wanted: BTreeSet<_> = folders
            .chain(link_targets)
            .chain(of_git.iter().cloned())
            .filter_map(|it| if self.watched.contains(&it) { Some(it) } else { nearest_real(&it) })
            .collect();
        let is_recursive = self.system.is_recursive;
        *self.interest.lock().expect("no panic while held") =
            Interest { of_git: of_git.clone(), folders: is_recursive.then(|| wanted.clone()) };

        // `None` for a folder that the root's watch covers.
        let mode = |folder: &Path| match is_recursive && folder.starts_with(&self.root) {
            true => (folder == self.root).then_some(RecursiveMode::Recursive),
            false => Some(RecursiveMode::NonRecursive),
        };
        unwanted.extend(self.watched.extract_if(.., |it| !wanted.contains(it)));
        let mut has_restarted = false;
        for folder in unwanted.iter().filter(|it| mode(it).is_some()) {
            has_restarted = true;
            let _ = backend.unwatch(folder);
        }
        for folder in wanted {
            if self.watched.contains(&folder) {
                continue;
            }
            match mode(&folder).map_or(Ok(()), |mode| backend.watch(&folder, mode)) {
                Ok(()) => {
                    has_restarted |= mode(&folder).is_some();
                    // It may have changed between being read and being watched.
                    let path = match of_git.contains(&folder) {
                        true => GIT.to_owned(),
                        false => from_root(&self.root, &folder),
                    };
                    let _ = self.signals.send(Signal::Path(path));
                    self.watched.insert(folder);
                }
                // Its parent may have gone with it, and then nothing else would tell.
                Err(error) if is_out_of_reach(&error) && !folder.exists() => {
                    let _ = self.signals.send(Signal::Path(from_root(&self.root, &folder)));
                }
                Err(error) if is_out_of_reach(&error) => {}
                Err(error) => return Err(notify::Error::new(error.kind)),
            }
        }
        if is_recursive && has_restarted {
            // While the stream was down, anything may have changed.
            let _ = self.signals.send(Signal::Path(String::new()));
        }
        Ok(())
    }
}

/// Takes the system's events, on the system's thread.
#[derive(Clone)]
struct Events {
    root: PathBuf,
    interest: Arc<Mutex<Interest>>,
    signals: Sender<Signal>,
    replace: Sender<PathBuf>,
}

impl Events {
    /// Has everything read and watched anew, time and again until the watcher is dropped.
    fn audit(&self, period: Duration) {
        thread::sleep(period);
        while self.replace.send(self.root.clone()).is_ok() {
            let _ = self.signals.send(Signal::Path(String::new()));
            thread::sleep(period);
        }
    }

    fn take(&self, event: notify::Result<Event>) {
        let Some(event) = event.ok().filter(|it| !it.need_rescan()) else {
            // Events were lost, so neither the inputs nor the watches can be trusted.
            return self.report(&self.root, true);
        };
        let is_replaced = match event.kind {
            // A write through a memory map shows only when the file is closed.
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => false,
            EventKind::Access(_) => return,
            EventKind::Modify(ModifyKind::Data(_) | ModifyKind::Metadata(_)) => false,
            _ => true,
        };
        event.paths.iter().for_each(|it| self.report(it, is_replaced));
    }

    fn report(&self, full: &Path, is_replaced: bool) {
        let Interest { of_git, folders } = &*self.interest.lock().expect("no panic while held");
        let is_followed =
            |it: &BTreeSet<PathBuf>| full.ancestors().take(2).any(|path| it.contains(path));
        if full != self.root && !folders.as_ref().is_none_or(is_followed) {
            return;
        }
        if of_git.iter().any(|it| full.parent() == Some(it)) {
            if ["index", "exclude", "config", "config.worktree"].iter().any(|it| full.ends_with(it))
            {
                let _ = self.signals.send(Signal::Path(GIT.to_owned()));
            }
            return;
        }
        let path = from_root(&self.root, full);
        let is_cache = path == CACHE_PATH || path::is_under(&path, CACHE_PATH);
        if is_cache || path::parent(&path).split('/').any(|it| it == GIT) {
            return;
        }
        // Sent first, so that the `sync` after this batch is sure to see it.
        if is_replaced {
            let _ = self.replace.send(full.to_owned());
        }
        let _ = self.signals.send(Signal::Path(path));
    }
}

/// The repository path that covers a real one. What lies outside is reached through some link,
/// which a rescan finds. A name that is not Unicode is covered by its folder.
fn from_root(root: &Path, full: &Path) -> String {
    let segments = full.strip_prefix(root).into_iter().flatten();
    segments.map_while(|it| it.to_str()).collect::<Vec<_>>().join("/")
}

/// The folder that holds what a link leads to, or would hold it.
fn folder_behind(link: &Path) -> Option<PathBuf> {
    let written = link.parent()?.join(fs::read_link(link).ok()?);
    Some(written.canonicalize().unwrap_or(written).parent()?.to_owned())
}

/// The real path of a folder or, if it is missing, of the one in which it would first show.
fn nearest_real(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().filter_map(|it| it.canonicalize().ok()).find(|it| it.is_dir())
}

/// Whether a folder has just gone or may not be read. Its parent tells when that changes.
fn is_out_of_reach(error: &notify::Error) -> bool {
    use std::io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    match &error.kind {
        ErrorKind::PathNotFound => true,
        ErrorKind::Io(error) => matches!(error.kind(), NotFound | NotADirectory | PermissionDenied),
        _ => false,
    }
}
