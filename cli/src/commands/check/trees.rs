//! The flags of `check` that choose what is judged, and what it is compared with.

use camino::Utf8Path;
use headwater_engine::{Database, Fault, Tree, git};
use headwater_queries::check::Comparison;

#[derive(clap::Args)]
pub(super) struct Trees {
    /// Check what is staged, in place of the files on disk
    #[arg(long, conflicts_with_all = ["rev", "fix", "watch"])]
    staged: bool,
    /// Check a revision, in place of the files on disk
    #[arg(long, value_name = "REV", conflicts_with_all = ["fix", "watch"])]
    rev: Option<String>,
    /// Report only the findings that this revision does not have
    #[arg(long, value_name = "REV", conflicts_with_all = ["since", "watch"])]
    base: Vec<String>,
    /// Report only the findings that came after `--mark NAME`, or else after the last commit
    #[arg(long, value_name = "NAME", conflicts_with = "watch")]
    since: Option<String>,
}

impl Trees {
    /// What a commit gate judges unless it is told otherwise: the index, against its parents.
    pub(super) fn or_next_commit(self, root: &Utf8Path) -> Result<Trees, Fault> {
        if self.rev.is_some() || self.since.is_some() || !self.base.is_empty() {
            return Ok(self);
        }
        Ok(Trees { staged: true, base: git::parents_of_next_commit(root)?, ..self })
    }

    /// Whether what is judged is a commit, and not work in progress.
    pub(super) fn is_commit(&self) -> bool {
        self.staged || self.rev.is_some()
    }

    /// `None` for the disk.
    pub(super) fn judged(&self, root: &Utf8Path) -> Result<Option<Tree>, Fault> {
        match &self.rev {
            Some(revision) => Tree::revision(root, revision).map(Some),
            None => self.staged.then(|| Tree::index(root)).transpose(),
        }
    }

    pub(super) fn bases(&self, root: &Utf8Path) -> Result<Vec<Tree>, Fault> {
        self.base.iter().map(|it| Tree::revision(root, it)).collect()
    }

    pub(super) fn compare(
        &self,
        db: &mut Database,
        root: &Utf8Path,
    ) -> Result<Option<Comparison>, Fault> {
        let bases = match &self.since {
            Some(name) if let Some(marked) = Comparison::with_mark(db, name) => {
                return Ok(Some(marked));
            }
            Some(_) if git::top(root).is_some() => vec![Tree::revision(root, "HEAD")?],
            _ => self.bases(root)?,
        };
        (!bases.is_empty()).then(|| Comparison::with_trees(db, &bases)).transpose()
    }
}
