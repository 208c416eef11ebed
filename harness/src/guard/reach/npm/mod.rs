//! JavaScript and TypeScript packages.

mod frameworks;
mod roots;
mod specifiers;
mod tsconfig;

use std::collections::BTreeMap;

use headwater_engine::path;
use serde_json::Value;

use super::files::{Files, extension, folders_above, is_test};
use super::javascript;
use tsconfig::TsConfig;

pub(super) const MANIFEST: &str = "package.json";

pub(super) struct Packages<'a> {
    files: &'a Files<'a>,
    /// Each `package.json` and each folder's tsconfig files, by folder.
    manifests: BTreeMap<&'a str, Value>,
    configs: BTreeMap<&'a str, Vec<TsConfig>>,
    folder_by_name: BTreeMap<String, &'a str>,
}

impl<'a> Packages<'a> {
    pub(super) fn read(files: &'a Files<'a>) -> Packages<'a> {
        let (mut manifests, mut folder_by_name) = (BTreeMap::new(), BTreeMap::new());
        for file in files.manifests(&[MANIFEST]) {
            let parse = |text: &str| serde_json::from_str::<Value>(text);
            let Some(json) = files.manifest(file, parse) else { continue };
            folder_by_name.extend(json["name"].as_str().map(|it| (it.into(), path::parent(file))));
            manifests.insert(path::parent(file), json);
        }
        let mut configs = BTreeMap::<_, Vec<_>>::new();
        for file in files.all().filter(|it| extension(it) == "json" && !is_test(it)) {
            if matches!(path::file_name(file).split('.').next(), Some("tsconfig" | "jsconfig")) {
                configs.entry(path::parent(file)).or_default().push(TsConfig::read(files, file));
            }
        }
        Packages { files, manifests, configs, folder_by_name }
    }

    pub(super) fn imports(&self, file: &str) -> Vec<String> {
        // A linter's configuration names files without running them.
        let names_entries = self.is_tool_config(file)
            && !["lint", "prettier"].iter().any(|it| path::file_name(file).contains(it));
        let text = self.files.text(file).unwrap_or_default();
        let specifiers = javascript::specifiers(file, text, names_entries);
        specifiers.iter().flat_map(|it| self.targets(file, it)).collect()
    }

    /// Declarations and built files are not modules that anybody wrote to be run.
    pub(super) fn is_derived(&self, file: &str) -> bool {
        let is_output = |it: &TsConfig, folder| {
            it.out_dir
                .as_ref()
                .is_some_and(|it| path::is_under(it, folder) && path::is_under(file, it))
        };
        matches!(extension(path::without_extension(file)), "d" | "min")
            || folders_above(file).any(|folder| {
                self.configs
                    .get(folder)
                    .is_some_and(|all| all.iter().any(|it| is_output(it, folder)))
                    || (self.manifests.contains_key(folder)
                        && path::is_under(file, &path::join(folder, "dist")))
            })
    }

    fn is_tool_config(&self, file: &str) -> bool {
        let (folder, name) = (path::parent(file), path::file_name(file).to_lowercase());
        let is_named = name.starts_with('.')
            || name.split('.').skip(1).any(|it| matches!(it, "config" | "conf" | "workspace"))
            || matches!(path::without_extension(&name), "gulpfile" | "gruntfile" | "knexfile");
        let is_placed = self.manifests.contains_key(folder) || self.configs.contains_key(folder);
        (is_named && is_placed) || path::file_name(folder).starts_with('.')
    }
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
