//! Which files `.gitattributes` hands to Git LFS.

use gix_ignore::glob::Pattern;

use super::Db;
use super::folder::Folder;
use super::patterns::{Base, Layers, Lines, files_above};
use super::source::Source;
use crate::{path, without_bom};

const FILE_NAME: &str = ".gitattributes";

pub(crate) fn is_in_lfs(db: &dyn Db, path: &str) -> bool {
    layers(db, Folder::at(db, path::parent(path))).verdict(path, false) == Some(true)
}

#[salsa::tracked]
fn layers(db: &dyn Db, folder: Folder) -> Layers {
    let path = folder.path(db);
    let mut layers = match path {
        "" => Layers::default(),
        _ => layers(db, Folder::at(db, path::parent(path))).clone(),
    };
    if path.is_empty() {
        for (file, way_down) in files_above(db.tree().prefix(), FILE_NAME) {
            layers.push(Base::above(way_down), &filters(db, &file));
        }
    }
    if folder.kind_of(db, FILE_NAME).is_some() {
        layers.push(Base::at(path), &filters(db, &path::join(path, FILE_NAME)));
    }
    layers
}

/// The lines that set or unset `filter`, and whether that is to `lfs`.
fn filters(db: &dyn Db, file: &str) -> Lines {
    let bytes = Source::at(db, file).bytes(db).unwrap_or_default();
    let filter = |line: &str| {
        let mut words = line.split_whitespace();
        let pattern =
            Pattern::from_bytes(words.next().filter(|it| !it.starts_with('#'))?.as_bytes())?;
        let names_filter =
            |it: &&str| it.trim_start_matches(['-', '!']).split('=').next() == Some("filter");
        Some((pattern, words.rfind(names_filter)? == "filter=lfs"))
    };
    without_bom(&String::from_utf8_lossy(&bytes)).lines().filter_map(filter).collect()
}
