//! The literals in a configuration that is JavaScript or Python, which is never run.
//!
//! A value becomes the tree that YAML has. A string is a quoted scalar, and whatever has to be
//! computed is a plain one. Names that the same file binds once are followed.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::yaml::{Member, Node, Style, Value};
use crate::{Lines, Span};

const DEEPEST: usize = 48;
/// Names may stand for lists of names, which would grow exponentially.
const MOST_VALUES: usize = 200_000;

pub(super) struct Script<'a> {
    lines: Lines<'a>,
    tokens: Vec<Token<'a>>,
    /// The token at which the value of each name starts.
    bindings: FxHashMap<&'a str, usize>,
    values: Cell<usize>,
}

struct Token<'a> {
    /// A word, a string with its quotes, or one mark.
    text: &'a str,
    start: usize,
    /// The next token, past the brackets that this one opens.
    next: usize,
}

/// The text of a string.
pub(super) fn literal(node: &Node) -> Option<&str> {
    node.scalar().filter(|_| node.plain().is_none())
}

impl<'a> Script<'a> {
    pub(super) fn javascript(text: &'a str) -> Script<'a> {
        Script::new(text, "//")
    }

    pub(super) fn python(text: &'a str) -> Script<'a> {
        Script::new(text, "#")
    }

    fn new(text: &'a str, comment: &str) -> Script<'a> {
        let (lines, tokens) = (Lines::new(text), tokenize(text, comment));
        let mut script =
            Script { lines, tokens, bindings: FxHashMap::default(), values: Cell::new(0) };
        for at in 0..script.tokens.len() {
            if let Some(value) = script.bound_at(at) {
                script.bindings.entry(script.text(at + 1)).or_insert(value);
            }
        }
        script
    }

    /// Where the value starts of a constant, or of what a function returns.
    fn bound_at(&self, at: usize) -> Option<usize> {
        let find = |from, wanted| self.siblings(from).take(64).find(|&it| self.text(it) == wanted);
        match self.text(at) {
            "const" | "let" | "var" => Some(find(at + 2, "=")? + 1),
            "function" => Some(find(find(at + 2, "{")? + 1, "return")? + 1),
            _ => None,
        }
    }

    fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |it| it.text)
    }

    /// The tokens from one on, up to the end of the brackets around it.
    fn siblings(&self, from: usize) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(from), |&at| Some(self.tokens.get(at)?.next));
        all.take_while(|&at| !matches!(self.text(at), "" | ")" | "]" | "}"))
    }

    /// The value of each property or variable of this name, however deep it lies.
    pub(super) fn all(&self, key: &str) -> impl Iterator<Item = Node> {
        let keys = (1..=self.tokens.len()).filter(move |&it| unquoted(self.text(it - 1)) == key);
        keys.filter_map(|after| match (self.text(after.wrapping_sub(2)), self.text(after)) {
            ("{" | ",", ":") => Some(self.value(after + 1, 0)),
            ("{" | ",", "," | "}") => Some(self.value(after - 1, 0)),
            (before, "=") if before != "." && self.text(after + 1) != "=" => {
                Some(self.value(after + 1, 0))
            }
            _ => None,
        })
    }

    pub(super) fn first(&self, key: &str) -> Option<Node> {
        self.all(key).next()
    }

    /// What a module exports by default. A file of JSON is all one value.
    pub(super) fn exported(&self) -> Node {
        let pairs = [("export", "default"), ("exports", "=")];
        let at =
            (0..self.tokens.len()).find(|&at| pairs.contains(&(self.text(at), self.text(at + 1))));
        self.value(at.map_or(0, |it| it + 2), 0)
    }

    fn value(&self, at: usize, depth: usize) -> Node {
        self.values.set(self.values.get() + 1);
        let text = self.text(at);
        let next = self.tokens.get(at).map_or(at, |it| it.next);
        let is_operand = matches!(self.text(next), "+" | "?" | "|" | "&" | "%" | "=" | "!" | "if");
        let scalar = |text: &str, style| Value::Scalar { text: text.to_owned(), style };
        let value = match text {
            _ if is_operand || depth > DEEPEST || self.values.get() > MOST_VALUES => {
                scalar("?", Style::Plain)
            }
            "{" => Value::Map(self.items(at).filter_map(|it| self.member(it, depth + 1)).collect()),
            "[" => {
                Value::List(self.items(at).flat_map(|it| self.elements(it, depth + 1)).collect())
            }
            "(" | "await" => return self.value(at + 1, depth + 1),
            _ if text.starts_with(['"', '\'', '`'])
                && !text.contains("${")
                && self.text(next) != "." =>
            {
                scalar(unquoted(text), Style::Quoted)
            }
            _ => match self.meaning(at) {
                Some(at) => return self.value(at, depth + 1),
                None => scalar(
                    if text.starts_with(char::is_alphanumeric) { text } else { "?" },
                    Style::Plain,
                ),
            },
        };
        Node { value, span: self.span(at) }
    }

    /// Where the value lies that a name or a call stands for.
    fn meaning(&self, at: usize) -> Option<usize> {
        match [0, 1, 2, 3].map(|it| self.text(at + it)) {
            ["require", ".", "resolve", "("] => Some(at + 4),
            [name, "(", ..] if name.starts_with("define") => Some(at + 2),
            [_, "." | "[", ..] => None,
            [_, "(", argument, _] if argument != ")" => None,
            [name, ..] => self.bindings.get(name).copied(),
        }
    }

    /// The first token of each item between some brackets.
    fn items(&self, open: usize) -> impl Iterator<Item = usize> {
        let starts = move |&at: &usize| at == open + 1 || self.text(at - 1) == ",";
        self.siblings(open + 1).filter(starts).filter(|&at| self.text(at) != ",")
    }

    fn is_spread(&self, at: usize) -> bool {
        self.text(at) == "." && self.text(at + 2) == "."
    }

    fn elements(&self, at: usize, depth: usize) -> Vec<Node> {
        match self.is_spread(at) {
            true => self.value(at + 3, depth).one_or_many().to_vec(),
            false => vec![self.value(at, depth)],
        }
    }

    /// A spread or a computed key is a member named `?`.
    fn member(&self, at: usize, depth: usize) -> Option<Member> {
        let (key, value) = match self.text(at + 1) {
            ":" => (unquoted(self.text(at)), at + 2),
            "," | "}" => (self.text(at), at),
            "(" => (self.text(at), self.tokens.len()),
            _ => ("?", self.tokens.len()),
        };
        Some(Member {
            key: key.to_owned(),
            key_span: self.span(at),
            value: self.value(value, depth),
        })
        .filter(|it| !it.key.is_empty())
    }

    fn span(&self, at: usize) -> Span {
        let span = |it: &Token<'_>| self.lines.span(it.start..it.start + it.text.len());
        self.tokens.get(at).map_or(Span::WHOLE_FILE, span)
    }
}

fn unquoted(token: &str) -> &str {
    let quote = token.chars().next().filter(|it| "\"'`".contains(*it));
    quote.map_or(token, |it| token.trim_matches(it))
}

fn tokenize<'a>(text: &'a str, comment: &str) -> Vec<Token<'a>> {
    let (mut tokens, mut open) = (Vec::<Token<'a>>::new(), Vec::new());
    let mut rest = crate::without_bom(text).trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (length, counts) = lexeme(rest, comment, tokens.last().map_or("(", |it| it.text));
        let range: Range<usize> = start..start + length;
        rest = text[range.end..].trim_start();
        if !counts {
            continue;
        }
        let next = tokens.len() + 1;
        match &text[range.clone()] {
            "(" | "[" | "{" => open.push(tokens.len()),
            ")" | "]" | "}" => open.pop().into_iter().for_each(|it: usize| tokens[it].next = next),
            _ => {}
        }
        tokens.push(Token { text: &text[range], start, next });
    }
    tokens
}

/// The length of what a text starts with, and whether that is a token and no comment.
fn lexeme(text: &str, comment: &str, previous: &str) -> (usize, bool) {
    let through = |from: usize, end: &str| {
        text[from..].find(end).map_or(text.len(), |it| from + it + end.len())
    };
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let (first, is_javascript) = (text.chars().next().unwrap_or_default(), comment == "//");
    let quoted = || {
        let mut is_escaped = false;
        let end = text[1..].find(|c| {
            let ends = !is_escaped && (c == first || (c == '\n' && first != '`'));
            is_escaped = !is_escaped && c == '\\';
            ends
        });
        end.map_or(text.len(), |it| it + 2)
    };
    match first {
        _ if text.starts_with(comment) => (through(0, "\n"), false),
        '/' if is_javascript && text.starts_with("/*") => (through(2, "*/"), false),
        '"' | '\'' if !is_javascript && text.chars().take(3).eq([first; 3]) => {
            (through(3, &text[..3]), true)
        }
        '"' | '\'' | '`' => (quoted(), true),
        // Where an operand is due, a slash starts a regular expression.
        '/' if is_javascript && "(,=:[!&|?".contains(previous) => (quoted(), true),
        _ if is_word(first) => (text.find(|c| !is_word(c)).unwrap_or(text.len()), true),
        _ => (first.len_utf8(), true),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_names_and_trusts_only_literals() {
        let script = Script::javascript(
            "const more: string[] = ['b'] // it's {\n\
             function all(): Item[] { const x = /['(]/; return ['a', ...more, 'c' + x, `${x}`] }\n\
             export default defineConfig({ items: all(), base: prod ? '/a/' : '/' })",
        );
        let config = script.exported();
        let items = config.get("items").unwrap().one_or_many().iter().map(literal);
        assert_eq!(Vec::from_iter(items), [Some("a"), Some("b"), None, None]);
        assert_eq!(literal(&script.first("base").unwrap()), None);
    }

    #[test]
    fn a_name_that_holds_itself_ends() {
        assert!(
            Script::javascript("const a = [a, a, a]; export default a").exported().list().is_some()
        );
    }
}
