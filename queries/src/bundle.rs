//! `taxonomy add`: selects a bundle and resolves the lock, as one plan.

use std::collections::BTreeMap;

use camino::Utf8Path;
use headwater_engine::edit::settings::{push_item, set_text};
use headwater_engine::files::entry_kind;
use headwater_engine::plan::Plan;
use headwater_engine::taxonomy::{CONSUMER_PATH, LOCK_PATH, Resolution, lock_for, resolve};
use headwater_engine::yaml::{self, Node};
use headwater_engine::{Database, Db};
use headwater_engine::{Fault, path, suggest};

use crate::init::{OVERLAY_PATH, PACKAGE};

/// A bundle for the starter package. In its texts, `{docs}` inside double quotes stands for the
/// folder that holds the shelves.
#[derive(Clone, Copy, Debug)]
pub struct Bundle {
    pub name: &'static str,
    pub source: &'static str,
    /// A YAML list. It goes into the overlay, because only one layer may write `projections`, and
    /// a bundle that did would bar the repository from having its own.
    pub projections: &'static str,
    /// Paths with their texts, each written unless it exists.
    pub files: &'static [(&'static str, &'static str)],
    /// Commands to try once it is added.
    pub next: &'static [&'static str],
}

/// Selects a bundle of the repository's package. One of `carried` is first copied into the starter
/// package, if that lacks it. Nothing is written.
pub fn add(root: &Utf8Path, name: &str, carried: &[Bundle]) -> Result<Plan, Vec<Fault>> {
    revise(root, |draft| {
        let is_starter = draft.resolution.package_name() == PACKAGE;
        draft.add(name, if is_starter { carried } else { &[] })
    })
}

/// Whether [`add`] can select this bundle, given that it is carried.
pub fn is_selectable(root: &Utf8Path, name: &str) -> Result<bool, Vec<Fault>> {
    let db = &Database::of_folder(root).map_err(|fault| vec![fault])?;
    let resolution = resolve(db)?;
    Ok(resolution.package_name() == PACKAGE || resolution.bundle_paths(db).contains_key(name))
}

/// Copies the `add` and `add_to` of a bundle's source into the overlay, which leaves a package
/// that is somebody else's as it is. Nothing is written.
pub fn inline(root: &Utf8Path, source: &str) -> Result<Plan, Vec<Fault>> {
    revise(root, |draft| draft.inline(source))
}

/// Edits the sources, and resolves the lock from them.
fn revise(
    root: &Utf8Path,
    edit: impl FnOnce(&mut Draft<'_>) -> Result<(), Fault>,
) -> Result<Plan, Vec<Fault>> {
    let one = |fault| vec![fault];
    let db = &Database::of_folder(root).map_err(one)?;
    let resolution = resolve(db)?;
    let before = resolution.files(db).map_err(one)?;
    let mut draft = Draft { db, resolution: &resolution, files: before.clone() };
    edit(&mut draft).map_err(one)?;

    let mut files = draft.files;
    files.insert(LOCK_PATH.into(), lock_for(&files)?);
    let mut plan = Plan::default();
    for (path, text) in files {
        plan.change(&path, before.get(&path).cloned(), Some(text));
    }
    Ok(plan)
}

struct Draft<'a> {
    db: &'a dyn Db,
    resolution: &'a Resolution,
    files: BTreeMap<String, String>,
}

impl Draft<'_> {
    fn add(&mut self, name: &str, carried: &[Bundle]) -> Result<(), Fault> {
        let offered = self.resolution.bundle_paths(self.db);
        let bundle = carried.iter().find(|it| it.name == name);
        match (offered.contains_key(name), bundle) {
            (true, _) => {}
            (false, Some(bundle)) => self.copy_in(bundle)?,
            (false, None) => {
                let package = self.resolution.package_name();
                let others =
                    carried.iter().map(|it| it.name).filter(|it| !offered.contains_key(*it));
                let names: Vec<_> = offered.keys().map(String::as_str).chain(others).collect();
                let remedy = match names.is_empty() {
                    true => "declare what you need in the overlay".to_owned(),
                    false => suggest::one_of(name, names),
                };
                let message = format!("the package `{package}` has no bundle `{name}`");
                return Err(Fault::new(message, remedy));
            }
        }

        let selected = self.value(CONSUMER_PATH, &["taxonomy", "bundles"])?;
        if !selected.iter().flat_map(Node::one_or_many).any(|it| it.text() == Some(name)) {
            let item = yaml::parse(&yaml::quote(name))?;
            self.edit(CONSUMER_PATH, |text| push_item(text, &["taxonomy", "bundles"], &item))?;
            bundle.map_or(Ok(()), |it| self.project(it))?;
        }
        for (path, text) in bundle.iter().flat_map(|it| it.files) {
            if entry_kind(self.db, path).is_none() {
                self.files.insert((*path).to_owned(), self.fitted(text));
            }
        }
        Ok(())
    }

    fn inline(&mut self, source: &str) -> Result<(), Fault> {
        // `set_text` finds the place, but would write any value as a text.
        const SLOT: &str = "headwater_slot";
        let (layer, overlay) = (yaml::parse(&self.fitted(source))?, self.overlay()?);
        for member in layer.get("add").iter().flat_map(|it| it.members()) {
            let keys = ["add", member.key.as_str()];
            if self.value(&overlay, &keys)?.is_some() {
                let message = format!("`{}` is declared already", member.key);
                return Err(Fault::new(message, "rename it").in_file(overlay));
            }
            let value = flow(&member.value);
            self.edit(&overlay, |text| Ok(set_text(text, &keys, SLOT)?.replace(SLOT, &value)))?;
        }
        for member in layer.get("add_to").iter().flat_map(|it| it.members()) {
            for item in member.value.one_or_many() {
                self.edit(&overlay, |text| push_item(text, &["add_to", &member.key], item))?;
            }
        }
        Ok(())
    }

    fn copy_in(&mut self, bundle: &Bundle) -> Result<(), Fault> {
        const KEYS: [&str; 2] = ["contents", "bundles"];
        let manifest = self.resolution.manifest_path();
        let declared = self.value(manifest, &KEYS)?;
        let folder = declared.as_ref().and_then(Node::text).unwrap_or("bundles");
        self.edit(manifest, |text| set_text(text, &KEYS, folder))?;
        let written = format!("{}/{folder}/{}/bundle.yml", path::parent(manifest), bundle.name);
        let path = path::normalize(&written).map_err(|why| {
            Fault::new(format!("`{folder}` {why}"), "name a folder in it").in_file(manifest)
        })?;
        self.files.insert(path, self.fitted(bundle.source));
        Ok(())
    }

    fn project(&mut self, bundle: &Bundle) -> Result<(), Fault> {
        let projections = yaml::parse(&self.fitted(bundle.projections))?;
        for projection in projections.list().unwrap_or_default() {
            let kind = projection.get("kind").and_then(Node::text);
            if self.resolution.taxonomy.projections.iter().any(|it| Some(&*it.kind) == kind) {
                continue;
            }
            let overlay = self.overlay()?;
            let writes = |verb: &&str| {
                self.value(&overlay, &[verb, "projections"]).is_ok_and(|it| it.is_some())
            };
            let verb = ["override", "add_to"].into_iter().find(writes).unwrap_or("add");
            self.edit(&overlay, |text| push_item(text, &[verb, "projections"], projection))?;
        }
        Ok(())
    }

    /// The path of the overlay, which is made if the repository has none.
    fn overlay(&mut self) -> Result<String, Fault> {
        const KEYS: [&str; 2] = ["taxonomy", "overlay"];
        if let Some(path) = self.value(CONSUMER_PATH, &KEYS)?.as_ref().and_then(Node::text) {
            return Ok(path.to_owned());
        }
        self.edit(CONSUMER_PATH, |text| set_text(text, &KEYS, OVERLAY_PATH))?;
        self.files.insert(OVERLAY_PATH.into(), "add: {}\n".into());
        Ok(OVERLAY_PATH.into())
    }

    fn fitted(&self, text: &str) -> String {
        let root = &self.resolution.consumer().root;
        let quoted = yaml::quote(if root.is_empty() { "docs" } else { root });
        text.replace("{docs}", &quoted[1..quoted.len() - 1])
    }

    fn value(&self, path: &str, keys: &[&str]) -> Result<Option<Node>, Fault> {
        let tree = yaml::parse(&self.files[path]).map_err(|it| it.in_file(path))?;
        Ok(tree.find(keys).cloned())
    }

    fn edit(
        &mut self,
        path: &str,
        edit: impl FnOnce(&str) -> Result<String, Fault>,
    ) -> Result<(), Fault> {
        let edited = edit(&self.files[path]).map_err(|it| it.in_file(path))?;
        self.files.insert(path.to_owned(), edited);
        Ok(())
    }
}

/// A value on one line.
fn flow(node: &Node) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    if let Some(items) = node.list() {
        format!("[{}]", joined(items.iter().map(flow).collect()))
    } else if let Some(members) = node.map() {
        let members = members.iter().map(|it| format!("{}: {}", it.key, flow(&it.value)));
        format!("{{{}}}", joined(members.collect()))
    } else {
        let bare = node.plain().filter(|it| !it.contains([',', '[', ']', '{', '}']));
        bare.map_or_else(|| yaml::quote(node.scalar().unwrap_or_default()), str::to_owned)
    }
}
