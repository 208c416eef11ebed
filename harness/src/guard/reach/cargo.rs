//! The targets of each Cargo package.

use headwater_engine::path;
use toml::Value;

use super::files::{Files, resolve};
use super::visit::{Role, Visit};

pub(super) const MANIFEST: &str = "Cargo.toml";

/// Each kind of target: its table, the key that turns discovery off, and its folder.
const TARGETS: [(&str, &str, &str, Role); 4] = [
    ("bin", "autobins", "src/bin", Role::Runs),
    ("example", "autoexamples", "examples", Role::Runs),
    ("bench", "autobenches", "benches", Role::Runs),
    ("test", "autotests", "tests", Role::Test),
];

pub(super) fn roots(files: &Files<'_>) -> Vec<Visit> {
    let mut roots = Vec::new();
    for file in files.manifests(&[MANIFEST]) {
        let Some(manifest) = files.toml(file) else { continue };
        let Some(package) = manifest.get("package") else { continue };
        let is_on = |key: &str| package.get(key).and_then(Value::as_bool) != Some(false);
        let mut add = |pattern: &str, role| {
            let found = files.matching(&resolve(path::parent(file), pattern));
            roots.extend(found.into_iter().map(|it| Visit::new(it, role)));
        };
        if is_on("build") {
            add(text(package, "build").unwrap_or("build.rs"), Role::Runs);
        }
        let library = manifest.get("lib");
        if library.is_some() || is_on("autolib") {
            add(library.and_then(|it| text(it, "path")).unwrap_or("src/lib.rs"), Role::Runs);
        }
        for (table, switch, folder, role) in TARGETS {
            let mut names = Vec::from_iter(is_on(switch).then_some("*"));
            for target in manifest.get(table).and_then(Value::as_array).into_iter().flatten() {
                match text(target, "path") {
                    Some(path) => add(path, role),
                    None => names.extend(text(target, "name")),
                }
            }
            for name in names {
                add(&format!("{folder}/{name}.rs"), role);
                add(&format!("{folder}/{name}/main.rs"), role);
                if table == "bin" && (name == "*" || Some(name) == text(package, "name")) {
                    add("src/main.rs", role);
                }
            }
        }
    }
    roots
}

fn text<'a>(table: &'a Value, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}
