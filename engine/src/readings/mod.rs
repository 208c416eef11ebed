//! Readings: which contents somebody has read a document against.
//!
//! Each is a file of its own that never changes, so git merges any two branches without a conflict
//! and needs no history. A reading names those that it takes over from. Readings that know nothing
//! of each other, as on two branches, all count.

mod content;
mod format;
mod record;
mod scope;
mod standing;

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use format::{Content, Reading};
pub use record::{Recording, carry, forget};
pub use scope::Scope;
pub use standing::{Changed, Standing, changed_symbols, is_as_read, is_stamped, standing};

use crate::files::Folder;
use crate::page::outline;
use crate::{Db, Fault, Key, Source, parse_day, path};

const READINGS_PATH: &str = ".headwater/readings";

/// What the readings of one document add up to.
#[derive(Default, PartialEq)]
pub struct Read {
    /// By path, or by `path#symbol`. A merge may leave several versions.
    files: BTreeMap<String, Vec<Seen>>,
    replaced_stamps: BTreeSet<String>,
    pub latest: Option<Date>,
    /// Of the files that are passed over.
    pub faults: Vec<Fault>,
}

#[derive(PartialEq)]
struct Seen {
    reading: Source,
    /// `None` if it was gone.
    content: Option<Content>,
}

fn folder_of(id: &str) -> String {
    const NOT_IN_NAMES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    format!("{READINGS_PATH}/{}", utf8_percent_encode(id, NOT_IN_NAMES))
}

/// By name, and so by date.
fn files_of(db: &dyn Db, page: Source) -> Vec<Source> {
    let Some(folder) = outline(db, page).id.as_deref().map(folder_of) else { return Vec::new() };
    let names = Folder::at(db, &folder).entries(db);
    let names = names.filter(|(name, kind)| kind.is_file() && name.ends_with(".txt"));
    Source::all(db, &Vec::from_iter(names.map(|(name, _)| path::join(&folder, name))))
}

#[salsa::tracked]
fn reading(db: &dyn Db, file: Source) -> Result<Reading, Fault> {
    Key::bytes(db, file).get_or_compute(|| Reading::parse(file.text(db).map_err(|it| it.fault())?))
}

/// The pages that may have readings. Most repositories have few, and many have none.
pub fn has_readings(db: &dyn Db, page: Source) -> bool {
    let readings = Folder::at(db, READINGS_PATH);
    let is_there = |id| readings.kind_of(db, path::file_name(&folder_of(id))).is_some();
    readings.entries(db).next().is_some() && outline(db, page).id.as_deref().is_some_and(is_there)
}

pub fn read_by(db: &dyn Db, page: Source) -> &Read {
    static NOTHING: Read = Read {
        files: BTreeMap::new(),
        replaced_stamps: BTreeSet::new(),
        latest: None,
        faults: Vec::new(),
    };
    if has_readings(db, page) { sum(db, page) } else { &NOTHING }
}

#[salsa::tracked]
fn sum(db: &dyn Db, page: Source) -> Read {
    let (mut read, mut lines) = (Read::default(), BTreeMap::<&str, Vec<_>>::new());
    for file in files_of(db, page) {
        match reading(db, file) {
            Err(fault) => read.faults.push(fault.clone().in_file(file.path(db))),
            Ok(reading) => {
                read.replaced_stamps.extend(reading.replaces.iter().cloned());
                read.latest = read.latest.max(name_of(db, file).get(..10).and_then(parse_day));
                for (key, content) in &reading.files {
                    lines
                        .entry(key)
                        .or_default()
                        .push((&reading.after, Seen { reading: file, content: content.clone() }));
                }
            }
        }
    }
    for (key, lines) in lines {
        let older: BTreeSet<_> = lines.iter().flat_map(|it| it.0).map(String::as_str).collect();
        let seen =
            lines.into_iter().map(|it| it.1).filter(|it| !older.contains(name_of(db, it.reading)));
        read.files.insert(key.to_owned(), seen.collect());
    }
    read
}

fn name_of(db: &dyn Db, reading: Source) -> &str {
    path::file_name(reading.path(db))
}

impl Read {
    /// The paths of the files that were there when they were last looked for.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter(|it| is_expected(it.1)).map(|it| scope::file_of(it.0))
    }
}

fn is_expected(seen: &[Seen]) -> bool {
    !seen.is_empty() && seen.iter().all(|it| it.content.is_some())
}
