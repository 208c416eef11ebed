//! The shell commands that pass a closed gate. Each word is on a list, or the command is work.

use camino::Utf8Path;

use super::action::Action;

pub(super) fn action(command: &str, cwd: &Utf8Path) -> Action {
    let Some(words) = literal_words(command.trim_matches([' ', '\t', '\n'])) else {
        return Action::Work;
    };
    match words.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["cat", "--", files @ ..] | ["cat", files @ ..]
            if !files.is_empty() && !files.iter().any(|it| it.starts_with('-')) =>
        {
            Action::Cat(files.iter().map(|it| cwd.join(it)).collect())
        }
        ["git", "--no-pager", verb, rest @ ..] | ["git", verb, rest @ ..]
            if is_read_only_git(verb, rest) =>
        {
            Action::Harmless
        }
        ["headwater", "orient", "required" | "status", ..] => Action::Harmless,
        _ => Action::Work,
    }
}

/// The words of one simple command, if the shell would do nothing to them but take off quotes.
fn literal_words(command: &str) -> Option<Vec<String>> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let mut rest = command;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            ' ' | '\t' => words.extend(word.take()),
            '\'' | '"' => {
                let (quoted, after) = rest.split_once(c)?;
                if c == '"' && quoted.contains(['$', '`', '\\', '!']) {
                    return None;
                }
                word.get_or_insert_default().push_str(quoted);
                rest = after;
            }
            '\\' => {
                let escaped = rest.chars().next().filter(|it| matches!(it, '\'' | ' '))?;
                word.get_or_insert_default().push(escaped);
                rest = &rest[1..];
            }
            // At the start of a word, these expand.
            '~' | '=' | '^' => word.as_mut()?.push(c),
            _ if c.is_alphanumeric() || "/._-:,+@%".contains(c) => {
                word.get_or_insert_default().push(c);
            }
            _ => return None,
        }
    }
    words.extend(word);
    Some(words)
}

const STATUS: &str = "-s -b -sb -z -u -uno -uall --short --branch --long --porcelain --porcelain= \
    --untracked-files --untracked-files= --ignored";
const HISTORY: &str = "-n -p -s --oneline --graph --all --decorate --no-decorate --reverse \
    --first-parent --no-merges --max-count= --since= --format= --pretty= --date= --abbrev-commit \
    --stat --shortstat --numstat --name-only --name-status --patch --no-patch --cached --staged \
    --no-color --no-ext-diff --no-textconv";
const BRANCH: &str = "-a -r -v -vv --all --remotes --verbose --list --show-current --no-color";
const REV_PARSE: &str = "-q --quiet --verify --short --abbrev-ref --symbolic-full-name \
    --show-toplevel --show-prefix --git-dir --is-inside-work-tree";

/// Git takes any unique start of a long option, so only whole names on a list are safe.
fn is_read_only_git(verb: &str, arguments: &[&str]) -> bool {
    let options = match verb {
        "status" => STATUS,
        "log" | "show" | "diff" => HISTORY,
        "branch" => BRANCH,
        "rev-parse" => REV_PARSE,
        _ => return false,
    };
    let is_count = |word: &str| word.trim_start_matches(['-', 'n']).parse::<u32>().is_ok();
    let is_listed = |word: &str| {
        let name = word.split_inclusive('=').next().unwrap_or(word);
        options.split(' ').any(|it| it == name)
    };
    // An option may swallow `--` as its value, so the words after one get no more trust.
    arguments.iter().all(|&word| match word {
        "--" => true,
        // The placeholders `%G?` and the like run gpg.
        _ if word.starts_with('-') => {
            (is_listed(word) && !word.contains('G')) || (options == HISTORY && is_count(word))
        }
        // With a name, `git branch` makes a branch.
        _ => verb != "branch",
    })
}
