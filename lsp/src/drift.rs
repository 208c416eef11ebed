//! Drift as diagnostics.

use gen_lsp_types::{Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Message};
use headwater_engine::{Logged, Span};
use headwater_queries::drift::{self, Level, Passage, Reason};

use crate::positions::Positions;
use crate::view::View;

/// None outside a repository, or before its first commit.
pub(crate) fn passages(view: &View) -> Vec<Passage> {
    let passages = view
        .workspace
        .base
        .get(view.db())
        .and_then(|it| drift::drift(&it, &view.database, &[]).logged());
    passages.unwrap_or_default().passages
}

pub(crate) fn diagnostic(view: &View, reason: &Reason, positions: &Positions<'_>) -> Diagnostic {
    let level = reason.cause.level();
    let code = reason.new.iter().map(|it| {
        let line = view.positions(&it.path).lines.range(it.line);
        let span =
            Span { start: line.start as u32, end: line.end as u32, line: it.line, column: 1 };
        DiagnosticRelatedInformation {
            location: view.location(&it.path, span),
            message: "the code as it is now".to_owned(),
        }
    });
    Diagnostic {
        range: positions.mark(reason.span),
        severity: Some(match level {
            Level::Broken => DiagnosticSeverity::Warning,
            Level::Reread => DiagnosticSeverity::Information,
        }),
        code: Some(Code::String(format!("drift.{}", level.name()))),
        source: Some("headwater".to_owned()),
        message: Message::String(reason.message.clone()),
        related_information: Some(code.collect()),
        ..Diagnostic::default()
    }
}
