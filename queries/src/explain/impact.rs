//! What a change to one path touches. Each part is asked for alone, as some read many files.

use headwater_engine::corpus::{exclusion, page_at};
use headwater_engine::files::entry_kind;
use headwater_engine::taxonomy::Placement;
use headwater_engine::{Database, Db, path};

use super::{Related, related};
use crate::generate::rebuilt_by;
use crate::governance::{Suspect, Ungoverned, governing, governors, in_scope, suspect};
use crate::pointer::Pointer;
use crate::reading::read_outlines;
use crate::target;

/// A path of the repository that somebody reads or changes. It need not exist.
pub struct Touched<'db> {
    db: &'db dyn Db,
    path: String,
}

impl<'db> Touched<'db> {
    /// `None` outside the repository. Links are followed, unless an edge names the link itself.
    pub fn new(db: &'db Database, written: &str) -> Option<Touched<'db>> {
        read_outlines(db);
        let db: &dyn Db = db;
        let spelled = target::from_root(db, written).ok();
        let [_, real] = target::readings(db, written.trim());
        let real = real.and_then(|it| target::from_root(db, &it).ok());
        let path = match spelled {
            Some(it) if real.as_ref() == Some(&it) || governing(db, &it).next().is_some() => it,
            _ => real.or(spelled)?,
        };
        Some(Touched { db, path })
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// If a document could lie here and none does, the kinds that its shelf holds.
    pub fn free_for(&self) -> Option<Vec<String>> {
        let (db, path) = (self.db, self.path());
        let is_free = path::is_markdown(path)
            && path::is_under(path, &db.consumer().root)
            && entry_kind(db, path).is_none()
            && exclusion(db.consumer(), path).is_none()
            // Where a page needs no front matter, only a number has to come from `new`.
            && !(db.infers() && matches!(db.taxonomy().placement(path), Placement::Shelf(_, it) if it.layout.is_none()));
        match db.taxonomy().placement(path) {
            Placement::Shelf(_, shelf) if is_free => {
                Some(shelf.kind.iter().chain(&shelf.kinds).cloned().collect())
            }
            _ => None,
        }
    }

    /// The command that rebuilds it, if it is derived.
    pub fn rebuilt_by(&self) -> Option<&'static str> {
        rebuilt_by(self.db, &self.path)
    }

    /// By path.
    pub fn governors(&self) -> Vec<Pointer> {
        governors(self.db, &self.path)
    }

    /// If it is code that ought to have a document, and has none.
    pub fn ungoverned(&self) -> Option<Ungoverned> {
        let (db, path) = (self.db, self.path());
        let is_bare = page_at(db, path).is_none() && governing(db, path).next().is_none();
        is_bare.then(|| in_scope(db, path)).flatten()
    }

    /// The halves at the document that lies here.
    pub fn related(&self) -> Vec<Related> {
        page_at(self.db, &self.path).map(|it| related::halves(self.db, it)).unwrap_or_default()
    }

    /// The suspect edges onto it, each with the path of its document.
    pub fn suspects(&self) -> Vec<(String, Suspect)> {
        let db = self.db;
        let halves = governing(db, &self.path);
        halves.filter_map(|it| Some((it.writer.path(db).to_owned(), suspect(db, it)?))).collect()
    }
}
