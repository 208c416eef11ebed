//! The graph: what each entry binds to, and the indexes that look it up from the other side.

mod bind;
mod ids;
mod index;
mod succession;

pub use bind::{AnchorTarget, Resolver, Target, Unbound, targets};
pub use ids::{holders, nearest_id, node, shared_ids};
pub use index::{anchored, between, formerly_onto_path, incoming, onto_path};
pub use succession::{latest_successors, successors};

use crate::page::{Entry, entry_span, outline};
use crate::{Db, Source, Span};

/// One entry, known by the page that writes it and its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Half {
    pub writer: Source,
    pub index: usize,
}

impl Half {
    pub fn entry(self, db: &dyn Db) -> &Entry {
        &outline(db, self.writer).entries[self.index]
    }

    pub fn target(self, db: &dyn Db) -> &Target {
        &targets(db, self.writer)[self.index]
    }

    pub fn span(self, db: &dyn Db) -> Span {
        entry_span(db, self.writer, self.index)
    }
}

/// The halves that a page writes, in order.
pub fn outgoing(db: &dyn Db, writer: Source) -> impl Iterator<Item = Half> + use<> {
    (0..outline(db, writer).entries.len()).map(move |index| Half { writer, index })
}
