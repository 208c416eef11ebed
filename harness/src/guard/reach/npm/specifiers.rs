//! Where a specifier leads.

use headwater_engine::path;
use serde_json::Value;

use super::tsconfig::TsConfig;
use super::{Packages, frameworks, strings};
use crate::guard::reach::files::{extension, folders_above, resolve};
use crate::guard::reach::javascript::{EXTENSIONS, is_script};

/// Where bundlers put what they make of `src`, when no tsconfig says.
const OUTPUTS: [&str; 6] = ["dist", "build", "lib", "out", "esm", "cjs"];

impl<'a> Packages<'a> {
    fn configs_of(&self, file: &str) -> impl Iterator<Item = (&'a str, &TsConfig)> {
        let found = folders_above(file).filter_map(|it| self.configs.get_key_value(it));
        found.flat_map(|(folder, all)| all.iter().map(|it| (*folder, it)))
    }

    pub(super) fn targets(&self, file: &str, specifier: &str) -> Vec<String> {
        let specifier = specifier.split('?').next().unwrap_or_default();
        if specifier.starts_with('.') {
            let target = resolve(path::parent(file), specifier);
            return self.sources(&if specifier.ends_with('/') {
                path::join(&target, "index")
            } else {
                target
            });
        }
        if specifier.starts_with('*') {
            return Vec::new();
        }
        let mut places = Vec::new();
        let mut add_mapped = |map: &Value, folder: &str, name: &str| {
            places.extend(mapped(map, name).iter().map(|it| resolve(folder, it)));
        };
        for (_, config) in self.configs_of(file) {
            if let Some((aliases, folder)) = &config.aliases {
                add_mapped(aliases, config.base_url.as_ref().unwrap_or(folder), specifier);
            }
        }
        let package = folders_above(file).find_map(|it| self.manifests.get_key_value(it));
        if let Some((folder, manifest)) = package {
            add_mapped(&manifest["imports"], folder, specifier);
            for framework in frameworks::used_by(manifest) {
                for (alias, place) in framework.aliases {
                    let Some(rest) = specifier.strip_prefix(alias) else { continue };
                    let below = |start| resolve(folder, &format!("{start}/{place}{rest}"));
                    places.extend(framework.folders.iter().map(below));
                }
            }
        }
        places.extend(
            self.configs_of(file)
                .filter_map(|it| Some(resolve(it.1.base_url.as_ref()?, specifier))),
        );
        // What a workspace's package exports is a root already, which leaves paths into it.
        for name in folders_above(specifier) {
            places.extend(
                self.folder_by_name.get(name).map(|it| resolve(it, &specifier[name.len()..])),
            );
        }
        places.iter().flat_map(|it| self.sources(it)).collect()
    }

    /// The file at a place, and the source that it is built from.
    pub(super) fn sources(&self, place: &str) -> Vec<String> {
        let mut found = self.modules(place);
        let below = |folder: &str| place.strip_prefix(folder)?.strip_prefix('/');
        let mut origins = Vec::new();
        for (folder, config) in self.configs_of(place) {
            if let Some(rest) = config.out_dir.as_deref().and_then(below) {
                let roots =
                    [config.root_dir.clone(), Some(path::join(folder, "src")), Some(folder.into())];
                origins.extend(roots.iter().flatten().map(|it| path::join(it, rest)));
            }
        }
        if let Some(package) = folders_above(place).find(|it| self.manifests.contains_key(it)) {
            let mut rest = OUTPUTS.iter().find_map(|it| below(&path::join(package, it)));
            // `dist/cjs/index.js` has a folder for its format, which `src` has not.
            while let Some(tail) = rest.filter(|it| !it.starts_with('*') || found.is_empty()) {
                origins.push(resolve(package, &format!("src/{tail}")));
                rest = tail.split_once('/').map(|it| it.1);
            }
        }
        found.extend(
            origins.iter().map(|it| self.modules(it)).find(|it| !it.is_empty()).unwrap_or_default(),
        );
        found
    }

    /// A place may leave out its extension or `/index`, or say `.js` for a TypeScript file.
    fn modules(&self, place: &str) -> Vec<String> {
        let stem = if is_script(extension(place)) { path::without_extension(place) } else { place };
        let stem = stem.strip_suffix(".d").unwrap_or(stem);
        let with_extension = |stem: &str| -> Vec<String> {
            EXTENSIONS
                .iter()
                .chain(&["d.ts"])
                .flat_map(|it| self.files.matching(&format!("{stem}.{it}")))
                .collect()
        };
        let mut found = self.files.matching(place);
        found.extend(with_extension(stem));
        if found.is_empty() || place.contains('*') {
            found.extend(with_extension(&path::join(place, "index")));
        }
        found
    }
}

/// Where a map such as `paths` or `imports` sends a name. A key may have one `*`.
fn mapped(map: &Value, name: &str) -> Vec<String> {
    let mut found = Vec::new();
    for (key, targets) in map.as_object().into_iter().flatten() {
        let part = match key.split_once('*') {
            Some((start, end)) => name.strip_prefix(start).and_then(|it| it.strip_suffix(end)),
            None => (key == name).then_some(""),
        };
        if let Some(part) = part {
            found.extend(strings(targets).iter().map(|it| it.replace('*', part)));
        }
    }
    found
}
