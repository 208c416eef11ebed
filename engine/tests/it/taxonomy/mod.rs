//! Resolving, on a small taxonomy for a garden.

mod lock;
mod sources;

use std::fs;

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::taxonomy::{self, CONSUMER_PATH, LOCK_PATH, Lock};
use headwater_engine::{Database, Fault};

const GARDEN: &str = include_str!("garden.yml");
const PACKAGE: &str = ".headwater/packages/plants/taxonomy.yml";
const MANIFEST: &str = ".headwater/packages/plants/package.yml";
const OVERLAY: &str = ".headwater/overlay.yml";

struct Repo(tempfile::TempDir);

impl Repo {
    fn new(overlay: &str, bundles: &[(&str, &str)]) -> Repo {
        let repo = Repo(tempfile::tempdir().unwrap());
        let names: Vec<_> = bundles.iter().map(|(name, _)| *name).collect();
        let consumer = format!(
            "taxonomy:\n  package: garden\n  version: 1.10\n  bundles: {names:?}\n  \
             overlay: {OVERLAY}\ncorpus:\n  root: docs\n"
        );
        repo.write(CONSUMER_PATH, consumer);
        let contents = "contents: {taxonomy: taxonomy.yml, bundles: more}";
        repo.write(MANIFEST, format!("package: garden\nversion: 1.10\n{contents}\n"));
        repo.write(PACKAGE, GARDEN);
        repo.write(OVERLAY, overlay);
        for (name, text) in bundles {
            repo.write(&format!(".headwater/packages/plants/more/{name}/bundle.yml"), text);
        }
        repo
    }

    fn root(&self) -> &Utf8Path {
        Utf8Path::from_path(self.0.path()).unwrap()
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path: Utf8PathBuf = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "no `{old}` in {path}");
        self.write(path, text.replace(old, new));
    }

    /// Whether the lock was written.
    fn files(&self) -> Database {
        Database::of_folder(self.root()).unwrap()
    }

    fn resolve(&self) -> Result<bool, Vec<Fault>> {
        let files = self.files();
        taxonomy::resolve(&files)?.write_lock(&files).map_err(|fault| vec![fault])
    }

    fn check(&self) -> Result<(), Fault> {
        let files = self.files();
        taxonomy::resolve(&files).unwrap().check_lock(&files)
    }

    fn lock(&self) -> Result<Lock, Fault> {
        Lock::parse(&self.read(LOCK_PATH))
    }

    /// `expected` is `ok`, or a part of one of the errors.
    #[track_caller]
    fn expect(&self, expected: &str) {
        match self.resolve() {
            Ok(_) => assert!(expected == "ok" && self.lock().is_ok(), "no fault has: {expected}"),
            Err(faults) => assert!(
                expected != "ok" && faults.iter().any(|it| it.to_string().contains(expected)),
                "{expected} is not in {faults:#?}"
            ),
        }
    }
}

#[test]
fn mutated_bytes_never_panic_and_what_resolves_opens() {
    let mut rng = fastrand::Rng::with_seed(7);
    let bundle = ("a", "add:\n  kinds.tree.sections: {require: [Bark]}\n");
    let repo =
        Repo::new("remove: [core]\nadd_to:\n  kinds.herb.sections.require: [é]\n", &[bundle]);
    repo.expect("ok");
    let files = [PACKAGE, PACKAGE, OVERLAY, MANIFEST, CONSUMER_PATH, LOCK_PATH];
    let originals = files.map(|path| repo.read(path));
    let splices = ["", "\n", "\r", " ", ":", ".", "[", "{}", "$", "é", "\"", "#", "\n<<<<<<<\n"];
    for _ in 0..400 {
        let index = rng.usize(..files.len());
        let mut bytes = originals[index].clone().into_bytes();
        for _ in 0..rng.usize(1..3) {
            let start = rng.usize(..bytes.len());
            let end = bytes.len().min(start + rng.usize(..6));
            bytes.splice(start..end, splices[rng.usize(..splices.len())].bytes());
        }
        repo.write(files[index], &bytes);
        _ = Lock::parse(&String::from_utf8_lossy(&bytes));
        match repo.resolve() {
            Ok(_) => assert_eq!(repo.check(), Ok(())),
            Err(faults) => assert!(!faults.is_empty() && faults.iter().all(|it| it.path.is_some())),
        }
        repo.write(files[index], &originals[index]);
    }
}
