//! Tells a rename from a removal that happens to come with an addition.

use heck::ToSnakeCase;
use rustc_hash::FxHashSet;

use super::delta::{Defined, Removal};
use super::page::{has_word, occurrences};

pub(super) struct Rename<'db> {
    pub(super) new: Defined<'db>,
    /// Whether the code did nothing else to it, so that a page can follow without a reader.
    pub(super) is_certain: bool,
}

pub(super) fn find<'db>(removal: &Removal<'db>) -> Option<Rename<'db>> {
    let old = removal.old.definition;
    let mut candidates = removal.arrivals.iter().filter_map(|&new| {
        let [from, to] = [old, new.definition].map(|it| it.name.trim_start_matches('-'));
        // A flag's name may stand in the code as that of a field.
        let is_written = has_word(&removal.old.code().text, from);
        let [from, to] =
            [from, to].map(|it| if is_written { it.to_owned() } else { it.to_snake_case() });
        let renamed = |line: &str| replace_word(line.trim(), &from, &to);
        let has_same_body =
            old.fingerprint == new.definition.fingerprint && old.end_line > old.line;
        if !has_same_body && renamed(&removal.old.code().text) != new.code().text {
            return None;
        }
        let lines: FxHashSet<_> = new.version.text().lines().map(str::trim).collect();
        let uses = removal.old.version.text().lines().filter(|it| has_word(it, &from));
        let followed = uses.filter(|it| lines.contains(&*renamed(it))).count();
        let [from, to] = [&from, &to].map(|it| it.to_snake_case());
        let is_alike = from.split('_').any(|it| to.split('_').any(|other| it == other))
            || strsim::jaro(&from, &to) > 0.8;
        let has_same_code = old.fingerprint == new.definition.fingerprint;
        let is_certain = has_same_body || has_same_code && is_alike || followed >= 2;
        (is_certain || is_alike).then_some(Rename { new, is_certain })
    });
    candidates.next().filter(|_| candidates.next().is_none())
}

fn replace_word(text: &str, from: &str, to: &str) -> String {
    let (mut result, mut at) = (String::new(), 0);
    for range in occurrences(text, from) {
        result.extend([&text[at..range.start], to]);
        at = range.end;
    }
    result + &text[at..]
}
