//! The settings of a project, from `pyproject.toml`, `setup.cfg` and `setup.py` alike.

use toml::Value;

use super::source::strings;
use crate::guard::reach::syntax::Syntax;

/// What a project's manifests say, as they write it.
#[derive(Default)]
pub(super) struct Project {
    /// The folders that imports start from, besides its own and `src`.
    pub(super) sources: Vec<String>,
    pub(super) packages: Vec<String>,
    /// `module:function`, or the path of a script.
    pub(super) entries: Vec<String>,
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

    pub(super) fn add_toml<'a>(&mut self, keys: &mut Vec<&'a str>, value: &'a Value) {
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

    pub(super) fn add_ini(&mut self, text: &str) {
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

    pub(super) fn add_setup_call(&mut self, syntax: &Syntax<'_>) {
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
