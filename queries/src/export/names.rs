//! Finds the identifier or the path of a withheld document in any text.

use std::collections::BTreeSet;

use headwater_engine::{path, suggest};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

/// Knows the public names too, so that `SPEC-pay-later` is not taken for a withheld `SPEC-pay`.
#[derive(Default)]
pub(super) struct Names {
    /// By the name in lower case.
    is_public: FxHashMap<String, bool>,
    lengths: BTreeSet<usize>,
}

impl Names {
    /// A relative link spells only the end of a path, so each such end is a name.
    pub(super) fn add(&mut self, path: &str, id: Option<&str>, is_public: bool) {
        let ends = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        let ends: Vec<_> = ends.chain([path]).collect();
        // A site's links leave out the extension. A bare word would be taken for a name everywhere.
        let stems =
            ends.iter().filter(|it| path::is_markdown(it)).filter_map(|it| it.rsplit_once('.'));
        let stems = stems.map(|(stem, _)| stem).filter(|it| it.contains(['/', '-', '_']));
        let names = ends.iter().copied().chain(stems).chain(id.map(str::trim));
        for name in names.filter(|it| !it.is_empty()) {
            let name = suggest::fold(name).into_owned();
            self.lengths.insert(name.len());
            *self.is_public.entry(name).or_default() |= is_public;
        }
    }

    /// Whether a withheld name stands in the text, and not as a piece of a longer word.
    pub(super) fn is_withheld_in(&self, text: &str) -> bool {
        let decoded = percent_decode_str(text).decode_utf8_lossy();
        // A backslash may separate folders, or be one of Markdown's escapes.
        let mut spellings = vec![text.replace('\\', "/")];
        if text.contains(['%', '\\']) {
            spellings.extend(["/", ""].map(|it| decoded.replace('\\', it)));
        }
        spellings.iter().any(|it| self.is_withheld_in_folded(&suggest::fold(it)))
    }

    fn is_withheld_in_folded(&self, text: &str) -> bool {
        let is_word = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
        let is_boundary = |at: usize| at == 0 || !is_word(at - 1) || !is_word(at);
        let mut at = 0;
        while at < text.len() {
            let lengths = self.lengths.range(..=text.len() - at).rev();
            let mut ends = lengths.map(|it| at + it).filter(|&end| is_boundary(end));
            let name = |end| Some((end, *self.is_public.get(text.get(at..end)?)?));
            match is_boundary(at).then(|| ends.find_map(name)).flatten() {
                Some((_, false)) => return true,
                Some((end, true)) => at = end,
                None => at += 1,
            }
        }
        false
    }
}
