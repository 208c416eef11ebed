//! Cuts a file into parts, so that a change can be named and two changes can be told apart.

use std::collections::BTreeMap;

use crate::captures::{self, Item, Ranges, Role};
use crate::declarations::name_in;
use crate::tokens::{self, BLOCK_END, Token, Tokens};
use crate::{Fingerprint, Language};

/// Words that open a definition, and that some grammars leave outside it.
const MODIFIERS: [&str; 8] =
    ["async", "const", "declare", "default", "export", "let", "type", "var"];

/// Each function, type and constant by its full name, without the parts inside it. All other code
/// has the empty name. Layout, comments and the order of the parts do not count.
pub fn parts(language: &Language, text: &str) -> Option<BTreeMap<String, Fingerprint>> {
    let tree = language.parse(text)?;
    let captures = captures::find(language, &tree, text);
    let tokens = Tokens::new(&tree, text, &Ranges::new(Vec::new()));

    let (mut names, mut owners) = (vec![String::new()], vec![0; tokens.all().len()]);
    // The parts around this one, outermost first.
    let mut around = Vec::<(Item<'_>, usize)>::new();
    for &item in &captures.items {
        around.retain(|(it, _)| item.node.start_byte() < it.node.end_byte());
        let body = captures.bodies.around(item.name.start_byte());
        let is_part = match item.role {
            _ if body.is_some_and(|it| *it != item.node.byte_range()) => false,
            Role::Function | Role::Type | Role::Scope => true,
            Role::Value => around.is_empty(),
            _ => false,
        };
        let Some(name) = name_in(&tokens, item.name).filter(|_| is_part) else { continue };
        let outer = around.last().map(|it| names[it.1].as_str());
        let owner = item.owner.and_then(|it| name_in(&tokens, it)).or(outer);
        names.push(owner.map_or_else(|| name.to_owned(), |it| format!("{it}.{name}")));

        let (start, end) =
            (tokens.index(item.node.start_byte()), tokens.index(item.node.end_byte()));
        let before = tokens.all()[..start].iter().rev().take_while(|it| is_lead_in(it)).count();
        owners[start - before..end].fill(names.len() - 1);
        around.push((item, names.len() - 1));
    }

    let mut by_name = BTreeMap::from([("", Vec::new())]);
    for (token, &owner) in tokens.all().iter().zip(&owners).filter(|it| it.0.is_code()) {
        by_name.entry(&names[owner]).or_default().push(token);
    }
    let fingerprint = |(name, mut code): (&str, Vec<&Token<'_>>)| {
        // The last method also has the end of its class, until another comes after it.
        while code.pop_if(|it| it.is(BLOCK_END)).is_some() {}
        (name.to_owned(), tokens::fingerprint(code))
    };
    Some(by_name.into_iter().map(fingerprint).collect())
}

fn is_lead_in(token: &Token<'_>) -> bool {
    token.is_in_attribute || !token.is_code() || MODIFIERS.iter().any(|it| token.is(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(file: &str, old: &str, new: &str) -> Vec<String> {
        let [old, new] = [old, new].map(|it| parts(Language::of(file).unwrap(), it).unwrap());
        let mut names: Vec<_> = old.keys().chain(new.keys()).cloned().collect();
        names.retain(|it| old.get(it) != new.get(it));
        names.sort();
        names.dedup();
        names
    }

    #[test]
    fn a_change_is_named_by_the_innermost_part() {
        let class = "import os\nclass A:\n    def f(self):\n        return 1\n";
        for (file, old, new, names) in [
            ("a.py", class, &*class.replace('1', "2"), &["A.f"][..]),
            ("a.py", class, &class.replace("os", "re"), &[""]),
            ("a.py", class, &format!("{class}    @x\n    def g(self):\n        pass\n"), &["A.g"]),
            (
                "a.py",
                "def f():\n  if a:\n    b()\n  c()\n",
                "def f():\n  if a:\n    b()\n    c()\n",
                &["f"],
            ),
            ("a.ts", "export const a = 1;", "export const a = 1;\nexport function b() {}", &["b"]),
            (
                "a.go",
                "package a\nfunc (s *S) F() { x(1) }",
                "package a\nfunc (s *S) F() { x(2) }",
                &["S.F"],
            ),
            ("a.rs", "#[test]\nfn t() { a() }", "#[test]\nfn t() { b() }", &[""]),
            (
                "a.rs",
                "fn a(x: u8) {}\nfn b() {}",
                "/// B.\nfn b() {}\nfn a(\n x: u8, // X.\n) {}",
                &[],
            ),
        ] {
            assert_eq!(changed(file, old, new), names, "{new}");
        }
    }
}
