//! The narrow reads, each a part of what `explain` tells. A [`Fault`] here means "not found".

use headwater_engine::corpus::page_at;
use headwater_engine::files::{EntryKind, entry_kind, nearest_path};
use headwater_engine::graph::holders;
use headwater_engine::page::outline;
use headwater_engine::{Database, Fault};

use super::{Related, related};
use crate::governance::governors;
use crate::pointer::{Pointer, pointer_to};
use crate::reading::read_outlines;
use crate::target;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Neighbours {
    pub path: String,
    pub related: Vec<Related>,
}

/// The file that has an identifier.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Holder {
    pub id: String,
    pub path: String,
    /// `None` if the file has no kind.
    pub pointer: Option<Pointer>,
    /// The paths of other files that claim the same identifier.
    pub rivals: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GoverningDocs {
    pub path: String,
    /// By path.
    pub pointers: Vec<Pointer>,
    pub is_folder: bool,
    /// If nothing is at the path, the existing one that may have been meant.
    pub nearest: Option<String>,
}

/// The path of the regular file under the corpus root that a path or an identifier names.
pub fn corpus_file(db: &Database, target: &str) -> Result<String, Fault> {
    read_outlines(db);
    target::in_corpus(db, target)
}

pub fn neighbours(db: &Database, target: &str) -> Result<Neighbours, Fault> {
    let path = corpus_file(db, target)?;
    let document = page_at(db, &path).filter(|&it| outline(db, it).kind.is_some());
    Ok(Neighbours { related: document.map(|it| related::halves(db, it)).unwrap_or_default(), path })
}

pub fn resolve_identifier(db: &Database, id: &str) -> Result<Holder, Fault> {
    read_outlines(db);
    let id = id.trim();
    let Some((&page, rivals)) = holders(db, id).split_first() else {
        return Err(target::unknown_identifier(db, id, "`headwater route` finds one by its words"));
    };
    Ok(Holder {
        id: id.to_owned(),
        path: page.path(db).to_owned(),
        pointer: pointer_to(db, page).clone(),
        rivals: rivals.iter().map(|it| it.path(db).to_owned()).collect(),
    })
}

/// The documents that govern exactly this path, which need not exist.
pub fn governing_docs(db: &Database, written: &str) -> Result<GoverningDocs, Fault> {
    let path = target::from_root(db, written.trim())?;
    read_outlines(db);
    Ok(GoverningDocs {
        pointers: governors(db, &path),
        is_folder: entry_kind(db, &path).is_some_and(EntryKind::is_folder),
        nearest: nearest_path(db, &path).filter(|it| *it != path).map(str::to_owned),
        path,
    })
}
