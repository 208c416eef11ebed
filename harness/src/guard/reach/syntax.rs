//! Tree-sitter, walked without recursion so that no nesting overflows the stack.

use tree_sitter::{Node, Parser};

pub(super) struct Syntax<'a> {
    tree: tree_sitter::Tree,
    source: &'a str,
}

impl<'a> Syntax<'a> {
    pub(super) fn parse(language: impl Into<tree_sitter::Language>, source: &'a str) -> Self {
        let mut parser = Parser::new();
        parser.set_language(&language.into()).expect("the grammars fit the library");
        Syntax { tree: parser.parse(source, None).expect("nothing cancels a parse"), source }
    }

    pub(super) fn text(&self, node: Node<'_>) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub(super) fn field(&self, node: Node<'_>, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |it| self.text(it))
    }

    /// Every node in source order. `enter` says whether to go on into its children.
    pub(super) fn visit(&self, mut enter: impl FnMut(Node<'_>) -> bool) {
        let mut cursor = self.tree.walk();
        loop {
            if enter(cursor.node()) && cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return;
                }
            }
        }
    }

    /// The tokens without the comments. A string is one token, with its quotes.
    pub(super) fn tokens(&self) -> Vec<&'a str> {
        let mut tokens = Vec::new();
        self.visit(|node| {
            let kind = node.kind();
            if kind.ends_with("comment") {
                return false;
            }
            let is_token = node.child_count() == 0 || kind.contains("string");
            if is_token && !node.is_missing() {
                tokens.push(self.text(node));
            }
            !is_token
        });
        tokens
    }
}

pub(super) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|it| it.kind() != "comment").collect()
}

pub(super) fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    call.child_by_field_name("arguments").map(children).unwrap_or_default()
}

/// What stands between a string's quotes, whatever its prefix.
pub(super) fn unquote(token: &str) -> Option<&str> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    Some(token[token.find(QUOTES)?..].trim_end_matches('#').trim_matches(QUOTES))
}
