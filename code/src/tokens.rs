//! The leaves of a syntax tree, in classes that every language shares.

use tree_sitter::{Node, Tree};

use crate::Fingerprint;
use crate::captures::Ranges;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Word,
    Number,
    /// A string, without its quotes.
    Text,
    Mark,
    Comment,
    Docstring,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub(crate) class: Class,
    pub(crate) text: &'a str,
    pub(crate) start: usize,
    pub(crate) line: u32,
    /// Whether it is part of an attribute, an annotation or a decorator.
    pub(crate) is_in_attribute: bool,
}

impl Token<'_> {
    pub(crate) fn is_code(&self) -> bool {
        !matches!(self.class, Class::Comment | Class::Docstring)
    }

    /// Whether it is this word or mark, and not a string that says so.
    pub(crate) fn is(&self, text: &str) -> bool {
        self.text == text && matches!(self.class, Class::Word | Class::Mark)
    }
}

/// Stands where a block ends, since in Python only the layout tells.
pub(crate) const BLOCK_END: &str = "\u{1}";

const ATTRIBUTES: [&str; 6] = [
    "annotation",
    "attribute_declaration",
    "attribute_item",
    "attribute_list",
    "decorator",
    "marker_annotation",
];

pub(crate) struct Tokens<'a>(Vec<Token<'a>>);

impl<'a> Tokens<'a> {
    /// Walks without recursion, so that no nesting overflows the stack.
    pub(crate) fn new(tree: &Tree, source: &'a str, skipped: &Ranges) -> Self {
        let (mut tokens, mut cursor) = (Vec::new(), tree.walk());
        let (mut parents, mut attribute_end) = (Vec::new(), 0);
        loop {
            let node = cursor.node();
            let (kind, start) = (node.kind(), node.start_byte());
            if ATTRIBUTES.contains(&kind) {
                attribute_end = attribute_end.max(node.end_byte());
            }
            let text = source.get(node.byte_range()).unwrap_or_default();
            match classify(node, kind, parents.last().copied(), text) {
                _ if skipped.hold(start) && !parents.is_empty() => {}
                Some(_) if text.trim().is_empty() => {}
                Some(class) => tokens.push(Token {
                    class,
                    text: if class == Class::Text { unquote(text) } else { text.trim() },
                    start,
                    line: node.start_position().row as u32 + 1,
                    is_in_attribute: start < attribute_end,
                }),
                None if cursor.goto_first_child() => {
                    parents.push(kind);
                    continue;
                }
                None => {}
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Tokens(tokens);
                }
                if let (Some("block"), Some(&last)) = (parents.pop(), tokens.last()) {
                    tokens.push(Token { class: Class::Mark, text: BLOCK_END, ..last });
                }
            }
        }
    }

    pub(crate) fn all(&self) -> &[Token<'a>] {
        &self.0
    }

    /// The index of the first token at or after an offset.
    pub(crate) fn index(&self, offset: usize) -> usize {
        self.0.partition_point(|it| it.start < offset)
    }

    pub(crate) fn between(&self, start: usize, end: usize) -> &[Token<'a>] {
        &self.0[self.index(start)..self.index(end.max(start))]
    }

    pub(crate) fn of(&self, node: Node<'_>) -> &[Token<'a>] {
        self.between(node.start_byte(), node.end_byte())
    }
}

/// `None` for a node whose children are the tokens.
fn classify(node: Node<'_>, kind: &str, parent: Option<&str>, text: &str) -> Option<Class> {
    let is_string = node.is_named() && kind.contains("string") && kind != "concatenated_string";
    Some(match () {
        _ if kind.ends_with("comment") || kind == "line_continuation" => Class::Comment,
        _ if is_string && parent == Some("expression_statement") => Class::Docstring,
        _ if is_string || kind == "preproc_arg" && text.starts_with('"') => Class::Text,
        _ if node.child_count() > 0 && !kind.starts_with("char") => return None,
        _ if text.starts_with(|c: char| c.is_ascii_digit()) => Class::Number,
        _ if text.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$') => Class::Word,
        _ if kind.ends_with("identifier") => Class::Word,
        _ => Class::Mark,
    })
}

/// What stands between a string's quotes, whatever its prefix.
fn unquote(token: &str) -> &str {
    let Some(at) = token.find(['"', '\'', '`']) else { return token };
    let quote = char::from(token.as_bytes()[at]);
    token[at..].trim_end().trim_end_matches('#').trim_matches(quote)
}

/// Leaves out what a formatter may add or drop: semicolons, and a comma before a closing bracket.
pub(crate) fn fingerprint<'a, 'b: 'a>(
    tokens: impl IntoIterator<Item = &'a Token<'b>>,
) -> Fingerprint {
    let mut code = tokens.into_iter().filter(|it| it.is_code() && !it.is(";")).peekable();
    let mut bytes = Vec::new();
    while let Some(token) = code.next() {
        let closes = |it: &&Token<'_>| [")", "]", "}", ">"].iter().any(|mark| it.is(mark));
        if !(token.is(",") && code.peek().is_none_or(closes)) {
            bytes.extend(token.text.bytes().filter(|&it| it != b'\r'));
            bytes.extend([0xff, token.class as u8]);
        }
    }
    blake3::hash(&bytes).into()
}
