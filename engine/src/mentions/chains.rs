//! The names in code such as `client.send(retries=2)`, and what the page's examples have declared.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::{Class, Syntax, Token, tokens};
use super::model::{Found, Mention, Role};
use super::shell;

const DECLARES_FUNCTION: [&str; 4] = ["def", "fn", "func", "function"];
const DECLARES: [&str; 12] = [
    "as",
    "class",
    "const",
    "enum",
    "for",
    "interface",
    "let",
    "mut",
    "struct",
    "trait",
    "type",
    "var",
];
const OTHER_KEYWORDS: [&str; 15] = [
    "async", "await", "else", "export", "from", "if", "import", "in", "new", "pub", "return",
    "use", "using", "while", "with",
];
/// No signature, import or chain of names has more tokens, and the limit keeps the work linear.
const REACH: usize = 400;

/// What holds for a whole page, since its examples build on each other.
#[derive(Default)]
pub(super) struct Scope {
    locals: FxHashSet<String>,
    /// The module of each imported name, and of each variable that was made from one.
    origins: FxHashMap<String, String>,
    /// The type of each variable that a constructor gave.
    types: FxHashMap<String, String>,
}

enum Bracket {
    /// With the function, and whether this is where an example defines it.
    Call(Found, bool),
    Other(char),
}

impl Scope {
    /// Whether the page's examples define for themselves what a mention names.
    pub(super) fn hides(&self, mention: &Mention) -> bool {
        let root = mention.owner.split('.').next().filter(|it| !it.is_empty());
        match (mention.role, root) {
            (Role::Name | Role::Member, None) => self.locals.contains(&mention.name),
            (Role::Argument | Role::Parameter, Some(callee)) if !mention.owner.contains('.') => {
                self.locals.contains(callee)
            }
            _ => false,
        }
    }

    pub(super) fn read(&mut self, code: &str, syntax: Syntax) -> Vec<Found> {
        let mut found = shell::read(code);
        // The parts of a flag or a path name nothing by themselves.
        let mut masked = code.as_bytes().to_vec();
        found.retain(|it| {
            syntax != Syntax::Program || it.name.contains('/') || it.role == Role::Flag
        });
        for it in found.iter().filter(|it| {
            syntax != Syntax::Program && (it.role != Role::Path || it.name.contains('/'))
        }) {
            masked[it.start..it.start + it.name.len()].fill(b' ');
        }
        let masked = String::from_utf8_lossy(&masked);
        let (tokens, mut open, mut at) = (tokens(&masked, syntax), Vec::new(), 0);
        while let Some(token) = tokens.get(at) {
            at = match token.class {
                Class::Name
                    if token.starts_line
                        && let Some(length) = self.read_import(&tokens[at..], &mut found) =>
                {
                    at + length
                }
                Class::Name if !is_keyword(&tokens, at) => {
                    self.read_chain(&tokens, at, syntax, &mut open, &mut found)
                }
                Class::Text
                    if token.text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) =>
                {
                    let is_key = tokens.get(at + 1).is_some_and(|it| it.is(":"));
                    found.push(Found::new(
                        token.text,
                        if is_key { Role::Key } else { Role::Text },
                        token.start,
                    ));
                    at + 1
                }
                _ => {
                    match token.text.chars().next().filter(|_| token.class == Class::Mark) {
                        Some(mark @ ('(' | '[' | '{')) => open.push(Bracket::Other(mark)),
                        Some(')' | ']' | '}') => _ = open.pop(),
                        _ => {}
                    }
                    at + 1
                }
            };
        }
        found.retain(|it| (2..200).contains(&it.name.len()));
        found
    }

    /// Returns the number of tokens that the statement has, if it is an import.
    fn read_import(&mut self, tokens: &[Token<'_>], found: &mut Vec<Found>) -> Option<usize> {
        let is_import = ["from", "import", "use", "using"].contains(&tokens[0].text);
        if !is_import && !["const", "let", "var"].contains(&tokens[0].text) {
            return None;
        }
        let mut depth = 0;
        let ends = |(at, it): (usize, &Token<'_>)| {
            let is_over = at > 0 && depth == 0 && it.starts_line;
            depth += i32::from(it.is("(") || it.is("{")) - i32::from(it.is(")") || it.is("}"));
            is_over
        };
        let statement = &tokens[..tokens.len().min(REACH)];
        let statement =
            &statement[..statement.iter().enumerate().position(ends).unwrap_or(statement.len())];
        let has = |word| statement.iter().any(|it| it.is(word));
        if !(is_import && !has("=") || has("require")) || tokens[0].is("from") && !has("import") {
            return None;
        }
        let strings = || statement.iter().filter(|it| it.class == Class::Text);
        let path = statement[1..]
            .iter()
            .take_while(|it| !["import", "as", "{", ";", ","].contains(&it.text));
        let origin = strings()
            .next_back()
            .map_or_else(|| path.map(|it| it.text).collect(), |it| it.text.to_owned());
        // Go names a package by the end of its path.
        for path in strings().filter(|_| !has("from") && !has("require")) {
            self.origins.insert(
                path.text.rsplit('/').next().unwrap_or_default().to_owned(),
                path.text.to_owned(),
            );
        }
        for (at, name) in statement
            .iter()
            .enumerate()
            .filter(|it| it.1.class == Class::Name && !is_keyword(statement, it.0))
        {
            self.origins.insert(name.text.to_owned(), origin.clone());
            if at > 0 && !statement[at - 1].is("as") {
                found.push(Found {
                    origin: origin.clone(),
                    ..Found::new(name.text, Role::Name, name.start)
                });
            }
        }
        Some(statement.len())
    }

    /// Reads `a.b.c`, and the parenthesis that may follow. Returns the index of the next token.
    fn read_chain(
        &mut self,
        tokens: &[Token<'_>],
        first: usize,
        syntax: Syntax,
        open: &mut Vec<Bracket>,
        found: &mut Vec<Found>,
    ) -> usize {
        let is_dot = |it: &Token<'_>| [".", "::", "->", "?.", "#"].iter().any(|mark| it.is(mark));
        let goes_on = |at: usize| matches!(&tokens[at..], [name, dot, next, ..] if is_dot(dot) && next.class == Class::Name && name.end() == dot.start && dot.end() == next.start);
        let last = (first..first + REACH).step_by(2).find(|&it| !goes_on(it)).unwrap_or(first);
        let (root, before, after) =
            (tokens[first], first.checked_sub(1).map(|it| tokens[it]), tokens.get(last + 1));
        let follows =
            |marks: &[&str]| before.is_some_and(|it| marks.iter().any(|mark| it.is(mark)));
        let precedes =
            |marks: &[&str]| after.is_some_and(|it| marks.iter().any(|mark| it.is(mark)));
        let (is_alone, is_call) = (first == last, precedes(&["("]));
        let is_dotted = before.is_some_and(|it| it.is(".") && it.end() == root.start);

        let is_function = follows(&DECLARES_FUNCTION) && is_alone;
        let is_signature =
            is_function && is_call && (syntax == Syntax::Span || !has_body(&tokens[last + 1..]));
        let is_declared = syntax != Syntax::Span
            && (is_function && !is_signature || is_alone && follows(&DECLARES));
        let is_assigned = is_alone && precedes(&["=", ":="]) && (root.starts_line || is_declared);
        let call = match &open[..] {
            [.., Bracket::Call(callee, is_own)] => Some((callee, *is_own)),
            [.., Bracket::Call(callee, is_own), Bracket::Other('[' | '{')] => {
                Some((callee, *is_own))
            }
            _ => None,
        };
        let call = call.filter(|_| is_alone && follows(&["(", ",", "[", "{", "*"]));
        if is_declared
            || call.is_some_and(|it| it.1)
            || is_assigned && call.is_none() && syntax == Syntax::Program
        {
            self.locals.insert(root.text.to_owned());
        }
        if follows(&["as"]) || is_assigned && call.is_none() {
            let from = if is_assigned {
                last + 2
            } else {
                (0..first)
                    .rev()
                    .take(REACH)
                    .find(|&it| tokens[it].is("with"))
                    .map_or(first, |it| it + 1)
            };
            self.learn_type(root.text, &tokens[from.min(tokens.len())..]);
        }

        let origin =
            self.origins.get(root.text).filter(|_| !is_dotted).cloned().unwrap_or_default();
        let mut mention = Found {
            origin,
            is_in_signature: is_signature,
            ..Found::new(root.text, Role::Name, root.start)
        };
        match call {
            Some((callee, false))
                if precedes(&["=", ":", "?"])
                    || (syntax == Syntax::Span || callee.is_in_signature) && !is_call =>
            {
                let is_passed = precedes(&["=", ":"]) && !callee.is_in_signature;
                mention.role = if is_passed { Role::Argument } else { Role::Parameter };
                mention.owner = [&callee.owner, &callee.name]
                    .map(String::as_str)
                    .join(".")
                    .trim_start_matches('.')
                    .to_owned();
                (mention.origin, mention.is_in_signature) =
                    (callee.origin.clone(), callee.is_in_signature);
            }
            _ if is_alone && precedes(&["=", ":"]) && !is_dotted && !is_declared => {
                mention.role = Role::Key
            }
            _ if is_dotted || is_alone && is_call => mention.role = Role::Member,
            _ => {}
        }
        for at in (first + 2..=last).step_by(2) {
            let owner = self
                .types
                .get(&mention.name)
                .filter(|_| at == first + 2)
                .unwrap_or(&mention.name)
                .clone();
            let next = Found {
                owner,
                origin: mention.origin.clone(),
                ..Found::new(tokens[at].text, Role::Member, tokens[at].start)
            };
            found.push(std::mem::replace(&mut mention, next));
        }
        if !is_alone && syntax != Syntax::Program {
            // A setting's name may have dots of its own.
            found.push(Found::new(
                &String::from_iter(tokens[first..=last].iter().map(|it| it.text)),
                Role::Text,
                root.start,
            ));
        }
        found.push(mention.clone());
        if is_call {
            open.push(Bracket::Call(mention, is_declared));
        }
        last + 1 + usize::from(is_call)
    }

    /// Follows `x = httpx.Client(…)`, `x = new Client(…)` and `x = Client::new(…)`.
    fn learn_type(&mut self, variable: &str, value: &[Token<'_>]) {
        let is_part = |it: &&Token<'_>| {
            !it.starts_line && (it.class == Class::Name || it.is(".") || it.is("::"))
        };
        let chain = value.iter().take(12).take_while(is_part).filter(|it| it.class == Class::Name);
        let chain: Vec<_> =
            chain.map(|it| it.text).filter(|it| !OTHER_KEYWORDS.contains(it)).collect();
        let made = chain
            .iter()
            .rfind(|it| it.starts_with(char::is_uppercase))
            .map(|it| it.trim_start_matches("New"));
        let origin = chain.first().and_then(|it| self.origins.get(*it)).cloned();
        for (table, value) in
            [(&mut self.types, made.map(str::to_owned)), (&mut self.origins, origin)]
        {
            match value.filter(|it| !it.is_empty()) {
                Some(value) => table.insert(variable.to_owned(), value),
                None => table.remove(variable),
            };
        }
    }
}

/// A keyword is a name where it is a member, a key or all that there is.
fn is_keyword(tokens: &[Token<'_>], at: usize) -> bool {
    let is_listed = [&DECLARES_FUNCTION[..], &DECLARES, &OTHER_KEYWORDS]
        .iter()
        .any(|it| it.contains(&tokens[at].text));
    is_listed
        && tokens.get(at + 1).is_some_and(|it| !it.is("=") && !it.is(":"))
        && !(at > 0 && tokens[at - 1].is("."))
}

/// Whether code follows the parameters that these tokens start with.
fn has_body(tokens: &[Token<'_>]) -> bool {
    let mut depth = 0;
    let closes = |it: &Token<'_>| {
        depth += i32::from(it.is("(")) - i32::from(it.is(")"));
        depth == 0
    };
    let Some(end) = tokens.iter().take(REACH).position(closes) else { return true };
    let line = tokens[end + 1..].iter().take(REACH).take_while(|it| !it.starts_line).count();
    let (rest, below) = tokens[end + 1..].split_at(line);
    let opens_block =
        rest.last().is_some_and(|it| it.is(":")) && below.first().is_some_and(|it| !it.is("..."));
    opens_block || rest.iter().chain(below.first()).any(|it| it.is("{") || it.is("return"))
}
