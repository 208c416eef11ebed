//! The parents that the commit in the making will have, as a hook can tell them.

use std::env;
use std::process::Command;

use camino::Utf8Path;

use super::command::text;
use super::location::Location;
use crate::Fault;

/// As revisions. The first is `HEAD` even before there is a commit, unless `HEAD` is being amended.
pub fn parents_of_next_commit(folder: &Utf8Path) -> Result<Vec<String>, Fault> {
    if is_amending() {
        return Ok(text(folder, &["rev-parse", "HEAD^@"])?.lines().map(str::to_owned).collect());
    }
    let merge_head = Location::require(folder)?.git_dir.join("MERGE_HEAD");
    let merged: Vec<_> = match std::fs::read_to_string(&merge_head) {
        Ok(ids) => ids.lines().map(str::to_owned).collect(),
        // `git merge` runs `pre-merge-commit` before it writes that file, and exports the ids.
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            let id = |(name, _): (std::ffi::OsString, _)| {
                Some(name.to_str()?.strip_prefix("GITHEAD_")?.to_owned())
            };
            env::vars_os().filter_map(id).collect()
        }
        Err(error) => return Err(Fault::cannot("read", &merge_head)(error)),
    };
    Ok(["HEAD".to_owned()].into_iter().chain(merged).collect())
}

/// Git tells a `pre-commit` hook nothing of `--amend`, so this reads git's own command line.
fn is_amending() -> bool {
    const DEEPEST_HOOK_MANAGER: usize = 12;
    // Git sets this for the hooks of a commit.
    if env::var_os("GIT_INDEX_FILE").is_none() {
        return false;
    }
    let ancestors = std::iter::successors(process(std::process::id()), |it| process(it.parent));
    let mut ancestors = ancestors.take(DEEPEST_HOOK_MANAGER);
    let is_git = |it: &String| Utf8Path::new(it).file_stem() == Some("git");
    ancestors.find(|it| it.args.first().is_some_and(is_git)).is_some_and(|it| has_amend(&it.args))
}

fn has_amend(args: &[String]) -> bool {
    let options = args.iter().take_while(|it| *it != "--").collect::<Vec<_>>();
    // Git takes any prefix of an option that no other has.
    let is_amend = |it: &str| it.len() >= "--am".len() && "--amend".starts_with(it);
    options.windows(2).any(|pair| is_amend(pair[1]) && !matches!(&**pair[0], "-m" | "--message"))
}

struct Process {
    parent: u32,
    args: Vec<String>,
}

fn process(id: u32) -> Option<Process> {
    if cfg!(target_os = "linux") {
        let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
        let parent = status.lines().find_map(|it| it.strip_prefix("PPid:"))?.trim().parse().ok()?;
        let args = std::fs::read(format!("/proc/{id}/cmdline")).ok()?;
        let args = String::from_utf8_lossy(&args).split('\0').map(str::to_owned).collect();
        return Some(Process { parent, args });
    }
    let ps = Command::new("ps").args(["-ww", "-o", "ppid=,args=", "-p", &id.to_string()]).output();
    let line = String::from_utf8(ps.ok()?.stdout).ok()?;
    let mut words = line.split_whitespace();
    Some(Process { parent: words.next()?.parse().ok()?, args: words.map(str::to_owned).collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_option_amends() {
        let amends = |args: &[&str]| has_amend(&Vec::from_iter(args.iter().map(|&it| it.into())));
        assert!(amends(&["git", "commit", "-q", "--amend"]));
        assert!(amends(&["git", "commit", "--amen"]));
        assert!(!amends(&["git", "commit", "-m", "--amend"]));
        assert!(!amends(&["git", "commit", "-m", "explain --amend"]));
        assert!(!amends(&["git", "commit", "--", "--amend"]));
    }
}
