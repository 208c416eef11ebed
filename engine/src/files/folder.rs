//! The listing of one folder.

use std::sync::Arc;

use salsa::Durability;

use super::Db;
use super::purity::assert_no_key;
use crate::path;
use crate::threads::map_on_threads;
use crate::tree::{EntryKind, Listing};

/// What a folder holds, ignored by git or not. One that does not exist holds nothing.
#[salsa::input(debug)]
pub struct Folder {
    #[returns(deref)]
    pub path: Arc<str>,
    pub(super) listing: Listing,
}

impl Folder {
    pub fn at(db: &dyn Db, path: &str) -> Folder {
        assert_no_key();
        let known = db.files().folders.get(path).map(|it| *it);
        known.unwrap_or_else(|| Folder::insert(db, path, db.files().list(path)))
    }

    /// Lists many folders at once, ahead of a walk through them.
    pub(super) fn prefetch(db: &dyn Db, paths: impl Iterator<Item = String>) {
        let files = db.files();
        let unknown: Vec<_> = paths.filter(|it| !files.folders.contains_key(it.as_str())).collect();
        for (path, listing) in unknown.iter().zip(map_on_threads(&unknown, |it| files.list(it))) {
            Folder::insert(db, path, listing);
        }
    }

    fn insert(db: &dyn Db, path: &str, listing: Listing) -> Folder {
        let path = Arc::<str>::from(path);
        *db.files().folders.entry(Arc::clone(&path)).or_insert_with(|| {
            // Listings change less often than contents, so an edit rechecks nothing that reads only them.
            let folder = Folder::builder(path, listing).listing_durability(Durability::MEDIUM);
            folder.path_durability(Durability::NEVER_CHANGE).new(db)
        })
    }

    pub fn entries(self, db: &dyn Db) -> impl Iterator<Item = (&str, EntryKind)> {
        self.listing(db).entries.iter().map(|(name, kind)| (&**name, *kind))
    }

    /// Why it cannot be listed. Only for the root is being absent such a reason.
    pub(crate) fn error(self, db: &dyn Db) -> Option<&str> {
        self.listing(db).error.as_deref()
    }

    pub fn kind_of(self, db: &dyn Db, name: &str) -> Option<EntryKind> {
        self.listing(db).kind_of(name)
    }

    /// The paths of the entries that are, or may be, symbolic links.
    pub(super) fn links(self, db: &dyn Db) -> impl Iterator<Item = String> {
        self.entries(db)
            .filter(|(_, kind)| !matches!(kind, EntryKind::File | EntryKind::Folder))
            .map(move |(name, _)| path::join(self.path(db), name))
    }
}
