//! The passage pins the package's former version, or states a minimum version that has risen.

use headwater_code::Kind;
use headwater_code::words::fold;
use headwater_engine::mentions::{Form, Vocabulary};
use headwater_engine::path;

use super::Rule;
use crate::drift::codebase::Codebase;
use crate::drift::delta::Defined;
use crate::drift::model::{Cause, Reason};
use crate::drift::page::{Page, occurrences};

/// Before a version, these say when something happened.
const DATES: [&str; 11] = [
    "added",
    "after",
    "as of",
    "before",
    "changed",
    "deprecated",
    "from",
    "new in",
    "prior",
    "since",
    "until",
];
const REQUIRES: [&str; 11] = [
    "+", ">=", "above", "at least", "higher", "later", "minimum", "msrv", "need", "newer",
    "require",
];
/// The most bytes between a name and its version.
const REACH: usize = 40;

pub(super) struct Versions<'db>(Vec<Raised<'db>>);

struct Raised<'db> {
    /// The package or the runtime.
    name: &'db str,
    /// The ways to write the old version that the new one does not satisfy.
    spellings: Vec<String>,
    pair: [Defined<'db>; 2],
}

impl<'db> Versions<'db> {
    pub(super) fn new(codebase: &Codebase<'db>, new_values: &[[Defined<'db>; 2]]) -> Self {
        let raised = |&pair @ [old, new]: &[Defined<'db>; 2]| {
            let (from, to) = (old.definition.value.as_deref()?, new.definition.value.as_deref()?);
            let minor = |it: &str| Vec::from_iter(it.split('.').take(2)).join(".");
            let mut spellings = vec![from.to_owned()];
            let name = match new.definition.kind {
                Kind::Minimum => {
                    spellings.extend(
                        [minor(from), from.trim_end_matches(".0").to_owned()]
                            .into_iter()
                            .filter(|it| *it != minor(to)),
                    );
                    &new.definition.name
                }
                Kind::Release => {
                    spellings.extend(
                        ["*", "x"]
                            .iter()
                            .filter(|_| minor(from) != minor(to))
                            .map(|it| format!("{}.{it}", minor(from))),
                    );
                    let file = new.version.path();
                    let folder = || path::file_name(path::parent(file));
                    codebase.packages(file).first().copied().unwrap_or_else(folder)
                }
                _ => return None,
            };
            (!name.is_empty()).then_some(Raised { name, spellings, pair })
        };
        Versions(new_values.iter().filter_map(raised).collect())
    }
}

impl Rule for Versions<'_> {
    fn may_concern(&self, words: &Vocabulary) -> bool {
        self.0.iter().any(|it| words.may_have(it.name))
    }

    fn apply(&self, page: &mut Page<'_>) {
        let text = page.lines().source();
        // A `v` in front is no part of another word.
        let masked = text.replace('v', " ");
        for Raised { name, spellings, pair: [old, new] } in &self.0 {
            for range in spellings.iter().flat_map(|it| occurrences(&masked, it)) {
                let Some(passage) = page.facts.passage_at(range.start) else { continue };
                let line = page.lines().range(page.lines().line_of(range.start));
                let before = text[text
                    .floor_char_boundary(range.start.saturating_sub(REACH + name.len()))
                    .max(line.start)..range.start]
                    .to_lowercase();
                let near = before.clone()
                    + &text[range.end..text.floor_char_boundary(range.end + REACH).min(line.end)]
                        .to_lowercase();
                let requires = REQUIRES.iter().any(|it| near.contains(it));
                let is_minimum = new.definition.kind == Kind::Minimum;
                let is_named = crate::drift::page::has_word(&before, &name.to_lowercase())
                    || !is_minimum && fold(&before).contains(&fold(name));
                // A long line of an example is a log of what one version once printed.
                let is_log = page.form_of(passage) == Form::Example
                    && (line.len() > 160 || before.ends_with('('));
                if is_log
                    || !is_named
                    || requires != is_minimum
                    || DATES.iter().any(|it| before.contains(it))
                {
                    continue;
                }
                let (written, to) =
                    (&text[range.clone()], new.definition.value.as_deref().unwrap_or_default());
                let (cause, message) = match is_minimum {
                    true => (
                        Cause::Value,
                        format!("the oldest supported {name} is now {to}, not {written}"),
                    ),
                    false => {
                        (Cause::Version, format!("`{name}` is now at version {to}, not {written}"))
                    }
                };
                let reason = Reason::new(cause, written, page.span(range), message);
                page.report(
                    passage,
                    Reason { old: Some(old.code()), new: Some(new.code()), ..reason },
                );
            }
        }
    }
}
