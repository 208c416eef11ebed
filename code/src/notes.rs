//! What comments, attributes and warnings say of a definition: that it is deprecated, or a flag.

use heck::ToKebabCase;

use crate::captures::Item;
use crate::tokens::{Class, Token, Tokens};
use crate::{Definition, Kind, literals, words};

pub(crate) struct Notes<'t, 'a> {
    /// The comments and attributes that lead up to it.
    pub(crate) above: &'t [Token<'a>],
    /// Those between its start and its name, its docstring, and a comment at the end of its line.
    others: Vec<Token<'a>>,
}

impl<'t, 'a> Notes<'t, 'a> {
    pub(crate) fn of(tokens: &'t Tokens<'a>, item: &Item<'_>) -> Self {
        let (all, first) = (tokens.all(), tokens.index(item.node.start_byte()));
        let line = item.node.start_position().row as u32 + 1;
        let is_keyword = |it: &&Token<'_>| it.line == line && it.class == Class::Word;
        let end = first - all[..first].iter().rev().take(8).take_while(is_keyword).count();
        let is_note = |&at: &usize| {
            let ends_a_line = at > 0 && all[at - 1].line == all[at].line && all[at - 1].is_code();
            all[at].is_in_attribute || all[at].class == Class::Comment && !ends_a_line
        };
        let start = (0..end).rev().take_while(is_note).last().unwrap_or(end);

        let code = tokens.of(item.node);
        let head = code.iter().take_while(|it| it.start < item.name.start_byte());
        let head_end = item.parameters.unwrap_or(item.name).end_byte();
        let below = tokens.between(head_end, item.node.end_byte()).iter().take(16);
        let docstring =
            below.take_while(|it| !it.is("def")).find(|it| it.class == Class::Docstring);
        let mut beside = all[first + code.len()..].iter().take(2).take_while(|it| it.line == line);
        let others = head
            .filter(|it| it.is_in_attribute)
            .chain(docstring)
            .chain(beside.find(|it| !it.is_code()));
        Notes { above: &all[start..end], others: others.copied().collect() }
    }

    pub(crate) fn say_deprecated(&self) -> bool {
        let starts_so = |line: &str| {
            let line = line.trim_start_matches(|c: char| !c.is_alphabetic());
            line.starts_with("Deprecated")
                || line.starts_with("DEPRECATED")
                || line.starts_with("deprecated::")
        };
        let notes: Vec<_> = self.above.iter().chain(&self.others).collect();
        notes.iter().enumerate().any(|(at, it)| match it.class {
            // `#[allow(deprecated)]` only uses what is.
            Class::Word => {
                ["deprecated", "Deprecated", "Obsolete"].contains(&it.text)
                    && !(at > 0 && notes[at - 1].is("("))
            }
            Class::Comment => it.text.contains("@deprecated") || it.text.lines().any(starts_so),
            Class::Docstring => {
                it.text.lines().find(|it| it.contains(char::is_alphabetic)).is_some_and(starts_so)
                    || it.text.contains("\n    .. deprecated::")
            }
            _ => false,
        })
    }

    /// The flags that its attributes declare, as those of clap and picocli do.
    pub(crate) fn flags(&self, field: &Definition) -> Vec<Definition> {
        let all = self.above.iter().chain(&self.others);
        let code: Vec<_> = all.filter(|it| it.is_in_attribute && it.is_code()).copied().collect();
        let says = |words: &[&str]| code.iter().any(|it| words.iter().any(|word| it.is(word)));
        let mut names = Vec::new();
        if says(&["arg", "clap", "structopt"]) && says(&["long"]) {
            names.push(literals::keyword(&code, &["long"]).unwrap_or(field.name.to_kebab_case()));
            let is_alias =
                |it: &&[Token<'_>]| it[0].text.ends_with("alias") && it[2].class == Class::Text;
            names.extend(code.windows(3).filter(is_alias).map(|it| it[2].text.to_owned()));
        } else if says(&["Option", "Parameter"]) {
            names.extend(code.iter().filter_map(|it| Some(it.text.strip_prefix("--")?.to_owned())));
        }
        let default =
            literals::keyword(&code, &["default_value", "default_value_t", "defaultValue"]);
        let flag = |name: &String| Definition {
            value: default.clone().or(field.value.clone()),
            is_deprecated: field.is_deprecated,
            ..Definition::new(Kind::Flag, "", &format!("--{name}"), field.line)
        };
        names.iter().map(flag).collect()
    }
}

/// Reads such warnings in a function as "The 'proxies' argument is deprecated".
pub(crate) fn read_warnings(
    code: &[Token<'_>],
    function: &mut Definition,
    parameters: &mut [Definition],
) {
    if !code.iter().any(|it| it.class == Class::Text && it.text.contains("deprecated")) {
        return;
    }
    for strings in code.chunk_by(|a, b| a.class == b.class).filter(|it| it[0].class == Class::Text)
    {
        let text = Vec::from_iter(strings.iter().map(|it| it.text)).join(" ");
        let Some((subject, _)) = text.split_once("deprecated") else { continue };
        let subject: Vec<_> =
            words::split(subject.rsplit(". ").next().unwrap_or(subject)).map(|it| it.1).collect();
        // A longer subject deprecates one way to use it.
        if subject.len() > 6 {
            continue;
        }
        match parameters.iter_mut().find(|it| subject.contains(&&*it.name)) {
            Some(parameter) => parameter.is_deprecated = true,
            None => function.is_deprecated |= subject.contains(&&*function.name),
        }
    }
}
