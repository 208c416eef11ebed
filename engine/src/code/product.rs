//! Which files make up the product, told by their paths alone.

use crate::{foreign, path};

/// What stands beside a product and uses it.
const ASIDE: [&str; 14] = [
    "bench",
    "benches",
    "benchmarks",
    "demo",
    "demos",
    "dist",
    "doc",
    "docs",
    "example",
    "examples",
    "sample",
    "samples",
    "testing",
    "website",
];

/// Code that has no grammar here. It defines nothing that we know of, but keeps a name in use.
const OTHER_CODE: [&str; 27] = [
    "astro", "bash", "cfg", "clj", "cmake", "css", "dart", "ex", "gradle", "graphql", "hs", "html",
    "ini", "kt", "lua", "m", "php", "proto", "ps1", "rb", "scala", "sh", "sql", "svelte", "swift",
    "vue", "zig",
];

/// Whether a file may define or use a name.
pub fn is_code(file: &str) -> bool {
    super::is_readable(file) || file.rsplit_once('.').is_some_and(|it| OTHER_CODE.contains(&it.1))
}

/// Whether a file or a folder is no test, example, lock file or dependency.
pub fn is_product(place: &str, is_folder: bool) -> bool {
    let folder = if is_folder { place } else { path::parent(place) };
    let is_own = |it: &str| {
        let name = path::file_name(it);
        // Java's packages are folders, and `com/example` is one.
        let is_package = it.contains("src/main/");
        is_package
            || !ASIDE.contains(&name) && name != ".github" && foreign::why_folder(it).is_none()
    };
    path::steps(folder).all(is_own) && (is_folder || !is_aside(path::file_name(place)))
}

fn is_aside(name: &str) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |it| it.0);
    let is_test = |it: &str| ["test", "tests", "spec", "conftest", "stories"].contains(&it);
    let (first, last) = (stem.split('_').next(), stem.rsplit(['.', '_']).next());
    first.is_some_and(|it| it == "test")
        || last.is_some_and(is_test) && stem != "spec"
        || stem.contains(".test-")
        || stem.ends_with("Test")
        || stem.ends_with("Tests")
        || stem.ends_with("-lock")
        || stem.ends_with(".min")
}

#[cfg(test)]
mod tests {
    #[test]
    fn tests_examples_and_dependencies_are_no_product() {
        for path in ["a.py", "src/latest.rs", "src/main/java/com/example/A.java", "package.json"] {
            assert!(super::is_product(path, false), "{path}");
        }
        for path in [
            "a_test.go",
            "test_a.py",
            "src/a.spec.ts",
            "src/tests.rs",
            "src/ATest.java",
            "src/__tests__/a.js",
            "examples/a.rs",
            "vendor/a/a.go",
            "package-lock.json",
        ] {
            assert!(!super::is_product(path, false), "{path}");
        }
    }
}
