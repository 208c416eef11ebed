//! Rust: the files that `mod` and `include!` bring in.
//!
//! The parser leaves a macro's body as tokens, so all of a file is read as tokens.

use headwater_engine::path;

use super::cargo::MANIFEST;
use super::files::{Files, folders_above, is_test, resolve};
use super::syntax::{Syntax, unquote};
use super::visit::{Role, Visit};

/// The files that this one brings in. If it proves to be test code, `visit` says so afterwards.
pub(super) fn follow(files: &Files<'_>, visit: &mut Visit) -> Vec<Visit> {
    let text = files.text(&visit.path).unwrap_or_default();
    let tokens = Syntax::parse(tree_sitter_rust::LANGUAGE, text).tokens();
    let scan = Scan::of(files, visit, &tokens);
    let looks_like_test = scan.has_tests || is_test(&visit.path) || has_test_name(&visit.path);
    if scan.is_gated || (visit.role == Role::Tested && looks_like_test) {
        visit.role = Role::Test;
    }
    let role = |link: &Link| match visit.role {
        Role::Test if !link.by_path => Role::Test,
        Role::Runs if !link.is_gated => Role::Runs,
        _ if link.lends_macros => Role::Test,
        _ => Role::Tested,
    };
    let visits = scan.links.into_iter().map(|link| Visit {
        role: role(&link),
        nests: !link.by_path && path::file_name(&link.path) != "mod.rs",
        path: link.path,
    });
    visits.collect()
}

fn has_test_name(file: &str) -> bool {
    const WORDS: [&str; 7] = ["test", "testing", "testutil", "proptest", "mock", "fake", "fixture"];
    let name = path::file_name(file.strip_suffix("/mod.rs").unwrap_or(file));
    name.split(['_', '.']).any(|it| WORDS.contains(&it.trim_end_matches('s')))
}

struct Link {
    path: String,
    by_path: bool,
    /// Under a test gate, `#[macro_use]` marks the macros that tests are written with.
    lends_macros: bool,
    is_gated: bool,
}

#[derive(Default)]
struct Scan {
    links: Vec<Link>,
    /// The file starts with `#![cfg(test)]`.
    is_gated: bool,
    /// It has a `#[test]` with no gate of its own, as only a file of tests does.
    has_tests: bool,
}

/// What holds between a pair of brackets.
#[derive(Clone, Default)]
struct Scope<'a> {
    /// Where `mod` looks, and where `#[path]` starts.
    modules: String,
    paths: String,
    is_gated: bool,
    is_macro: bool,
    next: Attributes<'a>,
}

/// What is known of the item that comes next.
#[derive(Clone, Default)]
struct Attributes<'a> {
    is_gated: bool,
    is_macro: bool,
    lends_macros: bool,
    paths: Vec<&'a str>,
    /// A path under `cfg_attr` leaves the usual file in use elsewhere.
    replaces_file: bool,
    module: Option<&'a str>,
}

impl Scan {
    fn of(files: &Files<'_>, visit: &Visit, tokens: &[&str]) -> Scan {
        let folder = path::parent(&visit.path);
        let modules = if visit.nests { path::without_extension(&visit.path) } else { folder };
        let mut scope = Scope { modules: modules.into(), paths: folder.into(), ..Scope::default() };
        let mut outer = Vec::new();
        let mut scan = Scan::default();
        let mut declares_by_macro = false;
        let mut rest = tokens;
        while let [token, after @ ..] = rest {
            let is_gated = scope.is_gated || scope.next.is_gated;
            rest = after;
            match (*token, after) {
                ("#", ["!", "[", inside @ ..]) if needs_test(enclosed(inside)) => {
                    scope.is_gated = true;
                    scan.is_gated |= outer.is_empty();
                }
                ("#", ["[", inside @ ..]) => {
                    let attribute = enclosed(inside);
                    let name = attribute.iter().take_while(|it| **it != "(").last();
                    scan.has_tests |= !is_gated && name == Some(&"test");
                    scope.next.add(attribute);
                    scope.next.is_gated |= name == Some(&"test");
                    rest = inside.get(attribute.len() + 1..).unwrap_or_default();
                }
                ("macro_rules!" | "macro_rules", _) => scope.next.is_macro = true,
                ("mod", [name, ..]) if name.starts_with('$') => declares_by_macro = true,
                ("mod", [name, ";", ..]) => {
                    for written in &scope.next.paths {
                        let path = resolve(&scope.paths, written);
                        scan.links.push(Link {
                            path,
                            by_path: true,
                            lends_macros: false,
                            is_gated,
                        });
                    }
                    if !scope.next.replaces_file {
                        scan.declare(&scope.modules, name, is_gated, scope.next.lends_macros);
                    }
                    // It expands where it is called, which is most often the parent module.
                    if scope.is_macro {
                        scan.declare(folder, name, is_gated, false);
                    }
                }
                ("mod", [name, "{", ..]) => scope.next.module = Some(name),
                ("include" | "include_str" | "include_bytes", ["!", _, inside @ ..]) => {
                    let path = included(files, &visit.path, enclosed(inside));
                    scan.links.push(Link { path, by_path: true, lends_macros: false, is_gated });
                }
                ("{" | "(" | "[", _) => {
                    let inner = scope.enter(token);
                    outer.push(std::mem::replace(&mut scope, inner));
                }
                ("}" | ")" | "]", _) => scope = outer.pop().unwrap_or(scope),
                (";" | ",", _) => scope.next = Attributes::default(),
                _ => {}
            }
        }
        // With `mod $name`, any name in the file may be one that the macro is given.
        if declares_by_macro {
            tokens.iter().for_each(|name| scan.declare(modules, name, false, false));
        }
        scan
    }

    fn declare(&mut self, folder: &str, name: &str, is_gated: bool, lends_macros: bool) {
        let stem = path::join(folder, name.trim_start_matches("r#"));
        let link =
            |end| Link { path: format!("{stem}{end}"), by_path: false, lends_macros, is_gated };
        self.links.extend([".rs", "/mod.rs"].map(link));
    }
}

impl<'a> Scope<'a> {
    fn enter(&mut self, bracket: &str) -> Scope<'a> {
        let mut inner = Scope {
            modules: self.modules.clone(),
            paths: self.paths.clone(),
            is_gated: self.is_gated || self.next.is_gated,
            is_macro: self.is_macro || self.next.is_macro,
            next: Attributes::default(),
        };
        // Round and square brackets, as in `pub(crate)`, do not end an item.
        if bracket == "{"
            && let Attributes { module: Some(name), paths, .. } = std::mem::take(&mut self.next)
        {
            inner.modules = match paths.first() {
                Some(written) => resolve(&self.paths, written),
                None => path::join(&self.modules, name.trim_start_matches("r#")),
            };
            inner.paths.clone_from(&inner.modules);
        }
        inner
    }
}

impl<'a> Attributes<'a> {
    fn add(&mut self, attribute: &[&'a str]) {
        self.is_gated |= needs_test(attribute);
        self.lends_macros |= attribute == ["macro_use"];
        self.replaces_file |= attribute.first() == Some(&"path");
        let paths = attribute.windows(3).filter(|it| it[..2] == ["path", "="]);
        self.paths.extend(paths.filter_map(|it| unquote(it[2])));
    }
}

/// Whether an attribute is a `cfg` that holds in tests alone: `test` under nothing but `all`.
fn needs_test(attribute: &[&str]) -> bool {
    let mut operators = Vec::new();
    attribute.first() == Some(&"cfg")
        && attribute.windows(2).any(|pair| {
            match pair[1] {
                "(" => operators.push(pair[0]),
                ")" => drop(operators.pop()),
                _ => {}
            }
            pair[1] == "test" && operators.iter().all(|it| matches!(*it, "cfg" | "all"))
        })
}

/// The tokens up to the bracket that closes one which is already open.
fn enclosed<'a, 'b>(tokens: &'a [&'b str]) -> &'a [&'b str] {
    let mut depth = 1;
    let end = tokens.iter().position(|it| {
        depth += i32::from(matches!(*it, "(" | "[" | "{"));
        depth -= i32::from(matches!(*it, ")" | "]" | "}"));
        depth == 0
    });
    &tokens[..end.unwrap_or(tokens.len())]
}

fn included(files: &Files<'_>, file: &str, arguments: &[&str]) -> String {
    let parts: Vec<_> = arguments.iter().filter_map(|it| unquote(it)).collect();
    match parts.as_slice() {
        ["CARGO_MANIFEST_DIR", rest @ ..] => {
            let package = folders_above(file).find(|it| files.has(&path::join(it, MANIFEST)));
            resolve(package.unwrap_or_default(), &rest.concat())
        }
        _ => resolve(path::parent(file), &parts.concat()),
    }
}
