//! Cuts an example into tokens. Examples are fragments in any language, so no grammar would do.

use headwater_code::words::is_word_char;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Span,
    /// A programming language, whose strings and comments are no code.
    Program,
    /// Commands, settings and output, where a name may have hyphens.
    Plain,
}

impl Syntax {
    /// By a fence's info string. `None` for what shows no code of today, as a diff does.
    pub(super) fn of(info: &str) -> Option<Syntax> {
        const PROGRAMS: &str = "c c# c++ cjs cpp cs csharp go golang java javascript js jsx kotlin mjs py pycon python python3 rs rust ts tsx typescript";
        let mut names = info.split(|c: char| !c.is_alphanumeric() && !"#+-".contains(c));
        let name = names
            .find(|it| !it.is_empty() && !it.starts_with("code"))
            .unwrap_or_default()
            .to_lowercase();
        match &*name {
            "diff" | "patch" | "mermaid" | "math" => None,
            _ if PROGRAMS.split(' ').any(|it| it == name) => Some(Syntax::Program),
            _ => Some(Syntax::Plain),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Name,
    /// A string, without its quotes.
    Text,
    /// A number, an operator or a bracket.
    Mark,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) class: Class,
    pub(super) text: &'a str,
    pub(super) start: usize,
    pub(super) starts_line: bool,
}

impl Token<'_> {
    pub(super) fn is(&self, text: &str) -> bool {
        self.class != Class::Text && self.text == text
    }

    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

const MARKS: [&str; 10] = ["...", "::", "->", "=>", "==", ":=", "?.", "!=", "<=", ">="];

pub(super) fn tokens(code: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let (mut tokens, mut at, mut starts_line) = (Vec::new(), 0, true);
    while let Some(first) = code[at..].chars().next() {
        let rest = &code[at..];
        let until = |end: &str| rest[1..].find(end).map(|it| it + 1);
        let is_after_space = code[..at].chars().next_back().is_none_or(char::is_whitespace);
        let is_comment = syntax != Syntax::Span
            && is_after_space
            && (rest.starts_with("//") || rest.starts_with("# "));
        let is_prompt = starts_line && (rest.starts_with(">>> ") || rest.starts_with("... "));
        let (class, length) = match first {
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if is_prompt => (None, 3),
            _ if is_comment => (None, until("\n").unwrap_or(rest.len())),
            '/' if syntax == Syntax::Program && rest.starts_with("/*") => {
                (None, until("*/").map_or(rest.len(), |it| it + 2))
            }
            '"' if syntax == Syntax::Program && rest.starts_with("\"\"\"") => {
                (None, rest[3..].find("\"\"\"").map_or(3, |it| it + 6))
            }
            '"' | '\'' | '`' => match string_length(rest, syntax) {
                Some(length) => (Some(Class::Text), length),
                None => (Some(Class::Mark), 1),
            },
            _ if is_word_char(first) => (
                Some(if first.is_ascii_digit() { Class::Mark } else { Class::Name }),
                name_length(rest, syntax),
            ),
            _ => (
                Some(Class::Mark),
                MARKS
                    .iter()
                    .find(|it| rest.starts_with(**it))
                    .map_or(first.len_utf8(), |it| it.len()),
            ),
        };
        if let Some(class) = class {
            let quote = usize::from(class == Class::Text);
            tokens.push(Token {
                class,
                text: &rest[quote..length - quote],
                start: at + quote,
                starts_line,
            });
        }
        starts_line = first == '\n' || starts_line && class.is_none();
        at += length;
    }
    tokens
}

/// Outside a program, a string of several words may well be code, as a template is.
fn string_length(rest: &str, syntax: Syntax) -> Option<usize> {
    const LONGEST: usize = 400;
    let (quote, inner) = (rest.as_bytes()[0], &rest.as_bytes()[1..]);
    let ends =
        |&it: &u8| it == quote || it == b'\n' || syntax != Syntax::Program && b" (".contains(&it);
    let end = inner.iter().take(LONGEST).position(ends)?;
    (inner[end] == quote).then_some(end + 2)
}

fn name_length(rest: &str, syntax: Syntax) -> usize {
    let joins =
        |at: usize| syntax != Syntax::Program && rest[at + 1..].starts_with(char::is_alphanumeric);
    let ends = |&(at, c): &(usize, char)| !(is_word_char(c) || c == '-' && joins(at));
    rest.char_indices().find(ends).map_or(rest.len(), |it| it.0)
}
