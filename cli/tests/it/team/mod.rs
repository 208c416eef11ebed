//! Governed documents in the hands of several people.

mod merges;
mod records;
mod staleness;

use crate::support::{NOW, Repo};

const SPEC: &str = "docs/decisions/0001-cents.md";
const FEES: &str = "RATE = 1\n\n\ndef fee(amount):\n    return amount * RATE\n\n\n\n\ndef tax(amount):\n    return 0\n";

/// A committed repository in which one decision governs `src/**`.
fn shop() -> Repo {
    let repo = Repo::empty();
    repo.git(&["init", "-qb", "main"]);
    repo.git(&["config", "user.name", "Test"]);
    repo.write(
        SPEC,
        "# Keep money in cents\n\nStatus: Accepted\n\nEach `fee` is in whole cents.\n",
    );
    repo.write("src/fees.py", FEES).write("src/fees_test.py", "A = 1\n");
    repo.ok(&["init", "--now", NOW]);
    repo.ok(&["link", "ADR-0001", "governs", "src"]);
    repo.commit_all("Start");
    repo
}

/// The errors and warnings of `check`, a line each.
fn complaints(repo: &Repo) -> String {
    let lines = repo.ok(&["check", "--quiet", "--now", NOW]);
    lines.split_inclusive('\n').filter(|it| !it.contains(": note[")).collect()
}
