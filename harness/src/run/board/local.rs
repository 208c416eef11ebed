//! Issues as committed files, and a serial merge that needs only git.

use std::fs;

use camino::Utf8PathBuf;
use headwater_engine::{Fault, FileLock, git, path, without_bom, write};

use super::{Board, Checks, Edit, Landing, MOVED, Ticket, Trunk, not_open};
use crate::run::scratch::Scratch;
use crate::run::{Issue, Note, Run, SETTINGS_PATH, Settings, stamp};

pub(super) struct Local<'a> {
    pub(super) run: &'a Run,
    pub(super) settings: &'a Settings,
}

impl Local<'_> {
    fn git(&self, args: &[&str]) -> Result<String, Fault> {
        git::text(self.run.checkout(), args)
    }

    fn ensure_branch(&self, branch: &str, remedy: &str) -> Result<(), Fault> {
        let found = self.git(&["show-ref", "--verify", &format!("refs/heads/{branch}")]);
        found.map(drop).map_err(|_| Fault::new(format!("there is no branch `{branch}`"), remedy))
    }

    /// The open issues, as the trunk has them: `7.md` or `7-any-words.md`.
    fn files(&self) -> Result<Vec<(u32, String)>, Fault> {
        self.ensure_branch(&self.settings.trunk, &format!("correct `trunk` in {SETTINGS_PATH}"))?;
        let folder = format!("{}/", self.settings.issues.trim_end_matches('/'));
        let listed = self.git(&["ls-tree", "-z", "--name-only", &self.settings.trunk, &folder])?;
        let numbered =
            listed.split_terminator('\0').filter(|it| path::is_markdown(it)).filter_map(|it| {
                Some((
                    path::file_name(it).split(['-', '_', ' ', '.']).next()?.parse().ok()?,
                    it.to_owned(),
                ))
            });
        let mut files: Vec<(u32, String)> = numbered.collect();
        files.sort();
        match files.windows(2).find(|it| it[0].0 == it[1].0) {
            Some(twins) => {
                Err(Fault::new(format!("`{}` has this number too", twins[0].1), "renumber one")
                    .in_file(&twins[1].1))
            }
            None => Ok(files),
        }
    }

    fn file(&self, issue: u32) -> Result<String, Fault> {
        let file = self.files()?.into_iter().find(|it| it.0 == issue);
        file.map(|it| it.1).ok_or_else(|| not_open(issue))
    }

    fn text(&self, file: &str) -> Result<String, Fault> {
        self.git(&["cat-file", "blob", &format!("{}:./{file}", self.settings.trunk)])
    }

    /// Its first heading, or else its name.
    fn title(&self, file: &str) -> Result<String, Fault> {
        let text = self.text(file)?;
        let heading = without_bom(&text).lines().find_map(|it| it.strip_prefix("# "));
        Ok(heading.unwrap_or(path::file_name(file)).trim().to_owned())
    }

    /// Beside the runs, because only the integrator may change the shared checkout.
    fn comments(&self, issue: u32) -> Utf8PathBuf {
        self.run.folder().with_file_name(format!("comments-{issue}.txt"))
    }

    /// Squashes the branch onto the trunk and closes its issue, in one commit.
    fn compose(
        &self,
        scratch: &Scratch<'_>,
        number: u32,
        commit: &str,
        trailer: &str,
    ) -> Result<(), Fault> {
        let (root, file) = (&scratch.root, self.file(number).ok());
        if let Err(fault) = git::text(root, &["merge", "-q", "--squash", "--ff", commit]) {
            if git::text(root, &["ls-files", "--unmerged"])?.is_empty() {
                return Err(fault);
            }
            let left = scratch.rebuild_conflicts()?;
            if !left.is_empty() {
                let message = format!("it conflicts with the trunk in {}", left.join(", "));
                return Err(Fault::new(message, "merge the trunk into the branch"));
            }
        }
        let title = file.as_ref().map_or(Ok(format!("Issue {number}")), |it| self.title(it))?;
        if let Some(file) = file.filter(|it| root.join(it).exists()) {
            let closed = path::join(path::parent(&file), "closed");
            fs::create_dir_all(root.join(&closed))
                .map_err(Fault::cannot("create a folder in", root))?;
            git::text(root, &["mv", "--", &file, &closed])?;
        }
        git::text(root, &["commit", "-q", "--allow-empty", "-m", &title, "-m", trailer]).map(drop)
    }
}

impl Board for Local<'_> {
    fn list(&self) -> Result<Vec<Ticket>, Fault> {
        let ticket = |(number, file): (u32, String)| {
            Ok(Ticket { number, title: self.title(&file)?, marks: Vec::new() })
        };
        self.files()?.into_iter().map(ticket).collect()
    }

    fn show(&self, issue: u32) -> Result<String, Fault> {
        let comments = fs::read_to_string(self.comments(issue)).unwrap_or_default();
        Ok(format!("{}\n{comments}", self.text(&self.file(issue)?)?))
    }

    fn take(&self, issue: u32) -> Result<(), Fault> {
        self.file(issue)?;
        self.run.note(Note::Log, Some(issue), "taken")
    }

    fn comment(&self, issue: u32, text: &str) -> Result<(), Fault> {
        self.file(issue)?;
        let (path, comment) =
            (self.comments(issue), format!("\nComment of {}:\n{text}", stamp::now()));
        write::append_line(&path, &comment).map_err(Fault::cannot("write", &path))
    }

    fn propose(&self, issue: u32, branch: &str) -> Result<Option<u32>, Fault> {
        self.file(issue)?;
        self.ensure_branch(branch, "commit to it first").map(|()| None)
    }

    fn edit(&self, issue: u32, _: &Edit) -> Result<(), Fault> {
        let remedy = "edit this file, or move it to `closed/`, and commit that";
        Err(Fault::new("an issue of the local board changes only with its file", remedy)
            .in_file(self.file(issue)?))
    }

    /// Builds and tests the commit in a worktree that no agent has touched.
    fn checks(&self, issue: &Issue) -> Result<Checks, Fault> {
        let commit = issue
            .commit
            .as_ref()
            .ok_or_else(|| Fault::new("nothing was built", "report the build first"))?;
        if self.settings.build.is_none() && self.settings.test.is_none() {
            return Ok(Checks::None);
        }
        let _lock = FileLock::wait(&self.run.folder().with_file_name("checks-lock"))?;
        let scratch = Scratch::at(self.run, self.settings, "checks", commit)?;
        let failure = scratch.first_failure([&self.settings.build, &self.settings.test])?;
        Ok(Checks::Settled(Vec::from_iter(failure)))
    }
}

impl Trunk for Local<'_> {
    fn land(&self, number: u32, issue: &Issue) -> Result<Landing, Fault> {
        let commit = issue.commit.as_deref().unwrap_or_default();
        // The trunk itself says what has landed, whatever was recorded before a kill.
        let trailer = format!("Headwater-Landed: {number} {commit}");
        let search =
            ["log", "-1", "--format=%H", "-F", "--grep", &trailer, &self.settings.trunk, "--"];
        let earlier = self.git(&search)?;
        if !earlier.is_empty() {
            return Ok(Landing::Landed(earlier));
        }
        let branch = format!("refs/heads/{}", issue.branch.as_deref().unwrap_or_default());
        if git::commit(self.run.checkout(), &branch)?.is_some_and(|tip| tip != commit) {
            return Ok(Landing::Ejected(MOVED.into()));
        }
        let scratch = Scratch::at_trunk(self.run, self.settings)?;
        if let Err(fault) = self.compose(&scratch, number, commit, &trailer) {
            return Ok(Landing::Ejected(fault.message));
        }
        let composed = scratch.head()?;
        match scratch.first_failure([&self.settings.build, &self.settings.test])? {
            Some(failure) => Ok(Landing::Ejected(failure)),
            None => self.deliver(&composed).map(Landing::Landed),
        }
    }

    fn withdraw(&self, _: u32, _: &Issue) -> Result<(), Fault> {
        Ok(())
    }

    fn follow(&self) -> Result<(), Fault> {
        Ok(())
    }

    fn deliver(&self, commit: &str) -> Result<String, Fault> {
        self.git(&["merge", "-q", "--ff-only", commit]).map(|_| commit.to_owned())
    }
}
