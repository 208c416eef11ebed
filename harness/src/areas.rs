//! The source folders on disk, and the areas that own them.

use headwater_engine::corpus::{page_at, pages};
use headwater_engine::files::{EntryKind, Folder, entry_kind, is_ignored};
use headwater_engine::graph::outgoing;
use headwater_engine::page::outline;
use headwater_engine::{Db, Source, glob, path};

/// The extensions of programming languages. Data, markup and configuration are no source.
const EXTENSIONS: &str = "asm astro bash c cc cjs clj cljs cpp cs cts cu cxx dart el elm erl ex \
    exs f90 fs go groovy h hh hpp hs java jl js jsx kt kts lisp lua m mjs ml mm mts nim php pl pm \
    proto ps1 py pyi pyx r rb rs scala scm sh sol sql svelte swift tf ts tsx v vue zig zsh";

/// A part of the repository with its own design and its own history.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    /// The name of the folder that holds the overview.
    pub(crate) name: String,
    pub(crate) overview: Source,
    /// The ledger beside the overview.
    pub(crate) ledger: Option<Source>,
    /// The paths and globs that the overview governs.
    pub(crate) patterns: Vec<String>,
}

impl Area {
    /// Whether the overview governs this file or folder, or a folder above it.
    pub(crate) fn owns(&self, path: &str) -> bool {
        self.patterns.iter().any(|it| covers(it, path))
    }

    /// The paths of the overview and the ledger.
    pub(crate) fn documents(&self, db: &dyn Db) -> Vec<String> {
        [self.overview].into_iter().chain(self.ledger).map(|it| it.path(db).to_owned()).collect()
    }

    /// Whether the overview governs this folder, or a part of it.
    pub(crate) fn reaches(&self, folder: &str) -> bool {
        self.owns(folder) || self.patterns.iter().any(|it| path::is_under(it, folder))
    }
}

/// Whether a pattern matches this path, or names a folder above it.
pub(crate) fn covers(pattern: &str, path: &str) -> bool {
    glob::matches(pattern, path) || path::is_under(path, pattern)
}

/// One for each overview, sorted by its path.
pub(crate) fn areas(db: &dyn Db) -> Vec<Area> {
    let ledgers = documents_of_kind(db, "ledger");
    let area = |overview: Source| {
        let folder = path::parent(overview.path(db));
        let governing = outgoing(db, overview).filter(|it| it.entry(db).governs(db.taxonomy()));
        // As written, so that an area still owns a folder that a change has just deleted.
        let written = governing.flat_map(|it| &it.entry(db).targets);
        Area {
            name: path::file_name(folder).to_owned(),
            overview,
            ledger: ledgers.iter().copied().find(|it| path::parent(it.path(db)) == folder),
            patterns: written.filter_map(|it| path::normalize(it).ok()).collect(),
        }
    };
    documents_of_kind(db, "overview").into_iter().map(area).collect()
}

/// Sorted by path.
pub(crate) fn documents_of_kind(db: &dyn Db, kind: &str) -> Vec<Source> {
    let is_of_kind = |page: &Source| outline(db, *page).kind.as_deref() == Some(kind);
    pages(db).iter().copied().filter(is_of_kind).collect()
}

/// The top-level folders that hold source, sorted. Hidden folders, what git ignores and the folder
/// of the documents do not count.
pub(crate) fn source_folders(db: &dyn Db) -> Vec<String> {
    let holds_source = |&(name, kind): &(&str, EntryKind)| {
        kind == EntryKind::Folder && name != documents_folder(db) && is_source(db, name, kind)
    };
    Folder::at(db, "").entries(db).filter(holds_source).map(|(name, _)| name.to_owned()).collect()
}

/// The folders that get an area: each source folder or, if it only holds packages, each of those.
pub(crate) fn area_folders(db: &dyn Db) -> Vec<String> {
    const MANIFESTS: [&str; 7] = [
        "Cargo.toml",
        "package.json",
        "pyproject.toml",
        "go.mod",
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
    ];
    let is_package =
        |folder: &str| MANIFESTS.iter().any(|it| entry_kind(db, &path::join(folder, it)).is_some());
    let split = |folder: String| {
        let entries = Folder::at(db, &folder)
            .entries(db)
            .map(|(name, kind)| (path::join(&folder, name), kind));
        let (parts, kinds): (Vec<_>, Vec<_>) =
            entries.filter(|(path, kind)| is_source(db, path, *kind)).unzip();
        let holds_packages = !is_package(&folder)
            && kinds.iter().all(|it| *it == EntryKind::Folder)
            && parts.iter().filter(|it| is_package(it)).count() > 1;
        if holds_packages { parts } else { vec![folder] }
    };
    source_folders(db).into_iter().flat_map(split).collect()
}

/// Whether a file is one that the harness has every branch keep up, whatever its cut.
pub(crate) fn is_record(db: &dyn Db, path: &str) -> bool {
    let kind = page_at(db, path).and_then(|it| outline(db, it).kind.as_deref());
    matches!(kind, Some("map" | "inventory" | "hazards" | "ledger" | "master_plan" | "child_plan"))
}

/// The folder that holds the shelves of the harness.
pub(crate) fn documents_folder(db: &dyn Db) -> &str {
    Some(db.consumer().root.as_str()).filter(|it| !it.is_empty()).unwrap_or("docs")
}

/// Whether this is a source file, or a folder with one below it.
pub(crate) fn is_source(db: &dyn Db, path: &str, kind: EntryKind) -> bool {
    let name = path::file_name(path);
    match kind {
        _ if name.starts_with('.') => false,
        EntryKind::Folder => {
            let mut entries = Folder::at(db, path).entries(db);
            !is_ignored(db, path, true)
                && entries.any(|(name, kind)| is_source(db, &path::join(path, name), kind))
        }
        EntryKind::File => {
            let extension = name.rsplit_once('.').map_or("", |(_, it)| it);
            EXTENSIONS.split(' ').any(|it| it.eq_ignore_ascii_case(extension))
                && !is_ignored(db, path, false)
        }
        _ => false,
    }
}
