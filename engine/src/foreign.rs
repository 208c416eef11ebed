//! The Markdown that is no documentation of this repository, told by its path alone.

use crate::naming::{self, Naming};
use crate::path;

const DEPENDENCIES: [&str; 12] = [
    "bower-components",
    "deps",
    "extern",
    "external",
    "node-modules",
    "pods",
    "site-packages",
    "third-party",
    "thirdparty",
    "vendor",
    "vendored",
    "venv",
];
const TEST_WORDS: [&str; 12] = [
    "e2e",
    "fixture",
    "fixtures",
    "golden",
    "mocks",
    "snapshots",
    "test",
    "testcases",
    "testdata",
    "testfixtures",
    "tests",
    "testsuite",
];
/// Below one of these, a folder named `tests` or `templates` is a chapter.
pub const MANUALS: [&str; 5] = ["doc", "docs", "documentation", "handbook", "manual"];

/// Whether a folder holds other people's code.
pub fn is_dependency(folder: &str) -> bool {
    DEPENDENCIES.contains(&&*naming::slug(path::file_name(folder)))
}

/// Why a folder is left out. The folders above it are known not to be.
pub fn why_folder(folder: &str) -> Option<&'static str> {
    let name = path::file_name(folder);
    let slug = naming::slug(name);
    let is_manual = |it: &str| MANUALS.contains(&it) || it == "content";
    match name {
        ".github" => None,
        _ if name.starts_with('.') => Some("a hidden folder"),
        "node_modules" | "_site" => Some("a dependency folder"),
        "archetypes" => Some("a template"),
        _ if path::parent(folder).split('/').any(is_manual) => None,
        _ if is_dependency(folder) => Some("a dependency folder"),
        // A package such as `test-utils` is code with a README, and `ui-tests` is not.
        _ if slug == "test-data"
            || slug.rsplit('-').next().is_some_and(|it| TEST_WORDS.contains(&it)) =>
        {
            Some("test data")
        }
        _ if slug.ends_with("template") || slug.ends_with("templates") => Some("a template"),
        _ => None,
    }
}

/// Why a Markdown file is left out. Its folders are known not to be.
pub fn why_file(file: &str) -> Option<&'static str> {
    let name = naming::place(file).1;
    let (slug, naming) = (naming::slug(name), Naming::of(name));
    let is_number = |word: &&str| word.chars().all(|c| c.is_ascii_digit() || "xn".contains(c));
    let words: Vec<_> = slug.split('-').filter(|it| !is_number(it)).collect();
    // A page may be about templates, as `0012-use-a-template` and `string-template` are.
    let is_of_records =
        |it: &&str| ["adr", "decision", "issue", "request", "rfc", "dr", "madr"].contains(it);
    let is_template = words.last() == Some(&"template")
        && (words.len() == 1
            || naming.number() == Some(0)
            || naming == Naming::Free && words.iter().any(is_of_records)
            || naming.series().is_some_and(|it| words == [&*it.to_lowercase(), "template"]));
    is_template.then_some("a template")
}

/// Why a Markdown file, or a folder above it, is left out.
pub fn why(file: &str) -> Option<&'static str> {
    path::steps(path::parent(file)).find_map(why_folder).or_else(|| why_file(file))
}

#[cfg(test)]
mod tests {
    #[test]
    fn test_data_vendored_files_and_templates_are_left_out() {
        for (path, is_left_out) in [
            ("README.md", false),
            (".github/CONTRIBUTING.md", false),
            ("docs/templates/lists.md", false),
            ("docs/adr/0012-use-a-template.md", false),
            ("packages/test-utils/README.md", false),
            (".github/pull_request_template.md", true),
            ("docs/adr/template.md", true),
            ("core/integration-tests/a/docs/b.md", true),
            ("src/__fixtures__/a.md", true),
            ("third_party/a/README.md", true),
            ("docs/node_modules/a/README.md", true),
        ] {
            assert_eq!(super::why(path).is_some(), is_left_out, "{path}");
        }
    }
}
