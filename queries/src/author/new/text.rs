//! The text of a new document.

use headwater_engine::Db;
use headwater_engine::edit::scalar;
use headwater_engine::taxonomy::Role;

use super::facets::Field;
use crate::author::may_write;
use crate::markdown;

/// What stands under each heading of a new document.
pub const UNWRITTEN: &str = "TODO: write this section.";

/// A section that only one form of probe has, so that no taxonomy can require it.
pub(super) const ANSWER_KEY: &str = "\n## Key\n\n```yaml\nanswers: [yes, no]\nexpected: []\n```\n";

pub(super) fn document(
    db: &dyn Db,
    path: &str,
    id: Option<&str>,
    fields: &[Field<'_>],
    title: &str,
    sections: &[&str],
) -> String {
    let may_write = |key: &str| may_write(db, path, key);
    let (written, taken): (Vec<_>, Vec<_>) = fields.iter().partition(|it| may_write(it.name));
    let mut text = String::new();
    if may_write("provenance") {
        text += "---\n";
        text.extend(id.filter(|_| may_write("id")).map(|id| format!("id: {}\n", scalar(id))));
        text.extend(written.iter().map(|it| format!("{}: {}\n", scalar(it.name), it.yaml())));
        text += "provenance:\n  warrant: asserted\n---\n\n";
    }
    text += &format!("# {}\n", markdown::text(title));
    // A page states in its prose what its front matter may not.
    for (role, label) in [(Role::State, "Status"), (Role::Created, "Date")] {
        let field = taken.iter().find(|it| Some(it.name) == db.taxonomy().key_of(role));
        text.extend(field.map(|it| format!("\n{label}: {}\n", markdown::text(&it.value))));
    }
    text.extend(sections.iter().map(|it| format!("\n## {}\n\n{UNWRITTEN}\n", markdown::text(it))));
    text
}
