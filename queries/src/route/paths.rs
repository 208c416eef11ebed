//! Finds the paths that a task names.

use headwater_engine::files::{entry_kind, follow_links};
use headwater_engine::{Db, path};
use rustc_hash::FxHashSet;

use crate::governance::{edges_onto, may_be_anchored};

/// Longer than any path that a system opens.
const LONGEST_PATH: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Mention {
    path: String,
    /// Where a symbolic link takes the path, if that is in the repository.
    through_link: Option<String>,
    /// Whether the word has a `/`. Any word at all may be a file in the root.
    pub(super) has_slash: bool,
}

impl Mention {
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self.path.as_str()).chain(self.through_link.as_deref())
    }
}

/// The words that are, or may be, paths.
pub(super) fn mentions(db: &dyn Db, task: &str) -> Vec<Mention> {
    let mut seen = FxHashSet::default();
    let words = task.split_whitespace().map(|it| it.trim_matches(is_noise));
    let words = words.filter(|it| it.len() <= LONGEST_PATH && !it.contains("://"));
    let mention = |word: &str| {
        let path = choose(db, &readings(word))?.clone();
        let (through_link, has_slash) = (follow_links(db, &path), word.contains('/'));
        (has_slash || may_be_anchored(db, &path)).then_some(Mention {
            path,
            through_link,
            has_slash,
        })
    };
    words.filter(|it| seen.insert(*it)).filter_map(mention).collect()
}

fn is_noise(c: char) -> bool {
    !c.is_alphanumeric() && c != '/' && c != '.'
}

/// The word, and what is left as each kind of punctuation comes off its end.
fn readings(word: &str) -> Vec<String> {
    // A full stop can shield a closing quote or bracket from the first trim.
    let undotted = word.trim_end_matches(|c| c == '.' || is_noise(c));
    let owner = undotted.strip_suffix("'s").or(undotted.strip_suffix("’s")).unwrap_or(undotted);
    let file = owner.split_once(':').map_or(owner, |(file, _)| file);
    let steps = [word, undotted, owner, file, file.trim_end_matches(|c| c == '.' || is_noise(c))];
    let mut readings: Vec<_> = steps.iter().filter_map(|it| path::normalize(it).ok()).collect();
    readings.dedup();
    readings
}

fn choose<'a>(db: &dyn Db, readings: &'a [String]) -> Option<&'a String> {
    if let [only] = readings {
        return Some(only);
    }
    let existing = readings.iter().find(|it| entry_kind(db, it).is_some());
    existing.or_else(|| readings.iter().find(|it| !edges_onto(db, it).is_empty()))
}
