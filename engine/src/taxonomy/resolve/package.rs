//! Finds the package that the consumer names, and the files in it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::source;
use crate::compat::FORMATS_OF;
use crate::files::Folder;
use crate::taxonomy::Consumer;
use crate::taxonomy::range::Range;
use crate::yaml::{self, Node};
use crate::{Db, Fault, path, suggest};

const PACKAGES: &str = ".headwater/packages";

#[derive(Debug)]
pub(super) struct Package {
    pub(super) manifest_path: String,
    tree: Node,
    manifest: Manifest,
}

#[derive(Debug, Deserialize)]
struct Manifest {
    package: String,
    version: String,
    contents: Contents,
    requires_engine: Option<Range>,
}

#[derive(Debug, Deserialize)]
struct Contents {
    taxonomy: String,
    bundles: Option<String>,
}

impl Package {
    pub(super) fn find(db: &dyn Db, consumer: &Consumer) -> Result<Package, Vec<Fault>> {
        let wanted = consumer.selection.package.as_str();
        let (mut manifests, mut faults) = (Vec::new(), Vec::new());
        for folder in entries(db, PACKAGES) {
            let path = format!("{PACKAGES}/{folder}/package.yml");
            let tree = source::read(db, &path)
                .and_then(|text| text.as_deref().map(yaml::parse).transpose());
            match tree {
                Ok(Some(tree)) if name_in(&tree).is_none() => {
                    let fault =
                        Fault::new("this manifest names no package", "add `package: <name>`");
                    faults.push(fault.in_file(path));
                }
                Ok(tree) => manifests.extend(tree.map(|tree| (path, tree))),
                // It counts only if it may be the package that is wanted.
                Err(fault) => faults.push(fault.in_file(path)),
            }
        }

        let mut matching = manifests.iter().filter(|(_, tree)| name_in(tree) == Some(wanted));
        match (matching.next(), matching.next()) {
            (Some((path, tree)), None) => {
                let manifest = tree.deserialize().map_err(|fault| vec![fault.in_file(path)])?;
                Ok(Package { manifest_path: path.clone(), tree: tree.clone(), manifest })
            }
            (Some((first, _)), Some((second, tree))) => {
                let message = format!("`{first}` declares the package `{wanted}` too");
                let fault = Fault::new(message, "remove or rename one of the two");
                Err(vec![fault.at(tree.span_of(&["package"])).in_file(second)])
            }
            (None, _) if manifests.is_empty() && !faults.is_empty() => Err(faults),
            (None, _) => {
                let names: Vec<_> = manifests.iter().filter_map(|(_, it)| name_in(it)).collect();
                let remedy = match names.is_empty() {
                    true => format!("put it in a folder of `{PACKAGES}`, with a `package.yml`"),
                    false => suggest::one_of(wanted, names),
                };
                let fault = Fault::new(format!("the package `{wanted}` is not installed"), remedy);
                faults.push(consumer.place(&["taxonomy", "package"], fault));
                Err(faults)
            }
        }
    }

    /// Where the consumer's version and engine disagree with the manifest.
    pub(super) fn mismatches(&self, consumer: &Consumer) -> Vec<Fault> {
        let mut faults = Vec::new();
        let (wanted, version) = (&consumer.selection.version, &self.manifest.version);
        if wanted != version {
            let message = format!("this asks for version {wanted}, but the package is {version}");
            let fault = Fault::new(message, format!("write `{version}`, or install {wanted}"));
            faults.push(consumer.place(&["taxonomy", "version"], fault));
        }
        let Some(needed) = &self.manifest.requires_engine else { return faults };
        if !needed.admits_this_engine() {
            let message = format!("the package needs engine `{needed}`, not {FORMATS_OF}");
            let fault = Fault::new(message, "install a version of it that suits this engine");
            faults.push(self.place(&["requires_engine"], fault));
        } else if let Some(range) = consumer.engine.as_ref().filter(|it| !it.meets(needed)) {
            let message = format!("`{range}` shares no version with the package's `{needed}`");
            faults.push(consumer.place(&["engine"], Fault::new(message, "widen the range")));
        }
        faults
    }

    /// Where the taxonomy source names itself otherwise than the manifest does.
    pub(super) fn misnamings(&self, source: &Node) -> impl Iterator<Item = Fault> {
        let stated = [("taxonomy", &self.manifest.package), ("version", &self.manifest.version)];
        stated.into_iter().filter_map(|(key, stated)| {
            let node = source.get(key)?;
            let written = node.text().filter(|it| it != stated)?;
            let message = format!("this is `{written}`, but `package.yml` says `{stated}`");
            Some(Fault::new(message, "make the two agree").at(node.span))
        })
    }

    pub(super) fn taxonomy_path(&self) -> String {
        self.path_of(&self.manifest.contents.taxonomy)
    }

    /// The source of each bundle, by its name.
    pub(super) fn bundle_paths(&self, db: &dyn Db) -> BTreeMap<String, String> {
        let Some(folder) = &self.manifest.contents.bundles else { return BTreeMap::new() };
        let folder = self.path_of(folder);
        let names = entries(db, &folder);
        names.map(|name| (name.to_owned(), format!("{folder}/{name}/bundle.yml"))).collect()
    }

    pub(super) fn bundle_path(&self, db: &dyn Db, name: &str) -> Result<String, Fault> {
        let mut paths = self.bundle_paths(db);
        paths.remove(name).ok_or_else(|| {
            let remedy = suggest::one_of(name, paths.keys().map(String::as_str));
            Fault::new(format!("the package has no bundle `{name}`"), remedy)
        })
    }

    pub(super) fn place(&self, keys: &[&str], fault: Fault) -> Fault {
        fault.at(self.tree.span_of(keys)).in_file(&self.manifest_path)
    }

    fn path_of(&self, relative: &str) -> String {
        let joined = path::join(path::parent(&self.manifest_path), relative);
        path::normalize(&joined).unwrap_or(joined)
    }
}

fn name_in(manifest: &Node) -> Option<&str> {
    manifest.get("package")?.text()
}

/// The sorted names of the folders in a folder.
fn entries<'db>(db: &'db dyn Db, folder: &str) -> impl Iterator<Item = &'db str> + use<'db> {
    Folder::at(db, folder).entries(db).filter(|(_, kind)| kind.is_folder()).map(|(name, _)| name)
}
