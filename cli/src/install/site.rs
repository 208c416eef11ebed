//! Puts pieces into files and takes them out, in memory until all of them fit.

use std::collections::{BTreeMap, BTreeSet};
use std::{fs, io};

use camino::Utf8Path;
use headwater_engine::plan::Plan;
use headwater_engine::{Database, Fault, Options, path};
use serde_json::{Value, json};

use super::block::Markers;
use super::json::Json;
use super::piece::Piece;
use super::receipt::place;
use crate::context;

pub(crate) struct Site<'a> {
    pub(super) root: &'a Utf8Path,
    pub(crate) plan: Plan,
    pub(super) found: BTreeMap<String, String>,
    pub(super) executables: BTreeSet<String>,
    /// Hooks of the user's that make room for ours before the plan, and that come back after it.
    pub(super) set_aside: Vec<(String, String)>,
    pub(super) brought_back: Vec<(String, String)>,
}

impl<'a> Site<'a> {
    pub(super) fn new(root: &'a Utf8Path) -> Site<'a> {
        let (plan, found, executables, set_aside, brought_back) = Default::default();
        Site { root, plan, found, executables, set_aside, brought_back }
    }

    /// A file as the plan leaves it.
    pub(super) fn read(&self, path: &str) -> Result<Option<String>, Fault> {
        if let Some((_, change)) = self.plan.files().find(|(it, _)| *it == path) {
            return Ok(change.new.clone());
        }
        match fs::read_to_string(self.root.join(path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            result => result.map(Some).map_err(|error| {
                let remedy = "make it a readable file in UTF-8";
                Fault::new(format!("cannot read this file: {error}"), remedy).in_file(path)
            }),
        }
    }

    /// The repository as the plan leaves it, except that a removed file is there and empty.
    pub(super) fn preview(&self) -> Result<Database, Fault> {
        // Git's hooks may lie outside it.
        let inside = self.plan.files().filter(|(it, _)| path::normalize(it).is_ok());
        let mut options = Options::new(context::today(), true);
        options.buffers = inside
            .map(|(path, it)| (path.to_owned(), it.new.clone().unwrap_or_default()))
            .collect();
        Database::open(self.root, options)
    }

    pub(super) fn adopt(&mut self, plan: &Plan) {
        for (path, change) in plan.files() {
            self.plan.change(path, change.old.clone(), change.new.clone());
        }
    }

    /// A text file without our block.
    pub(super) fn users_text(&self, path: &str) -> Result<String, Fault> {
        let text = self.read(path)?.unwrap_or_default();
        Markers::new(path, "").take(&text).map_err(|it| it.in_file(path))
    }

    pub(super) fn write(&mut self, path: &str, new: Option<String>) -> Result<(), Fault> {
        self.plan.change(path, self.read(path)?, new);
        Ok(())
    }

    /// `is_ours` says that an earlier run placed the piece.
    pub(super) fn put(&mut self, piece: &Piece, is_ours: bool) -> Result<(), Fault> {
        match piece {
            Piece::File { path, text } => self.put_file(path, text, is_ours),
            Piece::Member { path, keys, value } => self.edit_json(path, |json, found| {
                match json.find(keys) {
                    Some(_) if !is_ours => _ = found.insert(place(path, keys), String::new()),
                    Some(at) if json.holds(&at, value) => {}
                    Some(_) if found.contains_key(&place(path, keys)) => {}
                    Some(at) => json.replace(at, value),
                    None => graft(json, path, keys, value.clone(), found)?,
                }
                Ok(())
            }),
            Piece::Item { path, keys, value } => self.edit_json(path, |json, found| {
                let Some(list) = json.find(keys) else {
                    return graft(json, path, keys, json!([value]), found);
                };
                if json.children(&list).iter().any(|it| json.holds(&it.value, value)) {
                    return Ok(());
                }
                add(json, path, keys, None, value, found)
            }),
            Piece::Block { path, text } => {
                let old = self.read(path)?;
                if old.as_deref() == Some("") {
                    self.found.insert(place(path, &[]), String::new());
                }
                let new = Markers::new(path, "").put(&old.unwrap_or_default(), text, None);
                self.write(path, Some(new.map_err(|it| it.in_file(path))?))
            }
            Piece::RuleHost { name } => self.put_rule_host(name, is_ours),
            Piece::GitHook { name, runs_guards } => self.put_git_hook(name, *runs_guards),
        }
    }

    pub(super) fn take(&mut self, piece: &Piece) -> Result<(), Fault> {
        match piece {
            Piece::File { path, .. } => self.write(path, None),
            Piece::Member { path, keys, .. } => self.edit_json(path, |json, found| {
                let (Some((_, above)), None) =
                    (keys.split_last(), found.remove(&place(path, keys)))
                else {
                    return Ok(());
                };
                if let (Some(parent), Some(member)) = (json.find(above), json.find(keys))
                    // A member at the top, such as `version`, also serves the user's own hooks.
                    && (!above.is_empty() || json.find(&["hooks".into()]).is_none_or(|it| json.children(&it).is_empty()))
                {
                    json.remove(&parent, &member);
                    prune(json, path, above, found);
                }
                Ok(())
            }),
            Piece::Item { path, keys, value } => self.edit_json(path, |json, found| {
                let Some(list) = json.find(keys) else { return Ok(()) };
                if let Some(it) =
                    json.children(&list).iter().find(|it| json.holds(&it.value, value))
                {
                    json.remove(&list, &it.value);
                    prune(json, path, keys, found);
                }
                Ok(())
            }),
            Piece::Block { path, .. } => {
                let Some(old) = self.read(path)? else { return Ok(()) };
                let new = Markers::new(path, "").take(&old).map_err(|it| it.in_file(path))?;
                let stays = self.found.remove(&place(path, &[])).is_some() || !new.is_empty();
                self.write(path, stays.then_some(new))
            }
            Piece::RuleHost { name } => self.take_rule_host(name),
            Piece::GitHook { name, .. } => self.take_git_hook(name),
        }
    }

    fn put_file(&mut self, path: &str, text: &str, is_ours: bool) -> Result<(), Fault> {
        let is_script = text.starts_with("#!");
        if is_script {
            self.executables.insert(path.to_owned());
        }
        match self.read(path)? {
            // A checkout may have changed the line ends, which only a shell minds.
            Some(old) if old == text || !is_script && old.replace("\r\n", "\n") == text => Ok(()),
            Some(_) if !is_ours => Err(Fault::new(
                "a file of yours has this name, so nothing was written",
                "rename or delete it, and run the command again",
            )
            .in_file(path)),
            _ => self.write(path, Some(text.to_owned())),
        }
    }

    fn edit_json(
        &mut self,
        path: &str,
        edit: impl FnOnce(&mut Json, &mut BTreeMap<String, String>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        const NEW: &str = "{}\n";
        let old = self.read(path)?;
        let blank = old.clone().filter(|it| it.trim().is_empty());
        let text = old.clone().filter(|_| blank.is_none()).unwrap_or(NEW.into());
        let mut json = Json::parse(text.clone()).map_err(|it| it.in_file(path))?;
        edit(&mut json, &mut self.found).map_err(|it| it.in_file(path))?;
        if json.0 == text {
            return Ok(());
        }
        // A file that held nothing is remembered whole, and one that was not there goes again.
        let is_empty = |json: &Json| json.find(&[]).is_some_and(|it| json.children(&it).is_empty());
        if is_empty(&json) {
            let original = self.found.remove(&place(path, &[]));
            return self.write(path, original);
        } else if let Some(old) = old.filter(|_| is_empty(&Json(text))) {
            self.found.insert(place(path, &[]), old);
        }
        self.write(path, Some(json.0))
    }

    /// The files that a commit would change, be it only in their mode.
    pub(crate) fn drift(&self) -> BTreeSet<&str> {
        let lame = self.executables.iter().filter(|it| !is_executable(&self.root.join(it)));
        self.plan.files().map(|(path, _)| path).chain(lame.map(String::as_str)).collect()
    }

    pub(crate) fn commit(&self) -> Result<(), Fault> {
        let failed = |path: &str, error: io::Error| {
            Fault::new(format!("cannot change this file: {error}"), "check its permissions")
                .in_file(path)
        };
        let rename = |from: &str, to: &str| {
            fs::rename(self.root.join(from), self.root.join(to)).map_err(|it| failed(from, it))
        };
        let moved = self.set_aside.iter().try_for_each(|(from, to)| rename(from, to));
        if let Err(fault) = moved.and_then(|()| self.plan.commit(self.root)) {
            self.set_aside.iter().for_each(|(from, to)| _ = rename(to, from));
            return Err(fault);
        }
        self.brought_back.iter().try_for_each(|(from, to)| rename(from, to))?;
        for path in &self.executables {
            make_executable(&self.root.join(path)).map_err(|it| failed(path, it))?;
        }
        for (path, _) in self.plan.files().filter(|(_, it)| it.new.is_none()) {
            // Only an empty folder can be removed this way.
            let mut folders = Utf8Path::new(path).ancestors().skip(1);
            let _ = folders
                .all(|it| !it.as_str().is_empty() && fs::remove_dir(self.root.join(it)).is_ok());
        }
        Ok(())
    }
}

/// Adds a value that is missing, with the objects that lead to it.
fn graft(
    json: &mut Json,
    path: &str,
    keys: &[String],
    value: Value,
    found: &mut BTreeMap<String, String>,
) -> Result<(), Fault> {
    match keys.split_last() {
        Some((key, above)) if json.find(above).is_none() => {
            graft(json, path, above, json!({key: value}), found)
        }
        Some((key, above)) => add(json, path, above, Some(key), &value, found),
        None => Ok(()),
    }
}

/// Adds a member to the object at `keys`, or without a `key` an item to the list.
fn add(
    json: &mut Json,
    path: &str,
    keys: &[String],
    key: Option<&str>,
    value: &Value,
    found: &mut BTreeMap<String, String>,
) -> Result<(), Fault> {
    let (bracket, shape) = if key.is_some() { ('{', "an object") } else { ('[', "a list") };
    let Some(parent) = json.find(keys).filter(|it| json.0[it.clone()].starts_with(bracket)) else {
        let name =
            if keys.is_empty() { "the file".into() } else { format!("`{}`", keys.join(".")) };
        let message = format!("{name} is not {shape}, so nothing was written");
        return Err(Fault::new(message, "mend it, and run the command again"));
    };
    if !keys.is_empty() && json.children(&parent).is_empty() {
        found.insert(place(path, keys), json.0[parent.clone()].to_owned());
    }
    json.push(&parent, key, value);
    Ok(())
}

/// Removes the objects and lists that were made only to hold a piece.
fn prune(json: &mut Json, path: &str, keys: &[String], found: &mut BTreeMap<String, String>) {
    let Some((_, above)) = keys.split_last() else { return };
    let Some(empty) = json.find(keys).filter(|it| json.children(it).is_empty()) else { return };
    if let Some(original) = found.remove(&place(path, keys)) {
        json.0.replace_range(empty, &original);
    } else if let Some(parent) = json.find(above) {
        json.remove(&parent, &empty);
        prune(json, path, above, found);
    }
}

#[cfg(unix)]
pub(super) fn is_executable(path: &Utf8Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|it| it.permissions().mode() & 0o100 != 0)
}

#[cfg(unix)]
fn make_executable(path: &Utf8Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    if is_executable(path) {
        return Ok(());
    }
    // Whoever may read it may run it.
    let mode = path.metadata()?.permissions().mode();
    fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

#[cfg(not(unix))]
pub(super) fn is_executable(path: &Utf8Path) -> bool {
    path.is_file()
}

#[cfg(not(unix))]
fn make_executable(_: &Utf8Path) -> io::Result<()> {
    Ok(())
}
