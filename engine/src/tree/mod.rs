//! Trees: the disk, git's index and a revision, each as folders to list and files to read.
//!
//! Nothing here knows of salsa. [`crate::files`] turns what a tree says into inputs.

#![expect(clippy::disallowed_methods, reason = "this is where inputs come from")]

mod content;
mod disk;
mod listing;
mod stat;
mod stored;
mod uses;

use std::sync::{Arc, Mutex};

use camino::{Utf8Path, Utf8PathBuf};

pub use content::Unreadable;
pub(crate) use content::{Content, Form, Hashes};
pub use listing::EntryKind;
pub(crate) use listing::Listing;
use stat::OpenFolder;
use stored::{Origin, Place, Stored};
pub(crate) use uses::Use;

use crate::git::{ObjectId, Repository};
use crate::snapshot::{CACHE_PATH, OWN_FOLDER, Snapshot};
use crate::{Fault, path};

/// One version of the files below a root.
#[derive(Clone)]
pub struct Tree {
    root: Utf8PathBuf,
    repository: Option<Arc<Repository>>,
    /// The way from the top of the repository to the root: empty, or with a final slash.
    prefix: String,
    kind: Kind,
    /// All of a stored tree or, on disk, what a sparse checkout has left out.
    stored: Option<Arc<Stored>>,
    /// Whether `.headwater/` comes from the disk, whatever the kind.
    borrows_own_folder: bool,
    /// A query cannot fail, so what went wrong under one waits here.
    failure: Arc<Mutex<Option<Fault>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Disk,
    Index,
    Revision,
}

impl Tree {
    /// The working tree, or a folder that is in no repository.
    pub fn disk(root: &Utf8Path) -> Result<Tree, Fault> {
        let repository = Repository::around(root)?.map(Arc::new);
        let skipped = repository.as_ref().is_some_and(|it| it.is_sparse());
        Ok(Tree::new(root, repository, Kind::Disk, skipped.then_some(Origin::Skipped)))
    }

    /// What a commit would hold now.
    pub fn index(root: &Utf8Path) -> Result<Tree, Fault> {
        let repository = Repository::require(root)?;
        if let Some(path) = repository.index()?.unmerged() {
            let message = format!("`{path}` has a merge conflict, so nothing can be committed");
            return Err(Fault::new(message, "resolve it, and stage the file with `git add`"));
        }
        Ok(Tree::new(root, Some(Arc::new(repository)), Kind::Index, Some(Origin::Index)))
    }

    /// What a commit holds. Before the first commit, `HEAD` holds nothing.
    pub fn revision(root: &Utf8Path, revision: &str) -> Result<Tree, Fault> {
        let repository = Repository::require(root)?;
        let origin = repository.resolve(revision)?.map(Origin::Tree);
        Ok(Tree::new(root, Some(Arc::new(repository)), Kind::Revision, origin))
    }

    /// No files at all, for buffers to fill.
    pub fn empty(root: &Utf8Path) -> Tree {
        Tree::new(root, None, Kind::Revision, None)
    }

    fn new(
        root: &Utf8Path,
        repository: Option<Arc<Repository>>,
        kind: Kind,
        origin: Option<Origin>,
    ) -> Tree {
        let stored = repository.clone().zip(origin);
        Tree {
            root: root.to_owned(),
            prefix: repository.as_ref().map(|it| it.prefix_of(root)).unwrap_or_default(),
            stored: stored.map(|(repository, origin)| Arc::new(Stored::top(repository, origin))),
            repository,
            kind,
            borrows_own_folder: false,
            failure: Arc::default(),
        }
    }

    pub fn root(&self) -> &Utf8Path {
        &self.root
    }

    pub fn is_disk(&self) -> bool {
        self.kind == Kind::Disk
    }

    pub fn is_empty(&self) -> bool {
        !self.is_disk() && self.stored.is_none()
    }

    /// The ways to read an operand that is absolute, or climbs out of the root and back: as it is
    /// spelled, and with symbolic links followed. Only the disk can tell, so no query may ask.
    pub fn locate(&self, written: &str) -> [Option<String>; 2] {
        let (root, full) = (self.root.canonicalize_utf8().ok(), self.root.join(written));
        let below = |start: &Utf8Path, full: &Utf8Path| Some(full.strip_prefix(start).ok()?.into());
        let real_folders =
            || full.ancestors().filter_map(|it| Some((it, it.canonicalize_utf8().ok()?)));
        // The root may be spelled through a link, as the temporary folder is on macOS.
        let start = real_folders().find(|(_, real)| Some(real) == root.as_ref());
        let spelled: Option<Utf8PathBuf> = start.and_then(|(start, _)| below(start, &full));
        let real = real_folders()
            .next()
            .and_then(|(start, real)| below(root.as_ref()?, &real.join(below(start, &full)?)));
        [spelled, real].map(|it| it.map(Utf8PathBuf::into_string))
    }

    pub(crate) fn repository(&self) -> Option<&Arc<Repository>> {
        self.repository.as_ref()
    }

    pub(crate) fn prefix(&self) -> &str {
        &self.prefix
    }

    /// A version that lacks one of these files gets the disk's `.headwater/`, so that a commit from
    /// before `init` can be judged too.
    pub(crate) fn or_own_folder_from_disk(self, needed: &[&str], cache: Option<&Snapshot>) -> Tree {
        let lacks = |path: &&str| matches!(self.place(path, cache), Place::Nowhere);
        let borrows_own_folder = self.repository.is_some()
            && self.root.join(OWN_FOLDER).is_dir()
            && needed.iter().any(lacks);
        Tree { borrows_own_folder, ..self }
    }

    /// The same tree as git has it now, if git has changed what this one has read.
    pub(crate) fn reopened(&self, may_be_new: bool) -> Result<Option<Tree>, Fault> {
        let is_stale = match &self.repository {
            Some(repository) => repository.is_stale(),
            None => may_be_new && crate::git::top(&self.root).is_some(),
        };
        match self.kind {
            Kind::Disk if is_stale => Tree::disk(&self.root).map(Some),
            Kind::Index if is_stale => Tree::index(&self.root).map(Some),
            _ => Ok(None),
        }
    }

    /// Whether what it lists depends on the index, and not only which of that git ignores.
    pub(crate) fn reads_objects(&self) -> bool {
        self.stored.is_some()
    }

    /// Keeps a failure for [`Tree::failure`], and lets the caller go on without the value.
    pub(crate) fn or_fail<T>(&self, result: Result<T, Fault>) -> Option<T> {
        let keep = |it| _ = self.failure.lock().expect("no panic while held").get_or_insert(it);
        result.map_err(keep).ok()
    }

    pub(crate) fn failure(&self) -> Option<Fault> {
        self.failure.lock().expect("no panic while held").clone()
    }

    pub(crate) fn list(&self, folder: &str, cache: Option<&Snapshot>) -> Listing {
        let stored = || {
            let listing =
                self.stored.as_ref()?.list(&self.root, &self.in_repository(folder), cache);
            self.or_fail(listing)
        };
        let mut listing = match self.is_on_disk(folder) {
            true => disk::list_unless_known(&self.root, folder, cache),
            false => stored().unwrap_or_default(),
        };
        if self.is_disk()
            && let Some(skipped) = stored()
        {
            listing.is_unavailable = skipped.is_unavailable;
            listing.link_targets.extend(skipped.link_targets);
            listing.fill(skipped.entries);
        }
        if self.borrows_own_folder && folder.is_empty() {
            listing.fill(vec![(OWN_FOLDER.into(), EntryKind::Folder)]);
        }
        if folder == OWN_FOLDER {
            // The cache changes on its own, so no answer may depend on it.
            listing.entries.retain(|(name, _)| **name != *path::file_name(CACHE_PATH));
        }
        listing
    }

    /// What lies at a path on disk, which tells cheaply whether a listing is still right.
    pub(crate) fn kind_on_disk(&self, path: &str) -> Option<EntryKind> {
        disk::kind(&self.root.join(path))
    }

    /// The hashes of files that share a folder, each with the content that it was known to have.
    pub(crate) fn observe(
        &self,
        siblings: &[(&str, Option<&Content>)],
        cache: Option<&Snapshot>,
    ) -> Vec<Content> {
        let folder = match siblings {
            [(first, _), _, _, ..] if self.is_on_disk(first) => {
                OpenFolder::at(&self.root.join(path::parent(first)))
            }
            _ => OpenFolder::NONE,
        };
        // With no system call between them, the look-ups in the snapshot wait for memory together.
        let stat =
            |&(path, _): &(&str, _)| self.is_on_disk(path).then(|| folder.stat(&self.root, path));
        let stats = Vec::from_iter(siblings.iter().map(stat));
        let observe = |(&(path, known), stat): (&(&str, _), Option<_>)| {
            let content = stat.map(|it| disk::observe(&self.root, path, it, cache, known));
            content.filter(|it| !it.is_absent()).unwrap_or_else(|| match self.in_git(path, cache) {
                Place::Blob(blob) => self.or_unreadable(blob.observe(cache)),
                Place::Disk(full) => disk::with_text(&full),
                Place::Folder(_) | Place::Unavailable | Place::Nowhere => {
                    Content::unreadable(Unreadable::Absent)
                }
            })
        };
        siblings.iter().zip(stats).map(observe).collect()
    }

    /// A file with its text. `expected` spares inflating a blob that the disk holds too.
    pub(crate) fn with_text(
        &self,
        path: &str,
        expected: Option<Hashes>,
        cache: Option<&Snapshot>,
    ) -> Content {
        match self.place(path, cache) {
            Place::Disk(full) => disk::with_text(&full),
            Place::Blob(blob) => {
                let copy = expected.map(|_| disk::with_text(&self.root.join(path)));
                copy.filter(|it| it.hashes == expected)
                    .unwrap_or_else(|| self.or_unreadable(blob.content(true)))
            }
            Place::Folder(_) | Place::Unavailable | Place::Nowhere => {
                Content::unreadable(Unreadable::Absent)
            }
        }
    }

    pub(crate) fn bytes(
        &self,
        path: &str,
        cache: Option<&Snapshot>,
    ) -> Result<Vec<u8>, Unreadable> {
        match self.place(path, cache) {
            Place::Disk(full) => disk::bytes(&full),
            Place::Blob(blob) => self.or_fail(blob.bytes()).unwrap_or(Err(Unreadable::NotFetched)),
            Place::Folder(_) | Place::Unavailable | Place::Nowhere => Err(Unreadable::Absent),
        }
    }

    /// The hashes of a document on disk that was too large to be read.
    pub(crate) fn hashes_of_large(&self, path: &str) -> Option<Hashes> {
        disk::hashes(&self.root.join(path))
    }

    /// Git's id for each of some sorted siblings, if that is known without reading the file. That of
    /// a folder is the commit of a submodule.
    pub(crate) fn ids(
        &self,
        siblings: &[(&str, EntryKind)],
        cache: Option<&Snapshot>,
    ) -> Vec<Option<ObjectId>> {
        let stored = |siblings: &[(&str, _)]| {
            let folder = self.in_repository(path::parent(siblings.first()?.0));
            let names = siblings.iter().map(|it| path::file_name(it.0));
            self.or_fail(self.stored.as_ref()?.ids(&folder, names, cache))
        };
        let on_disk = || {
            let index = self.or_fail(self.repository.as_ref()?.index())?;
            let mut cursor = index.cursor();
            let id = |&(path, kind): &(&str, _)| match kind {
                EntryKind::Folder => index.submodule(&self.in_repository(path)),
                _ => cursor.unchanged(&self.in_repository(path), &self.root.join(path)).or_else(
                    || {
                        let is_skipped = self.stored.is_some() && self.kind_on_disk(path).is_none();
                        is_skipped.then(|| stored(&[(path, kind)]))??[0]
                    },
                ),
            };
            Some(siblings.iter().map(id).collect())
        };
        let ids = if self.is_disk() { on_disk() } else { stored(siblings) };
        ids.unwrap_or_else(|| vec![None; siblings.len()])
    }

    fn place(&self, path: &str, cache: Option<&Snapshot>) -> Place<'_> {
        let may_be_skipped = self.is_disk() && self.stored.is_some();
        match self.is_on_disk(path) && !(may_be_skipped && self.kind_on_disk(path).is_none()) {
            true => Place::Disk(self.root.join(path)),
            false => self.in_git(path, cache),
        }
    }

    fn in_git(&self, path: &str, cache: Option<&Snapshot>) -> Place<'_> {
        let stored = self.stored.as_ref().filter(|_| self.is_disk() || !self.is_on_disk(path));
        let found = stored.and_then(|it| self.or_fail(it.find(&self.in_repository(path), cache)));
        found.unwrap_or(Place::Nowhere)
    }

    fn is_on_disk(&self, path: &str) -> bool {
        self.is_disk()
            || self.borrows_own_folder && (path == OWN_FOLDER || path::is_under(path, OWN_FOLDER))
    }

    fn in_repository(&self, path: &str) -> String {
        [&self.prefix, path].concat()
    }

    fn or_unreadable(&self, content: Result<Content, Fault>) -> Content {
        self.or_fail(content).unwrap_or_else(|| Content::unreadable(Unreadable::NotFetched))
    }
}

impl std::fmt::Debug for Tree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Tree").field("root", &self.root).finish_non_exhaustive()
    }
}

/// Two are equal if one is a clone of the other.
impl PartialEq for Tree {
    fn eq(&self, other: &Tree) -> bool {
        Arc::ptr_eq(&self.failure, &other.failure)
    }
}

impl Eq for Tree {}
