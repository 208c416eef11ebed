//! After random edits, some staged and some committed, each tree answers as a fresh checkout of it.

use std::collections::BTreeSet;
use std::thread;

use fastrand::Rng;
use serde_json::Value;

use super::committed;
use crate::support::{NOW, Repo, ok, shell};

const SEEDS: u64 = 4;
const STEPS: usize = 7;

const PAGES: [&str; 5] = [
    "docs/specs/loans.md",
    "docs/specs/holds.md",
    "docs/specs/copy.md",
    "docs/guides/first-checkout.md",
    "docs/decisions/0002-no-fines.md",
];
const OTHERS: [&str; 6] = [
    "src/loans/renewal.py",
    "src/loans/new.py",
    "src/loans/out/a.log",
    "src/loans/link.py",
    "src/holds.py",
    "config/branches.toml",
];

#[test]
fn each_tree_answers_as_its_checkout_does() {
    let distinct: BTreeSet<_> = thread::scope(|scope| {
        let histories: Vec<_> = (0..SEEDS).map(|seed| scope.spawn(move || follow(seed))).collect();
        histories.into_iter().flat_map(|it| it.join().unwrap()).collect()
    });
    assert!(distinct.len() > STEPS * SEEDS as usize / 2, "the edits hardly change the findings");
}

fn follow(seed: u64) -> Vec<String> {
    let (repo, mut rng, mut seen) = (committed(), Rng::with_seed(seed), Vec::new());
    for step in 0..STEPS {
        let script: String = (0..4).map(|_| action(&mut rng) + "\n").collect();
        shell(&repo, &script);
        // The disk's tree is what `git add -A` would make of the index.
        let on_disk = "cp .git/index .git/all && export GIT_INDEX_FILE=.git/all && git add -A && git write-tree";
        let mut answers = Vec::new();
        for (flags, tree) in [
            (&[][..], on_disk),
            (&["--staged"], "git write-tree"),
            (&["--rev", "HEAD"], "git rev-parse HEAD:"),
        ] {
            let checkout = checkout(&repo, ok(shell(&repo, tree)).trim());
            let answer = report(&repo, flags);
            assert_eq!(
                answer,
                report(&checkout, &["--no-cache"]),
                "seed {seed}, step {step}, {flags:?}\n{script}"
            );
            seen.push(answer["findings"].to_string());
            answers.push(answer);
        }
        assert_only_new(&report(&repo, &["--base", "HEAD"]), &answers[0], &answers[2]);
    }
    seen
}

/// A finding of a page that had none of its rule is new, and nothing is made up.
fn assert_only_new(new: &Value, now: &Value, before: &Value) {
    let all = |it: &Value| it["findings"].as_array().unwrap().clone();
    let needs_manifest = |it: &Value| {
        it["rule"].as_str().unwrap().ends_with("not_permitted") || it["severity"] == "info"
    };
    let is_alike = |a: &Value, b: &Value| {
        a["rule"] == b["rule"] && a["path"] == b["path"] && a["message"] == b["message"]
    };
    for finding in all(new).iter().filter(|it| !needs_manifest(it)) {
        assert!(all(now).iter().any(|it| is_alike(it, finding)), "{finding}");
    }
    for finding in
        all(now).iter().filter(|it| all(before).iter().all(|old| old["rule"] != it["rule"]))
    {
        assert!(all(new).iter().any(|it| is_alike(it, finding)), "{finding}");
    }
}

fn action(rng: &mut Rng) -> String {
    let [page, other_page] = [(); 2].map(|()| PAGES[rng.usize(..PAGES.len())]);
    let file = if rng.bool() { page } else { OTHERS[rng.usize(..OTHERS.len())] };
    let target = OTHERS[rng.usize(..OTHERS.len())];
    match rng.u8(..16) {
        0 | 1 => {
            format!("echo; echo '[a](../../{target}) [b](../../{other_page}#renewals)' >>{page}")
        }
        2 => format!("echo '[c](../../src/loans/out)' >>{page}"),
        3 | 4 => format!("mkdir -p $(dirname {file}); echo '# {}' >>{file}", rng.u32(..)),
        5 => format!("rm -f {file}"),
        6 => format!("cp {page} {other_page}"),
        7 => format!("mv {page} {other_page}"),
        8 => format!(
            "ln -sf {} src/loans/link.py",
            ["../holds.py", "../../config/branches.toml", "gone"][rng.usize(..3)]
        ),
        9 => {
            format!("echo '{}' >.gitignore", ["out/", "new.py", "copy.md", "*.log"][rng.usize(..4)])
        }
        10 => "headwater verify docs/specs/loans.md".to_owned(),
        11 => format!("git add -f {file}"),
        12 => format!("git rm -q --cached {file}"),
        13 => "git add -A".to_owned(),
        _ => "git commit -qm Step".to_owned(),
    }
}

fn checkout(repo: &Repo, tree: &str) -> Repo {
    let (commit, clone) = (repo.git(&["commit-tree", "-m", "Tree", tree]), Repo::empty());
    clone.git(&["clone", "-q", "--shared", "--no-checkout", repo.root().as_str(), "."]);
    clone.git(&["checkout", "-q", commit.trim()]);
    clone
}

fn report(repo: &Repo, flags: &[&str]) -> Value {
    repo.json(&[&["check", "--json", "--now", NOW], flags].concat())
}
