//! The integrator's own worktree. What is half done there never shows in the shared checkout.

use std::fs;
use std::time::Duration;

use camino::Utf8PathBuf;
use headwater_engine::{Fault, git};

use super::{Run, Settings};
use crate::shell::{self, End};

pub(super) struct Scratch<'a> {
    /// The governed folder inside it.
    pub(super) root: Utf8PathBuf,
    settings: &'a Settings,
}

impl<'a> Scratch<'a> {
    /// Ignored files stay from one use to the next, so that builds are incremental.
    pub(super) fn at_trunk(run: &Run, settings: &'a Settings) -> Result<Scratch<'a>, Fault> {
        let (top, trunk) = (run.folder().with_file_name("scratch"), settings.trunk.as_str());
        let reset = || {
            git::text(&top, &["checkout", "-q", "-f", "--detach", trunk, "--"])?;
            git::text(&top, &["clean", "-q", "-f", "-d"])
        };
        if !top.join(".git").is_file() || reset().is_err() {
            let _ = fs::remove_dir_all(&top);
            // Twice forced, since git locks a worktree while it makes it, and a kill leaves it so.
            git::text(
                run.checkout(),
                &["worktree", "add", "-q", "-f", "-f", "--detach", top.as_str(), trunk],
            )?;
        }
        Ok(Scratch { root: top.join(git::prefix(run.checkout())?), settings })
    }

    pub(super) fn head(&self) -> Result<String, Fault> {
        git::text(&self.root, &["rev-parse", "HEAD"])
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
