//! JavaScript and TypeScript packages: their entry points, and where a specifier leads.

use std::collections::BTreeMap;

use headwater_engine::{Fault, path};
use serde_json::Value;

use super::files::{
    Files, bad_manifest, extension, folders_above, is_test, resolve, without_extension,
};
use super::graph::{Role, Visit};
use super::javascript::{self, EXTENSIONS, is_script};

pub(super) const MANIFEST: &str = "package.json";

const ENTRY_KEYS: [&str; 8] =
    ["main", "module", "browser", "source", "types", "typings", "bin", "exports"];

/// Where bundlers put what they make of `src`, when no tsconfig says.
const OUTPUTS: [&str; 6] = ["dist", "build", "lib", "out", "esm", "cjs"];

/// Dependencies that load files by their place, below the package or its `src`.
const FRAMEWORKS: [(&str, &[&str]); 6] = [
    ("next", &["pages/**", "app/**/page.*", "app/**/layout.*", "app/**/route.*"]),
    ("next", &["app/**/loading.*", "app/**/*error.*", "app/**/not-found.*", "middleware.*"]),
    (
        "nuxt",
        &["app.vue", "pages/**", "layouts/**", "components/**", "composables/**", "server/**"],
    ),
    ("@sveltejs/kit", &["routes/**/+*", "hooks.*"]),
    ("astro", &["pages/**"]),
    ("react-scripts", &["index.*"]),
];

pub(super) struct Packages<'a> {
    files: &'a Files<'a>,
    /// Each `package.json` and each folder's tsconfig files, by folder.
    manifests: BTreeMap<&'a str, Value>,
    configs: BTreeMap<&'a str, Vec<TsConfig>>,
    folder_by_name: BTreeMap<String, &'a str>,
}

/// Compiler options, with their paths from the repository's root.
#[derive(Default)]
struct TsConfig {
    out_dir: Option<String>,
    root_dir: Option<String>,
    base_url: Option<String>,
    /// `paths`, and the folder of the file that set it.
    aliases: Option<(Value, String)>,
}

impl TsConfig {
    fn read(files: &Files<'_>, file: &str) -> Result<TsConfig, Fault> {
        let mut config = TsConfig::default();
        let (mut pending, mut seen) = (vec![file.to_owned()], Vec::new());
        while let Some(file) = pending.pop() {
            if !files.has(&file) || seen.contains(&file) {
                continue;
            }
            let json = javascript::loose_json(files.text(&file)?);
            let json = json.map_err(|it| bad_manifest(&file, it))?;
            let (folder, options) = (path::parent(&file), &json["compilerOptions"]);
            let place = |key: &str| Some(resolve(folder, options[key].as_str()?));
            config = TsConfig {
                out_dir: config.out_dir.or_else(|| place("outDir")),
                root_dir: config.root_dir.or_else(|| place("rootDir")),
                base_url: config.base_url.or_else(|| place("baseUrl")),
                aliases: config
                    .aliases
                    .or_else(|| Some((options.get("paths")?.clone(), folder.into()))),
            };
            for parent in strings(&json["extends"]) {
                pending.push(resolve(folder, parent.trim_end_matches(".json")) + ".json");
            }
            seen.push(file);
        }
        Ok(config)
    }
}

impl<'a> Packages<'a> {
    pub(super) fn read(files: &'a Files<'a>) -> Result<Packages<'a>, Fault> {
        let (mut manifests, mut folder_by_name) = (BTreeMap::new(), BTreeMap::new());
        for file in files.manifests(&[MANIFEST]) {
            let json: Value =
                serde_json::from_str(files.text(file)?).map_err(|it| bad_manifest(file, it))?;
            folder_by_name.extend(json["name"].as_str().map(|it| (it.into(), path::parent(file))));
            manifests.insert(path::parent(file), json);
        }
        let mut configs = BTreeMap::<_, Vec<_>>::new();
        for file in files.all().filter(|it| extension(it) == "json" && !is_test(it)) {
            if matches!(path::file_name(file).split('.').next(), Some("tsconfig" | "jsconfig")) {
                configs.entry(path::parent(file)).or_default().push(TsConfig::read(files, file)?);
            }
        }
        Ok(Packages { files, manifests, configs, folder_by_name })
    }

    pub(super) fn roots(&self) -> Vec<Visit> {
        let mut roots = Vec::new();
        for (folder, manifest) in &self.manifests {
            let mut entries =
                Vec::from_iter(ENTRY_KEYS.iter().flat_map(|it| strings(&manifest[it])));
            if manifest["main"].is_null() && manifest["exports"].is_null() {
                entries.extend(["index", "src/index"]);
            }
            if manifest["scripts"]["start"].is_null() {
                entries.push("server.js");
            }
            let mut found = Vec::from_iter(entries.iter().flat_map(|it| self.entry(folder, it)));
            let uses = |name| {
                ["dependencies", "devDependencies"]
                    .iter()
                    .any(|it| manifest[it].get(name).is_some())
            };
            let loaded = FRAMEWORKS.iter().filter(|it| uses(it.0)).flat_map(|it| it.1);
            for pattern in loaded.chain(&["examples/**", "benchmarks/**"]) {
                for start in ["", "src/"] {
                    found.extend(
                        self.files.matching(&resolve(folder, &format!("{start}{pattern}"))),
                    );
                }
            }
            roots.extend(found.into_iter().filter(|it| !is_test(it)).map(Visit::runs));

            for (name, command) in manifest["scripts"].as_object().into_iter().flatten() {
                let words =
                    command.as_str().unwrap_or_default().split([' ', '=', ';', '&', '"', '\'']);
                let words = words.filter(|it| !it.is_empty() && !it.contains('*'));
                for file in words.flat_map(|it| self.sources(&resolve(folder, it))) {
                    let tests = name.split([':', '-']).any(|it| it == "test") || is_test(&file);
                    // What a test script names may be its runner, or else the code under test.
                    let role = match tests {
                        false => Role::Runs,
                        true if path::file_name(&file).contains("test") => Role::Test,
                        true => Role::Tested,
                    };
                    roots.push(Visit::new(file, role));
                }
            }
        }
        let starts_itself = |file: &&str| match extension(file) {
            "html" => folders_above(file).any(|it| self.manifests.contains_key(it)),
            kind if is_script(kind) => {
                self.is_tool_config(file)
                    || self.files.text(file).is_ok_and(|it| it.starts_with("#!"))
            }
            _ => false,
        };
        let own = self.files.all().filter(|it| !is_test(it)).filter(starts_itself);
        roots.extend(own.filter(|it| self.files.text(it).is_ok()).map(|it| Visit::runs(it.into())));
        roots
    }

    pub(super) fn imports(&self, file: &str) -> Result<Vec<String>, Fault> {
        // A linter's configuration names files without running them.
        let names_entries = self.is_tool_config(file)
            && !["lint", "prettier"].iter().any(|it| path::file_name(file).contains(it));
        let specifiers = javascript::specifiers(file, self.files.text(file)?, names_entries);
        Ok(specifiers.iter().flat_map(|it| self.targets(file, it)).collect())
    }

    /// Declarations and built files are not modules that anybody wrote to be run.
    pub(super) fn is_derived(&self, file: &str) -> bool {
        let is_output = |it: &TsConfig, folder| {
            it.out_dir
                .as_ref()
                .is_some_and(|it| path::is_under(it, folder) && path::is_under(file, it))
        };
        matches!(extension(without_extension(file)), "d" | "min")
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
            || matches!(without_extension(&name), "gulpfile" | "gruntfile" | "knexfile");
        let is_placed = self.manifests.contains_key(folder) || self.configs.contains_key(folder);
        (is_named && is_placed) || path::file_name(folder).starts_with('.')
    }

    fn configs_of(&self, file: &str) -> impl Iterator<Item = (&'a str, &TsConfig)> {
        let found = folders_above(file).filter_map(|it| self.configs.get_key_value(it));
        found.flat_map(|(folder, all)| all.iter().map(|it| (*folder, it)))
    }

    fn targets(&self, file: &str, specifier: &str) -> Vec<String> {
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
            places.extend(
                specifier.strip_prefix("$lib").map(|it| resolve(folder, &format!("src/lib{it}"))),
            );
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

    /// In `exports`, a `*` spans folders.
    fn entry(&self, folder: &str, written: &str) -> Vec<String> {
        self.sources(&resolve(folder, &written.replacen("/*", "/**/*", 1)))
    }

    /// The file at a place, and the source that it is built from.
    fn sources(&self, place: &str) -> Vec<String> {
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
        let stem = if is_script(extension(place)) { without_extension(place) } else { place };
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

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
