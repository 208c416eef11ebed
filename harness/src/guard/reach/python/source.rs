//! What the text of a module says: whether it is a script, and what it imports.

use headwater_engine::path;
use tree_sitter::Node;

use crate::guard::reach::syntax::{Syntax, arguments, children, unquote};

pub(super) fn parse(source: &str) -> Syntax<'_> {
    Syntax::parse(tree_sitter_python::LANGUAGE, source)
}

/// Whether a file has a `#!` line, or asks if it is `__main__`.
pub(super) fn is_script(source: &str) -> bool {
    let asks = |it: &[&str]| matches!(it, ["if", "__name__", "==", name] if unquote(name) == Some("__main__"));
    source.starts_with("#!")
        || (source.contains("__main__") && parse(source).tokens().windows(4).any(asks))
}

/// Dotted names, with leading dots if they are relative and `*` for a part that is computed.
pub(super) fn imported_names(file: &str, syntax: &Syntax<'_>) -> Vec<String> {
    let is_package = path::without_extension(path::file_name(file)) == "__init__";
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

pub(super) fn strings<'a>(syntax: &Syntax<'a>, node: Node<'_>) -> Vec<&'a str> {
    let (mut found, mut pending) = (Vec::new(), vec![node]);
    while let Some(node) = pending.pop() {
        match node.kind() {
            "string_content" => found.push(syntax.text(node)),
            _ => pending.extend(children(node)),
        }
    }
    found
}
