//! The ways in which a heading becomes an anchor.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Slugs {
    /// Also those of Docusaurus and MyST.
    GitHub,
    /// GitHub's, with numerals such as `²`. The reference engine makes these.
    Numerals,
    /// Letters, digits, `_` and `-`, as in mdBook and Hugo.
    Words,
    /// Python-Markdown's.
    Python,
    PythonUnicode,
    Pymdownx,
    VitePress,
    Docutils,
}

impl Slugs {
    pub(crate) fn of(self, heading: &str) -> String {
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        let hyphenated = |text: &str, is_kept: &dyn Fn(char) -> bool| -> String {
            let lower = text.to_lowercase();
            let spell = |c| if c == ' ' { Some('-') } else { is_kept(c).then_some(c) };
            let mut slug = String::with_capacity(lower.len());
            slug.extend(lower.chars().filter_map(spell));
            slug
        };
        let ascii = || heading.nfkd().filter(char::is_ascii).collect::<String>();
        let python = |text: &str| {
            let kept: String = text.chars().filter(|&c| is_word(c) || c.is_whitespace()).collect();
            squeezed(kept.trim(), |c| c == '-' || c.is_whitespace())
        };
        match self {
            Slugs::GitHub => hyphenated(heading, &|c| {
                is_kept(c)
                    && (c.is_ascii() || get_general_category(c) != GeneralCategory::OtherNumber)
            }),
            Slugs::Numerals => hyphenated(heading, &is_kept),
            Slugs::Words | Slugs::Pymdownx => hyphenated(heading.trim(), &is_word),
            Slugs::Python => python(&ascii()),
            Slugs::PythonUnicode => python(heading),
            Slugs::VitePress => {
                let is_dropped = |c: &char| matches!(c, '\u{300}'..='\u{36f}' | '\0'..='\u{1f}');
                let kept: String = heading.nfkd().filter(|c| !is_dropped(c)).collect();
                let slug = squeezed(&kept, |c| {
                    c.is_whitespace() || c.is_ascii_punctuation() || "“”‘’".contains(c)
                });
                let slug = slug.trim_matches('-');
                let guard = if slug.starts_with(|c: char| c.is_ascii_digit()) { "_" } else { "" };
                [guard, slug].concat()
            }
            Slugs::Docutils => squeezed(&ascii(), |c| !c.is_ascii_alphanumeric())
                .trim_start_matches(|c: char| !c.is_ascii_alphabetic())
                .trim_end_matches('-')
                .to_owned(),
        }
    }
}

/// In lower case, with one `-` for each run of separators.
fn squeezed(text: &str, separates: impl Fn(char) -> bool) -> String {
    let mut slug = String::new();
    for c in text.to_lowercase().chars() {
        if !separates(c) {
            slug.push(c);
        } else if !slug.ends_with('-') {
            slug.push('-');
        }
    }
    slug
}

fn is_kept(c: char) -> bool {
    use GeneralCategory::{ConnectorPunctuation, EnclosingMark, NonspacingMark, SpacingMark};
    c.is_alphanumeric()
        || c == '-'
        || matches!(
            get_general_category(c),
            ConnectorPunctuation | NonspacingMark | SpacingMark | EnclosingMark
        )
}

/// Numbers the slugs that repeat on one page.
pub(super) struct Slugger {
    style: Slugs,
    /// Each slug that is taken, with the last number tried after it.
    taken: FxHashMap<String, usize>,
}

impl Slugger {
    pub(super) fn new(style: Slugs) -> Slugger {
        Slugger { style, taken: FxHashMap::default() }
    }

    /// Python-Markdown keeps its slugs clear of the ids that an author chose.
    pub(super) fn reserve(&mut self, id: &str) {
        if self.is_python() {
            self.taken.insert(id.to_owned(), 0);
        }
    }

    pub(super) fn next(&mut self, heading: &str) -> String {
        let mut slug = self.style.of(heading);
        if !slug.is_empty()
            && let Entry::Vacant(free) = self.taken.entry(slug.clone())
        {
            free.insert(0);
            return slug;
        }
        let numbered = slug.rsplit_once('_').filter(|it| it.1.parse::<u32>().is_ok());
        let (base, joint) = match self.is_python() {
            true => (numbered.map_or(&*slug, |it| it.0).to_owned(), '_'),
            false => (slug.clone(), '-'),
        };
        while self.taken.contains_key(&slug) || (slug.is_empty() && self.is_python()) {
            let number = self.taken.entry(base.clone()).or_default();
            *number += 1;
            slug = format!("{base}{joint}{number}");
        }
        self.taken.insert(slug.clone(), 0);
        slug
    }

    fn is_python(&self) -> bool {
        matches!(self.style, Slugs::Python | Slugs::PythonUnicode | Slugs::Pymdownx)
    }
}

#[cfg(test)]
mod tests {
    use super::{Slugger, Slugs};

    #[test]
    fn keeps_marks_and_numbers_repeats() {
        let mut slugger = Slugger::new(Slugs::GitHub);
        let headings = ["Fees & limits", "🚀 Launch", "Cafe\u{301}_x", "A", "A-1", "A", "A", "n²"];
        assert_eq!(
            headings.map(|it| slugger.next(it)),
            ["fees--limits", "-launch", "cafe\u{301}_x", "a", "a-1", "a-2", "a-3", "n"]
        );
        let mut slugger = Slugger::new(Slugs::Python);
        assert_eq!(
            ["A", "A", "v_1", "v_1", "文"].map(|it| slugger.next(it)),
            ["a", "a_1", "v_1", "v_2", "_1"]
        );
    }
}
