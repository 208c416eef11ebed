//! The files of a working tree: those that git tracks, or would.

use std::collections::BTreeSet;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use headwater_engine::{Fault, git};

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
        let top = Utf8PathBuf::from(git::text(root, &["rev-parse", "--show-toplevel"])?);
        let top = top.canonicalize_utf8().map_err(Fault::cannot("open", &top))?;
        let mut tree = Tree { top, prefix: git::prefix(root)?, files: BTreeSet::new() };
        tree.add_checkout("")?;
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
            tree.add_all(path)?;
        }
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

    /// Whether there is an entry here that no link leads to. The index may know of others.
    fn holds(&self, path: &str) -> bool {
        let mut folders = Utf8Path::new(path).ancestors().skip(1);
        self.top.join(path).symlink_metadata().is_ok()
            && folders.all(|it| !self.top.join(it).is_symlink())
    }

    fn add_checkout(&mut self, folder: &str) -> Result<(), Fault> {
        let args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
        for name in git::text(&self.top.join(folder), &args)?.split_terminator('\0') {
            let path = format!("{folder}{}", name.trim_end_matches('/'));
            let full = self.top.join(&path);
            if !self.holds(&path) {
                continue;
            } else if full.is_symlink() || full.is_file() {
                self.files.insert(path);
            } else if full.join(".git").exists() {
                self.add_checkout(&format!("{path}/"))?;
            }
        }
        Ok(())
    }

    fn add_all(&mut self, path: String) -> Result<(), Fault> {
        let full = self.top.join(&path);
        if full.is_symlink() || full.is_file() {
            self.files.insert(path);
        } else if full.is_dir() {
            for entry in full.read_dir_utf8().map_err(Fault::cannot("list", &full))? {
                let entry = entry.map_err(Fault::cannot("list", &full))?;
                if entry.file_name() != ".git" {
                    self.add_all(format!("{path}/{}", entry.file_name()))?;
                }
            }
        }
        Ok(())
    }
}
