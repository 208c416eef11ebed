//! The files of git's index or of a revision, read from git's objects one folder at a time.

use std::sync::{Arc, OnceLock};

use camino::{Utf8Path, Utf8PathBuf};
use gix_object::Kind;

use super::content::{Content, Unreadable};
use super::disk;
use super::listing::{EntryKind, Listing};
use crate::git::{Child, ObjectId, Repository, seek};
use crate::snapshot::{Address, Snapshot};
use crate::{Fault, path};

/// As many as Linux follows before it takes them for a loop.
const MOST_LINKS: usize = 40;

/// One folder. Those below it are read when a path first leads there.
pub(super) struct Stored {
    repository: Arc<Repository>,
    /// From the top of that repository, which may be a submodule.
    path: String,
    origin: Origin,
    /// Sorted by name.
    nodes: OnceLock<Result<Nodes, Fault>>,
}

type Nodes = Vec<(Box<str>, Node)>;

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Index,
    /// What a sparse checkout has left out of the index.
    Skipped,
    Tree(ObjectId),
}

enum Node {
    File(ObjectId),
    Link(ObjectId),
    Folder(Box<Stored>),
    /// Its commit, and its top folder if this clone has that commit.
    Submodule(ObjectId, OnceLock<Result<Option<Box<Stored>>, Fault>>),
    /// Its name is not Unicode.
    Special,
}

/// Where a path leads, with symbolic links followed.
pub(super) enum Place<'a> {
    Blob(Blob<'a>),
    Folder(&'a Stored),
    /// A link leads out of the repository, where a checkout would find this.
    Disk(Utf8PathBuf),
    /// To or into a submodule that this clone lacks.
    Unavailable,
    Nowhere,
}

pub(super) struct Blob<'a> {
    folder: &'a Stored,
    name: &'a str,
    id: ObjectId,
}

impl Stored {
    pub(super) fn top(repository: Arc<Repository>, origin: Origin) -> Stored {
        Stored { repository, path: String::new(), origin, nodes: OnceLock::new() }
    }

    /// Follows a path from the top. It may have `..` in it.
    pub(super) fn find(&self, path: &str, cache: Option<&Snapshot>) -> Result<Place<'_>, Fault> {
        self.follow(path, cache, 0)
    }

    fn follow(
        &self,
        path: &str,
        cache: Option<&Snapshot>,
        links: usize,
    ) -> Result<Place<'_>, Fault> {
        let (mut here, mut rest) = (self, path);
        while !rest.is_empty() {
            let walked = &path[..path.len() - rest.len()];
            let (name, after) = rest.split_once('/').unwrap_or((rest, ""));
            rest = after;
            match name {
                "" | "." => continue,
                ".." if std::ptr::eq(here, self) => {
                    return Ok(Place::Disk(self.repository.top().join("..").join(rest)));
                }
                // What was walked has no link in it, since each one starts the walk again.
                ".." => {
                    let above = path::normalize(&format!("./{walked}..")).unwrap_or_default();
                    return self.follow(&format!("{above}/{rest}"), cache, links);
                }
                _ => {}
            }
            match here.node(name, cache)? {
                Some((_, Node::Folder(folder))) => here = folder,
                Some((name, Node::Submodule(commit, top))) => {
                    match top.get_or_init(|| here.submodule(name, *commit)) {
                        Ok(Some(top)) => here = top,
                        Ok(None) => return Ok(Place::Unavailable),
                        Err(fault) => return Err(fault.clone()),
                    }
                }
                Some((name, &Node::File(id))) if rest.is_empty() => {
                    return Ok(Place::Blob(Blob { folder: here, name, id }));
                }
                Some((_, &Node::Link(id))) if links < MOST_LINKS => {
                    let target = here.object(id, Kind::Blob, cache)?;
                    let target = String::from_utf8_lossy(&target);
                    let next = format!("{}/{rest}", target.trim_end_matches('/'));
                    let next = Utf8Path::new(next.trim_end_matches('/'));
                    return match next.strip_prefix(self.repository.top()) {
                        Ok(inside) => self.follow(inside.as_str(), cache, links + 1),
                        Err(_) if next.has_root() => Ok(Place::Disk(next.to_owned())),
                        Err(_) => self.follow(&format!("{walked}{next}"), cache, links + 1),
                    };
                }
                _ => return Ok(Place::Nowhere),
            }
        }
        Ok(Place::Folder(here))
    }

    /// What the folder at a path holds. `root` is where the paths in the answer start.
    pub(super) fn list(
        &self,
        root: &Utf8Path,
        folder: &str,
        cache: Option<&Snapshot>,
    ) -> Result<Listing, Fault> {
        let mut listing = Listing::default();
        let nodes = match self.find(folder, cache)? {
            Place::Folder(folder) => folder.nodes(cache)?,
            Place::Disk(full) => return Ok(disk::list(root, &full)),
            Place::Unavailable => return Ok(Listing { is_unavailable: true, ..listing }),
            Place::Blob(_) | Place::Nowhere => return Ok(listing),
        };
        for (name, node) in nodes {
            let kind = match node {
                Node::File(_) => EntryKind::File,
                Node::Folder(_) | Node::Submodule(..) => EntryKind::Folder,
                Node::Special => EntryKind::Special,
                Node::Link(_) => {
                    let (kind, target) = match self.find(&path::join(folder, name), cache)? {
                        Place::Blob(it) => (EntryKind::LinkToFile, Some(it.full_path())),
                        Place::Folder(it) => (EntryKind::LinkToFolder, Some(it.full_path())),
                        Place::Disk(full) => (disk::kind_of_link_to(full.as_std_path()), None),
                        Place::Unavailable | Place::Nowhere => (EntryKind::DanglingLink, None),
                    };
                    let below = target.as_ref().and_then(|it| it.strip_prefix(root).ok());
                    let below = below.map(|it| it.iter().collect::<Vec<_>>().join("/"));
                    listing.link_targets.extend(below.map(|it| (name.clone(), it)));
                    kind
                }
            };
            listing.entries.push((name.clone(), kind));
        }
        Ok(listing)
    }

    /// For some sorted names in a folder, the id of a file, of a link itself, or of a submodule's commit.
    pub(super) fn ids<'a>(
        &self,
        folder: &str,
        names: impl Iterator<Item = &'a str>,
        cache: Option<&Snapshot>,
    ) -> Result<Vec<Option<ObjectId>>, Fault> {
        let mut nodes: &[_] = match self.find(folder, cache)? {
            Place::Folder(folder) => folder.nodes(cache)?,
            _ => &[],
        };
        let id = |name| match seek(&mut nodes, |it| (*it.0).cmp(name))?.1 {
            Node::File(id) | Node::Link(id) | Node::Submodule(id, _) => Some(id),
            Node::Folder(_) | Node::Special => None,
        };
        Ok(names.map(id).collect())
    }

    fn full_path(&self) -> Utf8PathBuf {
        self.repository.top().join(&self.path)
    }

    fn node(&self, name: &str, cache: Option<&Snapshot>) -> Result<Option<(&str, &Node)>, Fault> {
        let nodes = self.nodes(cache)?;
        let at = nodes.binary_search_by(|(it, _)| (**it).cmp(name)).ok();
        Ok(at.map(|at| (&*nodes[at].0, &nodes[at].1)))
    }

    fn nodes(&self, cache: Option<&Snapshot>) -> Result<&Nodes, Fault> {
        let nodes = self.nodes.get_or_init(|| self.read(cache));
        nodes.as_ref().map_err(Fault::clone)
    }

    fn read(&self, cache: Option<&Snapshot>) -> Result<Nodes, Fault> {
        let tree;
        let children = match self.origin {
            Origin::Index | Origin::Skipped => {
                let only_skipped = matches!(self.origin, Origin::Skipped);
                self.repository
                    .index()?
                    .children(path::join(&self.path, "").as_bytes(), only_skipped)
            }
            Origin::Tree(id) => {
                tree = self.object(id, Kind::Tree, cache)?;
                self.repository.children(&tree)?
            }
        };
        let mut nodes: Nodes = children.into_iter().map(|it| self.node_of(it.0, it.1)).collect();
        // Git sorts a folder as if its name ended in a slash.
        nodes.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(nodes)
    }

    fn submodule(&self, name: &str, commit: ObjectId) -> Result<Option<Box<Stored>>, Fault> {
        let Some(nested) = self.repository.nested(&path::join(&self.path, name))? else {
            return Ok(None);
        };
        Ok(nested.tree_of(commit)?.map(|id| Box::new(Stored::top(nested, Origin::Tree(id)))))
    }

    fn node_of(&self, name: &[u8], child: Child) -> (Box<str>, Node) {
        let Ok(name) = str::from_utf8(name) else {
            return (String::from_utf8_lossy(name).into(), Node::Special);
        };
        let folder = |origin| {
            let (repository, path) = (Arc::clone(&self.repository), path::join(&self.path, name));
            Node::Folder(Box::new(Stored { repository, path, origin, nodes: OnceLock::new() }))
        };
        let node = match child {
            Child::File(id) => Node::File(id),
            Child::Link(id) => Node::Link(id),
            Child::Submodule(id) => Node::Submodule(id, OnceLock::new()),
            Child::Tree(id) => folder(Origin::Tree(id)),
            Child::Folder => folder(self.origin),
        };
        (name.into(), node)
    }

    /// A tree or a link. They are small and many, so opening and inflating each would add up.
    fn object(&self, id: ObjectId, kind: Kind, cache: Option<&Snapshot>) -> Result<Vec<u8>, Fault> {
        let address = Address::of_object(id.as_slice(), "bytes");
        if let Some(bytes) = cache.and_then(|it| it.get(address)) {
            return Ok(bytes);
        }
        let bytes = self.repository.object(id, kind)?;
        cache.and_then(|it| it.put(address, &bytes));
        Ok(bytes)
    }
}

impl Blob<'_> {
    /// Reads the blob only if the snapshot does not know its hashes.
    pub(super) fn observe(&self, cache: Option<&Snapshot>) -> Result<Content, Fault> {
        let address = Address::of_object(self.id.as_slice(), "hashes");
        if let Some(hashes) = cache.and_then(|it| it.get(address)) {
            return Ok(Content::unread(hashes, 0));
        }
        let content = self.content(path::is_markdown(self.name))?;
        cache.zip(content.hashes).and_then(|(cache, hashes)| cache.put(address, &hashes));
        Ok(content)
    }

    pub(super) fn content(&self, keeps_text: bool) -> Result<Content, Fault> {
        let content = |it: Vec<u8>| Content::of_bytes(it, keeps_text);
        Ok(self.bytes()?.map_or_else(Content::unreadable, content))
    }

    pub(super) fn bytes(&self) -> Result<Result<Vec<u8>, Unreadable>, Fault> {
        let (repository, path) =
            (&self.folder.repository, path::join(&self.folder.path, self.name));
        // A hook must not download what the user chose to leave out.
        if repository.is_sparse() && repository.index()?.skips(&path) {
            return Ok(repository.local_object(self.id)?.ok_or(Unreadable::NotFetched));
        }
        repository.object(self.id, Kind::Blob).map(Ok)
    }

    fn full_path(&self) -> Utf8PathBuf {
        self.folder.full_path().join(self.name)
    }
}
