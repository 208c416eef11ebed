//! Holds a branch to the paths that the parent claimed for it.

use headwater_engine::{Database, Fault, Options, Tree, git, path};
use headwater_queries::generate::rebuilt_by;
use jiff::civil::Date;

use super::{Issue, Run, Settings};
use crate::areas::is_record;

impl Run {
    /// Says which files the built commit changes outside the issue's claims, if any. Derived files
    /// and the harness's records need no claim, and an issue without claims is not checked.
    pub fn trespass(&self, issue: &Issue, settings: &Settings) -> Result<Option<String>, Fault> {
        let Some(commit) = issue.commit.as_ref().filter(|_| !issue.claims.is_empty()) else {
            return Ok(None);
        };
        let mut trunk = settings.trunk.clone();
        // A builder starts from the remote's trunk if that is ahead.
        let remote = format!("origin/{trunk}");
        if git::commit(self.checkout(), &remote)?.is_some()
            && git::test(self.checkout(), &["merge-base", "--is-ancestor", &trunk, &remote])?
        {
            trunk = remote;
        }
        let diff = [
            "diff",
            "-z",
            "--name-only",
            "--no-renames",
            "--relative",
            &format!("{trunk}...{commit}"),
        ];
        let changed = git::text(self.checkout(), &diff)?;
        let is_claimed =
            |file: &str| issue.claims.iter().any(|it| it == file || path::is_under(file, it));
        let mut outside =
            Vec::from_iter(changed.split_terminator('\0').filter(|it| !is_claimed(it)));
        outside.retain(|it| {
            !path::is_under(it, ".headwater/readings") && !path::is_under(it, ".headwater/ids")
        });
        if !outside.is_empty() {
            // The day plays no part in what a file is.
            let mut options = Options::new(Date::ZERO, false);
            options.tree = Some(Tree::revision(self.checkout(), commit)?);
            if let Ok(db) = Database::open(self.checkout(), options) {
                outside.retain(|it| rebuilt_by(&db, it).is_none() && !is_record(&db, it));
            }
        }
        Ok((!outside.is_empty())
            .then(|| format!("it changes {} outside its claims", outside.join(", "))))
    }
}
