//! Marked lines in a text file that is otherwise the user's.

use std::ops::Range;

use headwater_engine::{Fault, text_start};

pub(super) struct Markers([String; 2]);

pub(super) fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

pub(super) fn has_same_words(a: &str, b: &str) -> bool {
    a.split_whitespace().eq(b.split_whitespace())
}

impl Markers {
    /// Comments in the language of the file. `label` tells two blocks of one file apart.
    pub(super) fn new(path: &str, label: &str) -> Markers {
        Markers(["begin", "end"].map(|edge| {
            let words = format!("headwater install: {edge} {label}");
            let words = words.trim_end();
            if path.ends_with(".md") { format!("<!-- {words} -->") } else { format!("# {words}") }
        }))
    }

    /// From the start of the first marker to the end of the second, without its line end.
    fn find(&self, text: &str) -> Result<Option<Range<usize>>, Fault> {
        let [begin, end] = self.0.each_ref().map(|marker| {
            let ends_line = |at: &usize| {
                text[at + marker.len()..].lines().next().is_none_or(|it| it.trim().is_empty())
            };
            text.match_indices(marker).map(|(at, _)| at).filter(ends_line).collect::<Vec<_>>()
        });
        match (&begin[..], &end[..]) {
            ([], []) => Ok(None),
            (&[begin], &[end]) if begin < end => Ok(Some(begin..end + self.0[1].len())),
            _ => Err(Fault::new(
                format!("`{}` and `{}` are not one pair", self.0[0], self.0[1]),
                "delete the markers and the lines that they held, and run the command again",
            )),
        }
    }

    /// The text with the block brought up to date, or added at `offset` or else at the end.
    pub(super) fn put(
        &self,
        text: &str,
        body: &str,
        offset: Option<usize>,
    ) -> Result<String, Fault> {
        let eol = line_end(text);
        // Formatters want a blank line around a comment in Markdown.
        let gap = if self.0[0].starts_with("<!--") { "\n\n" } else { "\n" };
        let block = [&self.0[0], body.trim_end(), &self.0[1]].join(gap).replace('\n', eol);
        Ok(match (self.find(text)?, offset) {
            (Some(old), _) if has_same_words(&text[old.clone()], &block) => text.to_owned(),
            (Some(old), _) => format!("{}{block}{}", &text[..old.start], &text[old.end..]),
            _ if text.is_empty() => block + eol,
            (_, Some(0)) => {
                let (mark, rest) = text.split_at(text_start(text));
                format!("{mark}{block}{eol}{eol}{rest}")
            }
            (_, Some(at)) => format!("{}{eol}{block}{eol}{}", &text[..at], &text[at..]),
            _ if text.ends_with('\n') => format!("{text}{eol}{block}{eol}"),
            // The missing line end stays missing, so that `take` can tell the two cases apart.
            _ => format!("{text}{eol}{eol}{block}"),
        })
    }

    pub(super) fn around(&self, lines: Vec<String>) -> impl Iterator<Item = String> + use<> {
        let [begin, end] = self.0.clone();
        [begin].into_iter().chain(lines).chain([end])
    }

    /// The text without the whole lines of a block, which may be indented.
    pub(super) fn take_lines(&self, text: &str) -> Result<String, Fault> {
        let Some(block) = self.find(text)? else { return Ok(text.to_owned()) };
        let after = text[block.end..].split_once('\n').map_or("", |it| it.1);
        Ok(text[..block.start].trim_end_matches(' ').to_owned() + after)
    }

    /// The text as it was before [`Markers::put`].
    pub(super) fn take(&self, text: &str) -> Result<String, Fault> {
        let Some(block) = self.find(text)? else { return Ok(text.to_owned()) };
        let eol = line_end(text);
        let (before, after) = (&text[..block.start], &text[block.end..]);
        let before = before.strip_suffix(eol).filter(|it| it.ends_with('\n')).unwrap_or(before);
        Ok(match after.strip_prefix(eol) {
            Some(after) if block.start == text_start(text) => {
                before.to_owned() + after.strip_prefix(eol).unwrap_or(after)
            }
            Some(after) => format!("{before}{after}"),
            None => format!("{}{after}", before.strip_suffix(eol).unwrap_or(before)),
        })
    }
}
