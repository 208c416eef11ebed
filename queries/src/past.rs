//! Tells text that speaks of the past, which no change makes untrue and few tasks need.

use headwater_code::words;
use headwater_engine::naming::slug;

/// How the words start that name such a page, folder or section.
const OF_CHANGES: [&str; 11] = [
    "archive",
    "blog",
    "breaking",
    "changelog",
    "changes",
    "history",
    "migrat",
    "news",
    "postmortem",
    "upgrad",
    "versioned",
];

const TELLS_OF_A_CHANGE: [&str; 22] = [
    "and replaced",
    "been removed",
    "been renamed",
    "been replaced",
    "earlier versions",
    "formerly",
    "historical",
    "no longer",
    "older versions",
    "previous versions",
    "previously",
    "replaces previous",
    "removed in",
    "renamed from",
    "this instead of",
    "used to be",
    "versionchanged",
    "versionremoved",
    "was removed",
    "was renamed",
    "was replaced",
    "were removed",
];

pub(crate) fn is_record_of_changes(path: &str) -> bool {
    path.split('/').any(|segment| {
        let name = slug(segment.rsplit_once('.').map_or(segment, |it| it.0));
        // `migrations.md` is as likely to be about a database.
        let is_one =
            |word: &str| word != "migrations" && OF_CHANGES.iter().any(|it| word.starts_with(it));
        let words: Vec<_> = name.split('-').collect();
        is_one(words[0])
            || ["changelog", "migration", "upgrade"].iter().any(|it| words.contains(it))
            || ["release-note", "releases", "change-log", "whats-new", "what-s-new"]
                .iter()
                .any(|it| name.starts_with(it))
    })
}

/// Whether a word of a task asks for such a page.
pub(crate) fn names_a_record(word: &str) -> bool {
    ["blog", "changelog", "migrat", "postmortem", "upgrad"].iter().any(|it| word.starts_with(it))
}

/// Such as "Upgrading from 1.x", or a version number.
pub(crate) fn heads_changes(heading: &str) -> bool {
    let title = heading
        .trim_start_matches(['#', ' ', '['])
        .trim_start_matches("Version ")
        .trim_start_matches('v');
    let is_version = words::version_in(title).is_some_and(|it| {
        title.starts_with(it)
            && it.split('.').count() == 3
            && !title[it.len()..].trim_start().starts_with(char::is_alphabetic)
    });
    is_version || is_record_of_changes(&slug(title))
}

pub(crate) fn tells_of_a_change(passage: &str) -> bool {
    let text = Vec::from_iter(passage.split_whitespace()).join(" ").to_lowercase();
    TELLS_OF_A_CHANGE.iter().any(|it| text.contains(it))
}
