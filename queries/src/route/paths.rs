//! Finds the paths that a task names.

use headwater_engine::files::{Folder, entry_kind, follow_links};
use headwater_engine::{Db, path};
use rustc_hash::FxHashSet;

use crate::governance::{edges_onto, may_be_anchored};
use crate::target::{self, typed_in};

/// Longer than any path that a system opens.
const LONGEST_PATH: usize = 4096;
/// A trace that passes through one of these is in somebody else's code.
const OF_LIBRARIES: [&str; 4] = ["/.cargo/", "/node_modules/", "/pkg/mod/", "-packages/"];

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

/// The words that are, or may be, paths. `folder` is where the task was typed.
pub(super) fn mentions(db: &dyn Db, task: &str, folder: &str) -> Vec<Mention> {
    let mut seen = FxHashSet::default();
    let words = words(db, task, folder).into_iter().map(|it| it.trim_matches(is_noise));
    let words = words.map(|it| it.strip_prefix("file://").unwrap_or(it));
    let words = words.filter(|it| it.len() <= LONGEST_PATH && !it.contains("://"));
    let mention = |word: &str| {
        let path = choose(db, &readings(db, word, folder))?.clone();
        let has_slash = word.contains('/');
        let is_one = has_slash || may_be_anchored(db, &path);
        is_one.then(|| Mention { through_link: follow_links(db, &path), path, has_slash })
    };
    // A plain word is a path only if the root has an entry of that name.
    let root = Folder::at(db, "");
    let words =
        words.filter(|it| !it.chars().all(char::is_alphanumeric) || root.kind_of(db, it).is_some());
    words.filter(|it| seen.insert(*it)).filter_map(mention).collect()
}

/// What stands between spaces, or between quotes if that is a path with spaces in it.
fn words<'a>(db: &dyn Db, task: &'a str, folder: &str) -> Vec<&'a str> {
    let (mut words, mut rest) = (Vec::new(), task.trim_start());
    while !rest.is_empty() {
        let start = rest.trim_start_matches(['(', '[']);
        let line = &start[..start.floor_char_boundary(LONGEST_PATH / 8)];
        let quoted = [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”')]
            .iter()
            .find_map(|(open, close)| line.strip_prefix(*open)?.split_once(*close));
        let is_path = |it: &&str| {
            let has_folder = |path: &String| {
                entry_kind(db, path).is_some()
                    || path::parent(path).contains(' ')
                        && entry_kind(db, path::parent(path)).is_some()
            };
            it.contains(' ')
                && !it.contains('\n')
                && readings(db, it, folder).iter().any(has_folder)
        };
        let word = quoted
            .map(|it| it.0)
            .filter(is_path)
            .or(rest.split_whitespace().next())
            .unwrap_or(rest);
        words.push(word);
        rest = rest[word.as_ptr() as usize - rest.as_ptr() as usize + word.len()..].trim_start();
    }
    words
}

fn is_noise(c: char) -> bool {
    !c.is_alphanumeric() && c != '/' && c != '.'
}

/// The word, and what is left as each kind of punctuation comes off its end, as paths from the root.
fn readings(db: &dyn Db, word: &str, folder: &str) -> Vec<String> {
    // A full stop can shield a closing quote or bracket from the first trim.
    let undotted = word.trim_end_matches(|c| c == '.' || is_noise(c));
    let owner = undotted.strip_suffix("'s").or(undotted.strip_suffix("’s")).unwrap_or(undotted);
    // The colon of a drive's letter starts no line number.
    let end =
        owner.match_indices([':', '#', '(']).find(|it| it.0 > 1).map_or(owner.len(), |it| it.0);
    let mut steps = vec![
        word,
        undotted,
        owner,
        &owner[..end],
        owner[..end].trim_end_matches(|c| c == '.' || is_noise(c)),
    ];
    steps.dedup();
    let mut readings: Vec<_> =
        steps.into_iter().filter_map(|it| from_root(db, it, folder)).collect();
    readings.dedup();
    readings
}

fn from_root(db: &dyn Db, written: &str, folder: &str) -> Option<String> {
    let exists = |it: &String| entry_kind(db, it).is_some();
    if !written.contains(['/', '\\', '.']) {
        return Some(written.to_owned()).filter(|it| !it.is_empty());
    }
    let has_drive = matches!(written.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    let Some(path) = path::normalize(&typed_in(db, folder, written)).ok().filter(|_| !has_drive)
    else {
        // A trace from another machine ends in a path of this repository.
        let written = written.replace('\\', "/");
        let tails = written
            .match_indices('/')
            .skip(1)
            .map(|(at, _)| &written[at + 1..])
            .filter(|it| it.contains('/'));
        let is_ours =
            !written.starts_with("..") && !OF_LIBRARIES.iter().any(|it| written.contains(it));
        let inside = target::readings(db, &written)
            .into_iter()
            .flatten()
            .find_map(|it| path::normalize(&it).ok().filter(|it| !it.contains(':')));
        return inside.or_else(|| {
            tails.filter(|_| is_ours).filter_map(|it| path::normalize(it).ok()).find(exists)
        });
    };
    // A diff writes `a/` and `b/` in front.
    let in_diff = path
        .strip_prefix("a/")
        .or(path.strip_prefix("b/"))
        .filter(|_| !exists(&path[..1].to_owned()));
    Some(in_diff.map_or(path.clone(), str::to_owned))
}

fn choose<'a>(db: &dyn Db, readings: &'a [String]) -> Option<&'a String> {
    if let [only] = readings {
        return Some(only);
    }
    let existing = readings.iter().find(|it| entry_kind(db, it).is_some());
    existing.or_else(|| readings.iter().rfind(|it| !edges_onto(db, it).is_empty()))
}
