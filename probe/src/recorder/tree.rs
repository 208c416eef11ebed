//! The files of the repository as the run found them, and copies of some of them.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, io};

use camino::{Utf8Path, Utf8PathBuf};
use headwater_engine::files::{EntryKind, entry_kind, walk, walk_with_ignored};
use headwater_engine::{Database, Db, Digest, Fault, path};
use memchr::memmem;

use crate::config::covers;

/// A cache holds the text of files that an arm must not see. So does `.git`, which no walk lists.
const NEVER_COPIED: &str = ".headwater/cache";

pub(super) struct Tree {
    pub(super) root: Utf8PathBuf,
    pub(super) entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    File(Digest),
    /// Where a symbolic link leads in the end, from the root. Links that leave it are not listed.
    Link(String),
}

impl Tree {
    /// The repository's files, and the paths in `also` even if git ignores them. `root` is canonical.
    pub(super) fn read(root: &Utf8Path, also: &[String]) -> Result<Tree, Fault> {
        let db = Database::of_folder(root)?;
        let is_copied = |path: &str, _| !Utf8Path::new(path).ends_with(NEVER_COPIED);
        let mut found = walk(&db, "", is_copied);
        for path in also.iter().filter_map(|it| path::normalize(it).ok()) {
            found.extend(match entry_kind(&db, &path) {
                Some(EntryKind::Folder) => walk_with_ignored(&db, &path, is_copied),
                kind => Vec::from_iter(kind.map(|it| (path, it))),
            });
        }
        <dyn Db>::ensure_readable(&db)?;

        let mut entries = BTreeMap::new();
        for (name, kind) in found {
            let full = root.join(&name);
            if full.is_symlink() {
                let target = full.canonicalize_utf8().ok().and_then(|it| below(root, &it));
                entries.extend(target.map(|it| (name, Entry::Link(it))));
            } else if full.is_file() || kind == EntryKind::Folder {
                let bytes = fs::read(full).map_err(|error| unreadable(&name, &error))?;
                entries.insert(name, Entry::File(Digest::of(bytes)));
            }
        }
        Ok(Tree { root: root.to_owned(), entries })
    }

    /// One digest over all but the files in `except`.
    pub(super) fn digest(&self, except: &[&str]) -> Digest {
        let line = |(name, entry): (&String, &Entry)| match entry {
            Entry::File(digest) => format!("{name}\t{digest}\n"),
            Entry::Link(target) => format!("{name}\t{target}\n"),
        };
        let entries = self.entries.iter().filter(|(name, _)| !except.contains(&name.as_str()));
        Digest::of(entries.map(line).collect::<String>())
    }

    /// The digest of the file at `name`, or of the one that a link there leads to.
    pub(super) fn digest_of(&self, name: &str) -> Option<Digest> {
        match self.entries.get(&self.resolve(name))? {
            Entry::File(digest) => Some(*digest),
            Entry::Link(_) => None,
        }
    }

    /// The path without the symbolic links in it.
    pub(super) fn resolve(&self, name: &str) -> String {
        let real = self.root.join(name).canonicalize_utf8().ok();
        real.and_then(|it| below(&self.root, &it)).unwrap_or_else(|| name.to_owned())
    }

    /// For each group of names, the files that have one of them in their path or their bytes.
    pub(super) fn naming(&self, groups: &[Vec<String>]) -> Result<Vec<BTreeSet<String>>, Fault> {
        let mut found = vec![BTreeSet::new(); groups.len()];
        for (name, entry) in &self.entries {
            let bytes = match entry {
                Entry::File(digest) => self.bytes(name, *digest)?,
                Entry::Link(_) => Vec::new(),
            };
            for (names, found) in groups.iter().zip(&mut found) {
                if names.iter().any(|it| mentions(name.as_bytes(), it) || mentions(&bytes, it)) {
                    found.insert(name.clone());
                }
            }
        }
        Ok(found)
    }

    /// Copies what `keeps` accepts into an empty folder. A link comes along if its target does.
    pub(super) fn copy(&self, to: &Utf8Path, keeps: impl Fn(&str) -> bool) -> Result<Tree, Fault> {
        let mut entries = self.entries.clone();
        entries.retain(|name, _| keeps(name));
        let kept: Vec<_> = entries.keys().cloned().collect();
        entries.retain(|_, entry| match entry {
            Entry::File(_) => true,
            Entry::Link(target) => kept.iter().any(|it| covers(target, it)),
        });
        fs::create_dir_all(to).map_err(Fault::cannot("create", to))?;
        for (name, entry) in &entries {
            let copy = to.join(name);
            let folder = fs::create_dir_all(to.join(path::parent(name)));
            let written = match entry {
                Entry::File(digest) => {
                    let bytes = self.bytes(name, *digest)?;
                    folder.and_then(|()| {
                        fs::write(&copy, bytes)?;
                        fs::set_permissions(&copy, self.root.join(name).metadata()?.permissions())
                    })
                }
                // Always relative, or it would lead back to the repository.
                Entry::Link(target) => {
                    folder.and_then(|()| link(&path::relative(path::parent(name), target), &copy))
                }
            };
            written.map_err(Fault::cannot("write", &copy))?;
        }
        Ok(Tree { root: to.to_owned(), entries })
    }

    /// Every session has to start from the same bytes.
    fn bytes(&self, name: &str, digest: Digest) -> Result<Vec<u8>, Fault> {
        let bytes = fs::read(self.root.join(name)).ok().filter(|it| Digest::of(it) == digest);
        let remedy = "undo the change, and run the command again to go on";
        bytes.ok_or_else(|| Fault::new("the file changed during the run", remedy).in_file(name))
    }
}

/// `full` as a repository path.
pub(super) fn below(root: &Utf8Path, full: &Utf8Path) -> Option<String> {
    Some(full.strip_prefix(root).ok()?.iter().collect::<Vec<_>>().join("/"))
}

/// Whether `name` stands in the text, and not as a part of a longer name.
pub(super) fn mentions(text: &[u8], name: &str) -> bool {
    let goes_on = |rest: &[u8]| match rest {
        [b'-' | b'_', next, ..] | [next, ..] => next.is_ascii_alphanumeric(),
        [] => false,
    };
    memmem::find_iter(text, name).any(|at| {
        !text[..at].last().is_some_and(u8::is_ascii_alphanumeric)
            && !goes_on(&text[at + name.len()..])
    })
}

#[cfg(unix)]
fn link(target: &str, at: &Utf8Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, at)
}

/// As git checks a link out where there are none.
#[cfg(not(unix))]
fn link(target: &str, at: &Utf8Path) -> io::Result<()> {
    fs::write(at, target)
}

fn unreadable(name: &str, error: &dyn std::error::Error) -> Fault {
    Fault::new(format!("cannot read {name}: {error}"), "make it readable, or have git ignore it")
}
