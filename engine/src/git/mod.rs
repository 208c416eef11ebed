//! All that Headwater asks of git.
//!
//! The index, the objects, `HEAD` and the configuration are read in this process, since every hook
//! needs them. Other revisions, history and every write go to the git binary, which alone knows
//! each way to store a ref or to fetch what a partial clone lacks.

#![expect(clippy::disallowed_methods, reason = "this is where git's files are read")]

mod command;
mod config;
mod index;
mod location;
mod parents;
mod repository;

use camino::{Utf8Path, Utf8PathBuf};

use command::command;
pub use command::{LOCAL_VARIABLES, commit, run, scratch_command, test, text, text_if_any};
pub(crate) use gix_hash::ObjectId;
pub(crate) use index::{Child, Index, seek};
pub use parents::parents_of_next_commit;
pub(crate) use repository::Repository;

use crate::Fault;
use location::Location;

/// The top of the checkout around a folder, found without running git.
pub fn top(folder: &Utf8Path) -> Option<Utf8PathBuf> {
    Location::around(folder).map(|it| it.top)
}

/// Whether a folder is in a repository whose `HEAD` is a commit.
pub fn has_history(folder: &Utf8Path) -> Result<bool, Fault> {
    Ok(top(folder).is_some() && commit(folder, "HEAD")?.is_some())
}

/// Who git says is working here.
pub fn user_name(folder: &Utf8Path) -> Result<Option<String>, Fault> {
    Ok(text_if_any(folder, &["config", "user.name"])?.filter(|it| !it.trim().is_empty()))
}

/// The file that git runs for a hook, from `folder` or absolute. It heeds `core.hooksPath`.
pub fn hook_path(folder: &Utf8Path, name: &str) -> Result<String, Fault> {
    Ok(format!("{}/{name}", text(folder, &["rev-parse", "--git-path", "hooks"])?))
}

/// A place of our own in git's folder for this worktree.
pub fn own_path(folder: &Utf8Path, name: &str) -> Result<Utf8PathBuf, Fault> {
    Ok(Location::require(folder)?.git_dir.join(name))
}

/// The git folder that every worktree of a clone shares.
pub fn common_folder(folder: &Utf8Path) -> Result<Utf8PathBuf, Fault> {
    Ok(Location::require(folder)?.common_dir)
}

/// The way from the top of the worktree to `folder`: empty, or with a final slash.
pub fn prefix(folder: &Utf8Path) -> Result<String, Fault> {
    Ok(Location::require(folder)?.prefix_of(folder))
}

/// Where `HEAD` left the default branch. `None` if there is none, or a shallow clone hides it.
pub fn fork_point(folder: &Utf8Path) -> Result<Option<String>, Fault> {
    const DEFAULT_BRANCHES: [&str; 5] = [
        "refs/remotes/origin/HEAD",
        "refs/remotes/origin/main",
        "refs/remotes/origin/master",
        "refs/heads/main",
        "refs/heads/master",
    ];
    let refs =
        text(folder, &[&["for-each-ref", "--format=%(refname)"][..], &DEFAULT_BRANCHES].concat())?;
    let Some(branch) = DEFAULT_BRANCHES.iter().find(|it| refs.lines().any(|line| line == **it))
    else {
        return Ok(None);
    };
    // On an orphan branch, `HEAD` is no commit yet.
    text_if_any(folder, &["merge-base", "HEAD", branch])
        .or_else(|fault| commit(folder, "HEAD")?.map_or(Ok(None), |_| Err(fault)))
}

/// The commits of the main line, newest first, each with its subject.
pub fn first_parents(folder: &Utf8Path) -> Result<Vec<(String, String)>, Fault> {
    let log = [
        "log",
        "--no-show-signature",
        "--first-parent",
        "--format=%H %s",
        "--ignore-missing",
        "HEAD",
    ];
    let commit = |line: &str| {
        line.split_once(' ').map_or((line.to_owned(), String::new()), |(id, subject)| {
            (id.to_owned(), subject.to_owned())
        })
    };
    Ok(text(folder, &log)?.lines().map(commit).collect())
}

/// The renames in the latest commits that touched some paths, newest first. No object is fetched.
pub(crate) fn renames(
    folder: &Utf8Path,
    paths: &[String],
    commits: usize,
) -> Result<Vec<(String, String)>, Fault> {
    let mut git = command(folder);
    git.env("GIT_NO_LAZY_FETCH", "1").args(["--literal-pathspecs", "log", "--no-show-signature"]);
    git.args([
        "--first-parent",
        "-m",
        "--full-diff",
        "--relative",
        "--find-renames",
        "--diff-filter=R",
    ]);
    git.args(["--name-status", "-z", "--format=", "--ignore-missing", "HEAD"]);
    let output = run(git.arg(format!("^HEAD~{commits}")).arg("--").args(paths), b"")?;
    let output = String::from_utf8_lossy(&output);
    let fields: Vec<_> = output.split('\0').filter(|it| !it.trim().is_empty()).collect();
    Ok(fields.as_chunks().0.iter().map(|&[_, old, new]| (old.to_owned(), new.to_owned())).collect())
}

/// The `merge` attribute of each path, as `git check-attr` spells it. Empty outside a checkout.
pub fn merge_attributes(folder: &Utf8Path, paths: &[String]) -> Result<Vec<String>, Fault> {
    if top(folder).is_none() {
        return Ok(Vec::new());
    }
    let request: String = paths.iter().flat_map(|path| [path, "\0"]).collect();
    let mut git = command(folder);
    let output = run(git.args(["check-attr", "-z", "--stdin", "merge"]), request.as_bytes())?;
    Ok(String::from_utf8_lossy(&output).split('\0').skip(2).step_by(3).map(str::to_owned).collect())
}
