use notify::event::Flag;

use super::*;
use crate::Options;

#[path = "../../../corpus-fixtures/repo.rs"]
pub(crate) mod repo;
use repo::Repo;

/// A system that has no watch left to give.
struct Exhausted;

impl notify::Watcher for Exhausted {
    fn new<F: notify::EventHandler>(_: F, _: notify::Config) -> notify::Result<Exhausted> {
        Ok(Exhausted)
    }

    fn watch(&mut self, _: &Path, _: RecursiveMode) -> notify::Result<()> {
        Err(notify::Error::new(ErrorKind::MaxFilesWatch))
    }

    fn unwatch(&mut self, _: &Path) -> notify::Result<()> {
        Ok(())
    }

    fn kind() -> notify::WatcherKind {
        notify::WatcherKind::NullWatcher
    }
}

fn open(repo: &Repo) -> Database {
    Database::open(repo.root(), Options::new(jiff::civil::date(2026, 3, 1), false)).unwrap()
}

fn next(watcher: &Watcher) -> Vec<Change> {
    watcher.changes().recv_timeout(Duration::from_secs(30)).unwrap()
}

/// A watcher whose only events are the ones that the test gives it.
fn scripted(repo: &Repo) -> (Watcher, Events) {
    let mut events = None;
    let watcher = Watcher::with_backend(repo.root(), THIS_SYSTEM, |it| {
        events = Some(it);
        Ok(Box::new(Exhausted))
    });
    (watcher, events.unwrap())
}

#[test]
fn at_the_watch_limit_it_polls_and_says_so_once() {
    let repo = Repo::library();
    let (db, (mut watcher, _events)) = (open(&repo), scripted(&repo));
    assert!(watcher.sync(&db).unwrap().message.starts_with("polling once a second"));
    assert_eq!(watcher.sync(&db), None);
    assert_eq!(next(&watcher), [Change::Path(String::new())]);
}

#[test]
fn an_overflow_is_a_rescan() {
    let repo = Repo::library();
    let (watcher, events) = scripted(&repo);
    events.take(Ok(Event::new(EventKind::Other).set_flag(Flag::Rescan)));
    assert_eq!(next(&watcher), [Change::Path(String::new())]);
}

#[test]
fn reads_the_cache_and_git_wake_nobody() {
    let repo = Repo::library();
    let (watcher, events) = scripted(&repo);
    let (read, write) = (EventKind::Access(AccessKind::Any), EventKind::Modify(ModifyKind::Any));
    for (kind, path) in [(read, "a.md"), (write, CACHE_PATH), (write, ".git/HEAD"), (write, "b.md")]
    {
        events.take(Ok(Event::new(kind).add_path(repo.root().join(path).into())));
    }
    assert_eq!(next(&watcher), [Change::Path("b.md".to_owned())]);
}

#[test]
fn only_folders_with_inputs_are_watched() {
    let repo = Repo::library();
    repo.write("src/.gitignore", "build/\n").write("src/build/out.py", "");
    let (db, mut watcher) = (open(&repo), Watcher::new(repo.root()));
    crate::matches::glob_matches(&db, "src/**");
    crate::Source::at(&db, "config/not/yet.toml");
    assert_eq!(watcher.sync(&db), None);
    let watched: Vec<_> = watcher.watched.iter().map(|it| from_root(&watcher.root, it)).collect();
    assert_eq!(watched, ["", ".headwater", "config", "src", "src/loans"]);
}

/// A system that notes each watch, and sends no event.
struct Silent(Sender<(PathBuf, RecursiveMode)>);

impl notify::Watcher for Silent {
    fn new<F: notify::EventHandler>(_: F, _: notify::Config) -> notify::Result<Silent> {
        Ok(Silent(unbounded().0))
    }

    fn watch(&mut self, path: &Path, mode: RecursiveMode) -> notify::Result<()> {
        self.0.send((path.to_owned(), mode)).unwrap();
        Ok(())
    }

    fn unwatch(&mut self, _: &Path) -> notify::Result<()> {
        Ok(())
    }

    fn kind() -> notify::WatcherKind {
        notify::WatcherKind::NullWatcher
    }
}

#[test]
fn a_recursive_system_gets_one_watch_and_its_events_are_sifted() {
    let (repo, (notes, watches), mut events) = (Repo::library(), unbounded(), None);
    let system = System { is_recursive: true, audit: None };
    let mut watcher = Watcher::with_backend(repo.root(), system, |it| {
        events = Some(it);
        Ok(Box::new(Silent(notes)))
    });
    let (db, events) = (open(&repo), events.unwrap());
    crate::matches::glob_matches(&db, "src/**");
    assert_eq!(watcher.sync(&db), None);
    assert_eq!(
        Vec::from_iter(watches.try_iter()),
        [(repo.root().into(), RecursiveMode::Recursive)]
    );

    for path in ["target/debug/a", "src/loans/a.py"] {
        events.take(Ok(Event::new(EventKind::Any).add_path(repo.root().join(path).into())));
    }
    let has = |batch: &[Change], path: &str| batch.contains(&Change::Path(path.to_owned()));
    let mut seen = Vec::new();
    while !has(&seen, "src/loans/a.py") {
        seen.extend(next(&watcher));
    }
    assert!(!has(&seen, "target/debug/a"));
}

#[test]
fn a_system_that_loses_events_is_read_and_watched_anew() {
    let (repo, (notes, watches)) = (Repo::library(), unbounded());
    let system = System { is_recursive: true, audit: Some(Duration::from_millis(20)) };
    let mut watcher = Watcher::with_backend(repo.root(), system, |_| Ok(Box::new(Silent(notes))));
    let db = open(&repo);
    while watches.len() < 3 {
        next(&watcher);
        watcher.sync(&db);
    }
    assert!(watches.try_iter().all(|(path, _)| path == repo.root().as_std_path()));
}
