//! Python: a project's entry points and packages, and what a module imports.

use std::collections::BTreeMap;

use headwater_engine::{Fault, path};
use toml::Value;
use tree_sitter::Node;

use super::files::{Files, extension, folders_above, is_test, resolve, without_extension};
use super::syntax::{Syntax, arguments, children, unquote};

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

/// What a project's manifests say, as they write it.
#[derive(Default)]
struct Project {
    /// The folders that imports start from, besides its own and `src`.
    sources: Vec<String>,
    packages: Vec<String>,
    /// `module:function`, or the path of a script.
    entries: Vec<String>,
}

impl Project {
    /// Files one setting by its key, for which all the build tools have nearly the same words.
    fn add(&mut self, keys: &[&str], value: &str) {
        let has = |names: &[&str]| keys.iter().any(|it| names.contains(&&*it.replace('_', "-")));
        let list = if has(&["exclude", "optional-dependencies", "dependencies"]) {
            return;
        } else if has(&["scripts", "gui-scripts", "entry-points", "plugins", "script-files"]) {
            &mut self.entries
        } else if has(&["where", "from", "package-dir", "python-source", "module-root"]) {
            &mut self.sources
        } else if has(&["packages", "py-modules", "name", "module-name"]) {
            &mut self.packages
        } else {
            return;
        };
        let items =
            value.lines().flat_map(|it| it.split(',')).filter_map(|it| it.rsplit('=').next());
        list.extend(items.map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned));
    }

    fn add_toml<'a>(&mut self, keys: &mut Vec<&'a str>, value: &'a Value) {
        const TOOLS: [&str; 7] = ["setuptools", "poetry", "hatch", "flit", "pdm", "maturin", "uv"];
        match value {
            _ if matches!(keys[..], ["tool", tool] if !TOOLS.contains(&tool)) => {}
            Value::String(text) => self.add(keys, text),
            Value::Array(items) => items.iter().for_each(|it| self.add_toml(keys, it)),
            Value::Table(members) => {
                for (key, member) in members.iter().filter(|it| it.0 != "authors") {
                    keys.push(key);
                    self.add_toml(keys, member);
                    keys.pop();
                }
            }
            _ => {}
        }
    }

    fn add_ini(&mut self, text: &str) {
        let (mut section, mut key) = ("", "");
        for line in text.lines().filter(|it| !it.trim_start().starts_with(['#', ';'])) {
            let mut value = line;
            if let Some(header) = line.strip_prefix('[') {
                section = header.trim_end().trim_end_matches(']');
                continue;
            } else if !line.starts_with([' ', '\t']) {
                (key, value) = line.split_once(['=', ':']).unwrap_or((key, ""));
            }
            if section == "metadata" || section.starts_with("options") {
                self.add(&Vec::from_iter(section.split('.').chain([key.trim()])), value);
            }
        }
    }

    fn add_setup_call(&mut self, syntax: &Syntax<'_>) {
        syntax.visit(|node| {
            if node.kind() == "keyword_argument" {
                for text in strings(syntax, node) {
                    self.add(&[syntax.field(node, "name")], text);
                }
            }
            true
        });
    }
}

impl<'a> Projects<'a> {
    pub(super) fn read(files: &'a Files<'a>) -> Result<Projects<'a>, Fault> {
        let mut by_folder = BTreeMap::<_, Project>::new();
        for file in files.manifests(&MANIFESTS) {
            let project = by_folder.entry(path::parent(file)).or_default();
            match extension(file) {
                "toml" => project.add_toml(&mut Vec::new(), &files.toml(file)?),
                "cfg" => project.add_ini(files.text(file)?),
                _ => project.add_setup_call(&parse(files.text(file)?)),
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
        Ok(Projects { files, by_folder })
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
            scripts.filter(|it| self.files.text(it).is_ok_and(is_script)).map(String::from),
        );
        roots.retain(|it| !is_test(it));
        roots
    }

    pub(super) fn imports(&self, file: &str) -> Result<Vec<String>, Fault> {
        let is_package = |folder: &str| self.files.has(&path::join(folder, "__init__.py"));
        // A script imports from its own folder, and a package from the folder that holds it.
        let mut sources = Vec::from_iter(folders_above(file).find(|it| !is_package(it)));
        sources.extend(self.by_folder.values().flat_map(|it| &it.sources).map(String::as_str));
        sources.sort_unstable();
        sources.dedup();

        let packages = folders_above(file).take_while(|it| is_package(it));
        let mut found = Vec::from_iter(packages.map(|it| path::join(it, "__init__.py")));
        for name in imported_names(file, &parse(self.files.text(file)?)) {
            let bare = name.trim_start_matches('.');
            match (name.len() - bare.len()).checked_sub(1) {
                Some(up) => found.extend(
                    folders_above(file).nth(up).iter().flat_map(|it| self.modules(it, bare)),
                ),
                None => found.extend(sources.iter().flat_map(|it| self.modules(it, bare))),
            }
        }
        Ok(found)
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

fn parse(source: &str) -> Syntax<'_> {
    Syntax::parse(tree_sitter_python::LANGUAGE, source)
}

/// Whether a file has a `#!` line, or asks if it is `__main__`.
fn is_script(source: &str) -> bool {
    let asks = |it: &[&str]| matches!(it, ["if", "__name__", "==", name] if unquote(name) == Some("__main__"));
    source.starts_with("#!")
        || (source.contains("__main__") && parse(source).tokens().windows(4).any(asks))
}

/// Dotted names, with leading dots if they are relative and `*` for a part that is computed.
fn imported_names(file: &str, syntax: &Syntax<'_>) -> Vec<String> {
    let is_package = without_extension(path::file_name(file)) == "__init__";
    let mut names = Vec::new();
    syntax.visit(|node| {
        match node.kind() {
            "import_statement" | "import_from_statement" => {
                let from = syntax.field(node, "module_name");
                let dot = if from.is_empty() || from.ends_with('.') { "" } else { "." };
                names.push(from.to_owned());
                for item in node.children_by_field_name("name", &mut node.walk()) {
                    let item = item.child_by_field_name("name").unwrap_or(item);
                    names.push(format!("{from}{dot}{}", syntax.text(item)));
                }
            }
            "call" => {
                let callee = syntax.field(node, "function").rsplit('.').next();
                if matches!(callee, Some("import_module" | "__import__" | "run_module")) {
                    names.extend(loaded_name(syntax, &arguments(node)));
                }
            }
            // A package offers the submodules that it lists, whether it imports them or not.
            "assignment" | "augmented_assignment"
                if is_package && syntax.field(node, "left") == "__all__" =>
            {
                names.extend(strings(syntax, node).iter().map(|it| format!(".{it}")));
            }
            _ => {}
        }
        true
    });
    names
}

/// What `import_module(name, package)` loads. A name with no literal start could be anything.
fn loaded_name(syntax: &Syntax<'_>, arguments: &[Node<'_>]) -> Option<String> {
    let mut name = String::new();
    let mut pending = vec![*arguments.first()?];
    while let Some(node) = pending.pop() {
        match (node.kind(), syntax.text(node)) {
            ("string" | "binary_operator" | "interpolation", _) => {
                pending.extend(children(node).into_iter().rev());
            }
            ("string_content", text) => name.push_str(&text.replace("%s", "*")),
            ("string_start" | "string_end", _) | (_, "__name__" | "__package__") => {}
            _ if name.ends_with('*') => {}
            _ => name.push('*'),
        }
    }
    let package = arguments.get(1).and_then(|it| strings(syntax, *it).pop());
    match package {
        Some(package) if name.starts_with('.') => Some(format!("{package}{name}")),
        _ => Some(name).filter(|it| !it.starts_with('*')),
    }
}

fn strings<'a>(syntax: &Syntax<'a>, node: Node<'_>) -> Vec<&'a str> {
    let (mut found, mut pending) = (Vec::new(), vec![node]);
    while let Some(node) = pending.pop() {
        match node.kind() {
            "string_content" => found.push(syntax.text(node)),
            _ => pending.extend(children(node)),
        }
    }
    found
}
