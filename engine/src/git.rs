//! Runs the git binary. No query does: an answer never depends on git being there.

use std::io::Write;
use std::process::{Command, Stdio};

use camino::{Utf8Path, Utf8PathBuf};

use crate::Fault;

/// The standard output of a git command that has to succeed.
pub(crate) fn run(folder: &Utf8Path, args: &[&str], input: &[u8]) -> Result<Vec<u8>, Fault> {
    let cannot_run = |error| {
        Fault::new(format!("cannot run git: {error}"), "install git, and put it on the PATH")
    };
    let mut command = Command::new("git");
    command
        .current_dir(folder)
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().map_err(cannot_run)?;
    let stdin = child.stdin.take();
    // Git answers while it reads, so writing and reading in turn could block both sides.
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.map(|mut it| it.write_all(input)));
        child.wait_with_output()
    });
    match output.map_err(cannot_run)? {
        output if output.status.success() => Ok(output.stdout),
        output => {
            let complaint = String::from_utf8_lossy(&output.stderr);
            let message = format!("`git {}` failed: {}", args[0], complaint.trim());
            let remedy = match top(folder) {
                Some(_) => "mend what git reports, and try again",
                None => "run this inside a git checkout",
            };
            Err(Fault::new(message, remedy))
        }
    }
}

/// The output of a command as text, without its final line end.
pub fn text(folder: &Utf8Path, args: &[&str]) -> Result<String, Fault> {
    Ok(String::from_utf8_lossy(&run(folder, args, b"")?).trim_end_matches(['\r', '\n']).to_owned())
}

/// The top of the checkout around a folder, found without running git.
pub(crate) fn top(folder: &Utf8Path) -> Option<&Utf8Path> {
    folder.ancestors().find(|it| it.join(".git").exists())
}

/// Who git says is working here.
pub fn user_name(folder: &Utf8Path) -> Option<String> {
    text(folder, &["config", "user.name"]).ok().filter(|it| !it.trim().is_empty())
}

/// The file that git runs for a hook, from `folder` or absolute. It heeds `core.hooksPath`.
pub fn hook_path(folder: &Utf8Path, name: &str) -> Result<String, Fault> {
    Ok(format!("{}/{name}", text(folder, &["rev-parse", "--git-path", "hooks"])?))
}

/// A place of our own in git's folder for this worktree.
pub fn own_path(folder: &Utf8Path, name: &str) -> Result<Utf8PathBuf, Fault> {
    Ok(folder.join(text(folder, &["rev-parse", "--git-path", name])?))
}

/// The git folder that every worktree of a clone shares.
pub fn common_folder(folder: &Utf8Path) -> Result<Utf8PathBuf, Fault> {
    Ok(folder.join(text(folder, &["rev-parse", "--git-common-dir"])?))
}

/// The way from the top of the worktree to `folder`: empty, or with a final slash.
pub fn prefix(folder: &Utf8Path) -> Result<String, Fault> {
    text(folder, &["rev-parse", "--show-prefix"])
}

/// The bytes of each blob, all from one process.
pub(crate) fn blobs(folder: &Utf8Path, ids: &[&str]) -> Result<Vec<Vec<u8>>, Fault> {
    let request: String = ids.iter().flat_map(|id| [id, "\n"]).collect();
    let output = run(folder, &["cat-file", "--batch=%(objectsize)"], request.as_bytes())?;
    let mut rest = output.as_slice();
    let mut next = || {
        let (size, after) = rest.split_at(memchr::memchr(b'\n', rest)?);
        let (blob, after) =
            after[1..].split_at_checked(str::from_utf8(size).ok()?.parse().ok()?)?;
        rest = after.get(1..)?;
        Some(blob.to_vec())
    };
    let missing =
        |id| Fault::new(format!("git lacks the object {id}"), "fetch the whole of that revision");
    ids.iter().map(|id| next().ok_or_else(|| missing(id))).collect()
}

/// The `merge` attribute of each path, as `git check-attr` spells it. Empty outside a checkout.
pub fn merge_attributes(folder: &Utf8Path, paths: &[String]) -> Result<Vec<String>, Fault> {
    if top(folder).is_none() {
        return Ok(Vec::new());
    }
    let request: String = paths.iter().flat_map(|path| [path, "\0"]).collect();
    let output = run(folder, &["check-attr", "-z", "--stdin", "merge"], request.as_bytes())?;
    Ok(String::from_utf8_lossy(&output).split('\0').skip(2).step_by(3).map(str::to_owned).collect())
}
