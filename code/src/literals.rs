//! The value of an expression, and the strings that are names.

use std::collections::HashSet;

use crate::tokens::{Class, Token, Tokens};
use crate::{Definition, Kind};

const CONSTANTS: [&str; 8] = ["true", "false", "True", "False", "None", "null", "nil", "nullptr"];
const LONGEST_VALUE: usize = 200;

/// The literal that an expression is, or wraps as `Duration::from_secs(30)` does. That of a list
/// has its items between commas.
pub(crate) fn value(code: &[Token<'_>]) -> Option<String> {
    if code.len() > 64 {
        return None;
    } else if let Some(default) = keyword(code, &["default"]) {
        return Some(default);
    }
    let is_literal = |it: &Token<'_>| {
        matches!(it.class, Class::Number | Class::Text) || CONSTANTS.contains(&it.text)
    };
    let spell = |at: usize| match code[at].class {
        Class::Number if at > 0 && code[at - 1].is("-") => format!("-{}", number(code[at].text)),
        Class::Number => number(code[at].text),
        _ => code[at].text.to_owned(),
    };
    let literals: Vec<_> = (0..code.len()).filter(|&at| is_literal(&code[at])).map(spell).collect();
    let is_list =
        code.iter().all(|it| !it.is_code() || is_literal(it) || "&[](),".contains(it.text));
    let is_computed = code
        .iter()
        .any(|it| ["+", "if", "?", "=>", "{", "or", "||", "??"].iter().any(|mark| it.is(mark)));
    let is_single = literals.len() == 1 && !is_computed && code.len() <= 12;
    let text = literals.join(", ");
    ((is_single || is_list && !literals.is_empty()) && text.len() <= LONGEST_VALUE).then_some(text)
}

/// Without the separators and the type that only a compiler wants.
fn number(written: &str) -> String {
    let digits = written.replace('_', "");
    match digits.starts_with("0x") || digits.starts_with("0b") || digits.starts_with("0o") {
        true => digits,
        false => digits.split(['u', 'i', 'f', 'F', 'L', 'U']).next().unwrap_or_default().to_owned(),
    }
}

/// The value of the first argument that has one of these keywords.
pub(crate) fn keyword(code: &[Token<'_>], names: &[&str]) -> Option<String> {
    let is_it = |it: &[Token<'_>]| {
        names.iter().any(|name| it[0].is(name)) && (it[1].is("=") || it[1].is(":"))
    };
    let rest = &code[code.windows(2).position(is_it)? + 2..];
    let mut depth = 0;
    let ends = |it: &Token<'_>| {
        depth +=
            i32::from(it.is("(") || it.is("[")) - i32::from(it.is(")") || it.is("]") || it.is("}"));
        depth < 0 || depth == 0 && it.is(",")
    };
    value(&rest[..rest.iter().position(ends).unwrap_or(rest.len())])
}

pub(crate) fn is_name(text: &str) -> bool {
    text.len() <= 80
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}

/// Whether a name has the form of an environment variable.
pub fn is_variable(name: &str) -> bool {
    is_name(name)
        && name.contains('_')
        && !name.contains(|c: char| c.is_lowercase() || "-.".contains(c))
}

/// Adds the items of arrays of strings, flags that a builder names, variables and other names.
pub(crate) fn add_strings(tokens: &Tokens<'_>, definitions: &mut Vec<Definition>) {
    let code: Vec<_> = tokens.all().iter().filter(|it| it.is_code()).collect();
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut holders: Vec<_> = definitions.iter().filter(|it| it.fingerprint != [0; 32]).collect();
    holders.sort_by_key(|it| it.line);
    let mut at = 0;
    while at < code.len() {
        let is_item = |at: &usize| {
            code.get(*at).is_some_and(|it| it.class == Class::Text && is_name(it.text))
        };
        let follows =
            |&next: &usize| next == at || code[next - 1].is(",") || code[next - 1].is("|");
        let items: Vec<_> = (at..)
            .step_by(2)
            .take_while(|it| is_item(it) && follows(it))
            .map(|it| code[it])
            .collect();
        let token = code[at];
        if items.len() >= 3 {
            let before = &holders[..holders.partition_point(|it| it.line <= token.line)];
            let holder = before.iter().rev().take(64).find(|it| it.end_line >= token.line);
            let owner = holder.map(|it| it.full_name()).unwrap_or_default();
            found.extend(
                items.iter().map(|it| Definition::new(Kind::Item, &owner, it.text, it.line)),
            );
            at += 2 * items.len() - 1;
            continue;
        }
        if token.class == Class::Text {
            let callee = code.get(at.wrapping_sub(2)).filter(|_| code[at - 1].is("("));
            let is_key = |it: &[&Token<'_>]| {
                it[0].is(":") || it[0].is("=>") || it[0].is("]") && it[1].is("=")
            };
            let is_key = code.get(at + 1..at + 3).is_some_and(is_key);
            let named = string(token.text, callee.map_or("", |it| it.text), is_key);
            let new = named.filter(|it| seen.insert(it.clone()));
            found.extend(new.map(|(kind, name)| Definition::new(kind, "", &name, token.line)));
        }
        at += 1;
    }
    definitions.extend(found);
}

fn string(text: &str, callee: &str, is_key: bool) -> Option<(Kind, String)> {
    let package = text.split(['[', '=', '>', '<', '~', ';']).next().unwrap_or(text).trim_end();
    let is_requirement = ["==", ">=", "~="].iter().any(|it| text.contains(it)) && is_name(package);
    let reads_environment = ["getenv", "Getenv", "LookupEnv", "var", "var_os"].contains(&callee);
    let registers =
        ["add", "define", "register"].iter().any(|it| callee.to_lowercase().starts_with(it));
    Some(match text {
        _ if is_requirement && crate::words::version_in(text).is_some() => {
            (Kind::Dependency, package.to_owned())
        }
        _ if !is_name(text) => return None,
        _ if callee == "long" => (Kind::Flag, format!("--{text}")),
        _ if is_variable(text) || reads_environment => (Kind::Variable, text.to_owned()),
        // A string that code only looks up or compares is somebody else's name.
        _ if is_key || registers => (Kind::Literal, text.to_owned()),
        _ => return None,
    })
}
