//! A folder of hooks of our own, for a clone whose hooks we may not edit. Each of ours ends by
//! running the one that git would have run, under its own name and in its own place.

use std::collections::BTreeSet;

use headwater_engine::{Fault, git};
use serde_json::Value;

use super::Site;
use super::block::Markers;
use super::git_hook::real_path;

const FOLDER: &str = "headwater-hooks";

const FORWARDER: &str = r#"#!/bin/sh
# `headwater install git` wrote this file. It runs the hook that git would run without it.
theirs=$(git config --type=path --get-all core.hooksPath | sed '/headwater-hooks$/d' | tail -n 1)
hook=${theirs:-$(git rev-parse --git-common-dir)/hooks}/${0##*/}
if [ -x "$hook" ]; then exec "$hook" "$@"; fi
"#;

/// Forwarded even where there is none yet. Git's other hooks run too often for that, or change
/// what git does just by being there.
const USUAL_HOOKS: &str = "applypatch-msg pre-applypatch post-applypatch pre-commit \
    pre-merge-commit prepare-commit-msg commit-msg post-commit pre-rebase post-checkout \
    post-merge pre-push post-rewrite pre-auto-gc";

impl Site<'_> {
    pub(super) fn forwards(&self) -> Result<bool, Fault> {
        Ok(self.read(&self.in_git_folder(&format!("{FOLDER}/config"))?)?.is_some())
    }

    /// Forwards every hook, with the call in the one of this name.
    pub(super) fn forward_hooks(&mut self, name: &str, call: &str) -> Result<(), Fault> {
        let (folder, theirs) = (self.in_git_folder(FOLDER)?, git::hook_path(self.root, "")?);
        let mut names: BTreeSet<_> = USUAL_HOOKS.split(' ').map(str::to_owned).collect();
        names.extend(self.hooks_in(&theirs));
        for path in names.iter().map(|it| format!("{folder}/{it}")) {
            if self.read(&path)?.is_none() {
                self.write(&path, Some(FORWARDER.into()))?;
            }
            self.executables.insert(path);
        }
        self.join(&format!("{folder}/{name}"), call, FORWARDER)?;

        let git_folder = real_path(&git::common_folder(self.root)?).as_str().replace('\\', "/");
        let path = Value::from(format!("{git_folder}/{FOLDER}"));
        self.write(&format!("{folder}/config"), Some(format!("[core]\n\thooksPath = {path}\n")))?;
        // The path has to be absolute. Under a condition, a clone that moves gets its own hooks
        // back, where it would otherwise have none.
        let pattern = git_folder.replace(|c: char| c.is_control() || "[]*\"".contains(c), "?");
        let include =
            |end| format!("[includeIf \"gitdir:{pattern}{end}\"]\n\tpath = {FOLDER}/config\n");
        let config = self.in_git_folder("config")?;
        let old = self.read(&config)?.unwrap_or_default();
        let new = Markers::new("", "").put(&old, &["", "/"].map(include).concat(), None);
        self.write(&config, Some(new.map_err(|it| it.in_file(&config))?))
    }

    /// Removes the folder once none of its hooks does more than forward.
    pub(super) fn stop_forwarding(&mut self) -> Result<(), Fault> {
        let folder = self.in_git_folder(FOLDER)?;
        let hooks = Vec::from_iter(self.hooks_in(&folder).map(|it| format!("{folder}/{it}")));
        let only_forwards =
            |path: &String| self.read(path).ok().flatten().as_deref() == Some(FORWARDER);
        if !self.forwards()? || !hooks.iter().all(only_forwards) {
            return Ok(());
        }
        for path in hooks.iter().chain([&format!("{folder}/config")]) {
            self.write(path, None)?;
        }
        let config = self.in_git_folder("config")?;
        let rest = self.users_text(&config)?;
        self.write(&config, Some(rest))
    }

    fn hooks_in(&self, folder: &str) -> impl Iterator<Item = String> + use<> {
        let entries = self.root.join(folder).read_dir_utf8().into_iter().flatten().flatten();
        let files = entries.filter(|it| it.path().is_file()).map(|it| it.file_name().to_owned());
        files.filter(|it| !it.contains('.') && it != "config")
    }
}
