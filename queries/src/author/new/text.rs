//! The text of a new document.

use headwater_engine::edit::scalar;

use super::facets::Field;
use crate::markdown;

/// What stands under each heading of a new document.
pub const UNWRITTEN: &str = "TODO: write this section.";

/// A section that only one form of probe has, so that no taxonomy can require it.
pub(super) const ANSWER_KEY: &str = "\n## Key\n\n```yaml\nanswers: [yes, no]\nexpected: []\n```\n";

pub(super) fn document(
    id: Option<&str>,
    fields: &[Field<'_>],
    title: &str,
    sections: &[&str],
) -> String {
    let mut text = String::from("---\n");
    text.extend(id.map(|id| format!("id: {}\n", scalar(id))));
    text.extend(fields.iter().map(|it| format!("{}: {}\n", scalar(it.name), it.yaml())));
    text += &format!("provenance:\n  warrant: asserted\n---\n\n# {}\n", markdown::text(title));
    text.extend(sections.iter().map(|it| format!("\n## {}\n\n{UNWRITTEN}\n", markdown::text(it))));
    text
}
