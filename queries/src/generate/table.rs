//! An index as a table, between two marks in a page that is otherwise written by hand.

use std::ops::Range;

use headwater_engine::corpus::{page_at, pages};
use headwater_engine::edit::{self, TextEdit};
use headwater_engine::page::{PAGE, fields, front_matter, outline, role_value};
use headwater_engine::taxonomy::{Placement, Role};
use headwater_engine::{Db, Fault, Key, Lines, Source, path, suggest};
use pulldown_cmark::{Event, Parser};

use super::shelves;
use crate::markdown;

const MARK: &str = "headwater:index";
const USUAL_HEADER: &str = "| ID | Title | Status |";

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Region {
    /// The end of the line of the first mark.
    start: u32,
    /// The start of the second, if there is one.
    end: Option<u32>,
    /// Empty for the shelf that the page lies on.
    shelf: String,
}

#[salsa::tracked(returns(deref))]
fn regions(db: &dyn Db, page: Source) -> Vec<Region> {
    Key::bytes(db, page).get_or_compute(|| {
        let Some(text) = page.text(db).ok().filter(|it| it.contains(MARK)) else {
            return Vec::new();
        };
        let (start, mut regions) = (front_matter(db, page).body_start(text), Vec::<Region>::new());
        for (event, range) in Parser::new(&text[start..]).into_offset_iter() {
            let (Event::Html(html) | Event::InlineHtml(html)) = event else { continue };
            let comment = html.trim().strip_prefix("<!--").and_then(|it| it.strip_suffix("-->"));
            let Some((before, shelf)) = comment.and_then(|it| it.trim().split_once(MARK)) else {
                continue;
            };
            match (before, regions.last_mut().filter(|it| it.end.is_none())) {
                ("/", Some(open)) => open.end = Some((start + range.start) as u32),
                ("", None) => regions.push(Region {
                    start: text[..start + range.end].trim_end().len() as u32,
                    end: None,
                    shelf: shelf.trim().to_owned(),
                }),
                _ => {}
            }
        }
        regions
    })
}

pub(super) fn is_host(db: &dyn Db, page: Source) -> bool {
    !regions(db, page).is_empty()
}

pub(super) fn hosts(db: &dyn Db) -> impl Iterator<Item = Source> {
    pages(db).iter().copied().filter(move |&it| is_host(db, it))
}

/// The text of a page with its tables up to date. `view` has the documents that may be listed.
pub(super) fn render(view: &dyn Db, db: &dyn Db, page: Source) -> Result<String, Fault> {
    let (text, path) = (page.text(db).unwrap_or_default(), page.path(db));
    let edit = |Region { start, end, shelf }: &Region| {
        let place =
            |fault: Fault| fault.at(Lines::new(text).span(*start as usize..*start as usize));
        let unclosed =
            || Fault::new("this index has no end", format!("add `<!-- /{MARK} -->` below it"));
        let range: Range<usize> =
            *start as usize..end.ok_or_else(unclosed).map_err(place)? as usize;
        let header = text[range.clone()].lines().map(str::trim).find(|it| it.starts_with('|'));
        let table = table(view, path, shelf, header.unwrap_or(USUAL_HEADER)).map_err(place)?;
        let old = &text[range.clone()];
        // A formatter may have lined up the columns.
        let new =
            if cells(old).eq(cells(&table)) { old.to_owned() } else { format!("\n\n{table}\n") };
        let is_crlf = text.contains("\r\n") && new != old;
        Ok(TextEdit::new(range, if is_crlf { new.replace('\n', "\r\n") } else { new }))
    };
    Ok(edit::apply(text, &regions(db, page).iter().map(edit).collect::<Result<Vec<_>, Fault>>()?))
}

/// What a table says, without the line below its header.
fn cells(table: &str) -> impl Iterator<Item = &str> {
    let rows = table.lines().filter(|it| !it.trim_matches(['|', '-', ':', ' ']).is_empty());
    rows.flat_map(|it| it.trim().trim_matches('|').split('|')).map(str::trim)
}

enum Column<'a> {
    Id,
    Role(Role),
    Facet(&'a str),
}

fn table(db: &dyn Db, host: &str, shelf: &str, header: &str) -> Result<String, Fault> {
    let taxonomy = db.taxonomy();
    let shelf = match taxonomy.placement(host) {
        Placement::Shelf(name, _) if shelf.is_empty() => name,
        _ if taxonomy.shelves.contains_key(shelf) => shelf,
        _ => {
            let names = suggest::alternatives(taxonomy.shelves.keys());
            return Err(Fault::new(
                "this index names no shelf",
                format!("put {names} after `{MARK}`"),
            ));
        }
    };
    let columns = cells(header).map(|it| column(db, it)).collect::<Result<Vec<_>, _>>()?;
    let mut table = format!("{header}\n|{}\n", "---|".repeat(columns.len()));
    let is_listed = |&&it: &&Source| {
        let is_stray =
            outline(db, it).kind.as_deref() == Some(PAGE) && !taxonomy.shelves[shelf].carries(PAGE);
        !is_stray && page_at(db, host) != Some(it)
    };
    let mut listed: Vec<_> = shelves::documents(db, shelf).iter().filter(is_listed).collect();
    listed.sort_by_key(|it| {
        headwater_engine::naming::Naming::of(headwater_engine::naming::place(it.path(db)).1)
            .number()
    });
    for &page in listed {
        for (index, column) in columns.iter().enumerate() {
            let value = match *column {
                Column::Id => outline(db, page).id.as_deref(),
                Column::Role(Role::Name) => Some(shelves::label(db, page)),
                Column::Role(role) => role_value(db, page, role),
                Column::Facet(key) => fields(db, page).and_then(|it| it.get(key)?.text()),
            };
            let cell = markdown::message_in_cell(value.unwrap_or_default());
            let target = markdown::destination(&path::relative(path::parent(host), page.path(db)));
            table +=
                &if index == 0 { format!("| [{cell}]({target}) ") } else { format!("| {cell} ") };
        }
        table += "|\n";
    }
    Ok(table)
}

fn column<'db>(db: &'db dyn Db, heading: &str) -> Result<Column<'db>, Fault> {
    let name = heading.trim_matches(['*', '_']).to_lowercase().replace(' ', "_");
    Ok(match &*name {
        "id" | "#" | "no" | "no." | "number" | "adr" | "record" => Column::Id,
        "title" | "name" | "decision" | "document" => Column::Role(Role::Name),
        "status" | "state" => Column::Role(Role::State),
        "date" | "created" => Column::Role(Role::Created),
        "summary" | "description" => Column::Role(Role::Scent),
        _ => Column::Facet(db.taxonomy().facets.get_key_value(&name).map(|it| it.0).ok_or_else(
            || {
                let message = format!("nothing can fill the column `{heading}`");
                Fault::new(message, "name it ID, Title, Status, Date, Summary or for a facet")
            },
        )?),
    })
}
