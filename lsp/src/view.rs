//! The repository and the editor at one moment, as a worker sees them.

use std::sync::Arc;

use gen_lsp_types::{Location, TextDocumentPositionParams};
use headwater_engine::{Database, Db, Source, Span};

use crate::positions::Positions;
use crate::workspace::Workspace;

/// An edit waits until every view is dropped, so none is ever kept.
pub(crate) struct View {
    pub(crate) database: Database,
    pub(crate) workspace: Arc<Workspace>,
}

pub(crate) struct Cursor<'a> {
    pub(crate) file: Source,
    pub(crate) positions: Positions<'a>,
    pub(crate) offset: usize,
}

impl View {
    pub(crate) fn db(&self) -> &dyn Db {
        &self.database
    }

    pub(crate) fn cursor(&self, at: &TextDocumentPositionParams) -> Option<Cursor<'_>> {
        let file = Source::at(self.db(), &self.workspace.path(&at.text_document.uri)?);
        let positions = self.positions(file.path(self.db()));
        Some(Cursor { file, offset: positions.offset(at.position), positions })
    }

    pub(crate) fn positions(&self, path: &str) -> Positions<'_> {
        let text = Source::at(self.db(), path).text(self.db()).unwrap_or_default();
        let counts_mark = self.workspace.open.get(path).is_some_and(|it| it.counts_mark);
        Positions::new(text, self.workspace.encoding, counts_mark)
    }

    pub(crate) fn location(&self, path: &str, span: Span) -> Location {
        let range = match span {
            Span::WHOLE_FILE => Default::default(),
            span => self.positions(path).range(span.range()),
        };
        Location { uri: self.workspace.uri(path), range }
    }
}

impl<'a> Cursor<'a> {
    /// Counted from 1.
    pub(crate) fn line(&self) -> u32 {
        self.positions.lines.line_of(self.offset)
    }

    /// Its line, on the left of it and on the right.
    pub(crate) fn halves(&self) -> (&'a str, &'a str) {
        let (text, line) = (self.positions.lines.source(), self.positions.lines.range(self.line()));
        (&text[line.start..self.offset], &text[self.offset..line.end])
    }
}
