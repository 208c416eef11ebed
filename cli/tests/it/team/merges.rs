//! Clones that edit, verify, add records, rebase and merge, beside a model of who read what.

use std::collections::{BTreeMap, BTreeSet};

use super::{FEES, complaints, shop};
use crate::support::Repo;

const DOCUMENTS: [(&str, &str); 2] = [("ADR-0001", "src/"), ("GUIDE-start", "src/a/")];

#[test]
fn two_changes_to_one_file_merge_as_read_even_when_squashed_and_cloned_shallow() {
    let repo = shop();
    for (branch, old, new) in [("a", "* RATE", "+ RATE"), ("b", "return 0", "return 1")] {
        repo.git(&["checkout", "-qb", branch, "main"]);
        repo.write("src/fees.py", FEES.replace(old, new)).ok(&["verify", "ADR-0001"]);
        repo.commit_all(branch);
    }
    repo.git(&["merge", "--squash", "a"]);
    repo.commit_all("Squash");
    let clone = Repo::empty();
    clone.git(&["clone", "-q", "--depth=1", &format!("file://{}", repo.root()), "."]);
    assert_eq!(complaints(&clone), "");
    assert!(complaints(clone.replace("src/fees.py", "RATE = 1", "RATE = 2")).contains("(`RATE`)"));
}

/// A clone, and what the model knows of it.
struct Person {
    repo: Repo,
    /// The version of each file that has ever been. No version comes twice, and 0 is a removal.
    files: BTreeMap<String, u32>,
    /// For each document, the files and versions that somebody has read.
    read: BTreeSet<(usize, String, u32)>,
}

impl Person {
    fn is_suspect(&self, document: usize) -> bool {
        let was_read = |path: &String| self.read.iter().any(|it| it.0 == document && it.1 == *path);
        let mut files = self.files.iter().filter(|it| it.0.starts_with(DOCUMENTS[document].1));
        files.any(|(path, &version)| {
            !self.read.contains(&(document, path.clone(), version))
                && (version != 0 || was_read(path))
        })
    }

    fn verify(&mut self, document: usize, today: &str) {
        self.repo.ok(&["verify", DOCUMENTS[document].0, "--now", today]);
        // Nobody can see that a file is gone without having seen it.
        let was_read = |path: &String| self.read.iter().any(|it| it.0 == document && it.1 == *path);
        let files = self.files.iter().filter(|it| *it.1 != 0 || was_read(it.0));
        self.read.extend(Vec::from_iter(files.map(|(path, &it)| (document, path.clone(), it))));
    }

    fn commit(&self) {
        self.repo.git(&["add", "-A"]);
        self.repo.git(&["commit", "-qm", "Work", "--allow-empty"]);
    }
}

#[test]
fn three_clones_never_conflict_and_are_suspect_exactly_as_the_model_says() {
    std::thread::scope(|scope| {
        (1..=2).for_each(|seed| _ = scope.spawn(move || work_at_random(seed)))
    });
}

fn work_at_random(seed: u64) {
    let (mut rng, origin) = (fastrand::Rng::with_seed(seed), shop());
    origin.write("docs/guides/start.md", "# Start\n").write("src/a/kept.py", "KEPT = 1\n");
    origin.ok(&["link", "GUIDE-start", "governs", "src/a"]);
    origin.ok(&["verify", "ADR-0001"]);
    origin.commit_all("Guide");
    let mut people = [(); 3].map(|()| Person {
        repo: Repo::empty(),
        files: BTreeMap::new(),
        read: BTreeSet::new(),
    });
    people.iter().for_each(|it| _ = it.repo.git(&["clone", "-q", origin.root().as_str(), "."]));
    // The latest step at which each file was changed, by its author.
    let (mut edited_at, mut verdicts) = (BTreeMap::<(String, u32), u32>::new(), BTreeSet::new());

    for step in 1..=70 {
        let who = rng.usize(..3);
        // Each has files of their own, so that no two change the same thing.
        let path = format!("src/{}{who}_{}.py", ["", "a/"][rng.usize(..2)], rng.u8(..2));
        let version = people[who].files.get(&path).copied();
        let person = &mut people[who];
        match rng.u8(..12) {
            0..3 if version != Some(0) => {
                person.repo.write(&path, format!("V = {step}\n"));
                person.files.insert(path.clone(), step);
                edited_at.insert((path, step), step);
            }
            3 if version > Some(0) => _ = person.repo.append(&path, "\n# A remark.\n"),
            4 if version > Some(0) => {
                person.repo.remove(&path);
                person.files.insert(path.clone(), 0);
                edited_at.insert((path, 0), step);
            }
            5 => _ = person.repo.ok(&["new", "runbook", "--title", &format!("Step {step}")]),
            6..9 => person.verify(rng.usize(..2), &format!("2026-02-{:02}", 1 + step / 3)),
            _ => {
                let other = &people[(who + rng.usize(1..3)) % 3];
                let (root, files, read) =
                    (other.repo.root().to_owned(), other.files.clone(), other.read.clone());
                // The first clone rebases, and so shares its work only towards the end.
                let is_private = step < 50;
                if is_private && root == people[0].repo.root() {
                    continue;
                }
                let how = if is_private && who == 0 { "--rebase" } else { "--no-rebase" };
                let person = &mut people[who];
                person.repo.git(&["pull", "-q", how, "--no-edit", root.as_str(), "main"]);
                for (path, version) in files {
                    let age = |it: u32| edited_at[&(path.clone(), it)];
                    let own = person.files.entry(path.clone()).or_insert(version);
                    *own = std::cmp::max_by_key(*own, version, |&it| age(it));
                }
                person.read.extend(read);
            }
        }
        let person = &people[who];
        person.commit();
        let said = complaints(&person.repo);
        for (document, page) in ["0001-cents.md", "start.md"].into_iter().enumerate() {
            assert_eq!(
                said.contains(page),
                person.is_suspect(document),
                "seed {seed}, step {step}: {said}"
            );
            verdicts.insert(said.contains(page));
        }
    }
    assert_eq!(verdicts.len(), 2);
}
