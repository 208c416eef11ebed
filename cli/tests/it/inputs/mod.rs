//! Files as people really save them, errors to survive, and the limits.
//!
//! An odd input gives either the findings of the clean one, or a message with its cause and remedy.

mod body;
mod bytes;
mod faults;
mod front_matter;
mod fuzz;
mod limits;

use crate::support::{NOW, Repo};

const PAGE: &str = "docs/specs/fees.md";

/// A page with one error in its front matter and one in its body, so that a test can tell a page
/// that was read right from one that was skipped.
const FLAWED: &str = "\
---
id: LIB-SPEC-fees
title: Fees
summary: What a lost copy costs.
status: actve
---

# Fees

See [the tariff](tariff.md).
";

/// The findings of [`FLAWED`], under its own name and with its lines in place.
const FLAWS: [&str; 2] = [
    "facet.value.not_permitted docs/specs/fees.md:5",
    "link.path.unresolved docs/specs/fees.md:10",
];

/// [`FLAWED`] without its errors. More text starts on line 10.
fn clean() -> String {
    FLAWED.replace("actve", "active").replace("See [the tariff](tariff.md).\n", "")
}

fn with_page(contents: impl AsRef<[u8]>) -> Repo {
    let repo = Repo::library();
    repo.write(PAGE, contents);
    repo
}

/// The only finding is `expected`, as `rule path:line`, and its message or remedy has the words.
#[track_caller]
fn assert_message(repo: &Repo, expected: &str, words: &str) {
    let report = repo.json(&["check", "--json", "--now", NOW]);
    let [finding] = &report["findings"].as_array().unwrap()[..] else {
        panic!("expected only {expected} with {words:?}: {:#}", report["findings"]);
    };
    let [rule, path, message, remedy] =
        ["rule", "path", "message", "remediation"].map(|key| finding[key].as_str().unwrap());
    let text = format!("{message}; {remedy}");
    assert_eq!(format!("{rule} {path}:{}", finding["line"]), expected, "{text}");
    assert!(text.contains(words), "{text:?} lacks {words:?}");
    assert!(report["coverage"]["checked"].as_u64() > Some(0) || rule == "corpus.root.missing");
}

#[track_caller]
fn assert_clean(repo: &Repo) {
    assert_eq!(repo.findings(), [""; 0]);
}
