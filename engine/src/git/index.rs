//! Git's index. Paths start at the top of the worktree.

use std::cmp::Ordering;

use camino::Utf8Path;
use gix_hash::ObjectId;
use gix_index::entry::{Flags, Mode, Stat, stat};
use gix_index::{Entry, File};

pub(crate) struct Index(File);

/// What a folder holds under one name, in the index or in a tree.
#[derive(Clone, Copy)]
pub(crate) enum Child {
    File(ObjectId),
    Link(ObjectId),
    Submodule(ObjectId),
    Tree(ObjectId),
    /// A folder that only the paths in the index imply.
    Folder,
}

impl Index {
    pub(super) fn read(path: &Utf8Path, hash: gix_hash::Kind) -> gix_error::Result<Index> {
        // Git replaces the file in one step, and does not verify its checksum either.
        let skips_checksum = true;
        let options = gix_index::decode::Options { thread_limit: Some(1), ..Default::default() };
        File::at_or_default(path, hash, skips_checksum, options).map(Index)
    }

    /// Whether it has this path, or one below it.
    pub(crate) fn tracks(&self, path: &str) -> bool {
        self.entry(path).is_some() || self.has_folder(path)
    }

    pub(crate) fn has_folder(&self, path: &str) -> bool {
        !self.starting(format!("{path}/").as_bytes()).is_empty()
    }

    /// The commit that it records for a submodule.
    pub(crate) fn submodule(&self, path: &str) -> Option<ObjectId> {
        self.entry(path).filter(|it| it.mode.is_submodule()).map(|it| it.id)
    }

    /// Whether a sparse checkout has left a file out.
    pub(crate) fn skips(&self, path: &str) -> bool {
        // A sparse index has one entry for a whole folder, with a final slash.
        let folders = path.match_indices('/').map(|(at, _)| &path[..=at]);
        let mut entries = folders.chain([path]).filter_map(|it| self.entry(it));
        entries.any(|it| it.flags.contains(Flags::SKIP_WORKTREE))
    }

    /// A path that a merge has left in conflict.
    pub(crate) fn unmerged(&self) -> Option<String> {
        let entry = self.0.entries().iter().find(|it| it.stage_raw() != 0)?;
        Some(entry.path(&self.0).to_string())
    }

    pub(crate) fn cursor(&self) -> Cursor<'_> {
        Cursor { index: &self.0, rest: self.0.entries() }
    }

    /// What a commit would have in a folder, which is `""` or ends in a slash. With `only_skipped`,
    /// what a sparse checkout has left out of it.
    pub(crate) fn children(&self, folder: &[u8], only_skipped: bool) -> Vec<(&[u8], Child)> {
        let counts = |it: &Entry| {
            !is_placeholder(it) && (!only_skipped || it.flags.contains(Flags::SKIP_WORKTREE))
        };
        let (mut rest, mut children) = (self.starting(folder), Vec::new());
        while let Some(first) = rest.first() {
            let path: &[u8] = first.path(&self.0);
            let below = &path[folder.len()..];
            let (name, child, length) = match memchr::memchr(b'/', below) {
                Some(end) if end + 1 == below.len() => (&below[..end], Child::Tree(first.id), 1),
                Some(end) => {
                    let inner = &path[..=folder.len() + end];
                    let length = rest.partition_point(|it| it.path(&self.0).starts_with(inner));
                    (&below[..end], Child::Folder, length)
                }
                None if first.mode.is_submodule() => (below, Child::Submodule(first.id), 1),
                None if first.mode == Mode::SYMLINK => (below, Child::Link(first.id), 1),
                None => (below, Child::File(first.id), 1),
            };
            let (entries, later) = rest.split_at(length);
            if entries.iter().any(counts) {
                children.push((name, child));
            }
            rest = later;
        }
        children
    }

    fn entry(&self, path: &str) -> Option<&Entry> {
        self.from(path.as_bytes()).first().filter(|it| it.path(&self.0) == path)
    }

    fn starting(&self, prefix: &[u8]) -> &[Entry] {
        let entries = self.from(prefix);
        &entries[..entries.partition_point(|it| it.path(&self.0).starts_with(prefix))]
    }

    fn from(&self, path: &[u8]) -> &[Entry] {
        let entries = self.0.entries();
        &entries[entries.partition_point(|it| **it.path(&self.0) < *path)..]
    }
}

/// Looks up paths in their order.
pub(crate) struct Cursor<'a> {
    index: &'a File,
    rest: &'a [Entry],
}

impl Cursor<'_> {
    /// The blob of a file on disk, if its metadata shows it to be as it was when it was staged.
    pub(crate) fn unchanged(&mut self, path: &str, full: &Utf8Path) -> Option<ObjectId> {
        let is_staged = |it: &&Entry| it.stage_raw() == 0 && !is_placeholder(it);
        let order = |it: &Entry| (**it.path(self.index)).cmp(path.as_bytes());
        let entry = seek(&mut self.rest, order).filter(is_staged)?;
        let metadata = gix_index::fs::Metadata::from_path_no_follow(full.as_std_path()).ok()?;
        let options = stat::Options { use_nsec: true, ..Default::default() };
        let is_as_staged = entry.stat.matches(&Stat::from_fs(&metadata).ok()?, options);
        (is_as_staged && !entry.stat.is_racy(self.index.timestamp(), options)).then_some(entry.id)
    }
}

/// Finds an item of a sorted slice, and leaves what follows it. It is most often the first.
pub(crate) fn seek<'a, T>(rest: &mut &'a [T], order: impl Fn(&T) -> Ordering) -> Option<&'a T> {
    if order(rest.first()?).is_lt() {
        *rest = &rest[rest.partition_point(|it| order(it).is_lt())..];
    }
    order(rest.first()?).is_eq().then(|| rest.split_off_first())?
}

/// `git add -N` makes an entry that a commit leaves out.
fn is_placeholder(entry: &Entry) -> bool {
    entry.flags.contains(Flags::INTENT_TO_ADD)
}
