//! One diagnostic as rustc draws it: the place, the source line with the span marked, the remedy.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use headwater_engine::{Fault, Lines, Span};

use crate::{Palette, one_line};

/// The bytes of a long line that are shown on each side of where a span starts.
const REACH: usize = 160;

pub(crate) struct Diagnostic<'a> {
    pub(crate) level: Level<'static>,
    pub(crate) rule: Option<&'a str>,
    pub(crate) message: &'a str,
    pub(crate) remedy: &'a str,
    pub(crate) path: Option<&'a str>,
    pub(crate) span: Span,
}

pub fn fault(level: Level<'static>, fault: &Fault, text: Option<&str>, palette: Palette) -> String {
    let Fault { message, remedy, path, span, .. } = fault;
    let diagnostic =
        Diagnostic { level, rule: None, message, remedy, path: path.as_deref(), span: *span };
    diagnostic.render(text.map(Lines::new).as_ref(), palette)
}

impl Diagnostic<'_> {
    pub(crate) fn render(self, lines: Option<&Lines<'_>>, palette: Palette) -> String {
        let title = self.level.primary_title(one_line(self.message));
        let mut group =
            Group::with_title(self.rule.into_iter().fold(title, |it, rule| it.id(rule)));
        if let Some(path) = self.path.map(one_line) {
            let (line, column) = (self.span.line as usize, self.span.column as usize);
            group = match lines.filter(|_| line > 0).map(|it| excerpt(it, self.span)) {
                // The renderer counts the column from the excerpt, so it can place only a whole line.
                Some((text, marked, is_whole)) => {
                    let snippet = Snippet::source(text).line_start(line);
                    let snippet = snippet.annotation(AnnotationKind::Primary.span(marked));
                    if is_whole {
                        group.element(snippet.path(path))
                    } else {
                        group
                            .element(Origin::path(path).line(line).char_column(column))
                            .element(snippet)
                    }
                }
                None if line > 0 => {
                    group.element(Origin::path(path).line(line).char_column(column))
                }
                None => group.element(Origin::path(path)),
            };
        }
        let renderer = if palette.is_colored { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.element(Level::HELP.message(one_line(self.remedy)))])
    }
}

/// The first line of a span, the range to mark in it, and whether it is shown from its start.
fn excerpt<'a>(lines: &Lines<'a>, span: Span) -> (&'a str, Range<usize>, bool) {
    let (line, offset) = (lines.text(span.line), lines.range(span.line).start);
    let within = |at: u32| line.floor_char_boundary((at as usize).saturating_sub(offset));
    let (start, end) = (within(span.start), within(span.end));
    let from = if start > 8 * REACH { line.floor_char_boundary(start - REACH) } else { 0 };
    let to = line.floor_char_boundary(start + REACH);
    (&line[from..to], start - from..end.clamp(start, to) - from, from == 0)
}
