//! The entry points of each package.

use headwater_engine::path;
use serde_json::Value;

use super::{Packages, frameworks, strings};
use crate::guard::reach::files::{extension, folders_above, is_test, resolve};
use crate::guard::reach::javascript::is_script;
use crate::guard::reach::visit::{Role, Visit};

const ENTRY_KEYS: [&str; 8] =
    ["main", "module", "browser", "source", "types", "typings", "bin", "exports"];

/// What people start by hand.
const SAMPLES: [&str; 4] = ["examples/**", "benchmarks/**", "src/examples/**", "src/benchmarks/**"];

impl Packages<'_> {
    pub(crate) fn roots(&self) -> Vec<Visit> {
        let mut roots = Vec::new();
        for (folder, manifest) in &self.manifests {
            let started = self.entries(folder, manifest).chain(self.placed(folder, manifest));
            roots.extend(started.filter(|it| !is_test(it)).map(Visit::runs));
            roots.extend(self.scripted(folder, manifest));
        }
        let own = self.files.all().filter(|it| !is_test(it) && self.starts_itself(it));
        roots.extend(own.map(|it| Visit::runs(it.into())));
        roots
    }

    /// What the manifest names, or npm assumes.
    fn entries(&self, folder: &str, manifest: &Value) -> impl Iterator<Item = String> {
        let mut entries = Vec::from_iter(ENTRY_KEYS.iter().flat_map(|it| strings(&manifest[it])));
        if manifest["main"].is_null() && manifest["exports"].is_null() {
            entries.extend(["index", "src/index"]);
        }
        if manifest["scripts"]["start"].is_null() {
            entries.push("server.js");
        }
        // In `exports`, a `*` spans folders.
        let places = entries.into_iter().map(|it| resolve(folder, &it.replacen("/*", "/**/*", 1)));
        places.flat_map(|it| self.sources(&it))
    }

    /// What runs because of where it lies.
    fn placed(&self, folder: &str, manifest: &Value) -> impl Iterator<Item = String> {
        let mut patterns = Vec::from(SAMPLES.map(String::from));
        for framework in frameworks::used_by(manifest) {
            for start in framework.folders {
                patterns.extend(framework.loads.split(' ').map(|it| format!("{start}/{it}")));
            }
        }
        patterns.into_iter().flat_map(|it| self.files.matching(&resolve(folder, &it)))
    }

    /// The files that the commands under `scripts` name.
    fn scripted(&self, folder: &str, manifest: &Value) -> Vec<Visit> {
        let mut found = Vec::new();
        for (name, command) in manifest["scripts"].as_object().into_iter().flatten() {
            let words = command.as_str().unwrap_or_default().split([' ', '=', ';', '&', '"', '\'']);
            let words = words.filter(|it| !it.is_empty() && !it.contains('*'));
            for file in words.flat_map(|it| self.sources(&resolve(folder, it))) {
                let tests = name.split([':', '-']).any(|it| it == "test") || is_test(&file);
                // What a test script names may be its runner, or else the code under test.
                let role = match tests {
                    false => Role::Runs,
                    true if path::file_name(&file).contains("test") => Role::Test,
                    true => Role::Tested,
                };
                found.push(Visit::new(file, role));
            }
        }
        found
    }

    fn starts_itself(&self, file: &str) -> bool {
        let text = || self.files.peek(file);
        match extension(file) {
            "html" => {
                folders_above(file).any(|it| self.manifests.contains_key(it)) && text().is_some()
            }
            kind if is_script(kind) => {
                text().is_some_and(|it| it.starts_with("#!") || self.is_tool_config(file))
            }
            _ => false,
        }
    }
}
