//! The report of `guard`, in the formats of `check`.

use headwater_engine::Db;
use headwater_harness::guard::Guard;
use headwater_queries::check::{Finding, Rule, Severity};
use serde_json::json;

use crate::Palette;
use crate::check::{self, Detail, Format};

pub fn render(
    db: &dyn Db,
    guards: &[Guard],
    findings: &[Finding],
    format: Format,
    palette: Palette,
) -> String {
    let passes = |guard: &Guard| {
        !findings.iter().any(|it| it.rule == guard.rule() && it.severity == Severity::Error)
    };
    let (passed, failed): (Vec<Guard>, Vec<Guard>) = guards.iter().copied().partition(passes);
    let [passed, failed] =
        [passed, failed].map(|it| Vec::from_iter(it.into_iter().map(Guard::name)));
    let summary = summary(&passed, &failed);
    let findings: Vec<_> = findings.iter().collect();
    match format {
        Format::Text => {
            check::text::findings(db, &findings, Detail::Normal, palette) + &summary + "\n"
        }
        Format::GitHub => check::github::render(db, &findings),
        Format::Markdown => check::markdown::render(&findings, &summary),
        Format::Sarif => check::sarif::render(db, Rule::GUARDS, &findings),
        Format::Json => {
            let findings: Vec<_> = findings.into_iter().map(check::json::finding).collect();
            crate::versioned(json!({"passed": passed, "failed": failed, "findings": findings}))
        }
    }
}

fn summary(passed: &[&str], failed: &[&str]) -> String {
    let parts = [("passed", passed), ("failed", failed)].into_iter().filter(|it| !it.1.is_empty());
    let parts: Vec<_> =
        parts.map(|(word, names)| format!("Guards {word}: {}.", names.join(", "))).collect();
    if parts.is_empty() { "No guard is switched on.".to_owned() } else { parts.join(" ") }
}
