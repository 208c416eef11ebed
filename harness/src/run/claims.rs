//! Claims on paths, the waits between them, and the merge order that follows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use headwater_engine::{Digest, Fault, git, glob, path};
use serde_json::json;

use super::state::{Event, Phase, State};
use super::{Run, stamp};

impl Run {
    /// Adds paths to an issue's footprint, and returns the issues that it has to merge after.
    pub fn claim(&self, issue: u32, branch: &str, written: &[String]) -> Result<Vec<u32>, Fault> {
        let paths = written.iter().map(|it| normalize(it)).collect::<Result<BTreeSet<_>, _>>()?;
        self.admit(&[issue])?;
        let state = self.record(|state| {
            let known = state.issues.get(&issue);
            if let Some(over) = known.filter(|it| it.phase.next().is_none()) {
                let message = format!("issue {issue} is {}", over.phase.name());
                return Err(Fault::new(message, "claim for an issue that is under way"));
            } else if known.is_some_and(|it| it.claims.is_superset(&paths)) {
                return Ok(None);
            }
            // One that already waits for this issue stays behind it, so the waits form no cycle.
            let behind = state.behind(issue);
            let rivals = state.issues.iter().filter(|(number, other)| {
                !behind.contains(number) && paths.iter().any(|it| touches(&other.claims, it))
            });
            let waits_on = rivals.map(|(number, _)| *number).collect();
            Ok(Some(Event::Claim { issue, branch: branch.to_owned(), paths, waits_on }))
        })?;
        let own = &state.issues[&issue];
        let holds = |other: &u32| state.held_by(*other).any(|it| touches(&own.claims, it));
        let (holders, waiters): (Vec<u32>, _) = own.waits_on.iter().copied().partition(holds);
        Ok([holders, waiters].concat())
    }

    pub fn release(&self, issue: u32) -> Result<(), Fault> {
        self.admit(&[issue])?;
        self.give_back(issue);
        let has_claims =
            |state: &State| state.issues.get(&issue).is_some_and(|it| !it.claims.is_empty());
        self.record(|state| Ok(has_claims(state).then_some(Event::Release { issue }))).map(drop)
    }

    /// The issues that the parent ruled to merge: the widest first, and none before its waits.
    pub fn order(&self) -> Result<Vec<u32>, Fault> {
        let (state, files) = (self.state()?, git::text(self.checkout(), &["ls-files", "-z"])?);
        let width = |claim: &String| {
            files.split_terminator('\0').filter(|it| path::is_under(it, claim)).count().max(1)
        };
        let mut ruled: Vec<_> =
            state.issues.iter().filter(|it| it.1.phase == Phase::Ruled).collect();
        ruled.sort_by_cached_key(|(_, it)| Reverse(it.claims.iter().map(width).sum::<usize>()));
        let mut order = Vec::new();
        while let Some(ready) =
            ruled.iter().position(|(_, it)| it.waits_on.iter().all(|it| order.contains(it)))
        {
            order.push(*ruled.remove(ready).0);
        }
        Ok(order)
    }

    /// Makes `claims/` hold one file for each held path. The caller holds the lock.
    pub(super) fn write_claims(&self, state: &State) -> Result<(), Fault> {
        let mut due = BTreeMap::new();
        for (&number, issue) in &state.issues {
            for path in state.held_by(number) {
                let digest = Digest::of(path).to_string();
                let body = json!({
                    "version": stamp::VERSION, "path": path, "issue": number, "branch": issue.branch,
                });
                due.insert(format!("{}.json", &digest[digest.len() - 32..]), format!("{body}\n"));
            }
        }
        let folder = self.folder().join("claims");
        fs::create_dir_all(&folder).map_err(Fault::cannot("create", &folder))?;
        for file in folder.read_dir_utf8().map_err(Fault::cannot("list", &folder))?.flatten() {
            if fs::read_to_string(file.path())
                .is_ok_and(|it| due.get(file.file_name()) == Some(&it))
            {
                due.remove(file.file_name());
            } else {
                fs::remove_file(file.path()).map_err(Fault::cannot("remove", file.path()))?;
            }
        }
        for (name, text) in due {
            // Written first and named afterwards, so that nobody sees an empty claim.
            let create = || {
                let draft = tempfile::NamedTempFile::new_in(self.folder())?;
                fs::write(&draft, &text)?;
                Ok(draft.persist_noclobber(folder.join(&name))?)
            };
            create().map_err(Fault::cannot("write a claim in", &folder))?;
        }
        Ok(())
    }
}

impl State {
    /// The paths of an issue's footprint that nothing ahead of it overlaps.
    pub fn held_by(&self, issue: u32) -> impl Iterator<Item = &String> {
        let is_ahead = move |other: &u32| self.behind(*other).contains(&issue) && *other != issue;
        let is_taken = move |path: &str| {
            self.issues.iter().any(|(number, it)| touches(&it.claims, path) && is_ahead(number))
        };
        self.issues
            .get(&issue)
            .into_iter()
            .flat_map(|it| &it.claims)
            .filter(move |it| !is_taken(it))
    }

    /// An issue, and all that wait for it, directly or not.
    fn behind(&self, issue: u32) -> BTreeSet<u32> {
        let (mut found, mut pending) = (BTreeSet::from([issue]), vec![issue]);
        while let Some(ahead) = pending.pop() {
            let waiters = self.issues.iter().filter(|(_, it)| it.waits_on.contains(&ahead));
            pending.extend(waiters.map(|(number, _)| *number).filter(|it| found.insert(*it)));
        }
        found
    }
}

fn touches(claims: &BTreeSet<String>, path: &str) -> bool {
    claims.iter().any(|it| it == path || path::is_under(it, path) || path::is_under(path, it))
}

/// A glob claims the folder that its matches lie in.
fn normalize(written: &str) -> Result<String, Fault> {
    match path::normalize(written) {
        Ok(path) => Ok(glob::literal_prefix(&path).to_owned()),
        Err(path::Outside::Empty) if !written.trim().is_empty() => Ok(String::new()),
        Err(_) => {
            let message = format!("`{written}` is no path in the repository");
            Err(Fault::new(message, "write it from the repository's root"))
        }
    }
}
