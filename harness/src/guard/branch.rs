//! What a branch has changed since its merge base, committed or not.

use std::collections::BTreeSet;

use headwater_engine::page::{FrontMatter, classify, outline};
use headwater_engine::taxonomy::Placement;
use headwater_engine::{Fault, Source, path};

use super::Context;
use super::record::Record;
use crate::areas::documents_of_kind;

pub(super) struct Branch<'a> {
    cx: &'a Context<'a>,
    base: Option<String>,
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
        Ok(Branch { cx, base: cx.base_commit()? })
    }

    /// The paths that differ from the base. A renamed file counts at both ends.
    pub(super) fn changed(&self) -> Result<BTreeSet<String>, Fault> {
        let mut paths = self.diff(&["--cached"])?;
        if !self.cx.is_committing() {
            paths.extend(self.diff(&[])?);
            paths.extend(self.list(&["ls-files", "-z", "--others", "--exclude-standard"])?);
        }
        Ok(paths)
    }

    /// A file as it is staged.
    pub(super) fn staged(&self, path: &str) -> Option<Record> {
        self.cx.text_at(":0", path).ok().map(|it| Record::parse(&it))
    }

    /// A document is followed by its path or else by its id, so that a move hides no edit.
    pub(super) fn versions(&self, kind: &str) -> Result<Versions, Fault> {
        let (db, pages) = (self.cx.db, documents_of_kind(self.cx.db, kind));
        let mut present: Vec<_> = pages.into_iter().map(|it| (it, None)).collect();
        let Some(base) = &self.base else { return Ok(Versions { present, gone: Vec::new() }) };
        let may_be_of_kind = |path: &String| match db.taxonomy().placement(path) {
            Placement::Shelf(_, shelf) => {
                shelf.kind.iter().chain(&shelf.kinds).any(|it| it == kind)
            }
            _ => false,
        };
        let paths = self.list(&["ls-tree", "-r", "-z", "--name-only", base])?;
        let changed = self.diff(&[])?;
        let mut gone = Vec::new();
        for path in paths.into_iter().filter(|it| path::is_markdown(it) && may_be_of_kind(it)) {
            let text = match Source::at(db, &path).text(db) {
                Ok(text) if !changed.contains(&path) => text.to_owned(),
                _ => self.cx.text_at(base, &path)?,
            };
            let front_matter = FrontMatter::parse(&text);
            let is_of_kind = |it: &_| classify(db.taxonomy(), &path, it).is_ok_and(|it| it == kind);
            let Some(fields) = front_matter.fields().filter(|it| is_of_kind(it)) else { continue };
            let id = fields.get("id").and_then(|it| it.scalar());
            let has_id = |page| id.is_some() && outline(db, page).id.as_deref() == id;
            let same_path = present.iter().position(|it| it.0.path(db) == path);
            match same_path.or_else(|| present.iter().position(|it| has_id(it.0))) {
                Some(at) => present[at].1 = Some(Record::parse(&text)),
                None => gone.push(path),
            }
        }
        Ok(Versions { present, gone })
    }

    fn diff(&self, flags: &[&str]) -> Result<BTreeSet<String>, Fault> {
        let mut args = vec!["diff", "-z", "--name-only", "--no-renames", "--relative"];
        args.extend(flags.iter().copied().chain(self.base.as_deref()).chain(["--"]));
        self.list(&args)
    }

    fn list(&self, args: &[&str]) -> Result<BTreeSet<String>, Fault> {
        Ok(self.cx.git(args)?.split_terminator('\0').map(str::to_owned).collect())
    }
}
