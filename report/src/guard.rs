//! The report of `guard`, in the formats of `check`.

use headwater_engine::Db;
use headwater_harness::guard::{Guard, Judgement};
use headwater_queries::check::{Rule, Severity};
use serde_json::json;

use crate::Palette;
use crate::check::{self, Detail, Format};

pub fn render(
    db: &dyn Db,
    guards: &[Guard],
    Judgement { findings, idle }: &Judgement,
    format: Format,
    palette: Palette,
) -> String {
    let passes = |guard: &Guard| {
        !findings.iter().any(|it| it.rule == guard.rule() && it.severity == Severity::Error)
    };
    let (passed, failed): (Vec<Guard>, Vec<Guard>) = guards.iter().copied().partition(passes);
    let [passed, failed] =
        [passed, failed].map(|it| Vec::from_iter(it.into_iter().map(Guard::name)));
    let idle = Vec::from_iter(idle.iter().map(|it| it.name()));
    let summary = summary(&passed, &failed, &idle);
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
            crate::versioned(
                json!({"passed": passed, "failed": failed, "idle": idle, "findings": findings}),
            )
        }
    }
}

fn summary(passed: &[&str], failed: &[&str], idle: &[&str]) -> String {
    let parts =
        [("Guards passed", passed), ("Guards failed", failed), ("Found nothing to judge", idle)];
    let parts = parts.into_iter().filter(|it| !it.1.is_empty());
    Vec::from_iter(parts.map(|(title, names)| format!("{title}: {}.", names.join(", ")))).join(" ")
}
