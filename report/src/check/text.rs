//! The text report: findings first, and one summary line last.

use std::collections::BTreeMap;
use std::fmt::Write;

use annotate_snippets::Level;
use anstyle::{AnsiColor, Style};
use headwater_engine::{Db, Lines, Source};
use headwater_queries::check::{Escape, Finding, Report, Severity, Standing, census, idle_escapes};
use headwater_queries::governance::unverified_edges;

use super::{Detail, place, severity_word};
use crate::snippet::Diagnostic;
use crate::{Palette, count, listing, one_line};

pub(super) fn render(db: &dyn Db, report: &Report, detail: Detail, palette: Palette) -> String {
    let mut out = findings(db, &report.live().collect::<Vec<_>>(), detail, palette);
    if detail == Detail::Verbose {
        out += &listing("Directives and tasks that do nothing", idle_escapes(db));
        out += &unverified_lines(db);
        out += &census_lines(db);
    }
    if detail == Detail::Quiet { out } else { out + &summary(report, palette) + "\n" }
}

/// Findings that are sorted by path.
pub(crate) fn findings(
    db: &dyn Db,
    findings: &[&Finding],
    detail: Detail,
    palette: Palette,
) -> String {
    if detail == Detail::Quiet {
        return findings.iter().map(|it| brief(it, palette)).collect();
    }
    let mut out = String::new();
    for findings in findings.chunk_by(|a, b| a.path == b.path) {
        let placed = findings.iter().find(|it| it.span.line > 0);
        let lines = placed.and_then(|it| Source::at(db, &it.path).text(db).ok()).map(Lines::new);
        // Nobody reads a million excerpts, and drawing them would take most of the run.
        const MOST_EXCERPTS: usize = 1000;
        for (index, finding) in findings.iter().enumerate() {
            if index >= MOST_EXCERPTS {
                out += &brief(finding, palette);
                continue;
            }
            out += &diagnostic(finding).render(lines.as_ref(), palette);
            out += "\n\n";
        }
    }
    out
}

fn diagnostic(finding: &Finding) -> Diagnostic<'_> {
    Diagnostic {
        level: match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warn => Level::WARNING,
            Severity::Info => Level::NOTE,
        },
        rule: Some(finding.rule.id()),
        message: &finding.message,
        remedy: &finding.remedy,
        path: Some(&finding.path),
        span: finding.span,
    }
}

fn look(severity: Severity) -> (&'static str, Style) {
    let color = match severity {
        Severity::Error => AnsiColor::BrightRed,
        Severity::Warn => AnsiColor::Yellow,
        Severity::Info => AnsiColor::BrightGreen,
    };
    (severity_word(severity), color.on_default().bold())
}

pub(crate) fn brief(finding: &Finding, palette: Palette) -> String {
    let place = place(finding);
    let (word, style) = look(finding.severity);
    let label = palette.paint(style, format!("{word}[{}]", finding.rule.id()));
    format!("{place}: {label}: {}; {}\n", one_line(&finding.message), one_line(&finding.remedy))
}

pub(super) fn summary(report: &Report, palette: Palette) -> String {
    let tallies: Vec<_> = [Severity::Error, Severity::Warn, Severity::Info]
        .into_iter()
        .map(|severity| (report.count(severity), look(severity)))
        .filter(|(number, _)| *number > 0)
        .map(|(number, (word, style))| palette.paint(style, count(number, word)))
        .collect();
    let verdict = match (tallies.is_empty(), report.older) {
        (true, None) => "no findings".to_owned(),
        (true, Some(_)) => "no new findings".to_owned(),
        (false, _) => tallies.join(", "),
    };
    let mut line = format!("Checked {}: {verdict}", count(report.coverage.typed, "document"));
    let fixable = report.live().filter(|it| it.is_fixable()).count();
    let escapes = || report.findings.iter().filter_map(|it| it.escape.as_ref());
    let hidden = escapes().filter(|it| matches!(it, Escape::Directive { .. })).count();
    let asides: Vec<_> = [
        (fixable, "fixable with `--fix`"),
        (hidden, "hidden by directives"),
        (escapes().count() - hidden, "held by adoption tasks"),
        (report.older.unwrap_or(0), "older, and not shown"),
    ]
    .into_iter()
    .filter(|(number, _)| *number > 0)
    .map(|(number, what)| format!("{number} {what}"))
    .collect();
    line += &if asides.is_empty() { ".".to_owned() } else { format!(" ({}).", asides.join(", ")) };
    if report.coverage.untyped > 0 {
        let _ = write!(line, " Not typed: {}.", count(report.coverage.untyped, "Markdown file"));
    }
    if report.unchecked_links > 0 {
        let links = count(report.unchecked_links, "link");
        let _ = write!(line, " Unchecked: {links} that only a build can judge.");
    }
    if report.unverified > 0 {
        let _ = write!(
            line,
            " Never verified: {} (see `headwater verify`).",
            count(report.unverified, "governing edge")
        );
    }
    line
}

fn unverified_lines(db: &dyn Db) -> String {
    let lines = unverified_edges(db).iter().map(|half| {
        let (path, line) = (half.writer.path(db), half.span(db).line);
        format!("{path}:{line}  {}", half.entry(db).written_target())
    });
    listing("Governing edges that cannot turn suspect until somebody verifies them", lines)
}

/// The typed documents by kind, and then every other file with its reason.
fn census_lines(db: &dyn Db) -> String {
    let (mut kinds, mut others) = (BTreeMap::<_, usize>::new(), String::new());
    let census = census(db);
    for &(path, standing) in &census {
        let reason = match standing {
            Standing::Typed { kind } => {
                *kinds.entry(kind).or_default() += 1;
                continue;
            }
            Standing::Generated => "generated".to_owned(),
            Standing::Untyped { reason } => format!("untyped: {reason}"),
            Standing::Unreadable { reason } => format!("unreadable: {reason}"),
            Standing::Excluded { reason } => format!("excluded: {reason}"),
            Standing::Unwalkable => "not read: no regular file".to_owned(),
            Standing::NotMarkdown => "not Markdown".to_owned(),
        };
        let _ = writeln!(others, "  {}", one_line(&format!("{path}  {reason}")));
    }
    let kinds: String =
        kinds.iter().map(|(kind, number)| format!("  {number} typed as {kind}\n")).collect();
    format!(
        "Census of {} under {}/\n{kinds}{others}\n",
        count(census.len(), "file"),
        db.consumer().root
    )
}
