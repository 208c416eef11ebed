//! Edits of existing documents, gathered in a plan and tried before they are written.

use headwater_engine::corpus::page_at;
use headwater_engine::edit::{self, TextEdit};
use headwater_engine::graph::{self, Half};
use headwater_engine::page::{Class, EXCLUDE, FrontMatter, front_matter, outline};
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::{End, Role};
use headwater_engine::{Database, Db, Fault, Source, suggest};

use super::preview::{preview, refusal};
use super::status;
use crate::check::Severity;
use crate::{fix, target};

/// A document at which an edge can start or end.
#[derive(Clone, Copy)]
pub(super) struct Document<'db> {
    db: &'db dyn Db,
    pub(super) page: Source,
    pub(super) id: &'db str,
    pub(super) kind: &'db str,
}

impl<'db> Document<'db> {
    pub(super) fn named(db: &'db dyn Db, written: &str) -> Result<Self, Fault> {
        let path = target::in_corpus(db, written)?;
        let lacks =
            |what, remedy| Fault::new(format!("`{path}` has no {what}, and so no edges"), remedy);
        let untyped = || lacks("kind", "`headwater explain` on that path says why");
        let page = page_at(db, &path).ok_or_else(untyped)?;
        if let FrontMatter::Broken(fault) = front_matter(db, page) {
            return Err(fault.clone().in_file(path));
        }
        let outline = outline(db, page);
        let kind = outline.kind.as_deref().ok_or_else(untyped)?;
        let id = outline.id.as_deref().ok_or_else(|| lacks("identifier", "give it an `id`"))?;
        Ok(Document { db, page, id, kind })
    }

    pub(super) fn ensure_admitted(self, relation: &str, end: End) -> Result<(), Fault> {
        let (Document { id, kind, .. }, taxonomy) = (self, self.db.taxonomy());
        let kinds = taxonomy.relations[relation].kinds_at(end);
        if taxonomy.admits(kinds, kind) {
            return Ok(());
        }
        let verb = if end == End::From { "start" } else { "end" };
        Err(Fault::new(
            format!("`{relation}` cannot {verb} at `{id}`, whose kind is `{kind}`"),
            format!("it has to {verb} at {}", suggest::alternatives(kinds)),
        ))
    }

    /// The halves that it writes under one key of `relations`.
    pub(super) fn halves(self, key: &str) -> impl Iterator<Item = Half> {
        let db = self.db;
        graph::outgoing(db, self.page)
            .filter(move |it| !it.entry(db).is_implied && it.entry(db).key(db.taxonomy()) == key)
    }

    pub(super) fn half_to(self, key: &str, other: Document<'_>) -> Option<Half> {
        self.halves(key).find(|it| it.target(self.db).node() == Some(other.page))
    }

    /// Plans an entry that names another document, unless it is there.
    pub(super) fn name(self, plan: &mut Plan, key: &str, other: Document<'_>) -> Result<(), Fault> {
        if self.half_to(key, other).is_some() {
            return Ok(());
        }
        self.edit(plan, |text| edit::add_entry(text, key, other.id))
    }

    /// The key of the facet that plays a role, unless its kind forbids that.
    pub(super) fn key_of(self, role: Role) -> Option<&'db str> {
        let taxonomy = self.db.taxonomy();
        taxonomy.key_of(role).filter(|it| !taxonomy.forbids(self.kind, it))
    }

    /// Plans a new state with its date, also where the text gives the old one. It says whether the
    /// kind has a state.
    pub(super) fn enter(self, plan: &mut Plan, state: &str) -> Result<bool, Fault> {
        if self.set_facet(plan, Role::State, state)?.is_none() {
            return Ok(false);
        }
        self.set_facet(plan, Role::StateEntered, &self.db.today().to_string())?;
        self.edit(plan, |text| Ok(status::restate(text, state))).map(|()| true)
    }

    /// Plans to remove some of its own entries.
    pub(super) fn remove(
        self,
        plan: &mut Plan,
        halves: impl Iterator<Item = Half>,
    ) -> Result<(), Fault> {
        let places = fix::places(self.db, self.page.text(self.db).unwrap_or_default());
        let mut places: Vec<_> = halves.filter_map(|it| places.get(it.index)).collect();
        // The last first, so that the others keep their places.
        places.sort_by(|a, b| b.cmp(a));
        places.dedup();
        places.into_iter().try_for_each(|(key, index)| {
            self.edit(plan, |text| edit::remove(text, &["relations", key], Some(*index)))
        })
    }

    /// Plans the facet that plays a role, and gives its key. A kind may have no such facet.
    pub(super) fn set_facet(
        self,
        plan: &mut Plan,
        role: Role,
        value: &str,
    ) -> Result<Option<&'db str>, Fault> {
        let key = self.key_of(role);
        if let Some(key) = key {
            self.edit(plan, |text| edit::set_key(text, key, value))?;
        }
        Ok(key)
    }

    /// Plans one attribute on several entries, each given by its index among all of the document's.
    pub(super) fn set_attributes(
        self,
        plan: &mut Plan,
        name: &str,
        values: &[(usize, &str)],
    ) -> Result<(), Fault> {
        if values.is_empty() {
            return Ok(());
        }
        self.edit(plan, |text| fix::set_attributes(self.db, text, name, values))
    }

    pub(super) fn set_excluded(
        self,
        plan: &mut Plan,
        half: Half,
        globs: &[String],
    ) -> Result<(), Fault> {
        let places = fix::places(self.db, self.page.text(self.db).unwrap_or_default());
        let Some((key, index)) = places.get(half.index) else { return Ok(()) };
        self.edit(plan, |text| edit::set_list(text, EXCLUDE, (key, *index), globs))
    }

    /// Plans one edit, on top of those that are planned already.
    pub(super) fn edit(
        self,
        plan: &mut Plan,
        edit: impl FnOnce(&str) -> Result<TextEdit, Fault>,
    ) -> Result<(), Fault> {
        let (db, path) = (self.db, self.page.path(self.db));
        if outline(db, self.page).class == Class::Generated {
            let message = "this document is generated, so an edit would be lost";
            return Err(Fault::new(message, "change what it is generated from").in_file(path));
        }
        let old = self.page.text(db).map_err(|it| it.fault().in_file(path))?;
        amend(plan, path, old, edit)
    }
}

/// Edits the text that a plan gives a file or, if it gives none, the text on disk.
pub(super) fn amend(
    plan: &mut Plan,
    path: &str,
    on_disk: &str,
    edit: impl FnOnce(&str) -> Result<TextEdit, Fault>,
) -> Result<(), Fault> {
    let planned = plan.file(path).and_then(|it| it.new.as_deref());
    let text = planned.unwrap_or(on_disk);
    let new = edit(text).map_err(|it| it.in_file(path))?.apply(text);
    plan.change(path, Some(on_disk.to_owned()), Some(new));
    Ok(())
}

/// Checks the plan in unsaved buffers. It refuses a new error, and gives the new warnings.
pub(super) fn try_out(db: &mut Database, plan: &Plan) -> Result<Vec<String>, Fault> {
    if plan.is_empty() {
        return Ok(Vec::new());
    }
    let new = preview(db, plan, |_, added| added)?;
    if let Some(error) = new.iter().find(|it| it.severity == Severity::Error) {
        return Err(refusal(error));
    }
    let warnings = new.iter().filter(|it| it.severity == Severity::Warn);
    Ok(warnings.map(|it| format!("{}: {}", it.path, it.message)).collect())
}
