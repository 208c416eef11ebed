//! One repository as it was at one time. Its index and its objects are opened when first needed.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use gix_hash::ObjectId;
use gix_object::tree::EntryKind;
use gix_object::{CommitRefIter, Find, Kind, TreeRefIter};
use gix_ref::Target;
use rustc_hash::FxHashMap;

use super::command::{command, run, text_if_any};
use super::config::Config;
use super::index::{Child, Index};
use super::location::Location;
use crate::{Fault, FaultKind, Logged};

pub(crate) struct Repository {
    location: Location,
    config: Config,
    /// The user's ignore file and then `info/exclude`, so that the later line wins.
    excludes: Vec<Vec<u8>>,
    index: OnceLock<Result<Index, Fault>>,
    objects: OnceLock<Result<Arc<gix_odb::Store>, Fault>>,
    nested: Mutex<FxHashMap<String, Option<Arc<Repository>>>>,
    seen: Seen,
}

impl Repository {
    pub(crate) fn around(folder: &Utf8Path) -> Result<Option<Repository>, Fault> {
        Location::around(folder).map(Repository::open).transpose()
    }

    pub(crate) fn require(folder: &Utf8Path) -> Result<Repository, Fault> {
        Repository::open(Location::require(folder)?)
    }

    fn open(location: Location) -> Result<Repository, Fault> {
        let seen = Seen::default();
        let config = Config::read(&location, |it| seen.note(&it))
            .map_err(|error| unreadable("configuration", &location.top, error))?;
        let of_clone = location.common_dir.join("info/exclude").into();
        let excludes = config.excludes_file.iter().chain([&of_clone]).filter(|it| seen.note(it));
        let excludes = excludes.filter_map(|it| fs::read(it).logged()).collect();
        let (index, objects, nested) = Default::default();
        Ok(Repository { location, config, excludes, index, objects, nested, seen })
    }

    /// The repository that is checked out at a path of this one.
    pub(crate) fn nested(&self, path: &str) -> Result<Option<Arc<Repository>>, Fault> {
        let mut nested = self.nested.lock().expect("no panic while held");
        if !nested.contains_key(path) {
            let location = Location::at(&self.top().join(path));
            nested
                .insert(path.to_owned(), location.map(Repository::open).transpose()?.map(Arc::new));
        }
        Ok(nested[path].clone())
    }

    pub(crate) fn top(&self) -> &Utf8Path {
        &self.location.top
    }

    pub(crate) fn prefix_of(&self, folder: &Utf8Path) -> String {
        self.location.prefix_of(folder)
    }

    pub(crate) fn excludes(&self) -> &[Vec<u8>] {
        &self.excludes
    }

    pub(crate) fn ignores_case(&self) -> bool {
        self.config.ignores_case
    }

    pub(crate) fn is_sparse(&self) -> bool {
        self.config.is_sparse
    }

    /// The folders in which git changes what this has read.
    pub(crate) fn folders(&self) -> [PathBuf; 3] {
        let Location { git_dir, common_dir, .. } = &self.location;
        [git_dir.into(), common_dir.into(), common_dir.join("info").into()]
    }

    /// Whether anything that it has read has changed since.
    pub(crate) fn is_stale(&self) -> bool {
        let nested = self.nested.lock().expect("no panic while held");
        self.seen.has_changed()
            || nested.iter().any(|(path, it)| match it {
                Some(it) => it.is_stale(),
                None => Location::at(&self.top().join(path)).is_some(),
            })
    }

    pub(crate) fn index(&self) -> Result<&Index, Fault> {
        let index = self.index.get_or_init(|| {
            let path = self.note_index();
            Index::read(&path, self.config.hash).map_err(|it| unreadable("index", self.top(), it))
        });
        index.as_ref().map_err(Fault::clone)
    }

    /// The path of the index. From now on, a change to that file makes this stale.
    pub(crate) fn note_index(&self) -> Utf8PathBuf {
        let path = self.location.index_path();
        self.seen.note(path.as_std_path());
        path
    }

    pub(crate) fn has_read_index(&self) -> bool {
        self.index.get().is_some()
    }

    /// The commit of `HEAD`, where that can be told without starting git.
    pub(crate) fn head(&self) -> Option<ObjectId> {
        let Location { git_dir, common_dir, .. } = &self.location;
        let refs = gix_ref::file::Store::for_linked_worktree(
            git_dir.into(),
            common_dir.into(),
            self.config.hash,
        );
        match refs.try_find("HEAD").logged()??.target {
            Target::Object(id) => Some(id),
            Target::Symbolic(branch) => refs.try_find(&branch).logged()??.target.try_into_id().ok(),
        }
    }

    /// Whether its history ends early, and so may grow at the far end.
    pub(crate) fn is_shallow(&self) -> bool {
        self.location.common_dir.join("shallow").exists()
    }

    /// The tree of a revision. Before the first commit, `HEAD` has none.
    pub(crate) fn resolve(&self, revision: &str) -> Result<Option<ObjectId>, Fault> {
        if revision == "HEAD"
            && let Some(Ok(Some(tree))) = self.head().map(|it| self.tree_of(it))
        {
            return Ok(Some(tree));
        }
        let name = format!("{revision}^{{tree}}");
        let args = ["rev-parse", "--verify", "--quiet", "--end-of-options", &name];
        match text_if_any(self.top(), &args)?.and_then(|it| it.parse().ok()) {
            Some(id) => Ok(Some(id)),
            None if revision == "HEAD" && self.is_unborn()? => Ok(None),
            None => Err(Fault::new(
                format!("git knows no revision `{revision}`"),
                "name a commit that this clone has fetched",
            )),
        }
    }

    /// A `HEAD` that names a commit which is lost still has an id.
    fn is_unborn(&self) -> Result<bool, Fault> {
        Ok(text_if_any(self.top(), &["rev-parse", "--verify", "--quiet", "HEAD"])?.is_none())
    }

    /// An object, which git fetches if this is a partial clone that lacks it.
    pub(crate) fn object(&self, id: ObjectId, kind: Kind) -> Result<Vec<u8>, Fault> {
        let fetch = || {
            let args = ["cat-file".to_owned(), kind.to_string(), id.to_string()];
            run(command(self.top()).args(args), b"")
        };
        self.local_object(id)?.map_or_else(fetch, Ok)
    }

    pub(crate) fn local_object(&self, id: ObjectId) -> Result<Option<Vec<u8>>, Fault> {
        let store = self.objects.get_or_init(|| {
            let (folder, hash) = (self.location.common_dir.join("objects"), self.config.hash);
            gix_odb::Store::at_opts(
                folder.into(),
                hash,
                &mut std::iter::empty(),
                Default::default(),
            )
            .map(Arc::new)
            .map_err(|it| unreadable("objects", self.top(), it))
        });
        let (objects, mut buffer) = (store.clone()?.to_cache_arc(), Vec::new());
        let found = objects.try_find(&id, &mut buffer);
        Ok(found.map_err(|it| unreadable("objects", self.top(), it))?.map(|it| it.data.to_vec()))
    }

    /// The tree of a commit, if this clone has fetched that.
    pub(crate) fn tree_of(&self, commit: ObjectId) -> Result<Option<ObjectId>, Fault> {
        let tree = |it: Vec<u8>| CommitRefIter::from_bytes(&it, self.config.hash).tree_id();
        let tree = self.local_object(commit)?.map(tree).transpose();
        tree.map_err(|it| unreadable("objects", self.top(), it))
    }

    /// The entries in the bytes of a tree.
    pub(crate) fn children<'a>(&self, tree: &'a [u8]) -> Result<Vec<(&'a [u8], Child)>, Fault> {
        let child = |entry: gix_object::tree::EntryRef<'a>| {
            let child = match entry.mode.kind() {
                EntryKind::Tree => Child::Tree,
                EntryKind::Blob | EntryKind::BlobExecutable => Child::File,
                EntryKind::Link => Child::Link,
                EntryKind::Commit => Child::Submodule,
            };
            (&**entry.filename, child(entry.oid.to_owned()))
        };
        let entries = TreeRefIter::from_bytes(tree, self.config.hash).map(|it| it.map(child));
        entries.collect::<Result<_, _>>().map_err(|it| unreadable("objects", self.top(), it))
    }
}

fn unreadable(what: &str, top: &Utf8Path, error: impl Display) -> Fault {
    let message = format!("cannot read git's {what} in {top}: {error:#}");
    Fault::new(message, "run `git status` and `git fsck` to see why").of_kind(FaultKind::Git)
}

/// The files that were read, each with its metadata from just before.
#[derive(Default)]
struct Seen(Mutex<Vec<(PathBuf, Option<Stamp>)>>);

type Stamp = (u64, Option<SystemTime>, Option<SystemTime>);

impl Seen {
    /// Returns whether the file exists.
    fn note(&self, path: &Path) -> bool {
        let stamp = stamp(path);
        self.0.lock().expect("no panic while held").push((path.to_owned(), stamp));
        stamp.is_some()
    }

    fn has_changed(&self) -> bool {
        self.0.lock().expect("no panic while held").iter().any(|(path, was)| stamp(path) != *was)
    }
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((metadata.len(), metadata.modified().ok(), metadata.created().ok()))
}
