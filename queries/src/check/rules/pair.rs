//! What the rules about an edge between two nodes are given.

use headwater_engine::graph::Half;
use headwater_engine::page::{Entry, Outline, outline};
use headwater_engine::taxonomy::{End, Relation, Stage, Taxonomy};
use headwater_engine::{Db, Source};

use super::{Finding, Rule, label};

/// An edge, seen from one of its written halves.
pub(super) struct Pair<'db> {
    pub(super) db: &'db dyn Db,
    pub(super) taxonomy: &'db Taxonomy,
    pub(super) relation: &'db Relation,
    pub(super) entry: &'db Entry,
    pub(super) half: Half,
    pub(super) named: Source,
}

impl<'db> Pair<'db> {
    pub(super) fn new(db: &'db dyn Db, half: Half) -> Option<Self> {
        let (named, entry, taxonomy) = (half.target(db).node()?, half.entry(db), db.taxonomy());
        Some(Pair { db, taxonomy, relation: entry.declaration(taxonomy), entry, half, named })
    }

    pub(super) fn page(&self, end: End) -> Source {
        if end == self.entry.end { self.half.writer } else { self.named }
    }

    pub(super) fn outline(&self, end: End) -> &'db Outline {
        outline(self.db, self.page(end))
    }

    pub(super) fn label(&self, end: End) -> &'db str {
        label(self.db, self.page(end))
    }

    pub(super) fn stage(&self, end: End) -> Option<Stage> {
        self.outline(end).stage(self.taxonomy)
    }

    pub(super) fn finding(
        &self,
        rule: Rule,
        message: String,
        remedy: impl Into<String>,
    ) -> Finding {
        Finding::new(rule, self.half.writer.path(self.db), self.half.span(self.db), message, remedy)
    }
}
