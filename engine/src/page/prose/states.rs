//! The words that people use for a state, and the stage of life that each one means.

use crate::naming::slug;
use crate::taxonomy::{Role, Stage, Taxonomy};

const INITIAL: &str = "draft proposed proposal in-review under-review review last-call on-hold idea \
    wip in-progress work-in-progress pending open discussion provisional deferred postponed stagnant";
const LIVE: &str = "accepted approved adopted active final implemented decided current living stable \
    published done";
const TERMINAL: &str = "superseded deprecated rejected withdrawn obsolete retired replaced moved \
    abandoned archived declined cancelled canceled";

/// The state that a line states, as a name. `Accepted on 3 May` gives `accepted`.
pub(super) fn normalize(line: &str) -> Option<String> {
    // A template offers a choice, and states nothing.
    if line.contains(['|', '{'])
        || line.matches('/').count() > 1 && !line.contains(char::is_numeric)
    {
        return None;
    }
    let said = slug(line).replace("superced", "supersed");
    let mut known = [INITIAL, LIVE, TERMINAL].into_iter().flat_map(|it| it.split(' '));
    let opens_with = |word: &&str| {
        said.strip_prefix(*word).is_some_and(|it| it.is_empty() || it.starts_with('-'))
    };
    let is_a_name = (1..=3).contains(&said.split_terminator('-').count())
        && said.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
        && !["tbd", "todo", "n-a", "none", "unknown"].contains(&&*said);
    known.find(opens_with).map(str::to_owned).or(is_a_name.then_some(said))
}

/// The value that a taxonomy has for a state: the same word or, for a known word, one like it.
pub(super) fn declared<'a>(taxonomy: &'a Taxonomy, state: &str) -> Option<&'a str> {
    let values =
        || taxonomy.key_of(Role::State).into_iter().flat_map(|it| &taxonomy.facets[it].values);
    let named = |name: &str| values().map(|it| it.text()).find(|it| slug(it) == name);
    let is_known = [INITIAL, LIVE, TERMINAL].iter().any(|it| it.split(' ').any(|it| it == state));
    let alike = match stage(state) {
        Stage::Initial => "proposed",
        Stage::Terminal
            if ["abandoned", "canceled", "cancelled", "declined", "withdrawn"].contains(&state) =>
        {
            "rejected"
        }
        Stage::Terminal => "deprecated",
        _ => "accepted",
    };
    named(state).or_else(|| named(alike).filter(|_| is_known))
}

/// A state that is not known to be early or over is taken to be in force.
pub fn stage(state: &str) -> Stage {
    let is_in = |list: &str| list.split(' ').any(|it| it == slug(state));
    match state {
        _ if is_in(INITIAL) => Stage::Initial,
        _ if is_in(TERMINAL) => Stage::Terminal,
        _ => Stage::Live,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_line_gives_its_state_or_none() {
        for (line, state) in [
            ("✅ Accepted (2021-03-04)", Some("accepted")),
            ("Last Call", Some("last-call")),
            ("Superceded by 5. Queues", Some("superseded")),
            ("Partially implemented", Some("partially-implemented")),
            ("Not accepted", Some("not-accepted")),
            ("proposed | accepted", None),
            ("Amended by 9. Help scripts", None),
            ("We have not made up our minds.", None),
        ] {
            assert_eq!(super::normalize(line).as_deref(), state, "{line}");
        }
    }
}
