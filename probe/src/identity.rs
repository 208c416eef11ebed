//! The digests that say what a run was made against.

use std::collections::BTreeSet;

use headwater_engine::corpus::pages;
use headwater_engine::page::outline;
use headwater_engine::{Db, Digest, Source};

use crate::document::Probe;

/// One digest over every typed document.
#[salsa::tracked(returns(copy))]
pub(crate) fn tree(db: &dyn Db) -> Digest {
    listing(db, pages(db).iter().copied().filter(|&it| outline(db, it).typed_kind().is_some()))
}

/// One digest over the identifiers of some probes, in any order.
pub(crate) fn selection<'a>(probes: impl IntoIterator<Item = &'a Probe>) -> Digest {
    let ids: BTreeSet<_> = probes.into_iter().map(|it| it.id.as_str()).collect();
    Digest::of(Vec::from_iter(ids).join("\n"))
}

/// One digest over some probes and the documents that they examine.
pub(crate) fn read_set<'a>(db: &dyn Db, probes: impl IntoIterator<Item = &'a Probe>) -> Digest {
    let read = |it: &'a Probe| it.examines.documents.iter().map(|it| &it.path).chain([&it.path]);
    let paths: BTreeSet<_> = probes.into_iter().flat_map(read).collect();
    listing(db, paths.into_iter().map(|path| Source::at(db, path)))
}

fn listing(db: &dyn Db, files: impl Iterator<Item = Source>) -> Digest {
    let line = |file: Source| Some(format!("{}\t{}\n", file.path(db), file.digest(db)?));
    Digest::of(files.filter_map(line).collect::<String>())
}
