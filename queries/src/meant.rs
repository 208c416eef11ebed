//! The document that a name was meant for, when it names none.

use headwater_engine::corpus::pages;
use headwater_engine::graph::nearest_id;
use headwater_engine::interned::FileNameKey;
use headwater_engine::page::{Class, outline};
use headwater_engine::{Db, Source, path, suggest};
use rustc_hash::FxHashMap;

/// The identifier that somebody typed, perhaps without its leading zeros. It reads every outline, so
/// it is for one operand and not for each finding.
pub(crate) fn identifier<'db>(db: &'db dyn Db, written: &str) -> Option<&'db str> {
    let bare = |id: &str| {
        Vec::from_iter(suggest::fold(id).split('-').map(|it| it.trim_start_matches('0').to_owned()))
    };
    let mut ids = pages(db).iter().filter_map(|&it| outline(db, it).id.as_deref());
    let wanted = bare(written);
    ids.find(|it| bare(it) == wanted).or_else(|| nearest_id(db, written))
}

/// The message and the remedy, if an identifier is unknown only because its holder does not parse.
pub(crate) fn broken_holder(db: &dyn Db, id: &str) -> Option<(String, String)> {
    let path = broken_ids(db).get(id)?.path(db);
    let message = format!("`{id}` is held by {path}, whose front matter cannot be read");
    Some((message, format!("fix what `headwater check` reports of {path}")))
}

#[salsa::tracked]
fn broken_ids(db: &dyn Db) -> FxHashMap<String, Source> {
    let written = |&page: &Source| {
        let id = page.text(db).ok()?.lines().find_map(|it| it.strip_prefix("id:"))?;
        Some((id.trim().trim_matches(['"', '\'']).to_owned(), page))
    };
    let broken = pages(db).iter().filter(|&&it| outline(db, it).class == Class::Unreadable);
    broken.filter_map(written).collect()
}

/// The one page that has the file name of a missing path, as after a move.
pub(crate) fn namesake<'db>(db: &'db dyn Db, path: &str) -> Option<&'db str> {
    Some(page_named(db, FileNameKey::new(db, path::file_name(path)))?.path(db))
}

#[salsa::tracked(returns(copy))]
fn page_named<'db>(db: &'db dyn Db, name: FileNameKey<'db>) -> Option<Source> {
    *pages_by_name(db).get(name.text(db))?
}

#[salsa::tracked]
fn pages_by_name(db: &dyn Db) -> FxHashMap<String, Option<Source>> {
    let mut index = FxHashMap::default();
    for &page in pages(db) {
        let name = path::file_name(page.path(db)).to_owned();
        index.entry(name).and_modify(|shared| *shared = None).or_insert(Some(page));
    }
    index
}
