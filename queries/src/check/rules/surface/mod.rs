//! A page for adopters shows only the paths and programs that an adopter has.

mod local_paths;

use std::ops::Range;

use headwater_engine::page::{events, front_matter};
use headwater_engine::yaml::{Node, Value};
use headwater_engine::{Lines, Span, glob};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::{Document, Finding, Rule};
use crate::shell::{self, Dialect, Run};

pub(super) fn check(document: &Document<'_>, found: &mut Vec<Finding>) {
    let Document { db, taxonomy, page, fields, .. } = *document;
    let surface = &taxonomy.surface;
    if surface.local_roots.is_empty() && surface.commands.is_empty()
        || !surface.adopter_documents.iter().any(|it| glob::matches(it, document.path()))
    {
        return;
    }
    let Ok(text) = page.text(db) else { return };
    let mut reader = Reader { document, lines: Lines::new(text), found };
    reader.read_value(fields);

    // The open code block: its dialect if it is a shell block, and its lines with their offsets.
    let mut block: Option<(Option<Dialect>, Vec<_>)> = None;
    for (event, range) in events(text, front_matter(db, page).body_start(text)) {
        match (event, &mut block) {
            // In a quoted tag, `src` or `test` is an attribute and not a folder.
            (Event::Code(code), _) if code.starts_with('<') => {}
            (Event::Code(_), _) => reader.read_code(range, true),
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                block = Some((Dialect::of(&info), Vec::new()));
            }
            (Event::Start(Tag::CodeBlock(_)), _) => block = Some((None, Vec::new())),
            (Event::Text(_), Some((dialect, code))) => {
                reader.read_code(range.clone(), dialect.is_some());
                let mut at = range.start;
                for line in text[range].split_inclusive('\n') {
                    // Under CRLF a line end comes as an event of its own.
                    if at == reader.lines.range(reader.lines.line_of(at)).start || line != "\n" {
                        code.push((at, line.trim_end_matches(['\r', '\n'])));
                    }
                    at += line.len();
                }
            }
            (Event::End(TagEnd::CodeBlock), _) => {
                if let Some((Some(dialect), code)) = block.take() {
                    reader.read_shell(dialect, &code);
                }
            }
            _ => {}
        }
    }
}

struct Reader<'a> {
    document: &'a Document<'a>,
    lines: Lines<'a>,
    found: &'a mut Vec<Finding>,
}

impl Reader<'_> {
    fn read_value(&mut self, node: &Node) {
        match &node.value {
            Value::Scalar { text, .. } if text.contains(char::is_whitespace) => {}
            Value::Scalar { text, .. } => self.check_token(text, false, |_| node.span),
            Value::List(items) => items.iter().for_each(|it| self.read_value(it)),
            Value::Map(members) => members.iter().for_each(|it| self.read_value(&it.value)),
        }
    }

    fn read_code(&mut self, range: Range<usize>, bare_counts: bool) {
        for (at, token) in local_paths::tokens(&self.lines.source()[range.clone()]) {
            let start = range.start + at;
            self.check_token(token, bare_counts, |lines| lines.span(start..start + token.len()));
        }
    }

    fn check_token(&mut self, token: &str, bare_counts: bool, span: impl Fn(&Lines<'_>) -> Span) {
        let surface = &self.document.taxonomy.surface;
        if let Some(root) = local_paths::root_of(surface, token, bare_counts) {
            let message =
                format!("`{token}` is in the local root `{root}`, which an adopter lacks");
            let remedy = "show what an adopter has, or move this to a page for contributors";
            self.report(Rule::LocalPathInstructed, span(&self.lines), message, remedy);
        }
    }

    fn read_shell(&mut self, dialect: Dialect, code: &[(usize, &str)]) {
        let declared = &self.document.taxonomy.surface.commands;
        if declared.is_empty() {
            return;
        }
        for (index, run) in shell::runs(dialect, code.iter().map(|it| it.1)) {
            let (message, remedy) = match run {
                Run::Program(name) if declared.contains(&name) => continue,
                Run::Program(name) => (
                    format!("this runs `{name}`, which the surface does not declare"),
                    "use a declared program, or add this one to `surface.commands`",
                ),
                Run::Unclosed => (
                    "this line ends inside a quote or substitution, so what follows is unread"
                        .into(),
                    "close it on this line, or end the line with `\\`",
                ),
            };
            let (start, line) = code[index];
            let span = self.lines.span(start..start + line.len());
            self.report(Rule::CommandUndeclared, span, message, remedy);
        }
    }

    fn report(&mut self, rule: Rule, span: Span, message: String, remedy: &str) {
        self.found.push(self.document.finding(rule, span, message, remedy));
    }
}
