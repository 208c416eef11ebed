//! What every guard is given: the repository, the configuration and the base of the branch.

use std::cell::OnceCell;
use std::env;

use headwater_engine::{Database, Db, Fault, Source, Tree, git};

use crate::config::{CONFIG_PATH, Config};

/// What the default branch may be called, in the order of trust.
const DEFAULT_BRANCHES: [&str; 5] =
    ["origin/HEAD", "origin/main", "origin/master", "refs/heads/main", "refs/heads/master"];

pub(super) struct Context<'a> {
    pub(super) db: &'a dyn Db,
    pub(super) config: &'a Config,
    /// Whether the running program has a verb, for the checks that a hazard names.
    pub(super) is_verb: fn(&str) -> bool,
    base: Option<&'a str>,
    at_base: OnceCell<Result<Database, Fault>>,
    staged: OnceCell<Result<Database, Fault>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(
        db: &'a dyn Db,
        config: &'a Config,
        base: Option<&'a str>,
        is_verb: fn(&str) -> bool,
    ) -> Context<'a> {
        Context { db, config, is_verb, base, at_base: OnceCell::new(), staged: OnceCell::new() }
    }

    /// The files at the merge base. Before the first commit there are none.
    pub(super) fn at_base(&self) -> Result<&dyn Db, Fault> {
        let open = || {
            let commit = self.base_commit()?;
            Ok(self.db.beside(Tree::revision(self.db.root(), commit.as_deref().unwrap_or("HEAD"))?))
        };
        Ok(self.at_base.get_or_init(open).as_ref().map_err(Fault::clone)?)
    }

    /// The files as they are staged.
    pub(super) fn staged(&self) -> Result<&dyn Db, Fault> {
        let open = || Ok(self.db.beside(Tree::index(self.db.root())?));
        Ok(self.staged.get_or_init(open).as_ref().map_err(Fault::clone)?)
    }

    /// Whether git runs us in a hook of a commit, which holds only what is staged.
    pub(super) fn is_committing(&self) -> bool {
        env::var_os("GIT_INDEX_FILE").is_some()
    }

    /// The merge base with `--base`, the configured `base` or the default branch. `None` before
    /// the first commit.
    pub(super) fn base_commit(&self) -> Result<Option<String>, Fault> {
        let root = self.db.root();
        let Some(head) = git::commit(root, "HEAD")? else { return Ok(None) };
        let base = match self.base.or(self.config.base.as_deref()) {
            Some(name) => git::commit(root, name)?.ok_or_else(|| {
                Fault::new(
                    format!("the base `{name}` names no commit"),
                    "fetch it, or correct `--base` or the key `base`",
                )
            })?,
            None => self.default_branch()?,
        };
        // While a merge is being committed, what it brings in is already part of the branch.
        let merged = git::parents_of_next_commit(root)?;
        let mut args = vec!["merge-base", &base, &head];
        args.extend(merged.iter().skip(1).map(String::as_str));
        let remedy = "fetch the full history, as `git fetch --unshallow` does";
        let unrelated = || Fault::new("HEAD shares no history with the base", remedy);
        git::text_if_any(root, &args)?.ok_or_else(unrelated).map(Some)
    }

    /// A local default branch that is ahead has landed work of its own, which is no other branch's.
    fn or_local(&self, remote: String) -> Result<String, Fault> {
        let root = self.db.root();
        let current = git::text_if_any(root, &["symbolic-ref", "-q", "HEAD"])?;
        for name in DEFAULT_BRANCHES.iter().filter(|it| it.starts_with("refs/heads/")) {
            if let Some(local) =
                git::commit(root, name)?.filter(|_| current.as_deref() != Some(name))
                && git::test(root, &["merge-base", "--is-ancestor", &remote, &local])?
            {
                return Ok(local);
            }
        }
        Ok(remote)
    }

    /// Whether what is being committed joins two lines of work, as a merge or a squash.
    pub(super) fn is_merging(&self) -> Result<bool, Fault> {
        let root = self.db.root();
        Ok(git::parents_of_next_commit(root)?.len() > 1
            || git::own_path(root, "SQUASH_MSG")?.exists())
    }

    fn default_branch(&self) -> Result<String, Fault> {
        let root = self.db.root();
        if let Some(commit) =
            DEFAULT_BRANCHES.iter().find_map(|it| git::commit(root, it).transpose())
        {
            return self.or_local(commit?);
        }
        // A repository's only branch is its default, whatever it is called.
        let branches = git::text(
            root,
            &["for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes"],
        )?;
        if branches.lines().count() == 1 && git::text(root, &["remote"])?.is_empty() {
            return Ok(branches);
        }
        let remedy = format!("pass `--base`, or set `base` in {CONFIG_PATH}");
        Err(Fault::new("no branch is known to be the default one", remedy))
    }
}

/// The text of a file in a tree, if it has one there.
pub(super) fn text_in<'db>(db: &'db dyn Db, path: &str) -> Result<Option<&'db str>, Fault> {
    let text = Source::at(db, path).text(db).ok();
    db.ensure_readable().map(|()| text)
}
