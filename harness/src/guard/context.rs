//! What every guard is given: the repository, the configuration and the base of the branch.

use std::env;

use headwater_engine::{Db, Fault, git};

use crate::config::{CONFIG_PATH, Config};

/// What the default branch may be called, in the order of trust.
const DEFAULT_BRANCHES: [&str; 5] =
    ["origin/HEAD", "origin/main", "origin/master", "refs/heads/main", "refs/heads/master"];

pub(super) struct Context<'a> {
    pub(super) db: &'a dyn Db,
    pub(super) config: &'a Config,
    pub(super) base: Option<&'a str>,
    /// Whether the running program has a verb, for the checks that a hazard names.
    pub(super) is_verb: fn(&str) -> bool,
}

impl Context<'_> {
    /// The merge base with `--base`, the configured `base` or the default branch. `None` before
    /// the first commit.
    pub(super) fn base_commit(&self) -> Result<Option<String>, Fault> {
        let Some(head) = self.commit("HEAD") else {
            // Outside a repository, this fails.
            return self.git(&["rev-parse", "--git-dir"]).map(|_| None);
        };
        let base = match self.base.or(self.config.base.as_deref()) {
            Some(name) => self.commit(name).ok_or_else(|| {
                Fault::new(
                    format!("the base `{name}` names no commit"),
                    "fetch it, or correct `--base` or the key `base`",
                )
            })?,
            None => self.default_branch()?,
        };
        // While a merge is being committed, what it brings in is already part of the branch.
        let merged = self.commit("MERGE_HEAD");
        let mut args = vec!["merge-base", &base, &head];
        args.extend(merged.as_deref());
        self.git(&args).map(Some).map_err(|_| {
            let remedy = "fetch the full history, as `git fetch --unshallow` does";
            Fault::new("HEAD shares no history with the base", remedy)
        })
    }

    /// Whether git runs us in a hook of a commit, which holds only what is staged.
    pub(super) fn is_committing(&self) -> bool {
        env::var_os("GIT_INDEX_FILE").is_some()
    }

    /// Each file that git takes for renamed since the merge base, by its path there and now.
    pub(super) fn renames(&self) -> Result<Vec<[String; 2]>, Fault> {
        let Some(base) = self.base_commit()? else { return Ok(Vec::new()) };
        let args =
            ["diff", "-z", "-M", "--name-status", "--diff-filter=R", "--relative", &base, "--"];
        let words: Vec<_> = self.git(&args)?.split_terminator('\0').map(str::to_owned).collect();
        Ok(words.as_chunks().0.iter().cloned().map(|[_, old, new]| [old, new]).collect())
    }

    /// The text of a file at the merge base, if it was there.
    pub(super) fn text_at_base(&self, path: &str) -> Result<Option<String>, Fault> {
        let Some(base) = self.base_commit()? else { return Ok(None) };
        let listed = self.git(&["--literal-pathspecs", "ls-tree", &base, "--", path])?;
        (!listed.is_empty()).then(|| self.text_at(&base, path)).transpose()
    }

    /// The text of a file that a commit has, without its last line end.
    pub(super) fn text_at(&self, commit: &str, path: &str) -> Result<String, Fault> {
        self.git(&["cat-file", "blob", &format!("{commit}:./{path}")])
    }

    fn default_branch(&self) -> Result<String, Fault> {
        if let Some(commit) = DEFAULT_BRANCHES.iter().find_map(|it| self.commit(it)) {
            return Ok(commit);
        }
        // A repository's only branch is its default, whatever it is called.
        let branches =
            self.git(&["for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes"])?;
        if branches.lines().count() == 1 && self.git(&["remote"])?.is_empty() {
            return Ok(branches);
        }
        let remedy = format!("pass `--base`, or set `base` in {CONFIG_PATH}");
        Err(Fault::new("no branch is known to be the default one", remedy))
    }

    fn commit(&self, name: &str) -> Option<String> {
        let name = format!("{name}^{{commit}}");
        self.git(&["rev-parse", "--verify", "--quiet", "--end-of-options", &name]).ok()
    }

    pub(super) fn git(&self, args: &[&str]) -> Result<String, Fault> {
        let root = self.db.root();
        // A hook in a linked worktree gets GIT_DIR alone, so git would take the root for the top.
        let lacks_top = env::var_os("GIT_DIR").is_some() && env::var_os("GIT_WORK_TREE").is_none();
        match root.ancestors().find(|it| lacks_top && it.join(".git").exists()) {
            Some(top) => git::text(root, &[&["--work-tree", top.as_str()], args].concat()),
            None => git::text(root, args),
        }
    }
}
