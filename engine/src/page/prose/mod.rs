//! What a page states about itself, in its text or under keys of its own choosing. It stands in for
//! front matter where a repository infers. Nothing here is made up.

mod blocks;
mod statements;
pub mod states;
mod summary;

use super::header::{fields, front_matter};
use crate::naming::{self, Naming};
use crate::taxonomy::Role;
use crate::yaml::Node;
use crate::{Db, Key, Source, read_day};

/// A page that is no record says what it is about within so many bytes.
const OPENING_BYTES: usize = 6 << 10;

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Stated {
    pub title: Option<String>,
    pub summary: Option<String>,
    /// In lower case, with `-` between words.
    pub state: Option<String>,
    /// As YYYY-MM-DD.
    pub created: Option<String>,
    /// Each a key of `relations`, and a link destination or a number.
    pub edges: Vec<(String, String)>,
    pub has_decision_heading: bool,
}

#[salsa::tracked]
pub fn stated(db: &dyn Db, file: Source) -> Stated {
    Key::bytes(db, file).and_path().get_or_compute(|| {
        let (text, front_matter) = (file.text(db).unwrap_or_default(), front_matter(db, file));
        let (start, empty) = (front_matter.body_start(text), Node::empty_map());
        let end = if may_be_record(db, file) { text.len() } else { start + OPENING_BYTES };
        let (fields, page) =
            (front_matter.fields().unwrap_or(&empty), &text[start..text.floor_char_boundary(end)]);
        let blocks::Page { title, headings, blocks } = blocks::read(page);
        let statements = statements::all(fields, &blocks);
        let labelled = |labels: &'static [&str]| {
            statements.iter().filter(move |it| labels.contains(&&*it.label)).map(|it| it.value)
        };
        let in_fields = |keys: &[&str]| {
            let members =
                fields.members().iter().filter(|it| keys.contains(&&*it.key.to_lowercase()));
            let mut texts = members.filter_map(|it| it.value.text()).map(str::trim);
            texts.find(|it| !it.is_empty()).map(str::to_owned)
        };
        let naming = Naming::of(naming::place(file.path(db)).1);
        let edges = statements::edges(&statements);
        let is_superseded = edges.iter().any(|(key, _)| key == "superseded_by");
        let dates = labelled(&["created", "start-date", "creation-date"])
            .chain(labelled(&["date", "decision-date"]));
        Stated {
            title: in_fields(&["title"])
                .or(title.map(|it| without_number(&it, &naming).to_owned()))
                .filter(|it| !it.is_empty()),
            summary: in_fields(&["summary", "description", "abstract"])
                .or_else(|| summary::from_body(&blocks)),
            state: if is_superseded {
                Some("superseded".to_owned())
            } else {
                statements::state(&statements)
            },
            created: dates
                .into_iter()
                .find_map(read_day)
                .or(naming.date())
                .map(|it| it.to_string()),
            has_decision_heading: headings.iter().any(|it| it.starts_with("decision")),
            edges,
        }
    })
}

/// Whether a page may state a status. It spares most pages a second parse.
pub(super) fn may_be_record(db: &dyn Db, file: Source) -> bool {
    let text = file.text(db).unwrap_or_default();
    let opening = text[..text.floor_char_boundary(OPENING_BYTES / 4)].to_ascii_lowercase();
    Naming::of(naming::place(file.path(db)).1) != Naming::Free
        || ["status", "state:", "superseded"].iter().any(|it| opening.contains(it))
}

/// The text of the facet that plays a role. Where a repository infers, the page itself may give it.
pub fn role_value(db: &dyn Db, file: Source, role: Role) -> Option<&str> {
    let key = db.taxonomy().key_of(role)?;
    let written = fields(db, file).and_then(|it| it.get(key)?.text());
    if !db.infers() {
        return written;
    }
    match role {
        Role::Name => written.or_else(|| stated(db, file).title.as_deref()),
        Role::Scent => written.or_else(|| stated(db, file).summary.as_deref()),
        Role::Created => written.or_else(|| stated(db, file).created.as_deref()),
        Role::State if written.is_none_or(|it| db.taxonomy().state(it).is_none()) => {
            let said = may_be_record(db, file).then(|| stated(db, file).state.as_deref()).flatten();
            said.and_then(|it| states::declared(db.taxonomy(), it)).or(written)
        }
        _ => written,
    }
}

/// The state that the text below the front matter gives, as `Status: Accepted` does.
pub fn state_in_body(db: &dyn Db, file: Source) -> Option<String> {
    let text = file.text(db).ok()?;
    let page = blocks::read(&text[front_matter(db, file).body_start(text)..]);
    statements::state(&statements::all(&Node::empty_map(), &page.blocks))
}

/// A heading without the number that its file has: `8. Dates` and `ADR-008: Dates` give `Dates`.
fn without_number<'a>(heading: &'a str, naming: &Naming) -> &'a str {
    let is_separator = |c: char| c.is_whitespace() || ".:-–—|)]".contains(c);
    let prefix = heading
        .find(|c: char| c.is_ascii_digit())
        .filter(|&at| at <= 10)
        .map(|at| heading.split_at(at));
    let Some((label, rest)) = prefix else { return heading };
    let (digits, rest) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let is_label =
        !label.contains(char::is_lowercase) || label.trim().eq_ignore_ascii_case("decision");
    // The dot of `.NET` belongs to the title.
    let gap = rest.len() - rest.trim_start_matches(is_separator).len();
    let is_dotted = rest[..gap].ends_with(" .");
    let title = &rest[gap - usize::from(is_dotted)..];
    let is_numbered =
        is_label && digits.parse().ok() == naming.number() && title.len() < rest.len();
    if is_numbered && !title.is_empty() { title } else { heading }
}
