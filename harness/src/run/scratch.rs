//! The integrator's own worktree. What is half done there never shows in the shared checkout.

use std::collections::BTreeSet;
use std::time::Duration;
use std::{env, fs};

use camino::Utf8PathBuf;
use headwater_engine::{Database, Db, Fault, Tree, git, shell_word};
use headwater_queries::generate::rebuilt_by;

use super::{Run, Settings};
use crate::index;
use crate::shell::{self, End};

pub(super) struct Scratch<'a> {
    /// The governed folder inside it.
    pub(super) root: Utf8PathBuf,
    settings: &'a Settings,
}

impl<'a> Scratch<'a> {
    /// Ignored files stay from one use to the next, so that builds are incremental.
    pub(super) fn at_trunk(run: &Run, settings: &'a Settings) -> Result<Scratch<'a>, Fault> {
        Scratch::at(run, settings, "scratch", &settings.trunk)
    }

    pub(super) fn at(
        run: &Run,
        settings: &'a Settings,
        name: &str,
        revision: &str,
    ) -> Result<Scratch<'a>, Fault> {
        let top = run.folder().with_file_name(name);
        let reset = || {
            git::text(&top, &["checkout", "-q", "-f", "--detach", revision, "--"])?;
            git::text(&top, &["clean", "-q", "-f", "-d"])
        };
        if !top.join(".git").is_file() || reset().is_err() {
            let _ = fs::remove_dir_all(&top);
            // Twice forced, since git locks a worktree while it makes it, and a kill leaves it so.
            git::text(
                run.checkout(),
                &["worktree", "add", "-q", "-f", "-f", "--detach", top.as_str(), revision],
            )?;
        }
        Ok(Scratch { root: top.join(git::prefix(run.checkout())?), settings })
    }

    pub(super) fn head(&self) -> Result<String, Fault> {
        git::text(&self.root, &["rev-parse", "HEAD"])
    }

    /// Rebuilds the derived files among those in conflict, and returns the others.
    pub(super) fn rebuild_conflicts(&self) -> Result<Vec<String>, Fault> {
        let listed =
            git::text(&self.root, &["diff", "--name-only", "--relative", "-z", "--diff-filter=U"])?;
        let trunk = <dyn Db>::beside(
            &Database::of_folder(&self.root)?,
            Tree::revision(&self.root, "HEAD")?,
        );
        let (mut commands, mut left) = (BTreeSet::new(), Vec::new());
        for file in listed.split_terminator('\0') {
            let emptied =
                fs::read_to_string(self.root.join(file)).ok().and_then(|it| index::emptied(&it));
            if let Some(command) = rebuilt_by(&trunk, file) {
                git::text(&self.root, &["checkout", "-q", "HEAD", "--", file])?;
                commands.insert(command);
            } else if let Some(text) = emptied.filter(|it| !it.contains("\n<<<<<<< ")) {
                fs::write(self.root.join(file), text)
                    .map_err(Fault::cannot("write in", &self.root))?;
                commands.insert("headwater guard map --fix");
            } else {
                left.push(file.to_owned());
            }
        }
        if !left.is_empty() || commands.is_empty() {
            return Ok(left);
        }
        let program =
            env::current_exe().map_err(Fault::cannot("find the program for", &self.root))?;
        // The lock sorts last, and the others are made from it.
        for command in commands.iter().rev() {
            let script = command.replacen("headwater", &shell_word(&program.to_string_lossy()), 1);
            if let Some(failure) = self.first_failure([&Some(script), &None])? {
                return Err(Fault::new(failure, "merge the trunk into the branch"));
            }
        }
        git::text(&self.root, &["add", "-A"]).map(|_| left)
    }

    /// Runs the commands that are configured, in order, and tells of the first that fails.
    pub(super) fn first_failure(
        &self,
        scripts: [&Option<String>; 2],
    ) -> Result<Option<String>, Fault> {
        for script in scripts.into_iter().flatten() {
            let run =
                shell::run(&self.root, script, Duration::from_secs(self.settings.timeout.into()))?;
            if run.end != End::Green {
                return Ok(Some(format!(
                    "`{script}` {}\n{}",
                    run.end.phrase(),
                    run.last_lines.join("\n")
                )));
            }
        }
        Ok(None)
    }
}
