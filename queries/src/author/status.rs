//! The place in a record's text that gives its status or its date.

use std::ops::Range;

use headwater_engine::Lines;
use headwater_engine::edit::TextEdit;
use headwater_engine::page::FrontMatter;

/// A record says these things of itself near its top.
const OPENING_LINES: usize = 30;

/// What follows a label such as `**Status:**` on its line, or the line below a heading of that name.
pub(super) fn value_of(text: &str, label: &str) -> Option<Range<usize>> {
    let lines = Lines::new(text);
    let first = lines.line_of(FrontMatter::parse(text).body_start(text)) as usize;
    let opening = lines.iter().skip(first - 1).take(OPENING_LINES);
    let prose = opening.take_while(|it| !["```", "~~~"].iter().any(|fence| it.1.contains(fence)));
    let mut filled = prose.filter(|it| !it.1.trim().is_empty());
    let is_mark = |c: char| c.is_whitespace() || "#*_-|>".contains(c);
    let (number, rest) = filled.find_map(|(number, line)| {
        let (word, rest) = line.trim_start_matches(is_mark).split_at_checked(label.len())?;
        let rest = rest.trim_start_matches(['*', '_', ' ']);
        let is_labelled = rest.starts_with([':', '|']) || rest.is_empty() && line.starts_with('#');
        (word.eq_ignore_ascii_case(label) && is_labelled).then_some((number, rest))
    })?;
    let (number, rest) = match rest.get(1..) {
        Some(rest) => (number, rest.trim_start_matches(['*', '_', ' '])),
        None => filled.next().filter(|it| !it.1.starts_with('#'))?,
    };
    let start = lines.range(number).end - rest.len();
    Some(start..start + rest.trim_end_matches([' ', '|', '*', '_']).len())
}

/// Gives the text a new status, if it gives the old one as a single word. More is its author's to reword.
pub(super) fn restate(text: &str, state: &str) -> TextEdit {
    let is_word =
        |it: &Range<usize>| !it.is_empty() && text[it.clone()].chars().all(char::is_alphabetic);
    match value_of(text, "status").filter(is_word) {
        Some(range) => TextEdit::new(range.clone(), in_case_of(&text[range], state)),
        None => TextEdit::insert(0, ""),
    }
}

pub(super) fn in_case_of(old: &str, new: &str) -> String {
    let mut letters = new.chars();
    match old.chars().find(|c| c.is_alphabetic()).is_some_and(char::is_uppercase) {
        true => letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect(),
        false => new.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_status_is_restated_in_its_own_style() {
        for (old, new) in [
            ("# A\n\nStatus: Proposed\n", "# A\n\nStatus: Accepted\n"),
            (
                "---\nstatus: x\n---\n- **Status:** draft\r\n",
                "---\nstatus: x\n---\n- **Status:** accepted\r\n",
            ),
            ("| Status | **Draft** |\n", "| Status | **Accepted** |\n"),
            ("## Status\n\nDraft\n", "## Status\n\nAccepted\n"),
            ("Status: Draft, until May\n", "Status: Draft, until May\n"),
            ("Status codes\n\nAll\n", "Status codes\n\nAll\n"),
        ] {
            assert_eq!(super::restate(old, "accepted").apply(old), new);
        }
    }
}
