//! The repository's own template for a kind, filled in for one document.

use headwater_engine::edit::{self, TextEdit};
use headwater_engine::files::{Folder, entry_kind};
use headwater_engine::page::{front_matter, links};
use headwater_engine::taxonomy::Role;
use headwater_engine::{Db, Lines, Source, foreign, glob, path};

use super::facets::Field;
use super::place::Place;
use super::text::with_role;
use crate::author::status::{in_case_of, value_of};
use crate::markdown;

/// Ours for the kind, or else the one that lies with the documents.
pub(super) fn find(db: &dyn Db, kind: &str, place: &Place<'_>) -> Option<Source> {
    let top = glob::literal_prefix(&place.shelf.path);
    let near = path::ancestors(&place.folder).take_while(|it| it.len() >= top.len());
    let folders = near.flat_map(|it| [it.to_owned(), path::join(it, "templates")]);
    let theirs = folders.flat_map(|folder| {
        let names =
            Folder::at(db, &folder).entries(db).map(|it| it.0).filter(|it| path::is_markdown(it));
        Vec::from_iter(
            names.map(|it| path::join(&folder, it)).filter(|it| foreign::why_file(it).is_some()),
        )
    });
    let mut paths = [format!(".headwater/templates/{kind}.md")].into_iter().chain(theirs);
    paths.find_map(|it| {
        entry_kind(db, &it).map(|_| Source::at(db, &it)).filter(|it| it.text(db).is_ok())
    })
}

/// Its text below the front matter, with the title, the number, the status and the date in place.
pub(super) fn fill(
    db: &dyn Db,
    template: Source,
    path: &str,
    id: Option<&str>,
    fields: &[Field<'_>],
    title: &str,
) -> String {
    let text = template.text(db).unwrap_or_default();
    let (start, lines) = (front_matter(db, template).body_start(text), Lines::new(text));
    let mut edits = vec![TextEdit::new(0..start, "")];
    match lines.iter().find(|it| lines.range(it.0).start >= start && it.1.starts_with("# ")) {
        Some((number, line)) => {
            let heading =
                format!("# {}{}", label(&line[2..], id).unwrap_or_default(), markdown::text(title));
            edits.push(TextEdit::new(lines.range(number), heading));
        }
        None => edits[0].replacement = format!("# {}\n\n", markdown::text(title)),
    }
    let (state, today) = (with_role(db, fields, Role::State), db.today().to_string());
    for (label, value) in [("status", state.map(|it| &it.value)), ("date", Some(&today))] {
        let Some((range, value)) = value_of(text, label).zip(value) else { continue };
        let lacks_space = range.is_empty() && !text[..range.start].ends_with(' ');
        let space = if lacks_space { " " } else { "" };
        let value = format!("{space}{}", in_case_of(&text[range.clone()], value));
        edits.push(TextEdit::new(range, value));
    }
    // A link that only shows where one would go must not be followed.
    for link in links(db, template).iter().filter(|it| !it.written_path().is_empty()) {
        let target = path::resolve(path, &link.decoded_path());
        if !link.destination.contains("://")
            && target.is_none_or(|it| entry_kind(db, &it).is_none())
        {
            edits.push(TextEdit::new(link.span.range(), markdown::code(&text[link.span.range()])));
        }
    }
    edits.sort_by_key(|it| it.range.start);
    edits.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    format!("{}\n", edit::apply(text, &edits).replace("\r\n", "\n").trim())
}

/// What stands before the title in a heading such as `DR-NNNN — Title`, with the number in it.
fn label(heading: &str, id: Option<&str>) -> Option<String> {
    let digits = id?.rsplit(|c: char| !c.is_ascii_digit()).next().filter(|it| !it.is_empty())?;
    let ends = [" — ", " – ", " - ", ": ", ". "]
        .into_iter()
        .filter_map(|it| Some((heading.find(it)?, it)));
    let (end, separator) = ends.min()?;
    let (series, slot) =
        heading[..end].split_at(heading[..end].rfind(['-', ' ']).map_or(0, |at| at + 1));
    let slot = slot.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let number = match &*slot {
        "n" | "number" | "num" => digits.trim_start_matches('0'),
        _ if !slot.is_empty() && slot.chars().all(|c| "nx0".contains(c)) => digits,
        _ => return None,
    };
    Some([series, number, separator].concat())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_label_of_a_heading_gets_the_number() {
        for (heading, label) in [
            ("DR-NNNN — <title>", Some("DR-0021 — ")),
            ("NUMBER. TITLE", Some("21. ")),
            ("ADR {xxxx}: Title", Some("ADR 0021: ")),
            ("Short title: what it solves", None),
        ] {
            assert_eq!(super::label(heading, Some("DR-0021")).as_deref(), label);
        }
    }
}
