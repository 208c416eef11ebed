//! Hooks run at the same time as each other, and as the editor that saves a document.

use std::time::Duration;
use std::{fs, thread};

use crate::support::{NOW, Repo};

const LOANS: &str = "docs/specs/loans.md";
const PRIVACY: &str = "docs/standards/privacy.md";
const CHECK: &[&str] = &["check", "--json", "--now", NOW];
const ROUTE: &[&str] = &["route", "renew an overdue loan", "--json"];

#[test]
fn processes_that_race_with_a_writer_succeed_and_leave_a_true_snapshot() {
    let repo = Repo::library();
    thread::scope(|scope| {
        let readers = [CHECK, CHECK, CHECK, ROUTE, ROUTE].map(|args| {
            let repo = &repo;
            scope.spawn(move || {
                for _ in 0..20 {
                    let output = repo.run(args);
                    assert_eq!((output.status, output.stderr.as_str()), (0, ""), "{args:?}");
                    serde_json::from_str::<serde_json::Value>(&output.stdout).unwrap();
                }
            })
        });
        let (loans, privacy) = (repo.read(LOANS), repo.read(PRIVACY));
        for round in 0.. {
            // All versions have one size. The first error makes a reader fetch the text late, and
            // the second is reported from the snapshot alone.
            let number = 1000 + round % 9000;
            save(&repo, LOANS, &loans.replace("DEC-0002", &format!("DEC-{number}")), round);
            save(&repo, PRIVACY, &privacy.replace("active", &format!("ac{number}")), round);
            if readers.iter().all(|it| it.is_finished()) {
                break;
            }
            // Now and then a pause lets a stamp settle, so that readers store it and trust it.
            thread::sleep(Duration::from_millis(if round % 8 == 7 { 70 } else { 1 }));
        }
    });

    assert_eq!(repo.run(CHECK), repo.run(&[CHECK, &["--no-cache"]].concat()));
    assert_eq!(
        repo.findings(),
        [
            "relation.target.unresolved docs/specs/loans.md:7",
            "facet.value.not_permitted docs/standards/privacy.md:5"
        ]
    );
    let routed = repo.run(ROUTE);
    assert_eq!(routed, repo.remove(".headwater/cache").run(ROUTE));
}

/// Saves a document in each of the ways that editors do, in turn.
fn save(repo: &Repo, path: &str, text: &str, round: usize) {
    match round % 3 {
        0 => _ = repo.write(path, text),
        1 => _ = repo.remove(path).write(path, text),
        _ => {
            let draft = "docs/specs/draft.md";
            repo.write(draft, text);
            fs::rename(repo.root().join(draft), repo.root().join(path)).unwrap();
        }
    }
}
