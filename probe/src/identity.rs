//! The digests that say what a run was made against.

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::corpus::pages;
use headwater_engine::files::walk;
use headwater_engine::page::outline;
use headwater_engine::{Db, Digest, OWN_FOLDER, Source, path};
use headwater_queries::loaded::host_part;

use crate::config::{Config, covers};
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

/// One digest each over the documents, the code, the hooks and the instructions. The instrument
/// is left out, so that one run does not outdate another.
pub(crate) fn surroundings(db: &dyn Db, config: &Config) -> BTreeMap<String, String> {
    let mut parts = BTreeMap::from(
        ["documents", "code", "hooks", "instructions"].map(|it| (it, String::new())),
    );
    let mut files = walk(db, "", |path, _| !config.instrument.iter().any(|it| covers(it, path)));
    files.sort_by(|a, b| a.0.cmp(&b.0));
    for (file, _) in files {
        let part = match host_part(&file) {
            Some(part) => part,
            None if path::is_under(&file, OWN_FOLDER) => continue,
            None if path::is_markdown(&file) => "documents",
            None => "code",
        };
        let line = Source::at(db, &file).lf_digest(db).map(|it| format!("{file}\t{it}\n"));
        parts.entry(part).or_default().extend(line);
    }
    parts
        .into_iter()
        .map(|(part, lines)| (part.to_owned(), Digest::of(lines).to_string()))
        .collect()
}

fn listing(db: &dyn Db, files: impl Iterator<Item = Source>) -> Digest {
    let line = |file: Source| Some(format!("{}\t{}\n", file.path(db), file.digest(db)?));
    Digest::of(files.filter_map(line).collect::<String>())
}
