//! Which pages hold each identifier. Pages ask for one key, so that a changed index wakes just the
//! readers whose answer moved.

use rustc_hash::FxHashMap;

use crate::corpus::pages;
use crate::interned::IdKey;
use crate::page::outline;
use crate::{Db, Id, Source, suggest};

/// The parsed pages that hold each identifier: nodes first, and then by path.
#[salsa::tracked]
fn id_index(db: &dyn Db) -> FxHashMap<Id, Vec<Source>> {
    let pages = pages(db);
    let mut index =
        FxHashMap::<_, Vec<_>>::with_capacity_and_hasher(pages.len(), Default::default());
    for &page in pages {
        if let Some(id) = &outline(db, page).id {
            index.entry(id.clone()).or_default().push(page);
        }
    }
    for holders in index.values_mut().filter(|it| it.len() > 1) {
        holders.sort_by_key(|&page| !outline(db, page).is_node());
    }
    index
}

pub fn holders<'db>(db: &'db dyn Db, id: &str) -> &'db [Source] {
    holders_query(db, IdKey::new(db, id))
}

#[salsa::tracked(returns(deref))]
fn holders_query<'db>(db: &'db dyn Db, id: IdKey<'db>) -> Vec<Source> {
    id_index(db).get(id.text(db)).cloned().unwrap_or_default()
}

/// The node that an identifier binds to.
pub fn node(db: &dyn Db, id: &str) -> Option<Source> {
    holders(db, id).first().copied().filter(|&page| outline(db, page).is_node())
}

/// Each identifier that has several holders, in order.
#[salsa::tracked(returns(deref))]
pub fn shared_ids(db: &dyn Db) -> Vec<Id> {
    let shared = id_index(db).iter().filter(|(_, holders)| holders.len() > 1);
    let mut ids: Vec<_> = shared.map(|(id, _)| id.clone()).collect();
    ids.sort();
    ids
}

pub fn nearest_id<'db>(db: &'db dyn Db, written: &str) -> Option<&'db str> {
    nearest_id_query(db, IdKey::new(db, written)).as_deref()
}

#[salsa::tracked]
fn nearest_id_query<'db>(db: &'db dyn Db, written: IdKey<'db>) -> Option<String> {
    speller(db).nearest(written.text(db), |_| true).map(str::to_owned)
}

#[salsa::tracked]
fn speller(db: &dyn Db) -> suggest::Speller {
    suggest::Speller::new(id_index(db).keys().map(Id::as_str))
}
