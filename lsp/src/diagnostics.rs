//! The live findings of `check` and the passages that have drifted, and their fixes.

use std::collections::{BTreeMap, HashMap};

use gen_lsp_types::{
    Code, CodeAction, CodeActionKind, CodeActionParams, Diagnostic, DiagnosticSeverity, Message,
    Uri,
};
use headwater_engine::edit::TextEdit;
use headwater_engine::path;
use headwater_queries::check::{Finding, Severity, check};
use headwater_queries::fix;

use crate::drift;
use crate::edits::workspace_edit;
use crate::positions::Positions;
use crate::view::View;

/// For each file that has findings: its version if it is open, and those findings.
pub(crate) type Diagnostics = HashMap<Uri, (Option<i32>, Vec<Diagnostic>)>;

pub(crate) fn all(view: &View) -> Diagnostics {
    let report = check(&view.database);
    let findings: Vec<_> = report.live().collect();
    let mut all = Diagnostics::new();
    let mut add = |path: &str, new: Vec<Diagnostic>| {
        let version = view.workspace.open.get(path).map(|it| it.version);
        all.entry(view.workspace.uri(path)).or_insert((version, Vec::new())).1.extend(new);
    };
    for findings in findings.chunk_by(|a, b| a.path == b.path) {
        let positions = view.positions(&findings[0].path);
        add(&findings[0].path, findings.iter().map(|it| diagnostic(it, &positions)).collect());
    }
    for passage in drift::passages(view) {
        let positions = view.positions(&passage.path);
        add(
            &passage.path,
            passage.because.iter().map(|it| drift::diagnostic(view, it, &positions)).collect(),
        );
    }
    all
}

/// The fixes for the findings on the lines of a range.
pub(crate) fn fixes(view: &View, params: &CodeActionParams) -> Option<Vec<CodeAction>> {
    let path = view.workspace.path(&params.text_document.uri)?;
    let positions = view.positions(&path);
    let is_asked = |it: &Diagnostic| {
        params.range.start.line <= it.range.end.line && it.range.start.line <= params.range.end.line
    };
    let action = |diagnostic: Diagnostic, message: &str, edits: BTreeMap<String, Vec<TextEdit>>| {
        (!edits.is_empty()).then_some(CodeAction {
            title: format!("Fix: {message}"),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![diagnostic]),
            is_preferred: Some(true),
            edit: Some(workspace_edit(view, &edits, &[]).ok()?),
            ..CodeAction::default()
        })
    };
    let report = check(&view.database);
    let of_findings = report.live().filter(|it| it.path == path).filter_map(|finding| {
        let diagnostic = Some(diagnostic(finding, &positions)).filter(is_asked)?;
        let mut edits = BTreeMap::<_, Vec<_>>::new();
        for edit in fix::edits(view.db(), finding) {
            edits.entry(edit.path).or_default().push(TextEdit::new(edit.range, edit.replacement));
        }
        action(diagnostic, &finding.message, edits)
    });
    let passages = if path::is_markdown(&path) { drift::passages(view) } else { Vec::new() };
    let reasons = passages.iter().filter(|it| it.path == path).flat_map(|it| &it.because);
    let of_drift = reasons.filter_map(|reason| {
        let edit = TextEdit::new(reason.span.range(), reason.replacement.as_ref()?);
        let diagnostic = Some(drift::diagnostic(view, reason, &positions)).filter(is_asked)?;
        action(diagnostic, &reason.message, [(path.clone(), vec![edit])].into())
    });
    Some(of_findings.chain(of_drift).collect())
}

fn diagnostic(finding: &Finding, positions: &Positions<'_>) -> Diagnostic {
    Diagnostic {
        range: positions.mark(finding.span),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warn => DiagnosticSeverity::Warning,
            Severity::Info => DiagnosticSeverity::Information,
        }),
        code: Some(Code::String(finding.rule.id().to_owned())),
        source: Some("headwater".to_owned()),
        message: Message::String(format!("{}\n{}", finding.message, finding.remedy)),
        ..Diagnostic::default()
    }
}
