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

pub(super) fn front_matter(
    db: &dyn Db,
    path: &str,
    id: Option<&str>,
    fields: &[Field<'_>],
) -> String {
    let may_write = |key: &str| may_write(db, path, key);
    if !may_write("provenance") {
        return String::new();
    }
    let mut text = "---\n".to_owned();
    text.extend(id.filter(|_| may_write("id")).map(|id| format!("id: {}\n", scalar(id))));
    let written = fields.iter().filter(|it| may_write(it.name));
    text.extend(written.map(|it| format!("{}: {}\n", scalar(it.name), it.yaml())));
    text + "provenance:\n  warrant: asserted\n---\n\n"
}

/// The title, and what a page has to state in its prose because its front matter may not.
pub(super) fn opening(db: &dyn Db, path: &str, fields: &[Field<'_>], title: &str) -> String {
    let mut text = format!("# {}\n", markdown::text(title));
    for (role, label) in [(Role::State, "Status"), (Role::Created, "Date")] {
        let field = with_role(db, fields, role).filter(|it| !may_write(db, path, it.name));
        text.extend(field.map(|it| format!("\n{label}: {}\n", markdown::text(&it.value))));
    }
    text
}

pub(super) fn with_role<'a>(
    db: &dyn Db,
    fields: &'a [Field<'a>],
    role: Role,
) -> Option<&'a Field<'a>> {
    fields.iter().find(|it| Some(it.name) == db.taxonomy().key_of(role))
}

/// Those of some sections that a page lacks.
pub(super) fn sections(page: &str, names: &[&str]) -> String {
    let headings = Vec::from_iter(page.lines().filter_map(|it| it.strip_prefix("##")));
    let is_there = |name: &str| {
        headings.iter().any(|it| it.trim_matches(['#', ' ']).eq_ignore_ascii_case(name))
    };
    let lacking = names.iter().filter(|it| !is_there(it));
    lacking.map(|it| format!("\n## {}\n\n{UNWRITTEN}\n", markdown::text(it))).collect()
}
