//! The page that is being checked, and the reasons that the rules have found in it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;

use headwater_code::words::is_word_char;
use headwater_engine::mentions::{Form, Mention, Mentions, mentions};
use headwater_engine::page::outline;
use headwater_engine::{Db, Lines, Source, Span, code};

use super::model::{Cause, Passage, Reason};
use crate::past;

/// In a comment, with a reason after it.
const WAIVER: &str = "drift-ok:";

pub(super) struct Page<'db> {
    pub(super) db: &'db dyn Db,
    pub(super) file: Source,
    pub(super) facts: &'db Mentions,
    /// Its text before the change, if the change touched it.
    earlier: Option<&'db str>,
    lines: OnceCell<Lines<'db>>,
    /// By the first and the last passage that they are about.
    reasons: BTreeMap<(u32, u32), Vec<Reason>>,
}

impl<'db> Page<'db> {
    pub(super) fn new(db: &'db dyn Db, file: Source, earlier: Option<&'db str>) -> Self {
        Page {
            db,
            file,
            facts: mentions(db, file),
            earlier,
            lines: OnceCell::new(),
            reasons: BTreeMap::new(),
        }
    }

    pub(super) fn path(&self) -> &'db str {
        self.file.path(self.db)
    }

    /// Most pages are judged by their stored mentions, and are never read.
    pub(super) fn lines(&self) -> &Lines<'db> {
        self.lines.get_or_init(|| Lines::new(self.file.text(self.db).unwrap_or_default()))
    }

    pub(super) fn text_of(&self, passage: u32) -> &'db str {
        self.lines().source().get(self.facts.passages[passage as usize].range()).unwrap_or_default()
    }

    pub(super) fn form_of(&self, passage: u32) -> Form {
        self.facts.passages[passage as usize].form
    }

    pub(super) fn span(&self, range: Range<usize>) -> Span {
        // The text is empty if the file changed under the run, which then starts again.
        self.lines()
            .source()
            .get(range.clone())
            .map_or(Span::WHOLE_FILE, |_| self.lines().span(range))
    }

    pub(super) fn reason(&self, cause: Cause, mention: &Mention, message: String) -> Reason {
        Reason::new(cause, &mention.name, self.span(mention.range()), message)
    }

    pub(super) fn report(&mut self, passage: u32, reason: Reason) {
        self.report_over(passage, passage, reason);
    }

    pub(super) fn report_over(&mut self, first: u32, last: u32, reason: Reason) {
        self.reasons.entry((first, last)).or_default().push(reason);
    }

    /// The last passage of a heading's section, or any other passage itself.
    pub(super) fn end_of_section(&self, passage: u32) -> u32 {
        let is_inside = |&it: &u32| self.facts.headings_over(it).any(|it| it == passage);
        (passage + 1..self.facts.passages.len() as u32)
            .take_while(is_inside)
            .last()
            .unwrap_or(passage)
    }

    pub(super) fn into_passages(mut self) -> Vec<Passage> {
        let reasons = std::mem::take(&mut self.reasons);
        // A generated page is fixed by its generator.
        if reasons.is_empty()
            || code::says_generated(self.lines().source())
            || outline(self.db, self.file).is_retired(self.db.taxonomy())
        {
            return Vec::new();
        }
        let earlier = self.earlier.map(unwrapped);
        let passage = |((first, last), mut because): ((u32, u32), Vec<Reason>)| {
            let text = self.text_of(first);
            // Whoever edited it has read it, so only what is broken is still reported.
            let is_edited = earlier.as_ref().is_some_and(|it| {
                !(first..=last).all(|at| it.contains(&unwrapped(self.text_of(at))))
            });
            let is_history = self.form_of(first) != Form::Example && past::tells_of_a_change(text);
            because.retain(|it| if it.cause <= Cause::Value { !is_history } else { !is_edited });
            because.sort_by_key(|it| (it.cause, it.span.start));
            because.dedup_by(|a, b| a.span == b.span && a.name == b.name);
            let is_past = self
                .facts
                .headings_over(first)
                .chain(Some(first).filter(|&it| self.form_of(it) == Form::Heading))
                .any(|it| past::heads_changes(self.text_of(it)));
            let (line, end_line) = (
                self.facts.passages[first as usize].line,
                self.facts.passages[last as usize].end_line,
            );
            (!because.is_empty() && !is_past && !self.is_waived(first)).then(|| Passage {
                path: self.path().to_owned(),
                line,
                end_line,
                because,
            })
        };
        reasons.into_iter().filter_map(passage).collect()
    }

    /// A waiver stands in a passage, or above it or its block. Above a heading it covers the section.
    fn is_waived(&self, passage: u32) -> bool {
        let waives = |text: &str| {
            text.split_once(WAIVER).is_some_and(|(before, after)| {
                let reason =
                    after.lines().next().and_then(|it| it.split("-->").next()).unwrap_or_default();
                ["<!--", "/*", "//", "#", "%"].iter().any(|it| before.trim_end().ends_with(it))
                    && reason.contains(char::is_alphanumeric)
            })
        };
        let above = |passage: u32| {
            let lines = (1..self.facts.passages[passage as usize].line)
                .rev()
                .map(|it| self.lines().text(it).trim());
            lines
                .take(2)
                .find(|it| !it.is_empty())
                .filter(|it| it.starts_with(['<', '{', '%']))
                .unwrap_or_default()
        };
        let block = self.facts.passages[passage as usize].block;
        waives(self.text_of(passage))
            || [passage, block]
                .into_iter()
                .chain(self.facts.headings_over(passage))
                .any(|it| waives(above(it)))
    }
}

fn unwrapped(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Where a text has this as a whole word, or as a whole number.
pub(super) fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices(word).map(|(at, _)| at..at + word.len()).filter(move |it| {
        stops(word.chars().next(), text[..it.start].chars().rev())
            && stops(word.chars().next_back(), text[it.end..].chars())
    })
}

pub(super) fn has_word(text: &str, word: &str) -> bool {
    occurrences(text, word).next().is_some()
}

/// Whether a word or a number ends at this character of its own, given what lies beyond.
fn stops(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    match (edge, beyond.next()) {
        (Some('0'..='9'), Some('.' | ',')) => beyond.next().is_none_or(|it| !it.is_ascii_digit()),
        (Some(edge), Some(next)) => !is_word_char(edge) || !is_word_char(next),
        (edge, _) => edge.is_some(),
    }
}
