//! The programs that shell code runs, and the words that it gives them. Nothing is expanded.

use std::collections::VecDeque;
use std::iter::Peekable;
use std::mem;
use std::str::Chars;

/// Reserved words that a program follows.
const LEADING: &[&str] = &["!", "{", "if", "then", "else", "elif", "while", "until", "do", "time"];
const RESERVED: &[&str] =
    &["fi", "done", "for", "in", "case", "esac", "select", "function", "}", "[[", "]]"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Script,
    /// Lines without a prompt are output.
    Console,
}

impl Dialect {
    pub(crate) fn of(info: &str) -> Option<Dialect> {
        match info.split_whitespace().next()? {
            "sh" | "shell" | "bash" => Some(Dialect::Script),
            "console" => Some(Dialect::Console),
            _ => None,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Run {
    Program(String),
    /// A quote or substitution is open at the end of the line, and reading stops.
    Unclosed,
}

/// Each run, with the index of the line that names it.
pub(crate) fn runs<'a>(
    dialect: Dialect,
    lines: impl Iterator<Item = &'a str>,
) -> Vec<(usize, Run)> {
    let mut lines = lines.enumerate();
    let mut runs = Vec::new();
    let mut delimiters = VecDeque::<String>::new();
    while let Some((index, line)) = lines.next() {
        if let Some(delimiter) = delimiters.front() {
            if line.trim() == delimiter {
                delimiters.pop_front();
            }
            continue;
        }
        let mut command = match line.trim_start().strip_prefix("$ ") {
            Some(command) => command.to_owned(),
            None if dialect == Dialect::Console => continue,
            None => line.to_owned(),
        };
        let is_comment = command.trim_start().starts_with('#');
        while !is_comment && command.ends_with('\\') {
            command.pop();
            command.push('\n');
            let Some((_, next)) = lines.next() else { break };
            command.push_str(next);
        }
        let mut scanner = Scanner::default();
        let is_closed = scanner.scan(&command);
        runs.extend(
            scanner.programs.into_iter().map(|(line, name)| (index + line, Run::Program(name))),
        );
        delimiters.extend(scanner.delimiters);
        if !is_closed {
            runs.push((index, Run::Unclosed));
            break;
        }
    }
    runs
}

/// The words of each simple command. Comments, here-documents and the targets of output
/// redirections are left out.
pub fn commands(script: &str) -> Vec<Vec<String>> {
    let (mut scanner, mut lines) = (Scanner::default(), script.lines());
    while let Some(line) = lines.next() {
        let is_continued = scanner.feed(line);
        if is_continued {
            continue;
        }
        if scanner.level.quote.is_some() {
            scanner.level.word.push('\n');
            continue;
        }
        scanner.end_command();
        for delimiter in mem::take(&mut scanner.delimiters) {
            lines.find(|it| it.trim() == delimiter);
        }
    }
    while !scanner.outer.is_empty() {
        scanner.close();
    }
    scanner.end_command();
    scanner.commands
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[derive(Default)]
struct Scanner {
    level: Level,
    /// The levels that open substitutions interrupt.
    outer: Vec<Level>,
    /// How many continued lines are behind.
    line: usize,
    programs: Vec<(usize, String)>,
    commands: Vec<Vec<String>>,
    /// What ends each here-document that the line opens.
    delimiters: Vec<String>,
}

/// The line itself, or one substitution in it.
#[derive(Default)]
struct Level {
    closer: Option<char>,
    quote: Option<char>,
    /// The open word, without its quotes.
    word: String,
    word_line: usize,
    /// The words before it in the open command.
    command: Vec<String>,
    role: Role,
}

/// What the open word is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Role {
    #[default]
    Program,
    Argument,
    Delimiter,
    /// Where output goes, or the text of a here-string.
    Redirected,
}

impl Scanner {
    /// Returns whether everything that the line opens is closed.
    fn scan(&mut self, line: &str) -> bool {
        self.feed(line);
        self.end_word();
        // A subshell may span lines, and it leaves no `$` in the word around it.
        self.level.quote.is_none() && self.outer.iter().all(|it| !it.word.ends_with('$'))
    }

    /// Returns whether a backslash continues the line.
    fn feed(&mut self, line: &str) -> bool {
        let mut rest = line.chars().peekable();
        while let Some(c) = rest.next() {
            if self.level.word.is_empty() {
                self.level.word_line = self.line;
            }
            match (self.level.quote, c) {
                (_, '\n') => self.line += 1,
                (Some(quote), _) if c == quote => self.level.quote = None,
                (Some('\''), _) => self.level.word.push(c),
                (_, '\\') if rest.peek().is_none() => return true,
                (_, '\\') => self.level.word.extend(rest.next_if(|&it| it != '\n')),
                (_, '`') if self.level.closer == Some('`') => self.close(),
                (_, '`') => self.open('`', Role::Program),
                (_, '$') | (None, '<' | '>') if rest.next_if_eq(&'(').is_some() => {
                    let is_arithmetic = rest.peek() == Some(&'(');
                    self.open(')', if is_arithmetic { Role::Argument } else { Role::Program });
                }
                (Some(_), _) => self.level.word.push(c),
                (None, '#') if self.level.word.is_empty() => break,
                (None, _) => self.unquoted(c, &mut rest),
            }
        }
        false
    }

    fn unquoted(&mut self, c: char, rest: &mut Peekable<Chars<'_>>) {
        match c {
            '\'' | '"' => self.level.quote = Some(c),
            '(' => {
                // After a word it opens an array or defines a function, and runs nothing.
                let runs = self.level.word.is_empty() && rest.peek() != Some(&'(');
                let role = if runs { self.level.role } else { Role::Argument };
                let inner = Level { closer: Some(')'), role, ..Level::default() };
                self.level.word.clear();
                self.level.role = Role::Argument;
                self.outer.push(mem::replace(&mut self.level, inner));
            }
            ')' if self.level.closer == Some(')') => self.close(),
            // A pattern of `case`.
            ')' => self.level.word.clear(),
            '<' | '>' => {
                if self.level.word.bytes().all(|it| it.is_ascii_digit()) {
                    self.level.word.clear();
                }
                self.end_word();
                let more = std::iter::from_fn(|| rest.next_if_eq(&c)).count();
                rest.next_if(|it| matches!(it, '&' | '|' | '-'));
                self.level.role = match (c, more) {
                    ('<', 0) => Role::Argument,
                    ('<', 1) => Role::Delimiter,
                    _ => Role::Redirected,
                };
            }
            '&' if rest.peek() == Some(&'>') => self.end_word(),
            '|' | '&' | ';' => self.end_command(),
            _ if c.is_whitespace() => self.end_word(),
            _ => self.level.word.push(c),
        }
    }

    /// Starts a substitution, which leaves a `$` in the word around it.
    fn open(&mut self, closer: char, role: Role) {
        self.level.word.push('$');
        let inner = Level { closer: Some(closer), role, ..Level::default() };
        self.outer.push(mem::replace(&mut self.level, inner));
    }

    fn close(&mut self) {
        self.end_command();
        self.level = self.outer.pop().unwrap_or_default();
    }

    fn end_command(&mut self) {
        self.end_word();
        self.level.role = Role::Program;
        self.commands.extend(Some(mem::take(&mut self.level.command)).filter(|it| !it.is_empty()));
    }

    fn end_word(&mut self) {
        let word = mem::take(&mut self.level.word);
        let is_assignment = word.split_once('=').is_some_and(|(name, _)| is_name(name));
        match self.level.role {
            _ if word.is_empty() => return,
            Role::Program if is_assignment || LEADING.contains(&word.as_str()) => return,
            Role::Program if !word.starts_with('$') && !RESERVED.contains(&word.as_str()) => {
                let name = headwater_engine::path::file_name(&word).to_owned();
                self.programs.push((self.level.word_line, name));
                self.level.command.push(word);
            }
            Role::Program | Role::Argument => self.level.command.push(word),
            Role::Delimiter => self.delimiters.push(word),
            Role::Redirected => {}
        }
        self.level.role = Role::Argument;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(dialect: Dialect, code: &str) -> String {
        let names = runs(dialect, code.lines()).into_iter().map(|(_, run)| match run {
            Run::Program(name) => name,
            Run::Unclosed => "?".to_owned(),
        });
        names.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn only_an_unescaped_backslash_outside_a_comment_continues_a_line() {
        assert_eq!(commands("a \\\n b"), [["a", "b"]]);
        assert_eq!(commands("a # b \\\nc"), [["a"], ["c"]]);
        assert_eq!(commands("a b\\\\\nc d"), [["a", "b\\"], ["c", "d"]]);
    }

    #[test]
    fn a_program_is_the_first_word_of_a_piece() {
        for (code, expected) in [
            ("A=1 bin/a 2>&1 | b && c &>x; d & # e", "a b c d"),
            ("a 'b | `c`' \"$(d \"x\") `e`\" <(f)", "a d e f"),
            ("if ! a; then b; fi; for x in y; do c; done", "a b c"),
            ("$ a \\\n b\n$X c\n> d", "a"),
            ("a <<-'END'\nb\nEND\nc <<< d\ne", "a c e"),
            ("X=$((1 + 2)); (a; b)", "a b"),
            ("a \"b\nc", "a ?"),
            ("a $(b\nc", "a b ?"),
        ] {
            assert_eq!(names(Dialect::Script, code), expected, "{code}");
        }
        assert_eq!(names(Dialect::Console, "$ a \\\n b\nit's output\n$ c"), "a c");
    }
}
