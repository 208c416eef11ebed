//! The folder that one session sees: the arm's files, and nothing that gives the probe away.

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;
use headwater_engine::{Fault, git};
use headwater_queries::loaded::host_part;

use super::agent::AGENT_PATH;
use super::tree::Tree;
use crate::config::{Arm, CONFIG_PATH, Config, Envelope, covers};
use crate::document::Probe;

/// The instrument's own settings, which no arm sees.
pub(super) const SETTINGS: [&str; 2] = [CONFIG_PATH, AGENT_PATH];

pub(super) struct Workspaces<'a> {
    pub(super) source: Tree,
    envelope: &'a Envelope,
    /// What some arm adds, and so every other arm lacks.
    optional: Vec<String>,
    /// For each probe's identifier, what no arm sees.
    secrets: BTreeMap<&'a str, BTreeSet<String>>,
}

impl<'a> Workspaces<'a> {
    pub(super) fn new(
        root: &Utf8Path,
        config: &Config,
        envelope: &'a Envelope,
        probes: &'a [Probe],
    ) -> Result<Workspaces<'a>, Fault> {
        let optional: Vec<_> =
            envelope.arms.iter().flat_map(|&arm| envelope.delta(arm).added).collect();
        let source = Tree::read(root, &optional)?;
        let names: Vec<_> = probes.iter().map(names_of).collect();
        let mut secrets = BTreeMap::new();
        for (probe, mut hidden) in probes.iter().zip(source.naming(&names)?) {
            hidden.retain(|name| !config.folds.iter().any(|fold| covers(fold, name)));
            let keys = config.answer_keys.get(&probe.id).into_iter().flatten();
            let declared = config.instrument.iter().chain(keys).map(String::as_str);
            for name in declared.chain(SETTINGS).chain([probe.path.as_str()]) {
                // If it is a link, what it leads to is the secret.
                hidden.extend([name.to_owned(), source.resolve(name)]);
            }
            secrets.insert(probe.id.as_str(), hidden);
        }
        Ok(Workspaces { source, envelope, optional, secrets })
    }

    /// Refuses a session that would measure something other than what the plan says.
    pub(super) fn verify(&self, probe: &Probe, arm: Arm) -> Result<(), Fault> {
        let keeps = self.keeps(probe, arm);
        let holds = |at: &str| self.source.entries.keys().any(|it| covers(at, it) && keeps(it));
        if let Some(added) = self.envelope.delta(arm).added.iter().find(|it| !holds(it)) {
            let message =
                format!("the arm `{arm}` adds `{added}`, but there is no such file to add");
            let remedy = "create it, and name no probe in it; the other arms will go without it";
            return Err(Fault::new(message, remedy).in_file(CONFIG_PATH));
        }
        let removed = self.envelope.delta(arm).removed;
        let exists = |at: &String| self.source.entries.keys().any(|it| covers(at, it));
        if !removed.is_empty() && !removed.iter().any(exists) {
            let message =
                format!("the arm `{arm}` removes no file, so it is the same as `present`");
            let remedy = "name files or folders that git does not ignore, and no globs";
            return Err(Fault::new(message, remedy).in_file(CONFIG_PATH));
        }
        let needs_them = probe.expectation.form().needs_targets();
        match probe.examines.documents.iter().find(|it| needs_them && !holds(&it.path)) {
            None => Ok(()),
            Some(examined) => Err(Fault::new(
                format!("`{}` examines this document, but its sessions would not have it", probe.id),
                "if it names the probe, list it under `folds`; it must be no answer key, nor ignored",
            )
            .in_file(&examined.path)),
        }
    }

    /// All that decides which files the sessions of a probe get in an arm.
    pub(super) fn recipe(&self, probe: &Probe, arm: Arm) -> String {
        let keeps = self.keeps(probe, arm);
        let lacks = |it: &&String| !keeps(it) && !SETTINGS.contains(&it.as_str());
        self.source.entries.keys().filter(lacks).flat_map(|it| [it, "\n"]).collect()
    }

    pub(super) fn make(&self, probe: &Probe, arm: Arm, at: &Utf8Path) -> Result<Tree, Fault> {
        let tree = self.source.copy(at, self.keeps(probe, arm))?;
        if self.source.root.ancestors().any(|it| it.join(".git").exists()) {
            commit(at)?;
        }
        Ok(tree)
    }

    fn keeps(&self, probe: &Probe, arm: Arm) -> impl Fn(&str) -> bool + use<> {
        let delta = self.envelope.delta(arm);
        let of_other_arms = self.optional.iter().filter(|it| !delta.added.contains(it));
        let secrets = &self.secrets[probe.id.as_str()];
        let gone: Vec<_> = of_other_arms.chain(secrets).chain(&delta.removed).cloned().collect();
        // Hosts read each other's files, so an arm that is to lack one's lacks them all.
        let lacks_hosts =
            arm == Arm::Absent && delta.removed.iter().any(|it| host_part(it).is_some());
        move |name| {
            !(gone.iter().any(|it| covers(it, name)) || lacks_hosts && host_part(name).is_some())
        }
    }
}

/// The identifier, and the end of the path that a link from another folder has.
fn names_of(probe: &Probe) -> Vec<String> {
    let start = probe.path.rmatch_indices('/').nth(1).map_or(0, |(at, _)| at + 1);
    vec![probe.id.clone(), probe.path[start..].to_owned()]
}

/// Gives the workspace a history of one commit, since agents and hooks expect a checkout.
fn commit(workspace: &Utf8Path) -> Result<(), Fault> {
    let steps: [&[&str]; 3] =
        [&["init", "--template="], &["add", "--all"], &["commit", "--allow-empty", "-m", "Start"]];
    for step in steps {
        let mut git = git::scratch_command(workspace);
        // The user's own settings could sign, filter or run hooks.
        git.env("GIT_CONFIG_GLOBAL", workspace.join(".git/none")).env("GIT_CONFIG_NOSYSTEM", "1");
        for setting in ["user.name=Headwater", "user.email=", "maintenance.auto=false"] {
            git.args(["-c", setting]);
        }
        git::run(git.args(step), b"")?;
    }
    Ok(())
}
