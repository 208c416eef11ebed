//! The files of a working tree: those that git tracks, or would.

use std::collections::BTreeSet;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use headwater_engine::files::{EntryKind, entry_kind, walk, walk_with_ignored};
use headwater_engine::{Database, Db, Fault, git};

use crate::config::CONFIG_PATH;

pub(super) struct Tree {
    /// The top of the checkout, with links resolved.
    pub(super) top: Utf8PathBuf,
    /// The way from there to the governed folder: empty, or with a final slash.
    pub(super) prefix: String,
    /// Regular files and symbolic links, from the top. None lies behind a link.
    pub(super) files: BTreeSet<String>,
}

impl Tree {
    /// `ignored` names files and folders to take as well, from `root`.
    pub(super) fn list(root: &Utf8Path, ignored: &[String]) -> Result<Tree, Fault> {
        let (prefix, top) = (git::prefix(root)?, git::top(root).unwrap_or_default());
        let top = top.canonicalize_utf8().map_err(Fault::cannot("open", &top))?;
        let mut tree = Tree { top, prefix, files: BTreeSet::new() };
        let db = Database::of_folder(&tree.top)?;
        let mut found = walk(&db, "", |_, _| true);
        for name in ignored {
            let name = name.trim_start_matches("./").trim_end_matches('/');
            let path = format!("{}{name}", tree.prefix);
            let is_plain = |it| matches!(it, Utf8Component::Normal(name) if name != ".git");
            if !(Utf8Path::new(name).components().all(is_plain) && tree.holds(&path)) {
                let message = format!("`copy` names `{name}`, which is not in the repository");
                return Err(
                    Fault::new(message, "install it, or take it off the list").in_file(CONFIG_PATH)
                );
            }
            found.extend(match entry_kind(&db, &path) {
                Some(EntryKind::Folder) => walk_with_ignored(&db, &path, |_, _| true),
                kind => Vec::from_iter(kind.map(|it| (path, it))),
            });
        }
        <dyn Db>::ensure_readable(&db)?;
        let is_copied =
            |kind| !matches!(kind, EntryKind::Folder | EntryKind::Special | EntryKind::Unavailable);
        let found = found.into_iter().filter(|(path, kind)| is_copied(*kind) && tree.holds(path));
        tree.files = found.map(|(path, _)| path).collect();
        Ok(tree)
    }

    pub(super) fn root(&self) -> Utf8PathBuf {
        self.top.join(&self.prefix)
    }

    /// The listed file that a path from the root leads to, with links followed.
    pub(super) fn resolve(&self, name: &str) -> Option<String> {
        let full = self.root().join(name).canonicalize_utf8().ok()?;
        let path = full.strip_prefix(&self.top).ok()?.iter().collect::<Vec<_>>().join("/");
        self.files.contains(&path).then_some(path)
    }

    /// Whether there is an entry here that no link leads to. A sparse checkout knows of others.
    fn holds(&self, path: &str) -> bool {
        let mut folders = Utf8Path::new(path).ancestors().skip(1);
        self.top.join(path).symlink_metadata().is_ok()
            && folders.all(|it| !self.top.join(it).is_symlink())
    }
}
