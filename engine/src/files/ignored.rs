//! Which files belong to the repository: those that git tracks, and those that it would add.
//!
//! The index is read only for a path that a pattern matches, so most answers never need it.

use std::sync::Arc;

use super::Db;
use super::folder::Folder;
use super::patterns::{Base, Layers, Lines, files_above, verdict};
use super::source::Source;
use crate::git::{Index, Repository};
use crate::path;
use crate::snapshot::OWN_FOLDER;
use crate::tree::EntryKind;

const FILE_NAME: &str = ".gitignore";

/// Whether a path is no part of the repository, or would be none: git ignores it and does not
/// track it, or it lies in another checkout.
pub fn is_ignored(db: &dyn Db, path: &str, is_folder: bool) -> bool {
    steps(db, path, is_folder).any(|(rules, step, is_folder)| rules.ignore(db, step, is_folder))
}

/// Whether a `.gitignore` matches a path or a folder above it. Git's other ignore files differ
/// between clones.
pub fn is_ignored_in_every_clone(db: &dyn Db, path: &str) -> bool {
    // What is absent may be meant as a folder.
    steps(db, path, true).any(|(rules, step, _)| rules.shared.verdict(step, true) == Some(true))
}

/// Each folder on the way to a path and then the path, with the rules that judge it.
fn steps<'a>(
    db: &'a dyn Db,
    path: &'a str,
    is_folder: bool,
) -> impl Iterator<Item = (&'a Rules, &'a str, bool)> {
    path::steps(path).map(move |step| {
        let rules = rules(db, Folder::at(db, path::parent(step)));
        (rules, step, is_folder || step.len() < path.len())
    })
}

/// What judges the entries of one folder.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Rules {
    /// From the `.gitignore` files.
    shared: Layers,
    /// From `core.excludesFile` and `info/exclude`, which yield to those.
    private: Layers,
    checkout: Option<Checkout>,
    standing: Standing,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Standing {
    #[default]
    Open,
    /// A pattern matches the folder, so only what is tracked belongs.
    Ignored,
    /// A worktree or a clone that merely lies here.
    Foreign,
    /// A submodule that is not checked out.
    Unavailable,
}

#[derive(Clone)]
struct Checkout {
    repository: Arc<Repository>,
    top: Base,
}

/// A repository is opened anew whenever git has changed it.
impl PartialEq for Checkout {
    fn eq(&self, other: &Checkout) -> bool {
        Arc::ptr_eq(&self.repository, &other.repository) && self.top == other.top
    }
}

/// The rules for a folder's entries, or `None` if all of them belong.
pub(super) fn filter(db: &dyn Db, folder: Folder) -> Option<&Rules> {
    let rules = db.tree().is_disk().then(|| rules(db, folder))?;
    let is_idle =
        rules.standing == Standing::Open && rules.shared.is_empty() && rules.private.is_empty();
    (!is_idle).then_some(rules)
}

/// Whether this is a submodule whose files this clone lacks.
pub(super) fn lacks_files(db: &dyn Db, folder: Folder) -> bool {
    let listing = folder.listing(db);
    listing.is_unavailable
        || listing.entries.is_empty() && rules(db, folder).standing == Standing::Unavailable
}

#[salsa::tracked]
fn rules(db: &dyn Db, folder: Folder) -> Rules {
    let path = folder.path(db);
    let mut rules = match path {
        "" => Rules::at_root(db),
        _ => rules(db, Folder::at(db, path::parent(path))).enter(db, folder),
    };
    // Git reads none that is a symbolic link.
    if folder.kind_of(db, FILE_NAME) == Some(EntryKind::File) {
        rules.shared.push(Base::at(path), lines(db, Source::at(db, &path::join(path, FILE_NAME))));
    }
    rules
}

impl Rules {
    /// Judges an entry of their folder.
    pub(super) fn ignore(&self, db: &dyn Db, path: &str, is_folder: bool) -> bool {
        let is_tracked = || match db.tree().is_disk() {
            true => self.ask_index(db, path, Index::tracks),
            false => {
                Folder::at(db, path::parent(path)).kind_of(db, path::file_name(path)).is_some()
            }
        };
        self.standing == Standing::Foreign || self.matches(path, is_folder) && !is_tracked()
    }

    fn matches(&self, path: &str, is_folder: bool) -> bool {
        // Somebody may use Headwater without telling their team.
        if path == OWN_FOLDER {
            return false;
        }
        let verdict = || {
            self.shared.verdict(path, is_folder).or_else(|| self.private.verdict(path, is_folder))
        };
        self.standing == Standing::Ignored || verdict() == Some(true)
    }

    fn at_root(db: &dyn Db) -> Rules {
        let Some(repository) = db.tree().repository() else { return Rules::default() };
        let prefix = db.tree().prefix();
        let mut rules =
            Rules::of(Checkout { repository: Arc::clone(repository), top: Base::above(prefix) });
        let above = files_above(prefix, FILE_NAME);
        let above: Vec<_> =
            above.iter().map(|(it, way)| (*way, lines(db, Source::at(db, it)))).collect();
        above.iter().for_each(|(way_down, lines)| rules.shared.push(Base::above(way_down), lines));

        let private: Vec<_> = repository.excludes().iter().map(|it| (prefix, parse(it))).collect();
        let layers = || private.iter().map(|(way, it)| (*way, it)).chain(above.iter().copied());
        let is_ignored = |folder: &str| {
            let says = layers().rev().find_map(|(way_down, lines)| {
                let spelled = folder.get(prefix.len() - way_down.len()..)?;
                verdict(lines, spelled, true, repository.ignores_case())
            });
            says == Some(true)
        };
        let root = prefix.trim_end_matches('/');
        if !path::steps(root).any(is_ignored) {
            return rules;
        }
        // A folder that the repository around it wholly ignores is simply a folder.
        match db.tree().or_fail(repository.index()).is_some_and(|it| it.has_folder(root)) {
            true => Rules { standing: Standing::Ignored, ..rules },
            false => Rules::default(),
        }
    }

    fn of(checkout: Checkout) -> Rules {
        let mut shared = Layers::default();
        shared.ignores_case = checkout.repository.ignores_case();
        let mut private = shared.clone();
        for bytes in checkout.repository.excludes() {
            private.push(checkout.top.clone(), &parse(bytes));
        }
        Rules { shared, private, checkout: Some(checkout), standing: Standing::Open }
    }

    /// The rules for a folder in theirs, less its own `.gitignore`.
    fn enter(&self, db: &dyn Db, folder: Folder) -> Rules {
        let (path, listing) = (folder.path(db), folder.listing(db));
        let is_submodule = || self.ask_index(db, path, |index, it| index.submodule(it).is_some());
        let standing = match &self.checkout {
            _ if matches!(self.standing, Standing::Foreign | Standing::Unavailable) => {
                self.standing
            }
            Some(Checkout { repository, top }) if listing.is_checkout && is_submodule() => {
                match db.tree().or_fail(repository.nested(&top.spell(path))).flatten() {
                    Some(repository) => {
                        return Rules::of(Checkout { repository, top: Base::at(path) });
                    }
                    None => Standing::Unavailable,
                }
            }
            Some(_) if listing.is_checkout && !self.ask_index(db, path, Index::has_folder) => {
                Standing::Foreign
            }
            Some(_) if db.tree().is_disk() && listing.entries.is_empty() && is_submodule() => {
                Standing::Unavailable
            }
            _ if self.matches(path, true) => Standing::Ignored,
            _ => Standing::Open,
        };
        Rules { standing, ..self.clone() }
    }

    fn ask_index(&self, db: &dyn Db, path: &str, ask: impl Fn(&Index, &str) -> bool) -> bool {
        self.checkout.as_ref().is_some_and(|Checkout { repository, top }| {
            db.tree().or_fail(repository.index()).is_some_and(|it| ask(it, &top.spell(path)))
        })
    }
}

/// Whether git decides for this root, so that what it ignores is in no other copy.
pub(super) fn is_in_repository(db: &dyn Db) -> bool {
    rules(db, Folder::at(db, "")).checkout.is_some()
}

#[salsa::tracked]
fn lines(db: &dyn Db, file: Source) -> Lines {
    parse(&file.bytes(db).unwrap_or_default())
}

fn parse(bytes: &[u8]) -> Lines {
    let line = |(pattern, ..): (gix_ignore::glob::Pattern, _, _)| {
        let ignores = !pattern.is_negative();
        (pattern, ignores)
    };
    gix_ignore::parse(bytes, false).map(line).collect()
}
