//! The entry points of each package.

use headwater_engine::path;

use super::{Packages, strings};
use crate::guard::reach::files::{extension, folders_above, is_test, resolve};
use crate::guard::reach::graph::{Role, Visit};
use crate::guard::reach::javascript::is_script;

const ENTRY_KEYS: [&str; 8] =
    ["main", "module", "browser", "source", "types", "typings", "bin", "exports"];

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

impl Packages<'_> {
    pub(crate) fn roots(&self) -> Vec<Visit> {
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

    /// In `exports`, a `*` spans folders.
    fn entry(&self, folder: &str, written: &str) -> Vec<String> {
        self.sources(&resolve(folder, &written.replacen("/*", "/**/*", 1)))
    }
}
