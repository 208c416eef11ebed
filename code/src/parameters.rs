//! The parameters of a function. The grammars agree on enough field names to share this.

use tree_sitter::Node;

use crate::tokens::{Class, Tokens};
use crate::{Definition, Kind, literals};

pub(crate) fn read(
    tokens: &Tokens<'_>,
    list: Option<Node<'_>>,
    function: &mut Definition,
) -> Vec<Definition> {
    let (owner, mut found) = (function.full_name(), Vec::new());
    let mut pending: Vec<_> = list.map(children).unwrap_or_default();
    pending.reverse();
    while let Some(parameter) = pending.pop() {
        let code = tokens.of(parameter);
        if code.first().is_none_or(|it| it.is("*") || it.is("&")) {
            continue;
        }
        for name in names(parameter) {
            // The keys of a destructured object are passed by name.
            if name.kind() == "object_pattern" {
                pending.extend(children(name).into_iter().rev());
                continue;
            }
            function.is_open |= code[0].is("**") || parameter.kind() == "rest_pattern";
            let [word] = tokens.of(name) else { continue };
            let is_rest = code[0].is("**") || code[0].is("...");
            if word.class == Class::Word
                && !is_rest
                && !["self", "cls", "this"].contains(&word.text)
            {
                let default = code.iter().rposition(|it| it.is("=") && it.start >= name.end_byte());
                let default = parameter
                    .child_by_field_name("value")
                    .map(|it| tokens.of(it))
                    .or(default.map(|at| &code[at + 1..]));
                let value = default.and_then(literals::value);
                found.push(Definition {
                    value,
                    ..Definition::new(Kind::Parameter, &owner, word.text, word.line)
                });
            }
        }
    }
    found
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

/// Only Go has more than one.
fn names(parameter: Node<'_>) -> Vec<Node<'_>> {
    let named: Vec<_> = parameter.children_by_field_name("name", &mut parameter.walk()).collect();
    if !named.is_empty() {
        return named;
    }
    let mut node = parameter;
    loop {
        let field = ["pattern", "declarator", "left", "key", "name"]
            .iter()
            .find_map(|it| node.child_by_field_name(it));
        let is_wrapper = ["typed_parameter", "reference_declarator"].contains(&node.kind());
        match field.or_else(|| node.named_child(0).filter(|_| is_wrapper)) {
            Some(inner) => node = inner,
            // A type alone, as in `int f(void)`, names nothing.
            None if node.kind() == "parameter_declaration" => return Vec::new(),
            None => return vec![node],
        }
    }
}
