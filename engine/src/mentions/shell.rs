//! The flags, the paths and the scripts among the words of a command.

use super::model::{Found, Role};

const RUNNERS: [&str; 8] =
    ["npm run", "pnpm run", "yarn run", "bun run", "pnpm", "yarn", "make", "just"];
/// They run the command that follows them.
const LAUNCHERS: [&str; 8] = ["$", ">", "%", "sudo", "npx", "uvx", "time", "exec"];

/// Each word with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text
        .split(|c: char| c.is_whitespace() || "\"'`()[]<>,;=".contains(c))
        .filter(|it| !it.is_empty());
    words.map(|it| (it.as_ptr() as usize - text.as_ptr() as usize, it))
}

pub(super) fn read(code: &str) -> Vec<Found> {
    let (mut found, mut offset) = (Vec::new(), 0);
    // The latest two words, and the command that they belong to.
    let (mut before, mut command) = (["", ""], "");
    for line in code.split_inclusive('\n') {
        for (at, word) in words(line) {
            let is_script = RUNNERS
                .iter()
                .any(|it| *it == before[1] || it.split_once(' ') == Some((before[0], before[1])));
            if let Some(flag) = flag(word) {
                found.push(Found {
                    owner: command.to_owned(),
                    ..Found::new(flag, Role::Flag, offset + at)
                });
            } else if is_script && word != "run" {
                found.push(Found::new(word, Role::Script, offset + at));
            } else if let Some(path) = path(word) {
                found.push(Found::new(path, Role::Path, offset + at));
            }
            let is_assignment =
                line[at + word.len()..].starts_with('=') || line[..at].ends_with('=');
            if ["|", "&&", "||"].contains(&word) {
                command = "";
            } else if command.is_empty()
                && !word.starts_with('-')
                && !is_assignment
                && !LAUNCHERS.contains(&word)
            {
                command = word.rsplit('/').next().unwrap_or(word);
            }
            before = [before[1], word];
        }
        if !line.trim_end().ends_with('\\') {
            (before, command) = (["", ""], "");
        }
        offset += line.len();
    }
    found
}

/// Only what cannot be ordinary words.
pub(super) fn in_prose(text: &str) -> impl Iterator<Item = Found> {
    words(text).filter_map(|(at, word)| {
        let has_extension = |it: &&str| it.rsplit_once('/').is_some_and(|it| it.1.contains('.'));
        let path = path(word).filter(has_extension).map(|it| Found::new(it, Role::Path, at));
        path.or_else(|| Some(Found::new(flag(word)?, Role::Flag, at)))
    })
}

pub(super) fn is_url_of_code(word: &str) -> bool {
    word.contains("://") && ["/blob/", "/tree/"].iter().any(|it| word.contains(it))
}

fn flag(word: &str) -> Option<&str> {
    word.strip_prefix("--").filter(|it| it.starts_with(char::is_alphabetic))?;
    word.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next()
}

fn path(word: &str) -> Option<&str> {
    if word.contains("://") {
        return Some(word.trim_end_matches('.')).filter(|it| is_url_of_code(it));
    }
    let path = word.split([':', '#']).next()?.trim_end_matches('.');
    let is_extension =
        |it: &str| (1..=5).contains(&it.len()) && it.bytes().all(|it| it.is_ascii_lowercase());
    let is_file = path.rsplit_once('.').is_some_and(|it| is_extension(it.1));
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || "/._-@+".contains(c));
    ((is_file || path.contains('/')) && is_plain && path.contains(char::is_alphabetic))
        .then_some(path)
}
