//! Python: the entry points of each project, and where an import leads.

mod manifest;
mod source;

use std::collections::BTreeMap;

use headwater_engine::path;

use super::files::{Files, extension, folders_above, is_test, resolve};
use manifest::Project;
use source::{imported_names, is_script, parse};

pub(super) const MANIFESTS: [&str; 3] = ["pyproject.toml", "setup.cfg", "setup.py"];

/// Files that a tool or a person starts by their place, from the project's folder.
const STARTED: [&str; 11] = [
    "setup.py",
    "noxfile.py",
    "fabfile.py",
    "hatch_build.py",
    "doc*/**/conf.py",
    "examples/**/*.py",
    "benchmarks/**/*.py",
    "**/__main__.py",
    "**/?sgi.py",
    "**/migrations/**/*.py",
    "**/management/commands/*.py",
];

pub(super) struct Projects<'a> {
    files: &'a Files<'a>,
    by_folder: BTreeMap<&'a str, Project>,
}

impl<'a> Projects<'a> {
    pub(super) fn read(files: &'a Files<'a>) -> Projects<'a> {
        let mut by_folder = BTreeMap::<_, Project>::new();
        for file in files.manifests(&MANIFESTS) {
            let project = by_folder.entry(path::parent(file)).or_default();
            match extension(file) {
                "toml" => {
                    files.toml(file).iter().for_each(|it| project.add_toml(&mut Vec::new(), it))
                }
                "cfg" => project.add_ini(files.text(file).unwrap_or_default()),
                _ => project.add_setup_call(&parse(files.text(file).unwrap_or_default())),
            }
        }
        for (folder, project) in &mut by_folder {
            // Hatch names a package by its path, as in `lib/shop`.
            let above = project.packages.iter().map(|it| path::parent(it));
            let written =
                project.sources.iter().map(String::as_str).chain(above).chain(["", "src"]);
            let mut sources = Vec::from_iter(written.map(|it| resolve(folder, it)));
            sources.sort();
            sources.dedup();
            project.sources = sources;
        }
        Projects { files, by_folder }
    }

    pub(super) fn roots(&self) -> Vec<String> {
        let mut roots = Vec::new();
        for (folder, project) in &self.by_folder {
            let find = |name: &str| -> Vec<String> {
                project.sources.iter().flat_map(|it| self.modules(it, name)).collect()
            };
            let names = project.packages.iter().map(|it| path::file_name(it).replace('-', "_"));
            let names = names.filter(|it| !it.ends_with(".*")).map(|it| it.replace('*', ""));
            let mut packages =
                Vec::from_iter(names.flat_map(|it| [find(&it), find(&it.to_lowercase())].concat()));
            if packages.is_empty() {
                let discovered =
                    |it: &String| self.files.matching(&path::join(it, "*/__init__.py"));
                packages.extend(project.sources.iter().flat_map(discovered));
            }
            roots.extend(packages);
            for word in project.entries.iter().flat_map(|it| it.split_whitespace()) {
                roots.extend(find(word.split(':').next().unwrap_or_default()));
                roots.push(resolve(folder, word));
            }
            roots
                .extend(STARTED.iter().flat_map(|it| self.files.matching(&path::join(folder, it))));
        }
        let scripts = self.files.all().filter(|it| extension(it) == "py" && !is_test(it));
        roots.extend(
            scripts.filter(|it| self.files.peek(it).is_some_and(is_script)).map(String::from),
        );
        roots.retain(|it| !is_test(it));
        roots
    }

    pub(super) fn imports(&self, file: &str) -> Vec<String> {
        let is_package = |folder: &str| self.files.has(&path::join(folder, "__init__.py"));
        // A script imports from its own folder, and a package from the folder that holds it.
        let mut sources = Vec::from_iter(folders_above(file).find(|it| !is_package(it)));
        sources.extend(self.by_folder.values().flat_map(|it| &it.sources).map(String::as_str));
        sources.sort_unstable();
        sources.dedup();

        let packages = folders_above(file).take_while(|it| is_package(it));
        let mut found = Vec::from_iter(packages.map(|it| path::join(it, "__init__.py")));
        for name in imported_names(file, &parse(self.files.text(file).unwrap_or_default())) {
            let bare = name.trim_start_matches('.');
            match (name.len() - bare.len()).checked_sub(1) {
                Some(up) => found.extend(
                    folders_above(file).nth(up).iter().flat_map(|it| self.modules(it, bare)),
                ),
                None => found.extend(sources.iter().flat_map(|it| self.modules(it, bare))),
            }
        }
        found
    }

    /// The files that importing a dotted name runs: the module, and each package above it.
    fn modules(&self, source: &str, name: &str) -> Vec<String> {
        let mut found = Vec::new();
        let mut place = source.to_owned();
        for part in name.split('.').filter(|it| !it.is_empty()) {
            place = path::join(&place, part);
            found.extend(
                [".py", "/__init__.py"]
                    .iter()
                    .flat_map(|it| self.files.matching(&format!("{place}{it}"))),
            );
        }
        found
    }
}
