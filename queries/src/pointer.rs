//! A pointer says which document to open and why it may be worth it. It never holds content.

use headwater_engine::page::{outline, role_value};
use headwater_engine::taxonomy::Role;
use headwater_engine::{Db, Id, Source};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pointer {
    pub path: String,
    pub kind: String,
    pub id: Option<Id>,
    pub name: Option<String>,
    pub purpose: Option<String>,
    pub summary: Option<String>,
    /// Whether it says that nobody accepted it, or names an unknown warrant.
    pub is_unwarranted: bool,
    /// Its state, if that is one in which a document no longer holds.
    pub terminal_state: Option<String>,
}

/// Only a page with a kind has one.
#[salsa::tracked]
pub fn pointer_to(db: &dyn Db, page: Source) -> Option<Pointer> {
    let outline = outline(db, page);
    let kind = outline.kind.as_ref()?;
    Some(Pointer {
        path: page.path(db).to_owned(),
        kind: kind.clone(),
        id: outline.id.clone(),
        name: role_value(db, page, Role::Name).map(str::to_owned),
        purpose: db.taxonomy().purpose_of(kind).map(|(name, _)| name.to_owned()),
        summary: role_value(db, page, Role::Scent).map(str::to_owned),
        is_unwarranted: outline.is_unwarranted,
        terminal_state: outline.state.clone().filter(|_| outline.is_retired(db.taxonomy())),
    })
}
