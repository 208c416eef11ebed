//! The markers that git leaves in a file where a merge has failed.

use pulldown_cmark::{Event, Parser, Tag};

use crate::{Lines, Span};

/// The first marker of the first conflict. One inside a code block is an example.
pub fn conflict(text: &str) -> Option<Span> {
    memchr::memmem::find(text.as_bytes(), b"<<<<<<< ")?;
    let lines = Lines::new(text);
    let code = Parser::new(text).into_offset_iter().filter_map(|(event, range)| {
        matches!(event, Event::Start(Tag::CodeBlock(_))).then_some(range)
    });
    let code: Vec<_> = code.collect();
    let is_example =
        |at| code.get(code.partition_point(|it| it.end <= at)).is_some_and(|it| it.start <= at);
    let mut rest = lines.iter();
    let (first, _) = rest.find(|&(number, it)| {
        it.starts_with("<<<<<<< ") && !is_example(lines.range(number).start)
    })?;
    rest.find(|it| it.1 == "=======")?;
    rest.find(|it| it.1.starts_with(">>>>>>> "))?;
    Some(lines.span(lines.range(first)))
}
