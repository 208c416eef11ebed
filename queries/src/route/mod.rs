//! Routing: from the words of a task to the documents to read first.

mod assemble;
mod common;
mod editions;
mod fields;
mod keys;
mod names;
mod order;
mod paths;
mod purposes;
mod question;
mod score;
mod search;
mod terms;
mod why;

use std::num::NonZeroUsize;

use headwater_engine::corpus::pages;
use headwater_engine::page::outline;
use headwater_engine::{Database, Db};

pub use fields::Field;
pub use purposes::MatchedPurpose;
pub use score::Handicap;
pub use why::{Verdict, Why, why};

use crate::governance::{Suspect, Ungoverned, may_be_anchored};
use crate::pointer::Pointer;

/// How many documents a route offers, unless it is told.
pub const BUDGET: NonZeroUsize = NonZeroUsize::new(5).unwrap();

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    pub task: String,
    /// The distinct words of two or more characters, in lower case.
    pub terms: Vec<String>,
    /// The terms that are no stop words.
    pub separating: Vec<String>,
    /// The terms that reach some documents, but no more than half of them.
    pub distinctive: Vec<String>,
    /// The paths in the task that a bound edge matches.
    pub anchors: Vec<String>,
    pub matched: Vec<MatchedPurpose>,
    pub pointers: Vec<Offer>,
    /// The documents that passed the gate, and did not fit the budget.
    pub withheld: usize,
    pub ungoverned: Vec<Ungoverned>,
    /// Set exactly if there is no pointer.
    pub silence: Option<Silence>,
    /// What matched, and the filter of a `counted` profile removed.
    pub tombstones: Vec<Removed>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Removed {
    pub rule: String,
    pub documents: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Offer {
    pub pointer: Pointer,
    pub evidence: Evidence,
    /// The identifier of the superseded document that brought this one in, and lent its evidence.
    pub succeeds: Option<String>,
}

/// What reached a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// It governs these paths of the task.
    Anchor { anchors: Vec<String>, suspect: Vec<Suspect> },
    /// The task holds its identifier, its path or its whole name.
    Name { words: Vec<String> },
    /// It shares these terms with the task. `rank` counts from 1.
    Terms { terms: Vec<String>, rank: usize, of: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    NoPurposes,
    NoTerms,
    /// No document passes the gate.
    NoDocumentReached,
    /// Some do, and the filter of a `counted` profile removed them all.
    Filtered,
}

/// The documents for a task. Those that it names, by a path or a name, may exceed the budget.
pub fn route(db: &Database, task: &str, budget: usize) -> Route {
    route_from(db, "", task, budget)
}

/// The same, for a task that was typed in a folder and may name paths from there.
pub fn route_from(db: &Database, folder: &str, task: &str, budget: usize) -> Route {
    let taxonomy = <dyn Db>::taxonomy(db);
    std::thread::scope(|scope| {
        // The walk leaves a core idle, which is enough to read a long prompt.
        let reading = scope.spawn(|| assemble::Task::read(taxonomy, task));
        let mentions = paths::mentions(db, task, folder);
        let needs_graph =
            mentions.iter().flat_map(|it| it.paths()).any(|it| may_be_anchored(db, it));
        db.warm(pages(db), |db, &page| {
            terms::terms_of(db, page);
            if needs_graph {
                outline(db, page);
            }
        });
        let task = reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        assemble::assembled(db, task, &mentions, budget)
    })
}
