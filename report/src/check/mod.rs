//! The report of `check`, in each format. The format never alters a verdict.
//!
//! Each format also renders bare findings, for other verbs that have some.

mod change;
pub mod gate;
pub(crate) mod github;
pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod sarif;
pub(crate) mod text;
pub mod watch;

use headwater_engine::Db;
use headwater_queries::check::{Finding, Report, Rule, Severity};

use crate::{Palette, one_line};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    Sarif,
    Markdown,
    GitHub,
}

impl Format {
    pub const ALL: &[Format] =
        &[Format::Text, Format::Json, Format::Sarif, Format::Markdown, Format::GitHub];

    pub fn name(self) -> &'static str {
        match self {
            Format::Text => "text",
            Format::Json => "json",
            Format::Sarif => "sarif",
            Format::Markdown => "markdown",
            Format::GitHub => "github",
        }
    }
}

/// How much a report says. A quiet SARIF or Markdown report has no suppressed findings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Quiet,
    Normal,
    Verbose,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub format: Format,
    pub detail: Detail,
    pub palette: Palette,
}

pub fn render(db: &dyn Db, report: &Report, style: Style) -> String {
    let is_shown = |it: &&Finding| it.escape.is_none() || style.detail != Detail::Quiet;
    let shown = || report.findings.iter().filter(is_shown).collect::<Vec<_>>();
    match style.format {
        Format::Sarif => sarif::render(db, Rule::ALL, &shown()),
        Format::Markdown => markdown::render(&shown(), &text::summary(report, Palette::new(false))),
        Format::GitHub => github::render(db, &shown()),
        Format::Text => text::render(db, report, style.detail, style.palette),
        Format::Json => json::render(db, report),
    }
}

/// As JSON and the settings name it.
pub(crate) fn severity_id(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warn => "warn",
        Severity::Info => "info",
    }
}

/// As a person or SARIF names it.
pub(crate) fn severity_word(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warn => "warning",
        Severity::Info => "note",
    }
}

/// `path:line:column`, or the path alone for a whole file.
fn place(finding: &Finding) -> String {
    match finding.span.line {
        0 => one_line(&finding.path),
        line => format!("{}:{line}:{}", one_line(&finding.path), finding.span.column),
    }
}
