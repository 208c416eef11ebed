//! What a document states about itself, wherever it states it. Nothing here is made up.

use headwater_engine::page::{body, front_matter};
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Source};
use jiff::civil::Date;

use super::blocks::{Block, blocks};
use super::naming::{self, Naming};
use super::{states, summary};

pub(super) struct Record {
    pub(super) file: Source,
    pub(super) path: String,
    pub(super) naming: Naming,
    pub(super) fields: Node,
    pub(super) title: Option<String>,
    pub(super) summary: Option<String>,
    /// In lower case, with `-` between words.
    pub(super) state: Option<String>,

    pub(super) created: Option<Date>,
    /// Each a key of `relations`, and a link destination or a number.
    pub(super) edges: Vec<(&'static str, String)>,
    pub(super) has_decision_heading: bool,
}

/// A line that says something about the record, and the destinations of its links.
struct Statement<'a> {
    label: String,
    value: &'a str,
    links: Vec<&'a str>,
}

impl Record {
    pub(super) fn read(db: &dyn Db, file: Source) -> Record {
        let (path, text) = (file.path(db), file.text(db).unwrap_or_default());
        let (front_matter, headings) = (front_matter(db, file), &body(db, file).headings);
        let fields = front_matter.fields().cloned().unwrap_or_else(Node::empty_map);
        let blocks = blocks(text, front_matter.body_start(text));
        let statements = statements(&fields, &blocks);
        let stated = |labels: &'static [&str]| {
            statements.iter().filter(move |it| labels.contains(&&*it.label)).map(|it| it.value)
        };
        let in_fields = |keys: &[&str]| {
            let members =
                fields.members().iter().filter(|it| keys.contains(&&*it.key.to_lowercase()));
            members
                .filter_map(|it| it.value.text())
                .map(str::trim)
                .find(|it| !it.is_empty())
                .map(str::to_owned)
        };
        let naming = Naming::of(naming::place(path).1);
        let heading = headings.first().filter(|it| it.level == 1 && !it.is_quoted);
        let edges = edges(&statements);
        let is_superseded = edges.iter().any(|(key, _)| *key == "superseded_by");
        let state = state(&statements);
        let named_date = if let Naming::Dated(date) = naming { Some(date) } else { None };
        Record {
            file,
            path: path.to_owned(),
            title: in_fields(&["title"])
                .or(heading.map(|it| without_number(&it.text, &naming).to_owned()))
                .filter(|it| !it.is_empty()),
            summary: in_fields(&["summary", "description", "abstract"])
                .or_else(|| summary::from_body(&blocks)),
            state: if is_superseded { Some("superseded".to_owned()) } else { state },

            created: stated(&["created", "start-date", "creation-date"])
                .chain(stated(&["date", "decision-date"]))
                .find_map(day)
                .or(named_date),
            has_decision_heading: headings.iter().any(|it| it.slug.starts_with("decision")),
            edges,
            naming,
            fields,
        }
    }
}

/// The state that the text below the front matter gives, as `Status: Accepted` does.
pub(crate) fn state_in_body(db: &dyn Db, file: Source) -> Option<String> {
    let text = file.text(db).ok()?;
    state(&statements(&Node::empty_map(), &blocks(text, front_matter(db, file).body_start(text))))
}

fn state(statements: &[Statement<'_>]) -> Option<String> {
    let stated = statements.iter().filter(|it| matches!(&*it.label, "status" | "state"));
    stated.map(|it| it.value).find_map(states::normalize)
}

/// From the front matter, from `Label: value` lines near the top, and from the sections that hold a
/// status, a date or links.
fn statements<'a>(fields: &'a Node, blocks: &'a [Block]) -> Vec<Statement<'a>> {
    let mut found = Vec::new();
    for member in fields.members() {
        let values = member.value.one_or_many().iter().filter_map(Node::text);
        found.extend(values.map(|value| Statement {
            label: naming::slug(&member.key),
            value,
            links: Vec::new(),
        }));
    }
    let is_about_record =
        |it: &&Block| matches!(it.topic(), "" | "status" | "state" | "date" | "links" | "metadata");
    for block in blocks.iter().filter(is_about_record) {
        let mut start = 0;
        for line in block.text.split('\n') {
            let range = start..start + line.len() + 1;
            start = range.end;
            let links = block
                .links
                .iter()
                .filter(|(at, _)| range.contains(at))
                .map(|(_, it)| it.as_str())
                .collect();
            let labelled = line.split_once([':', '|']).filter(|(label, _)| {
                label.len() <= 16 && !label.contains(|c: char| c.is_ascii_digit())
            });
            let (label, value) = labelled.unwrap_or((block.topic(), line));
            found.push(Statement {
                label: naming::slug(label),
                value: value.trim_matches([' ', '|']),
                links,
            });
        }
    }
    found
}

fn edges(statements: &[Statement<'_>]) -> Vec<(&'static str, String)> {
    // adr-tools spells it with a c.
    const PHRASES: [(&str, &str); 8] = [
        ("superseded-by", "superseded_by"),
        ("superceded-by", "superseded_by"),
        ("replaced-by", "superseded_by"),
        ("supersedes", "supersedes"),
        ("supercedes", "supersedes"),
        ("replaces", "supersedes"),
        ("amended-by", "amended_by"),
        ("amends", "amends"),
    ];
    let mut edges = Vec::new();
    for Statement { label, value, links } in statements {
        let said = naming::slug(value);
        // "Partly superseded by" is another claim, so the phrase has to open the line or follow a state.
        let said =
            said.strip_prefix("accepted-").or(said.strip_prefix("deprecated-")).unwrap_or(&said);
        let is_said = |phrase: &str| {
            label == phrase
                || (matches!(&**label, "" | "status" | "state" | "links")
                    && said.starts_with(phrase))
        };
        let Some(&(_, key)) = PHRASES.iter().find(|(phrase, _)| is_said(phrase)) else { continue };
        let written = value.split(['(', ')']).filter(|it| headwater_engine::path::is_markdown(it));
        let mut targets: Vec<_> = links.iter().copied().chain(written).collect();
        if targets.is_empty() {
            let numbers = value
                .split([',', ';'])
                .filter_map(|it| it.split(|c: char| !c.is_ascii_digit()).find(|it| !it.is_empty()));
            targets.extend(numbers.take(if label.starts_with("stat") { 1 } else { usize::MAX }));
        }
        edges.extend(targets.into_iter().map(|it| (key, it.to_owned())));
    }
    edges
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
    let title = rest.trim_start_matches(is_separator);
    let is_numbered =
        is_label && digits.parse().ok() == naming.number() && title.len() < rest.len();
    if is_numbered && !title.is_empty() { title } else { heading }
}

/// Only the spellings that have one reading. `01/04/2025` has two.
fn day(text: &str) -> Option<Date> {
    let text = text.trim().trim_end_matches('.');
    let numeric =
        ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d"].iter().map(|it| (it, text.get(..10).unwrap_or(text)));
    let spelled = ["%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y"].iter().map(|it| (it, text));
    numeric
        .chain(spelled)
        .find_map(|(format, text)| Date::strptime(format, text).ok().filter(|it| it.year() > 1900))
}
