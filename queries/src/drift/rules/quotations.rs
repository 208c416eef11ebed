//! The passage repeats a declaration, a comment or a help text that the change rewrote.

use std::ops::Range;

use headwater_code::Phrase;
use headwater_code::words::{self, PHRASE_LENGTH, Phrases};
use headwater_engine::comments::Syntax;
use headwater_engine::mentions::{Form, Vocabulary};
use rustc_hash::{FxHashMap, FxHashSet};
use similar::{DiffTag, TextDiff};

use super::Rule;
use crate::drift::delta::{Pair, Version};
use crate::drift::model::{Cause, Code, Reason};
use crate::drift::page::Page;

/// Fewer words are shared by chance.
const FEWEST_WORDS: usize = 7;

pub(super) struct Quotations<'db> {
    pairs: Vec<Pair<'db>>,
    /// Each phrase that no changed file has any more, with its pair and its old line.
    gone: FxHashMap<u32, (usize, u32)>,
}

impl<'db> Quotations<'db> {
    pub(super) fn new(pairs: Vec<Pair<'db>>) -> Self {
        let mut gone = FxHashMap::default();
        for (index, pair) in pairs.iter().enumerate() {
            // What went with its whole file may have moved to where no parser looks.
            let [Some(old), Some(new)] = *pair else { continue };
            let lost = old.facts.phrases.iter().filter(|it| !has(new, it.hash));
            gone.extend(lost.map(|it| (it.hash, (index, it.at))));
        }
        if !gone.is_empty() {
            let kept: FxHashSet<_> = pairs
                .iter()
                .filter_map(|it| it[1])
                .flat_map(|it| &it.facts.phrases)
                .map(|it| it.hash)
                .filter(|it| gone.contains_key(it))
                .collect();
            gone.retain(|it, _| !kept.contains(it));
        }
        Quotations { pairs, gone }
    }

    /// The first phrase that is gone, if the text is a copy of what its file had.
    fn find(&self, phrases: &[Phrase]) -> Option<(Phrase, Pair<'db>, u32)> {
        let (phrase, &(index, line)) =
            phrases.iter().find_map(|it| Some((it, self.gone.get(&it.hash)?)))?;
        let old = self.pairs[index][0]?;
        let shared = phrases.iter().filter(|it| has(old, it.hash)).count();
        let is_copy = shared + PHRASE_LENGTH > FEWEST_WORDS && 3 * shared >= 2 * phrases.len();
        is_copy.then_some((*phrase, self.pairs[index], line))
    }
}

impl Rule for Quotations<'_> {
    fn may_concern(&self, words: &Vocabulary) -> bool {
        !self.gone.is_empty() && words.phrases.iter().any(|it| self.gone.contains_key(it))
    }

    fn apply(&self, page: &mut Page<'_>) {
        let passages = &page.facts.passages;
        for (index, passage) in (0..).zip(passages) {
            // What is nested in an item is a passage of its own.
            let end = passages
                .get(index as usize + 1)
                .map_or(passage.end, |it| it.start.min(passage.end));
            let text = page
                .text_of(index)
                .get(..end.saturating_sub(passage.start) as usize)
                .unwrap_or_default();
            // A page may show a declaration without the comments in it, or with others.
            let comments = (passage.form == Form::Example).then(|| Syntax::of("").comments(text));
            let streams = [Some(Vec::new()), comments.filter(|it| !it.is_empty())];
            let Some((phrase, [Some(old), Some(new)], line)) =
                streams.iter().flatten().find_map(|it| self.find(&phrases(text, it)))
            else {
                continue;
            };
            let name = words::split(&text[phrase.at as usize..]).next().map_or("", |it| it.1);
            let start = (passage.start + phrase.at) as usize;
            let what = if passage.form == Form::Example { "code" } else { "words" };
            let message = format!("it repeats {what} that changed in {}", new.path());
            let [old, new] = nearest_edit(old, new, line);
            let reason =
                Reason::new(Cause::Quotation, name, page.span(start..start + name.len()), message);
            page.report(index, Reason { old, new, ..reason });
        }
    }
}

fn has(version: Version<'_>, phrase: u32) -> bool {
    version.facts.phrases.binary_search_by_key(&phrase, |it| it.hash).is_ok()
}

/// `left_out` is sorted.
fn phrases(text: &str, left_out: &[Range<usize>]) -> Vec<Phrase> {
    let is_left_out = |at| {
        left_out.get(left_out.partition_point(|it| it.end <= at)).is_some_and(|it| it.start <= at)
    };
    let mut phrases = Phrases::default();
    words::split(text)
        .filter(|it| !is_left_out(it.0))
        .for_each(|(at, word)| phrases.push(word, at as u32));
    phrases.finish()
}

/// The old and the new line of the edit that is nearest to an old line.
fn nearest_edit(old: Version<'_>, new: Version<'_>, line: u32) -> [Option<Code>; 2] {
    let diff = TextDiff::from_lines(old.text(), new.text());
    let edits = diff.ops().iter().map(|it| it.as_tag_tuple()).filter(|it| it.0 != DiffTag::Equal);
    let index = line as usize - 1;
    // A phrase of a settings file is known only by the line on which its value starts.
    let distance =
        |it: &Range<usize>| it.start.saturating_sub(index) + 3 * index.saturating_sub(it.end);
    let Some((_, from, to)) = edits.min_by_key(|it| distance(&it.1)) else {
        return [Some(old.code(line)), None];
    };
    let step = index.saturating_sub(from.start);
    let code = |version: Version<'_>, lines: Range<usize>| {
        lines.clone().nth(step).or(lines.last()).map(|it| version.code(it as u32 + 1))
    };
    [code(old, from), code(new, to)]
}
