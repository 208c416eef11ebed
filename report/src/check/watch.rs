//! What `--watch` adds to a text report. It comes last, where a long report cannot push it out of
//! sight.

use std::collections::HashMap;
use std::time::Duration;

use headwater_queries::check::Finding;

use super::text::brief;
use super::{Detail, Style};
use crate::{Palette, and_more};

const MOST_LISTED: usize = 8;

/// `before` holds the findings of the last report, if there was one.
pub fn footer(before: Option<&[Finding]>, now: &[Finding], took: Duration, style: Style) -> String {
    let took = format!("{:.1} ms", took.as_secs_f64() * 1e3);
    let Some(before) = before else {
        return format!("\nWatching. The check took {took}. Ctrl-C stops.\n\n");
    };
    let (gone, new) = (without(before, now), without(now, before));
    let lists = match style.detail {
        Detail::Quiet => String::new(),
        _ => list("Gone", &gone, Palette::new(false)) + &list("New", &new, style.palette),
    };
    format!("\n{lists}Watching. {} new, {} gone, in {took}.\n\n", new.len(), gone.len())
}

fn list(title: &str, findings: &[&Finding], palette: Palette) -> String {
    let shown = findings.iter().take(MOST_LISTED).map(|it| format!("  {}", brief(it, palette)));
    let lines: String = shown.chain(and_more(findings.len(), MOST_LISTED)).collect();
    if lines.is_empty() { lines } else { format!("{title}\n{lines}") }
}

/// The findings that are left once each of `others` has cancelled one like itself.
fn without<'a>(findings: &'a [Finding], others: &[Finding]) -> Vec<&'a Finding> {
    let mut spare = HashMap::<_, usize>::new();
    others.iter().for_each(|it| *spare.entry(identity(it)).or_default() += 1);
    let is_left = |it: &&Finding| match spare.get_mut(&identity(it)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    findings.iter().filter(is_left).collect()
}

/// All that stays the same when lines move. Some messages name a line, too.
fn identity(finding: &Finding) -> (&'static str, String, String) {
    let pieces = finding.message.split("line ");
    let message = pieces.map(|it| it.trim_start_matches(|c: char| c.is_ascii_digit())).collect();
    (finding.rule.id(), finding.path.clone(), message)
}
