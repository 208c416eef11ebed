//! Which commit wrote a text, on this branch or on one that is being brought into it.

use camino::Utf8Path;

use crate::{Fault, git};

pub struct Lineage<'a> {
    root: &'a Utf8Path,
    tips: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    id: String,
    /// The author's time in seconds, which a rebase keeps.
    pub time: i64,
}

impl<'a> Lineage<'a> {
    /// Outside a repository it knows no commit.
    pub fn open(root: &'a Utf8Path) -> Result<Lineage<'a>, Fault> {
        let names =
            git::top(root).map(|_| ["HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD"]);
        let tips = names.into_iter().flatten().filter_map(|it| git::commit(root, it).transpose());
        Ok(Lineage { root, tips: tips.collect::<Result<_, _>>()? })
    }

    /// The commits that changed how often a file holds a text, oldest first.
    pub fn writers(&self, path: &str, text: &str) -> Result<Vec<Commit>, Fault> {
        if self.tips.is_empty() {
            return Ok(Vec::new());
        }
        let search = format!("-S{text}");
        let mut args = vec!["--literal-pathspecs", "log", "--no-show-signature", "--format=%H %at"];
        args.extend(["--full-history", &search]);
        args.extend(self.tips.iter().map(String::as_str).chain(["--", path]));
        let commit = |line: &str| {
            let (id, time) = line.split_once(' ')?;
            Some(Commit { id: id.to_owned(), time: time.parse().ok()? })
        };
        Ok(git::text(self.root, &args)?.lines().rev().filter_map(commit).collect())
    }

    /// Whether `earlier` is `later` or one of its ancestors.
    pub fn leads_to(&self, earlier: &Commit, later: &Commit) -> Result<bool, Fault> {
        git::test(self.root, &["merge-base", "--is-ancestor", &earlier.id, &later.id])
    }
}
