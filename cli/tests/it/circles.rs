//! No two modules of a crate import each other, directly or through others.
//!
//! Siblings are compared at every level, each with all that is below it. A parent and its child
//! may use each other. A path counts for the module that defines the item, not one that re-exports it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use tree_sitter::{Node, Parser};

/// The segments of a path. That of a module starts with its crate's folder.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    items: BTreeSet<String>,
    /// Each path in the code, with `use` trees spread out.
    paths: Vec<Segments>,
    /// The name that each top-level `use` binds, or `*`, and its path.
    imports: Vec<(String, Segments)>,
}

#[derive(Default)]
struct Modules(BTreeMap<Segments, Module>);

impl Modules {
    fn add_folder(&mut self, folder: &Path, parent: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let is_parent = matches!(stem, "lib" | "main" | "mod");
            let name = if is_parent { parent.to_vec() } else { joined(parent, stem) };
            if path.is_dir() {
                self.add_folder(&path, &name);
            } else if path.extension().is_some_and(|it| it == "rs") {
                self.add(name, &fs::read_to_string(&path).unwrap());
            }
        }
    }

    fn add(&mut self, name: Segments, source: &str) {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_rust::LANGUAGE.into()).unwrap();
        self.add_body(name, parser.parse(source, None).unwrap().root_node(), source);
    }

    fn add_body(&mut self, name: Segments, body: Node<'_>, source: &str) {
        let mut module = Module::default();
        for item in body.children(&mut body.walk()) {
            let label = item.child_by_field_name("name").map(|it| &source[it.byte_range()]);
            if let ("mod_item", Some(body)) = (item.kind(), item.child_by_field_name("body")) {
                self.add_body(joined(&name, label.unwrap()), body, source);
                continue;
            }
            module.items.extend(label.filter(|_| item.kind() != "mod_item").map(str::to_owned));
            let (tokens, mut found) = (tokens(item, source), Vec::new());
            let mut rest = &tokens[..];
            while !rest.is_empty() {
                rest = if let [_, "::", ..] = rest {
                    spread(rest, &[], &mut found)
                } else {
                    &rest[1..]
                };
            }
            module.paths.extend(found.iter().map(|(_, path)| path.clone()));
            if item.kind() == "use_declaration" {
                module.imports.extend(found);
            }
        }
        self.0.insert(name, module);
    }

    /// The module that `path` names or that defines it, unless that is in another crate.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<Segments> {
        let mut at = from.to_vec();
        for (index, segment) in path.iter().enumerate() {
            match segment.as_str() {
                "crate" => at.truncate(1),
                "super" => _ = at.pop(),
                "self" | "*" => {}
                name => match self.look_up(&at, name) {
                    // What follows a type is a variant or a method.
                    Some(home) if name.starts_with(char::is_uppercase) => return Some(home),
                    Some(home) => at = home,
                    None => return (index > 0).then_some(at),
                },
            }
        }
        Some(at)
    }

    fn look_up(&self, at: &[String], name: &str) -> Option<Segments> {
        let (module, child) = (self.0.get(at)?, joined(at, name));
        if self.0.contains_key(&child) {
            return Some(child);
        } else if module.items.contains(name) {
            return Some(at.to_vec());
        }
        module.imports.iter().find_map(|(bound, path)| match bound.as_str() {
            // In this project, only a glob of a child re-exports.
            "*" => self.0.iter().find_map(|(it, module)| {
                (it.starts_with(&joined(at, &path[0])) && module.items.contains(name))
                    .then(|| it.clone())
            }),
            _ if bound == name && path[0] != name => self.resolve(at, path),
            _ => None,
        })
    }

    /// Each import between siblings that lies on a circle.
    fn circles(&self) -> Vec<(String, String)> {
        let mut edges = BTreeSet::new();
        for (from, module) in self.0.iter().filter(|(it, _)| !it.iter().any(|it| it == "tests")) {
            for to in module.paths.iter().filter_map(|it| self.resolve(from, it)) {
                if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                    edges.insert((from[..=fork].join("::"), to[..=fork].join("::")));
                }
            }
        }
        let leads_back = |(from, to): &&(String, String)| {
            let (mut seen, mut queue) = (BTreeSet::new(), vec![to]);
            while let Some(at) = queue.pop() {
                queue.extend(
                    edges.iter().filter(|it| it.0 == *at && seen.insert(&it.1)).map(|it| &it.1),
                );
            }
            seen.contains(from)
        };
        edges.iter().filter(leads_back).cloned().collect()
    }
}

fn joined(path: &[String], name: &str) -> Segments {
    [path, &[name.to_owned()]].concat()
}

/// Tokens and not syntax, since the arguments of a macro have no other form.
fn tokens<'a>(node: Node<'_>, source: &'a str) -> Vec<&'a str> {
    match node.child_count() {
        _ if node.is_extra() => Vec::new(),
        0 => vec![&source[node.byte_range()]],
        _ => node.children(&mut node.walk()).flat_map(|it| tokens(it, source)).collect(),
    }
}

/// Reads one path or `use` tree into names and paths, and returns the tokens after it.
fn spread<'a>(
    tokens: &'a [&'a str],
    prefix: &[String],
    found: &mut Vec<(String, Segments)>,
) -> &'a [&'a str] {
    let (name, last, rest) = match tokens {
        ["{", ..] => {
            let mut rest = tokens;
            while matches!(rest, ["{" | ",", next, ..] if *next != "}") {
                rest = spread(&rest[1..], prefix, found);
            }
            return &rest[if rest[0] == "," { 2 } else { 1 }..];
        }
        [segment, "::", rest @ ..] => return spread(rest, &joined(prefix, segment), found),
        [last, "as", name, rest @ ..] => (*name, last, rest),
        [last @ "self", rest @ ..] => (prefix[prefix.len() - 1].as_str(), last, rest),
        [last, rest @ ..] => (*last, last, rest),
        [] => return tokens,
    };
    found.push((name.to_owned(), joined(prefix, last)));
    rest
}

#[test]
fn the_modules_of_each_crate_import_in_one_direction() {
    let mut modules = Modules::default();
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    for entry in fs::read_dir(workspace).unwrap().map(Result::unwrap) {
        if entry.path().join("Cargo.toml").is_file() {
            modules
                .add_folder(&entry.path().join("src"), &[entry.file_name().into_string().unwrap()]);
        }
    }
    assert!(modules.0.contains_key(&["cli", "commands", "check"].map(String::from)[..]));
    let circles = modules.circles();
    let lines: String = circles.iter().map(|(from, to)| format!("{from} uses {to}\n")).collect();
    assert!(lines.is_empty(), "move what these modules share into one of its own:\n{lines}");
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    let circles = |inner: &str| {
        let source = format!(
            "pub use a::A as Renamed; pub use a::*; pub struct Root;
             mod a {{ use crate::b::inner::B; pub struct A; }}
             mod b {{ use inner::B; mod inner {{ pub struct B; {inner} }} }}
             mod c {{ use super::a; }}"
        );
        let mut modules = Modules::default();
        modules.add(vec!["x".into()], &source);
        Vec::from_iter(modules.circles().into_iter().map(|(from, _)| from))
    };
    for inner in [
        "use crate::a::A;",
        "use super::super::{Root, a::{self, A},};",
        "use crate::Renamed;",
        "use crate::A;",
        "fn f() { dbg!(crate::a::A); }",
    ] {
        assert_eq!(circles(inner), ["x::a", "x::b"], "{inner}");
    }
    assert_eq!(circles("use crate::c;"), ["x::a", "x::b", "x::c"]);
    for inner in [
        "use crate::Root; use super::B;",
        "use other::a::A;",
        "/* crate::a::A */ const S: &str = \"crate::a::A\";",
        "mod tests { use crate::a::A; }",
    ] {
        assert_eq!(circles(inner), [""; 0], "{inner}");
    }
}
