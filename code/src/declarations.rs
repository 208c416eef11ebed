//! Turns what a query captured into definitions, each with its owner.

use tree_sitter::Node;

use crate::captures::{Captures, Item, Role};
use crate::language::Privacy;
use crate::notes::{self, Notes};
use crate::tokens::{self, Class, Token, Tokens};
use crate::{Definition, Kind, Language, literals, parameters};

pub(crate) fn read(
    language: &Language,
    captures: &Captures<'_>,
    tokens: &Tokens<'_>,
) -> Vec<Definition> {
    let mut found = Vec::new();
    // The items around this one, outermost first, each with its full name.
    let mut around = Vec::<(Item<'_>, String)>::new();
    for &item in &captures.items {
        let start = item.name.start_byte();
        // Two names of one declaration, as in `int a, b`, do not own each other.
        around
            .retain(|(it, _)| item.node.start_byte() < it.node.end_byte() && it.node != item.node);
        let Some(name) = name_in(tokens, item.name) else { continue };
        let is_local =
            captures.bodies.around(start).is_some_and(|it| *it != item.node.byte_range());
        let outer = around.last().map_or("", |it| &it.1);
        let line = item.name.start_position().row as u32 + 1;
        let (kind, owner) = match item.role {
            Role::Flag => {
                found.extend(flag(tokens, &item, name, line));
                continue;
            }
            Role::Variable => {
                found.push(Definition::new(Kind::Variable, "", name, line));
                continue;
            }
            Role::Field => match around.iter().rfind(|it| it.0.role == Role::Type) {
                Some((_, class)) => (Kind::Value, class.as_str()),
                None => continue,
            },
            _ if is_local => continue,
            Role::Entry if around.is_empty() => continue,
            Role::Entry if around.iter().any(|it| lies_in(it.0.parameters, start)) => {
                (Kind::Parameter, outer)
            }
            Role::Entry | Role::Value => (Kind::Value, outer),
            Role::Function => (Kind::Function, outer),
            Role::Type | Role::Scope => (Kind::Type, outer),
        };
        let owner = item.owner.and_then(|it| name_in(tokens, it)).unwrap_or(owner);
        let mut definition = Definition::new(kind, owner, name, line);
        let full_name = definition.full_name();
        if item.role != Role::Scope {
            let notes = Notes::of(tokens, &item);
            describe(&mut definition, language, tokens, &item, &notes);
            let mut parameters = parameters::read(tokens, item.parameters, &mut definition);
            if kind == Kind::Function {
                notes::read_warnings(tokens.of(item.node), &mut definition, &mut parameters);
            }
            // A key of an inline type may move into a named one, and stay what it was.
            definition.is_private |= kind == Kind::Parameter;
            let flags = notes.flags(&definition);
            found.push(versioned(definition));
            found.extend(parameters.into_iter().chain(flags));
        }
        if item.role != Role::Field {
            around.push((item, full_name));
        }
    }
    found
}

fn lies_in(node: Option<Node<'_>>, offset: usize) -> bool {
    node.is_some_and(|it| it.byte_range().contains(&offset))
}

/// The name without its path, its type arguments or its quotes.
pub(crate) fn name_in<'a>(tokens: &Tokens<'a>, node: Node<'_>) -> Option<&'a str> {
    let head = tokens.of(node).iter().take_while(|it| !it.is("<") && !it.is("["));
    let name = head.filter(|it| matches!(it.class, Class::Word | Class::Text)).last()?.text;
    (!name.is_empty() && name.len() < 200).then_some(name)
}

fn describe(
    definition: &mut Definition,
    language: &Language,
    tokens: &Tokens<'_>,
    item: &Item<'_>,
    notes: &Notes<'_, '_>,
) {
    let (name, code) = (definition.name.as_str(), tokens.of(item.node));
    let head = tokens.between(item.node.start_byte(), item.name.start_byte());
    let says = |word| head.iter().any(|it| it.is(word));
    definition.is_private = match language.privacy {
        Privacy::Without(word) => !says(word),
        Privacy::Marked => name.starts_with(['_', '#']) || says("private"),
        Privacy::LowerCase => !name.starts_with(char::is_uppercase),
    };
    definition.is_deprecated = notes.say_deprecated();
    definition.end_line = item.node.end_position().row as u32 + 1;
    definition.value = match (item.returns, item.literal) {
        (Some(returns), _) => Some(tokens.of(returns).iter().map(|it| it.text).collect()),
        (_, literal) => literal.and_then(|it| literals::value(tokens.of(it))),
    };
    if definition.kind == Kind::Type {
        let rest = tokens.between(item.name.end_byte(), item.node.end_byte()).iter();
        let opens = |it: &Token<'_>| it.is("{") || it.line > definition.line + 3;
        let words = rest.take_while(|it| !opens(it)).filter(|it| it.class == Class::Word);
        let types = words.filter(|it| it.text.starts_with(char::is_uppercase));
        definition.bases = types.take(8).map(|it| it.text.to_owned()).collect();
    }
    let unnamed = code.iter().filter(|it| it.start != item.name.start_byte());
    definition.fingerprint = tokens::fingerprint(notes.above.iter().chain(unnamed));
}

/// Tells the version of a package, and that of its runtime, from other constants.
fn versioned(definition: Definition) -> Definition {
    let number = definition.value.as_deref().and_then(crate::words::version_in).map(str::to_owned);
    match (definition.name.as_str(), number) {
        ("python_requires", value @ Some(_)) => {
            Definition { kind: Kind::Minimum, name: "Python".to_owned(), value, ..definition }
        }
        ("__version__" | "VERSION" | "Version" | "version", Some(_))
            if definition.owner.is_empty() =>
        {
            Definition { kind: Kind::Release, ..definition }
        }
        _ => definition,
    }
}

/// `written` is such as `--port`, `-p, --port <number>`, or `port` if it comes first in its call.
fn flag(tokens: &Tokens<'_>, item: &Item<'_>, written: &str, line: u32) -> Option<Definition> {
    let code = tokens.of(item.node);
    let is_bare = || {
        let first = code.iter().find(|it| it.class == Class::Text);
        first.is_some_and(|it| it.start == item.name.start_byte())
            && !code.iter().any(|it| it.is("add_argument"))
            && literals::is_name(written)
    };
    let name = match written.split([' ', ',', '/', '=', '|']).find(|it| it.starts_with("--")) {
        Some(long) if written.starts_with('-') => long.to_owned(),
        _ => is_bare().then(|| format!("--{written}"))?,
    };
    let value = match item.literal {
        Some(literal) => literals::value(tokens.of(literal)),
        None => literals::keyword(code, &["default"]),
    };
    Some(Definition { value, ..Definition::new(Kind::Flag, "", &name, line) })
}
