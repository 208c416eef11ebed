//! The gate in git's hooks, beside whatever hook is there.

use std::fs;

use camino::Utf8Path;
use headwater_engine::plan::Rename;
use headwater_engine::{Fault, git, shell_word};
use headwater_report::one_line;

use super::Site;
use super::block::Markers;
use super::commit::is_executable;
use crate::scripts::{GATE, GUARD};

const ASIDE: &str = ".before-headwater";

/// The hook that we write where there is no shell script to join.
const WRAPPER: &str = r#"#!/bin/sh
# `headwater install git` wrote this file. A hook that was here before it keeps running.
if [ -x "$0.before-headwater" ]; then exec "$0.before-headwater" "$@"; fi
"#;

impl Site<'_> {
    pub(super) fn put_git_hook(&mut self, name: &str, runs_guards: bool) -> Result<(), Fault> {
        let (path, folder) = (git::hook_path(self.root, name)?, git::prefix(self.root)?);
        let full = self.root.join(&path);
        let script = fs::read_to_string(&full).ok().filter(|it| {
            // A link may lead to a script that serves other hooks, and a hook that cannot run is off.
            it.contains(ASIDE) || is_shell(it) && is_executable(&full) && !full.is_symlink()
        });
        if script.is_none() && full.symlink_metadata().is_ok() {
            let aside = format!("{path}{ASIDE}");
            if self.root.join(&aside).symlink_metadata().is_ok() {
                let message = format!("this hook cannot be set aside, since {aside} exists");
                return Err(
                    Fault::new(message, "delete the one that you do not need").in_file(path)
                );
            }
            self.plan.set_aside(Rename::of_file(&path, &aside));
        }

        // Git starts a hook at the top of the worktree, where a branch may have no gate.
        let call = |script: &str| {
            format!(
                "if [ -f {} ]; then (cd {} && sh {script}) || exit 1; fi\n",
                shell_word(&format!("{folder}{script}")),
                shell_word(&format!("./{folder}")),
            )
        };
        let call: String =
            [GATE].into_iter().chain(runs_guards.then_some(GUARD)).map(call).collect();
        // First in the script, because the rest may end in `exit` or `exec`.
        let text = script.as_deref().unwrap_or(WRAPPER);
        let offset = text.find('\n').map(|it| it + 1);
        let new = markers(&folder).put(text, &call, offset).map_err(|it| it.in_file(&path))?;
        self.plan.change(&path, script, Some(new));
        self.executables.insert(path);
        Ok(())
    }

    pub(super) fn take_git_hook(&mut self, name: &str) -> Result<(), Fault> {
        let path = git::hook_path(self.root, name)?;
        let Ok(old) = fs::read_to_string(self.root.join(&path)) else { return Ok(()) };
        let new = markers(&git::prefix(self.root)?).take(&old).map_err(|it| it.in_file(&path))?;
        let aside = format!("{path}{ASIDE}");
        if new == WRAPPER && self.root.join(&aside).symlink_metadata().is_ok() {
            self.plan.rename(Rename::of_file(&aside, &path));
        }
        self.plan.change(&path, Some(old), Some(new).filter(|it| it != WRAPPER));
        Ok(())
    }
}

/// Each governed folder of a repository has a block of its own.
fn markers(folder: &str) -> Markers {
    Markers::new("", &one_line(folder))
}

fn is_shell(script: &str) -> bool {
    let line = script.lines().next().and_then(|it| it.strip_prefix("#!")).unwrap_or_default();
    let mut programs = line.split_whitespace().filter_map(|it| Utf8Path::new(it).file_name());
    programs.any(|it| matches!(it, "sh" | "bash" | "dash" | "ksh" | "zsh"))
}
