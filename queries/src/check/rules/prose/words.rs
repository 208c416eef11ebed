//! Contractions and British spellings, in lower-case text.
//!
//! `compat` says why the lists cannot grow.

use std::ops::Range;

const APOSTROPHES: [char; 2] = ['\'', '’'];

/// After any other word, `'s` may be a possessive.
const BEFORE_IS: &[&str] =
    &["he", "here", "it", "let", "she", "that", "there", "this", "what", "which", "who"];

#[rustfmt::skip]
const BEFORE_NOT: &[&str] = &[
    "are", "could", "did", "do", "does", "had", "has", "have", "is", "must", "should", "was",
    "were", "would",
];

/// A British stem, the American one, and the endings that both take.
const SPELLINGS: &[(&str, &str, &[&str])] = &[
    ("artefact", "artifact", &["", "s"]),
    ("behaviour", "behavior", &["", "s", "al"]),
    ("catalogue", "catalog", &["", "s"]),
    ("catalogued", "cataloged", &[""]),
    ("customis", "customiz", &["e", "es", "ed", "ing", "ation"]),
    ("judgement", "judgment", &["", "s"]),
    ("licence", "license", &["", "s", "d"]),
    ("organis", "organiz", &["e", "es", "ed", "ing", "ation", "ations"]),
];

/// The first contraction, with its long form if it has only one.
pub(super) fn first_contraction(text: &str) -> Option<(Range<usize>, Option<String>)> {
    if !text.contains('\'') && !text.contains('’') {
        return None;
    }
    text.split_whitespace().find_map(|run| {
        let word = run.trim_matches(|c: char| !c.is_alphanumeric() && !APOSTROPHES.contains(&c));
        let (stem, ending) = word.split_once(APOSTROPHES)?;
        let is_contraction = match ending {
            "t" => stem.ends_with('n'),
            "s" => BEFORE_IS.contains(&stem),
            "re" | "ve" | "ll" | "d" | "m" => !stem.is_empty(),
            _ => false,
        };
        is_contraction.then(|| (range_in(text, word), long_form(stem, ending)))
    })
}

fn long_form(stem: &str, ending: &str) -> Option<String> {
    Some(match (stem, ending) {
        ("can", "t") => "cannot".to_owned(),
        ("won", "t") => "will not".to_owned(),
        (_, "t") => format!("{} not", stem.strip_suffix('n').filter(|it| BEFORE_NOT.contains(it))?),
        ("we" | "they", "re") => format!("{stem} are"),
        ("we" | "they" | "i", "ve") => format!("{stem} have"),
        ("i", "m") => "i am".to_owned(),
        _ => return None,
    })
}

/// The first British spelling, with the American one.
pub(super) fn first_british(text: &str) -> Option<(Range<usize>, String)> {
    const SHORTEST: usize = "licence".len();
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| it.len() >= SHORTEST).find_map(|word| {
        SPELLINGS.iter().find_map(|(british, american, endings)| {
            let ending = word.strip_prefix(british).filter(|it| endings.contains(it))?;
            Some((range_in(text, word), format!("{american}{ending}")))
        })
    })
}

/// `replacement`, with a leading capital if the word that it replaces has one.
pub(super) fn in_case_of(written: &str, replacement: &str) -> String {
    let mut rest = replacement.chars();
    match rest.next() {
        Some(first) if written.starts_with(char::is_uppercase) => {
            first.to_uppercase().chain(rest).collect()
        }
        _ => replacement.to_owned(),
    }
}

fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_contraction_has_a_long_form_only_if_that_is_certain() {
        for (text, expected) in [
            ("it (doesn’t).", Some(("doesn’t", Some("does not")))),
            ("we can't, won't", Some(("can't", Some("cannot")))),
            ("the user's, it's", Some(("it's", None))),
            ("it ain't", Some(("ain't", None))),
            ("o'clock 'd one's", None),
        ] {
            let found = first_contraction(text);
            let found = found.as_ref().map(|(at, long)| (&text[at.clone()], long.as_deref()));
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn only_listed_spellings_count() {
        assert_eq!(
            first_british("colour organism x-catalogued"),
            Some((18..28, "cataloged".into()))
        );
        assert_eq!(first_british("misbehaviour customisations"), None);
    }
}
