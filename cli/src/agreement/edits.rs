//! Random changes to a copy of the library fixture.

use std::fs;

use fastrand::Rng;

use super::repo::Repo;

/// Where files are edited, removed and moved to: documents, governed code, link targets outside
/// the corpus, and a claim. Some do not exist at first.
const FILES: &[&str] = &[
    "docs/decisions/0001-daily-fines.md",
    "docs/decisions/0002-no-fines.md",
    "docs/guides/close-a-branch.md",
    "docs/guides/first-checkout.md",
    "docs/scratch/idea.md",
    "docs/specs/holds.md",
    "docs/specs/loans.md",
    "docs/specs/new/fees.md",
    "docs/standards/privacy.md",
    "src/holds.py",
    "src/loans/checkout.py",
    "src/loans/new/fees.py",
    "src/loans/renewal.py",
    "src/members.py",
    "config/branches.toml",
    "config/notes.md",
    ".headwater/ids/decision/LIB-DEC-0002",
];

const FOLDERS: &[&str] = &["config", "docs/guides", "docs/specs", "src/loans"];

/// Texts of equal length, either of which can replace the other.
const SWAPS: &[[&str; 2]] = &[
    ["LIB-DEC-0001", "LIB-DEC-0002"],
    ["LIB-SPEC-loans", "LIB-SPEC-holds"],
    ["status: active", "status: draft "],
    ["## Decision", "## Verdicts"],
    ["## Pickup", "## Collec"],
    ["summary: How", "summary: [ow"],
    ["queue", "renew"],
    ["days=21", "days=28"],
    ["0002-no-fines.md", "0003-no-fines.md"],
    // This moves the lines below it, and changes nothing else.
    [" the ", "\nthe "],
];

const LINES: &[&str] = &[
    "\nMembers can renew an overdue loan.\n",
    "\n## Pickup\n",
    "\n[Notes](/config/notes.md#pickup)\n",
    "\n[Fees](/src/loans/new/fees.py)\n",
    "\n[LIB-SPEC-holds](/docs/specs/loans.md#renewals)\n",
    "\r\n",
];

pub(super) struct Editor<'a> {
    repo: &'a Repo,
    pristine: Repo,
    rng: Rng,
}

impl<'a> Editor<'a> {
    pub(super) fn new(repo: &'a Repo, rng: Rng) -> Editor<'a> {
        Editor { repo, pristine: Repo::library(), rng }
    }

    /// Makes one change, and returns the paths that a file watcher would report.
    pub(super) fn change(&mut self) -> Vec<String> {
        loop {
            if let Some(paths) = self.try_change() {
                return paths.into_iter().map(str::to_owned).collect();
            }
        }
    }

    /// Changes a file and keeps its size, inode and mtime, so that only its ctime tells.
    pub(super) fn change_in_disguise(&mut self) -> Vec<String> {
        loop {
            let path = self.pick(FILES);
            let full = self.repo.root().join(path);
            let Ok(before) = full.metadata() else { continue };
            if self.swap(path).is_some() {
                let file = fs::File::options().write(true).open(full).unwrap();
                file.set_modified(before.modified().unwrap()).unwrap();
                assert_eq!(file.metadata().unwrap().len(), before.len());
                return vec![path.to_owned()];
            }
        }
    }

    /// Flips bytes in each file of the snapshot, or cuts it short.
    pub(super) fn damage_snapshot(&mut self) {
        let folders = [".headwater/cache", ".headwater/cache/kept"]
            .map(|it| fs::read_dir(self.repo.root().join(it)));
        let entries = folders.into_iter().flatten().flatten();
        let mut paths: Vec<_> =
            entries.map(|it| it.unwrap().path()).filter(|it| it.is_file()).collect();
        paths.sort();
        for path in paths {
            let mut bytes = fs::read(&path).unwrap();
            if self.rng.u8(..4) == 0 {
                bytes.truncate(self.rng.usize(..=bytes.len()));
            } else {
                let length = bytes.len();
                (0..length / 200).for_each(|_| bytes[self.rng.usize(..length)] ^= 1);
            }
            // A new file, since a one-shot database may still have the old one mapped.
            fs::remove_file(&path).unwrap();
            fs::write(path, bytes).unwrap();
        }
    }

    /// `None` if the change that was drawn does not apply.
    fn try_change(&mut self) -> Option<Vec<&'static str>> {
        let (repo, path) = (self.repo, self.pick(FILES));
        let is_there = repo.root().join(path).exists();
        match self.rng.u8(..14) {
            0..3 if is_there => self.swap(path)?,
            3..6 if is_there => _ = repo.append(path, self.pick(LINES)),
            6 if is_there => _ = repo.remove(path),
            7 if is_there => {
                let to = self.pick(FILES);
                fs::create_dir_all(repo.root().join(to).parent()?).unwrap();
                fs::rename(repo.root().join(path), repo.root().join(to)).unwrap();
                return Some(vec![path, to]);
            }
            8 => {
                let [from, to] = [self.pick(FOLDERS), self.pick(FOLDERS)];
                let [source, target] = [from, to].map(|it| repo.root().join(it));
                match fs::rename(&source, target) {
                    Ok(()) => {}
                    Err(_) => fs::remove_dir_all(source).ok()?,
                }
                return Some(vec![from, to]);
            }
            9 => {
                repo.write("src/.gitignore", self.pick(&["", "new/\n", "renewal.py\n"]));
                return Some(vec!["src/.gitignore"]);
            }
            // Fixing keeps the repository from decaying into one where nothing binds.
            10.. => _ = repo.write(path, fs::read(self.pristine.root().join(path)).ok()?),
            _ => return None,
        }
        Some(vec![path])
    }

    fn swap(&mut self, path: &str) -> Option<()> {
        let text = self.repo.read(path);
        let both_ways = SWAPS.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
        let possible: Vec<_> = both_ways.filter(|(from, _)| text.contains(from)).collect();
        let (from, to) = self.rng.choice(possible)?;
        self.repo.replace(path, from, to);
        Some(())
    }

    fn pick(&mut self, items: &[&'static str]) -> &'static str {
        items[self.rng.usize(..items.len())]
    }
}
