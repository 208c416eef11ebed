//! JavaScript and TypeScript: what a file asks for. `npm` says where that leads.

use headwater_engine::glob;
use tree_sitter::Node;
use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};

use super::files::extension;
use super::syntax::{Syntax, arguments, children, unquote};

pub(super) const EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];

pub(super) fn is_script(extension: &str) -> bool {
    EXTENSIONS.contains(&extension)
}

/// Files that hold scripts. They are followed, and not judged.
pub(super) fn is_markup(extension: &str) -> bool {
    matches!(extension, "html" | "vue" | "svelte" | "astro")
}

/// The specifiers in a file, with `*` for a part that is computed.
/// With `every_string`, any text counts that may be a path, as a bundler's `entry` is.
pub(super) fn specifiers(file: &str, source: &str, every_string: bool) -> Vec<String> {
    let mut found = Vec::new();
    match extension(file) {
        kind if is_markup(kind) => in_markup(source, &mut found),
        // `<T>x` is a cast here, and an element everywhere else.
        "ts" | "mts" | "cts" => {
            in_script(&Syntax::parse(LANGUAGE_TYPESCRIPT, source), every_string, &mut found);
        }
        _ => in_script(&Syntax::parse(LANGUAGE_TSX, source), every_string, &mut found),
    }
    found
}

fn in_markup(source: &str, found: &mut Vec<String>) {
    let mut scripts =
        Vec::from_iter(source.strip_prefix("---").and_then(|it| it.split("---").next()));
    for (tag, rest) in source.split("<script").skip(1).filter_map(|it| it.split_once('>')) {
        let linked = tag.split_whitespace().filter_map(|it| it.strip_prefix("src="));
        found.extend(linked.map(|it| format!("./{}", unquote(it).unwrap_or(it))));
        scripts.extend(rest.split("</script").next());
    }
    for script in scripts {
        in_script(&Syntax::parse(LANGUAGE_TYPESCRIPT, script), false, found);
    }
}

fn in_script(syntax: &Syntax<'_>, every_string: bool, found: &mut Vec<String>) {
    let beside = |it: String| format!("./{it}");
    syntax.visit(|node| {
        match node.kind() {
            "import_statement" | "export_statement" | "import_require_clause" => {
                found.extend(node.child_by_field_name("source").map(|it| pattern(syntax, it)));
            }
            "call_expression" | "new_expression" => {
                let callee = [syntax.field(node, "function"), syntax.field(node, "constructor")];
                let callee = if callee[0].is_empty() { callee[1] } else { callee[0] };
                let arguments = arguments(node);
                let first = || arguments.first().map(|it| pattern(syntax, *it));
                let is =
                    |at: usize, text| arguments.get(at).is_some_and(|it| syntax.text(*it) == text);
                match callee {
                    "import"
                    | "require"
                    | "require.resolve"
                    | "import.meta.resolve"
                    | "import.meta.glob"
                    | "Worker"
                    | "fork" => found.extend(first()),
                    "URL" if is(1, "import.meta.url") => found.extend(first().map(beside)),
                    _ if is(0, "__dirname") || is(0, "import.meta.dirname") => {
                        let parts =
                            Vec::from_iter(arguments[1..].iter().map(|it| pattern(syntax, *it)));
                        let place = parts.join("/");
                        // Without a folder of its own, a computed name could be any file.
                        let folder = glob::literal_prefix(&place).trim_matches(['.', '/']);
                        found.extend((!folder.is_empty()).then(|| beside(place.clone())));
                    }
                    _ => {}
                }
            }
            "string" if every_string => {
                found
                    .extend(Some(pattern(syntax, node)).filter(|it| !it.contains('*')).map(beside));
            }
            // Types are imported in comments too: by JSDoc, and by a triple-slash directive.
            "comment" => {
                let text = syntax.text(node);
                let quoted = |it: &str| Some(it.split(['"', '\'']).nth(1)?.to_owned());
                found
                    .extend(text.strip_prefix("/// <reference path=").and_then(quoted).map(beside));
                if text.starts_with("/**") {
                    found.extend(text.split("{import(").skip(1).filter_map(quoted));
                }
            }
            _ => {}
        }
        true
    });
}

/// The text that an expression yields, with `*` for each part that is not literal.
fn pattern(syntax: &Syntax<'_>, expression: Node<'_>) -> String {
    let mut text = String::new();
    let mut pending = vec![expression];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "string" | "template_string" | "binary_expression" => {
                pending.extend(children(node).into_iter().rev());
            }
            "string_fragment" => text.push_str(syntax.text(node)),
            _ if text.ends_with('*') => {}
            _ => text.push('*'),
        }
    }
    text
}
