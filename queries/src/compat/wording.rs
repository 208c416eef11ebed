//! The wording that the reference engine left in a shelf's index.

use rustc_hash::{FxHashMap, FxHashSet};

/// What an existing file says. The reference engine has other sentences and escapes nothing, so a
/// line that is still true stays as it is, and the file passes the checks of both.
pub(crate) struct Wording<'a> {
    pub(crate) opening: Option<&'a str>,
    lines: FxHashSet<&'a str>,
    /// The note in parentheses at the end of a line, by what comes before it.
    notes: FxHashMap<&'a str, &'a str>,
}

impl<'a> Wording<'a> {
    pub(crate) fn of(text: &'a str) -> Wording<'a> {
        let opening = text.lines().skip_while(|it| !it.starts_with("# ")).nth(2);
        Wording {
            opening: opening.filter(|it| it.starts_with(char::is_alphanumeric)),
            lines: text.lines().collect(),
            notes: text.lines().filter_map(|it| it.strip_suffix(')')?.rsplit_once(" (")).collect(),
        }
    }

    /// The line without escapes, if the file has it.
    pub(crate) fn kept(&self, plain: String) -> Option<String> {
        self.lines.contains(&*plain).then_some(plain)
    }

    /// The line without escapes and its note, if the file has it with a note on that warrant.
    pub(crate) fn kept_with_note(&self, plain: &str, warrant: &str) -> Option<String> {
        let note = self.notes.get(plain).filter(|it| it.contains(warrant))?;
        Some(format!("{plain} ({note})"))
    }
}

/// The summary that an index has, if it names the shelf, as the reference engine's does.
pub(crate) fn kept_summary<'a>(old: Option<&'a str>, shelf: &str) -> Option<&'a str> {
    old.filter(|it| it.contains(shelf))
}
