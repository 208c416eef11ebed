//! Small facts about documents that several answers share.

use headwater_engine::corpus::pages;
use headwater_engine::graph::{Half, successors};
use headwater_engine::page::outline;
use headwater_engine::yaml::Node;
use headwater_engine::{Database, Db, Source, read_day};
use jiff::civil::Date;

/// Reads every outline in parallel, before an index asks for them one by one.
pub(crate) fn read_outlines(db: &Database) {
    db.warm(pages(db), |db, &page| _ = outline(db, page));
}

/// The two documents of an edge in the order in which to read them, if it gives one. The one that
/// governs or replaces comes first.
pub(crate) fn precedence(db: &dyn Db, half: Half) -> Option<(Source, Source)> {
    let entry = half.entry(db);
    let end = entry.declaration(db.taxonomy()).governing_end()?;
    // Binding an entry that can only be a path would list folders for nothing.
    entry.identifier(db.taxonomy())?;
    let named = half.target(db).node()?;
    Some(if end == entry.end { (half.writer, named) } else { (named, half.writer) })
}

/// Its state, if it is out of force and nothing took its place, as when it was rejected.
pub(crate) fn dead_end(db: &dyn Db, page: Source) -> Option<&str> {
    let outline = outline(db, page);
    let is_over = outline.is_retired(db.taxonomy());
    outline.state.as_deref().filter(|_| is_over && successors(db, page).is_empty())
}

/// The day as it is written, whatever time and offset follow it.
pub(crate) fn day(value: &Node) -> Option<Date> {
    read_day(value.text()?)
}
