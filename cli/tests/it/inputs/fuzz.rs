//! No bytes make the reader, a rule or a report panic.

use fastrand::Rng;

use super::FLAWED;
use crate::fuzz::PIECES;
use crate::support::Repo;

const SEEDS: u64 = 4;
const PAGES: usize = 250;

const RELATED: &str = "\
---
id: SPEC-1
summary: \"It's the fee; we don't whitelist.\"
created: 2025-04-01
form: runbook
provenance: {warrant: accepted, accepted_by: [ops]}
relations:
  supersedes: [SPEC-2]
  governs:
    - to: src/**
      verified_revision: none
---
## Café `fees`

> It *will be* [due](#café-fees), see <a href=\"1.md\">this</a>.

- We don't whitelist.
";

fn mutated(rng: &mut Rng, pieces: &[&str]) -> Vec<u8> {
    let mut text = if rng.bool() { FLAWED } else { RELATED }.to_owned();
    // Most edits to front matter break it, so half of the pages keep theirs.
    let first = if rng.bool() { text.rfind("---\n").unwrap() + 4 } else { 0 };
    for _ in 0..rng.usize(1..if first == 0 { 4 } else { 40 }) {
        let start = text.floor_char_boundary(rng.usize(first..=text.len()));
        let end = text.floor_char_boundary(start + rng.usize(..8).saturating_sub(4));
        let count = if rng.u8(..40) == 0 { 700 } else { 1 };
        text.replace_range(start..end, &rng.choice(pieces).unwrap().repeat(count));
    }
    let mut bytes = text.into_bytes();
    match rng.u8(..20) {
        0 => bytes.truncate(rng.usize(..bytes.len())),
        1 => bytes.insert(rng.usize(..bytes.len()), rng.u8(..)),
        _ => {}
    }
    bytes
}

#[test]
fn no_bytes_cause_a_panic() {
    let pieces: Vec<_> = PIECES.split('¦').collect();
    for seed in 0..SEEDS {
        let (repo, mut rng) = (Repo::fixture("rule-examples"), Rng::with_seed(seed));
        repo.run(&["taxonomy", "resolve"]);
        for number in 0..PAGES {
            let shelf = rng.choice(["specs", "guides"]).unwrap();
            repo.write(&format!("docs/{shelf}/{number}.md"), mutated(&mut rng, &pieces));
        }
        let output = repo.run(&["check", "--verbose", "--no-cache"]);
        assert_eq!((output.status, output.stderr.as_str()), (0, ""), "seed {seed}");
        for rule in ["document.unreadable", "relation.target.suspect", "link.fragment.unresolved"] {
            assert!(output.stdout.contains(rule), "seed {seed} never reaches {rule}");
        }
    }
}
