//! What a branch has changed since its merge base, committed or not.

use std::collections::BTreeSet;

use headwater_engine::changes::all_changes;
use headwater_engine::files::{EntryKind, walk};
use headwater_engine::page::{FrontMatter, classify, outline};
use headwater_engine::taxonomy::Placement;
use headwater_engine::{Db, Fault, Source, path};

use super::Context;
use super::context::text_in;
use super::record::Record;
use crate::areas::documents_of_kind;

pub(super) struct Branch<'a> {
    cx: &'a Context<'a>,
    base: &'a dyn Db,
}

/// The documents of one kind.
pub(super) struct Versions {
    /// Each with what it was at the base, if it was there.
    pub(super) present: Vec<(Source, Option<Record>)>,
    /// The paths of those that only the base has.
    pub(super) gone: Vec<String>,
}

impl<'a> Branch<'a> {
    pub(super) fn new(cx: &'a Context<'a>) -> Result<Branch<'a>, Fault> {
        Ok(Branch { cx, base: cx.at_base()? })
    }

    /// The paths that differ from the base. A renamed file counts at both ends.
    pub(super) fn changed(&self) -> Result<BTreeSet<String>, Fault> {
        let mut changes = all_changes(self.base, self.cx.staged()?)?;
        if !self.cx.is_committing() {
            changes.extend(all_changes(self.base, self.cx.db)?);
        }
        Ok(changes.into_keys().collect())
    }

    /// A file as it is staged.
    pub(super) fn staged(&self, path: &str) -> Result<Option<Record>, Fault> {
        Ok(text_in(self.cx.staged()?, path)?.map(Record::parse))
    }

    /// A document is followed by its path or else by its id, so that a move hides no edit.
    pub(super) fn versions(&self, kind: &str) -> Result<Versions, Fault> {
        let (db, pages) = (self.cx.db, documents_of_kind(self.cx.db, kind));
        let mut present: Vec<_> = pages.into_iter().map(|it| (it, None)).collect();
        let root = db.consumer().root.as_str();
        let may_be_of_kind = |path: &str| match db.taxonomy().placement(path) {
            Placement::Shelf(_, shelf) => {
                shelf.kind.iter().chain(&shelf.kinds).any(|it| it == kind)
            }
            _ => false,
        };
        let found = walk(self.base, "", |path, entry| match entry {
            EntryKind::Folder => {
                path::is_under(path, root) || path == root || path::is_under(root, path)
            }
            _ => path::is_markdown(path) && may_be_of_kind(path),
        });
        let mut gone = Vec::new();
        for (path, _) in found {
            let Some(text) = text_in(self.base, &path)? else { continue };
            let front_matter = FrontMatter::parse(text);
            let is_of_kind = |it: &_| classify(db.taxonomy(), &path, it).is_ok_and(|it| it == kind);
            let Some(fields) = front_matter.fields().filter(|it| is_of_kind(it)) else { continue };
            let id = fields.get("id").and_then(|it| it.scalar());
            let has_id = |page| id.is_some() && outline(db, page).id.as_deref() == id;
            let same_path = present.iter().position(|it| it.0.path(db) == path);
            match same_path.or_else(|| present.iter().position(|it| has_id(it.0))) {
                Some(at) => present[at].1 = Some(Record::parse(text)),
                None => gone.push(path),
            }
        }
        Ok(Versions { present, gone })
    }
}
