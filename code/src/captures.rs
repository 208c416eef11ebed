//! Runs a language's query.
//!
//! | Capture | Marks |
//! |---|---|
//! | `function`, `type`, `value` | A definition |
//! | `entry` | A value that counts only inside another definition |
//! | `field` | A value that a method gives to its own object |
//! | `flag`, `variable` | A flag or an environment variable, even in a body |
//! | `scope` | What owns definitions and is none, such as an `impl` block |
//! | `name`, `declarator`, `owner`, `parameters`, `returns`, `literal` | A part of one of those |
//! | `body` | Code whose definitions are local |
//! | `test` | Code that does not count |

use std::cmp::Reverse;
use std::ops::Range;

use tree_sitter::{Node, QueryCursor, StreamingIterator, Tree};

use crate::Language;

/// No definition lies deeper in the syntax tree, and the limit bounds the time on any input.
const DEEPEST: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Function,
    Type,
    Value,
    Entry,
    Field,
    Flag,
    Variable,
    Scope,
}

#[derive(Clone, Copy)]
pub(crate) struct Item<'t> {
    pub(crate) role: Role,
    pub(crate) node: Node<'t>,
    pub(crate) name: Node<'t>,
    pub(crate) owner: Option<Node<'t>>,
    pub(crate) parameters: Option<Node<'t>>,
    pub(crate) returns: Option<Node<'t>>,
    pub(crate) literal: Option<Node<'t>>,
}

pub(crate) struct Captures<'t> {
    /// In source order, each before those that it holds.
    pub(crate) items: Vec<Item<'t>>,
    pub(crate) bodies: Ranges,
    pub(crate) tests: Ranges,
}

/// Sorted, and none inside another.
pub(crate) struct Ranges(Vec<Range<usize>>);

impl Ranges {
    pub(crate) fn new(mut ranges: Vec<Range<usize>>) -> Ranges {
        ranges.sort_unstable_by_key(|it| (it.start, Reverse(it.end)));
        ranges.dedup_by(|inner, outer| inner.end <= outer.end);
        Ranges(ranges)
    }

    pub(crate) fn hold(&self, offset: usize) -> bool {
        self.around(offset).is_some()
    }

    pub(crate) fn around(&self, offset: usize) -> Option<&Range<usize>> {
        self.0.get(self.0.partition_point(|it| it.end <= offset)).filter(|it| it.start <= offset)
    }
}

pub(crate) fn find<'t>(language: &Language, tree: &'t Tree, text: &str) -> Captures<'t> {
    let (query, mut cursor) = (language.query(), QueryCursor::new());
    cursor.set_max_start_depth(Some(DEEPEST));
    let (mut items, mut bodies, mut tests) = (Vec::new(), Vec::new(), Vec::new());
    let mut matches = cursor.matches(query, tree.root_node(), text.as_bytes());
    while let Some(found) = matches.next() {
        let get = |name| found.nodes_for_capture_index(query.capture_index_for_name(name)?).next();
        bodies.extend(get("body").map(|it| it.byte_range()));
        tests.extend(get("test").map(|it| it.byte_range()));
        items.extend(item(get).map(|it| (found.pattern_index, it)));
    }
    // Where two patterns find one name, the earlier in the query file says what it is.
    items.sort_by_key(|(pattern, it)| (it.name.start_byte(), *pattern, it.literal.is_none()));
    items.dedup_by_key(|(_, it)| it.name.start_byte());
    let tests = Ranges::new(tests);
    let mut items: Vec<_> = items.into_iter().map(|it| it.1).collect();
    items.retain(|it| !tests.hold(it.name.start_byte()));
    items.sort_by_key(|it| (it.node.start_byte(), Reverse(it.node.end_byte())));
    Captures { items, bodies: Ranges::new(bodies), tests }
}

fn item<'t>(get: impl Fn(&'static str) -> Option<Node<'t>>) -> Option<Item<'t>> {
    const ROLES: [(&str, Role); 8] = [
        ("function", Role::Function),
        ("type", Role::Type),
        ("value", Role::Value),
        ("entry", Role::Entry),
        ("field", Role::Field),
        ("flag", Role::Flag),
        ("variable", Role::Variable),
        ("scope", Role::Scope),
    ];
    let (role, node) = ROLES.iter().find_map(|&(name, role)| Some((role, get(name)?)))?;
    let name = get("name").or_else(|| get("declarator"))?;
    let mut item = Item {
        role,
        node,
        name,
        owner: get("owner"),
        parameters: get("parameters"),
        returns: get("returns"),
        literal: get("literal"),
    };
    if get("declarator").is_some() {
        unwrap_declarator(&mut item);
    }
    Some(item)
}

/// Finds the name, the owner, the parameters and the value in a declarator of C or C++.
fn unwrap_declarator(item: &mut Item<'_>) {
    item.literal = item.node.child_by_field_name("default_value");
    loop {
        let field = |name| item.name.child_by_field_name(name);
        item.parameters = item.parameters.or(field("parameters"));
        item.literal = item.literal.or(field("value"));
        item.owner = field("scope").or(item.owner);
        let is_wrapper = item.name.kind().ends_with("_declarator");
        let inner = || item.name.named_child(0).filter(|_| is_wrapper);
        match field("declarator").or(field("name")).or_else(inner) {
            Some(inner) => item.name = inner,
            None => break,
        }
    }
    if item.role == Role::Value && item.parameters.is_some() {
        item.role = Role::Function;
    }
}
