//! Words that say little of a task's subject. A small corpus cannot learn that from their rarity.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::tokens::Stem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Commonness {
    Subject,
    /// Any program has it, as it has a `function` and a `field`.
    Generic,
    /// It says what to do or how to go about it, or is only talk.
    Chatter,
}

impl Commonness {
    pub(super) fn of(stem: Stem) -> Commonness {
        static LISTED: LazyLock<FxHashMap<Stem, Commonness>> = LazyLock::new(|| {
            let list = |words: &'static str, class| {
                words.split_whitespace().map(move |it| (Stem::of(it), class))
            };
            list(include_str!("generic.txt"), Commonness::Generic)
                .chain(list(include_str!("chatter.txt"), Commonness::Chatter))
                .collect()
        });
        LISTED.get(&stem).copied().unwrap_or(Commonness::Subject)
    }

    pub(super) fn weight(self) -> f32 {
        match self {
            Commonness::Subject => 1.0,
            Commonness::Generic => 0.4,
            Commonness::Chatter => 0.2,
        }
    }
}
