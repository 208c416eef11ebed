//! The parts of a page that ranking reads, and what each is worth.

use headwater_engine::page::{Entry, events, fields, front_matter, outline, role_value};
use headwater_engine::taxonomy::{Role, Taxonomy, ValueType};
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Source, path};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

/// Of a longer page, the rest adds time and no evidence.
const MOST_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Name,
    Summary,
    Path,
    Anchors,
    Facets,
    Headings,
    Code,
    Prose,
    Examples,
    /// What the site's navigation calls it.
    Navigation,
    /// The text of other pages' links to it.
    Links,
}

impl Field {
    /// Those that the page itself holds.
    pub(super) const OWN: usize = Field::Examples as usize + 1;

    pub fn name(self) -> &'static str {
        match self {
            Field::Name => "title",
            Field::Summary => "summary",
            Field::Path => "path",
            Field::Anchors => "governed paths",
            Field::Facets => "facets",
            Field::Headings => "headings",
            Field::Code => "code spans",
            Field::Prose => "prose",
            Field::Examples => "examples",
            Field::Navigation => "navigation",
            Field::Links => "links to it",
        }
    }

    /// Whether somebody chose its words to say what the page is about.
    pub(super) fn is_cue(self) -> bool {
        !matches!(self, Field::Code | Field::Prose | Field::Examples | Field::Links)
    }

    /// What one occurrence counts for in a field of so many words. A typical length stands in for
    /// the corpus's average, so that a page can be indexed alone.
    pub(super) fn weight(self, length: u32) -> f32 {
        let (weight, typical) = match self {
            Field::Name => (3.0, 3.0),
            Field::Summary | Field::Anchors => (1.5, 10.0),
            Field::Path => (2.5, 4.0),
            Field::Facets | Field::Navigation => (1.0, 3.0),
            Field::Headings => (0.8, 30.0),
            Field::Code => (0.8, 80.0),
            Field::Prose => (0.3, 600.0),
            Field::Examples => (0.15, 200.0),
            Field::Links => (0.5, 1.0),
        };
        // BM25's `b`.
        let penalty = if self.is_cue() { 0.5 } else { 0.35 };
        weight / (1.0 - penalty + penalty * length as f32 / typical)
    }
}

/// Each text of a page, with its field. The prose holds the headings and the code spans too.
pub(super) fn read(db: &dyn Db, page: Source, root: &str, mut take: impl FnMut(Field, &str)) {
    let taxonomy = db.taxonomy();
    role_value(db, page, Role::Name).inspect(|it| take(Field::Name, it));
    role_value(db, page, Role::Scent).inspect(|it| take(Field::Summary, it));
    take(
        Field::Path,
        path::without_extension(page.path(db).strip_prefix(root).unwrap_or_default()),
    );
    let members = fields(db, page).into_iter().flat_map(Node::members);
    let facets = members
        .filter(|it| is_descriptive(taxonomy, &it.key))
        .flat_map(|it| it.value.one_or_many());
    facets.filter_map(Node::text).for_each(|it| take(Field::Facets, it));
    for entry in outline(db, page).entries.iter().filter(|it| names_paths(taxonomy, it)) {
        entry.targets.iter().for_each(|it| take(Field::Anchors, path::without_extension(it)));
        entry.symbols.iter().for_each(|it| take(Field::Anchors, &it.name));
    }

    let text = page.text(db).unwrap_or_default();
    let start = front_matter(db, page).body_start(text);
    let (mut block, mut is_example) = (String::new(), false);
    for (event, _) in events(&text[..text.floor_char_boundary(start + MOST_BYTES)], start) {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                take(Field::Prose, &std::mem::take(&mut block));
                // Sites indent their admonitions, and MyST fences its directives.
                is_example = matches!(kind, CodeBlockKind::Fenced(info) if !info.starts_with('{'));
            }
            Event::Text(text) => block += &text,
            Event::Code(code) => {
                take(Field::Code, &code);
                block += &code;
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::End(end) => {
                if let TagEnd::Heading(_) = end {
                    take(Field::Headings, &block);
                }
                take(
                    if std::mem::take(&mut is_example) { Field::Examples } else { Field::Prose },
                    &block,
                );
                block.clear();
            }
            _ => block.push(' '),
        }
    }
}

/// A facet with a role is a field of its own, or says nothing of the subject. Nor does a date.
fn is_descriptive(taxonomy: &Taxonomy, key: &str) -> bool {
    let facet = taxonomy.facets.get(key);
    facet.is_some_and(|it| it.role.is_none() && it.value_type != Some(ValueType::Date))
}

/// Judged from the spelling, because a stored value may not depend on what the entry binds to.
fn names_paths(taxonomy: &Taxonomy, entry: &Entry) -> bool {
    entry.identifier(taxonomy).is_none_or(|it| it.contains('/'))
}
