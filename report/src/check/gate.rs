//! The refusal of a commit, or of the end of an agent's turn.

use headwater_queries::check::{Report, Severity};

use super::text::brief;
use crate::{Palette, count};

/// A hook's output is read in passing, and an agent pays for each line.
const MOST_ERRORS: usize = 12;

/// `None` if there is no error.
pub fn refusal(report: &Report, palette: Palette) -> Option<String> {
    let errors: Vec<_> = report.live().filter(|it| it.severity == Severity::Error).collect();
    let shown = errors.iter().take(MOST_ERRORS).map(|it| format!("  {}", brief(it, palette)));
    let mut text = format!("Headwater found {}:\n", count(errors.len(), "new error"));
    text.extend(shown);
    if errors.len() > MOST_ERRORS {
        text += &format!("  and {} more\n", errors.len() - MOST_ERRORS);
    }
    text +=
        "`headwater check --fix` fixes what has one certain repair, and shows the rest in place.\n";
    (!errors.is_empty()).then_some(text)
}
