//! The package, the minimum versions, the dependencies, the scripts and the targets of a manifest.

use headwater_code::words::version_in;
use headwater_code::{Definition, Kind, is_variable};

use crate::yaml::{Member, Node};

/// Where a manifest keeps each fact, as keys with dots between them.
struct Layout {
    file: &'static str,
    packages: &'static [&'static str],
    /// Below a package, with the name of the runtime.
    minimum: (&'static str, &'static str),
    /// Mappings, each with what its keys are.
    tables: &'static [(&'static str, Kind)],
}

const LAYOUTS: [Layout; 3] = [
    Layout {
        file: "Cargo.toml",
        packages: &["package", "workspace.package"],
        minimum: ("rust-version", "Rust"),
        tables: &[
            ("dependencies", Kind::Dependency),
            ("workspace.dependencies", Kind::Dependency),
            ("features", Kind::Setting),
        ],
    },
    Layout {
        file: "package.json",
        packages: &[""],
        minimum: ("engines.node", "Node"),
        tables: &[
            ("dependencies", Kind::Dependency),
            ("scripts", Kind::Script),
            ("bin", Kind::Literal),
        ],
    },
    Layout {
        file: "pyproject.toml",
        packages: &["project", "tool.poetry"],
        minimum: ("requires-python", "Python"),
        tables: &[
            ("project.scripts", Kind::Literal),
            ("project.optional-dependencies", Kind::Setting),
        ],
    },
];

pub(super) fn read(name: &str, root: &Node) -> Vec<Definition> {
    let Some(layout) = LAYOUTS.iter().find(|it| it.file == name) else { return Vec::new() };
    let at = |node, keys: &str| Node::find(node, keys.split('.').filter(|it| !it.is_empty()));
    let mut found = Vec::new();
    for package in layout.packages.iter().filter_map(|it| at(root, it)) {
        if let Some(name) = package.get("name") {
            let version = package.get("version").filter(|it| it.scalar().is_some());
            let (value, line) = (version.and_then(Node::scalar), version.unwrap_or(name).span.line);
            found.extend(name.text().map(|it| valued(Kind::Release, it, value, line)));
        }
        let minimum = |it: &Node| {
            valued(Kind::Minimum, layout.minimum.1, it.scalar().and_then(version_in), it.span.line)
        };
        found.extend(at(package, layout.minimum.0).map(minimum));
        for requirement in package.get("dependencies").and_then(Node::list).unwrap_or_default() {
            let name = requirement
                .text()
                .and_then(|it| it.split([' ', '[', '=', '>', '<', '~', ';']).next());
            found.extend(
                name.map(|it| Definition::new(Kind::Dependency, "", it, requirement.span.line)),
            );
        }
    }
    for &(keys, kind) in layout.tables {
        let define = |it: &Member| Definition::new(kind, "", &it.key, it.key_span.line);
        found.extend(at(root, keys).into_iter().flat_map(Node::members).map(define));
    }
    found
}

fn valued(kind: Kind, name: &str, value: Option<&str>, line: u32) -> Definition {
    Definition { value: value.map(str::to_owned), ..Definition::new(kind, "", name, line) }
}

/// How to read one line of a manifest that has a syntax of its own.
pub(super) fn reader_of_lines(name: &str) -> Option<fn(&str, u32) -> Vec<Definition>> {
    match name {
        "go.mod" => Some(go_directive),
        "Makefile" | "makefile" | "GNUmakefile" => {
            Some(|text, line| targets(text, line, usize::MAX))
        }
        // The words after a recipe's name are its parameters.
        "justfile" | "Justfile" => Some(|text, line| targets(text, line, 1)),
        ".env.example" | ".env.sample" | ".env.template" => Some(variable),
        _ => name.ends_with(".mk").then_some(|text, line| targets(text, line, usize::MAX)),
    }
}

fn go_directive(text: &str, line: u32) -> Vec<Definition> {
    match text.split_once(' ') {
        Some(("module", path)) => vec![Definition::new(Kind::Release, "", path.trim(), line)],
        Some(("go", version)) => vec![valued(Kind::Minimum, "Go", version_in(version), line)],
        _ => Vec::new(),
    }
}

fn targets(text: &str, line: u32, most: usize) -> Vec<Definition> {
    let is_rule = |&(head, rest): &(&str, &str)| {
        head.starts_with(char::is_alphabetic)
            && !head.contains(['=', '$', '%'])
            && !rest.starts_with('=')
    };
    let names =
        text.split_once(':').filter(is_rule).into_iter().flat_map(|it| it.0.split_whitespace());
    names.take(most).map(|it| Definition::new(Kind::Script, "", it, line)).collect()
}

fn variable(text: &str, line: u32) -> Vec<Definition> {
    let name = text.split('=').next().unwrap_or_default().trim_start_matches("export ").trim();
    Vec::from_iter(is_variable(name).then(|| Definition::new(Kind::Variable, "", name, line)))
}
