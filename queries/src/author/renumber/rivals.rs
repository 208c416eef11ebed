//! The holders of one identifier, and what the claim and git's history say of them.

use headwater_engine::claims::claims;
use headwater_engine::graph::holders;
use headwater_engine::lineage::{Commit, Lineage};
use headwater_engine::{Db, Fault, Source, path, without_bom};

pub(super) struct Rivals<'a> {
    pub(super) db: &'a dyn Db,
    pub(super) id: &'a str,
    pub(super) pages: &'a [Source],
    lineage: &'a Lineage<'a>,
    /// The commit in which each page took the identifier.
    births: Vec<Option<Commit>>,
}

impl<'a> Rivals<'a> {
    pub(super) fn of(
        db: &'a dyn Db,
        lineage: &'a Lineage<'a>,
        id: &'a str,
    ) -> Result<Rivals<'a>, Fault> {
        let pages = holders(db, id);
        let birth = |it: &Source| Ok(lineage.writers(it.path(db), id)?.into_iter().next());
        Ok(Rivals {
            db,
            id,
            pages,
            lineage,
            births: pages.iter().map(birth).collect::<Result<_, Fault>>()?,
        })
    }

    /// The holder that keeps the identifier.
    pub(super) fn first(&self) -> Result<Source, Fault> {
        let claimed = self.claimed();
        if let [page] = claimed[..] {
            return Ok(page);
        }
        let mut elders = Vec::new();
        for (page, birth) in self.born() {
            if self.born_by(birth)?.iter().all(|(_, other)| *other == birth) {
                elders.push((page, birth));
            }
        }
        let earliest = elders.iter().map(|(_, it)| it.time).min();
        let tied: Vec<_> =
            elders.iter().filter(|(_, it)| Some(it.time) == earliest).map(|it| it.0).collect();
        // A conflict lists first the side that was here before the merge.
        let first =
            only(tied.iter().copied()).or(claimed.first().copied().filter(|it| tied.contains(it)));
        first.ok_or_else(|| {
            let paths: Vec<_> = self.pages.iter().map(|it| it.path(self.db)).collect();
            let message =
                format!("neither a claim nor git's history tells who took `{}` first", self.id);
            Fault::new(message, format!("name the one to renumber: {}", paths.join(" or ")))
        })
    }

    /// The holders that the claim names, in its order. A conflicted one names several.
    fn claimed(&self) -> Vec<Source> {
        let files = claims(self.db).iter().filter(|it| it.id == self.id);
        let lines = files.flat_map(|it| it.file.text(self.db).unwrap_or_default().lines());
        let paths = lines.filter_map(|it| path::normalize(without_bom(it)).ok());
        paths
            .filter_map(|path| self.pages.iter().copied().find(|it| it.path(self.db) == path))
            .collect()
    }

    /// The holder that the writer of a line meant: the only one that their commit had, or the one
    /// that came with it.
    pub(super) fn known_to(&self, path: &str, line: &str) -> Result<Option<Source>, Fault> {
        let mut meant = Vec::new();
        for commit in self.lineage.writers(path, line)? {
            meant.push(match only(self.born().filter(|(_, it)| **it == commit)) {
                Some((page, _)) => Some(page),
                None => only(self.born_by(&commit)?).map(|(page, _)| page),
            });
        }
        meant.dedup();
        Ok(only(meant).flatten())
    }

    fn born(&self) -> impl Iterator<Item = (Source, &Commit)> {
        self.pages.iter().zip(&self.births).filter_map(|(page, it)| Some((*page, it.as_ref()?)))
    }

    /// The holders that a commit has.
    fn born_by(&self, commit: &Commit) -> Result<Vec<(Source, &Commit)>, Fault> {
        let mut born = Vec::new();
        for (page, birth) in self.born() {
            born.extend(self.lineage.leads_to(birth, commit)?.then_some((page, birth)));
        }
        Ok(born)
    }
}

pub(super) fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}
