//! What git can tell of the files behind a stamp. No query may ask this.

use std::cell::OnceCell;

use crate::changes::{Changes, changes_matching};
use crate::{Database, Db, Fault, Tree, git};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum History {
    /// The commit that wrote the stamp, and the files that differ from it now.
    Since {
        commit: String,
        files: Changes,
    },
    Uncommitted,
    /// The stamp is as old as the first commit of a shallow clone, or older.
    Shallow,
    /// There is no repository, or no commit yet.
    Unavailable,
}

/// The commits that changed one document, with the lines that each added.
pub struct DocumentLog {
    /// Oldest first. `None` where there is no history.
    commits: Option<Vec<Commit>>,
}

struct Commit {
    id: String,
    /// It is the first of a shallow clone, and so seems to add everything.
    is_cut_off: bool,
    added: String,
    files: OnceCell<Result<Database, Fault>>,
}

impl DocumentLog {
    /// One run of git serves all of a document's stamps.
    pub fn read(db: &dyn Db, document: &str) -> Result<DocumentLog, Fault> {
        let root = db.root();
        if git::top(root).is_none() || git::commit(root, "HEAD")?.is_none() {
            return Ok(DocumentLog { commits: None });
        }
        let is_shallow = git::text(root, &["rev-parse", "--is-shallow-repository"])? == "true";
        let args = [
            &["--literal-pathspecs", "log", "--no-show-signature", "--format=%x00%h %p"][..],
            &["--no-color", "--no-ext-diff", "--no-textconv", "--text", "--unified=0"],
            // Git shows no diff of a merge unless it is asked to.
            &["--root", "--follow", "--topo-order", "-m", "--patch", "--", document],
        ];
        let log = git::text(root, &args.concat())?;
        let commit = |entry: &str| {
            let (header, patch) = entry.split_once('\n')?;
            let (id, parents) = header.split_once(' ')?;
            let added = patch.lines().filter(|it| it.starts_with('+')).collect();
            let is_cut_off = is_shallow && parents.is_empty();
            Some(Commit { id: id.to_owned(), is_cut_off, added, files: OnceCell::new() })
        };
        Ok(DocumentLog { commits: Some(log.rsplit('\0').filter_map(commit).collect()) })
    }

    /// How the files that match `patterns` have changed since `stamp` was committed.
    pub fn since(&self, db: &dyn Db, stamp: &str, patterns: &[String]) -> Result<History, Fault> {
        let Some(commits) = &self.commits else { return Ok(History::Unavailable) };
        // The oldest commit wrote it. Later ones may only have copied or restored it.
        match commits.iter().find(|it| it.added.contains(stamp.trim())) {
            None => Ok(History::Uncommitted),
            Some(Commit { is_cut_off: true, .. }) => Ok(History::Shallow),
            Some(Commit { id, files, .. }) => {
                let open = || Tree::revision(db.root(), id).map(|it| db.beside(it));
                let then = files.get_or_init(open).as_ref().map_err(Fault::clone)?;
                Ok(History::Since {
                    commit: id.clone(),
                    files: changes_matching(then, db, patterns)?,
                })
            }
        }
    }
}
