//! Which holder each mention of a shared identifier means.

use std::collections::BTreeMap;
use std::ops::Range;

use headwater_engine::corpus::page_at;
use headwater_engine::edit::TextEdit;
use headwater_engine::graph::{Half, outgoing};
use headwater_engine::page::{Link, fields, outline};
use headwater_engine::site;
use headwater_engine::{Fault, Lines, Source, path};

use super::Renumbered;
use super::rivals::{Rivals, only};
use crate::author::rewrite::Rewrite;
use crate::citations::all_citations;

pub(super) fn follow(
    rivals: &Rivals<'_>,
    renumbered: &BTreeMap<Source, Renumbered>,
    markdown: &[Source],
    rewrite: &mut Rewrite,
) -> Result<(), Fault> {
    let Rivals { db, id, .. } = *rivals;
    let mut code: Vec<_> = all_citations(db).filter(|(_, it)| it.id == id).map(|it| it.0).collect();
    code.dedup();
    for &file in markdown.iter().chain(&code) {
        let (path, text) = (file.path(db), file.text(db).unwrap_or_default());
        let links = if path::is_markdown(path) { site::links(db, file) } else { &[] };
        for link in links {
            let document = holder_at(rivals, file, link).and_then(|it| renumbered.get(&it));
            let start = link.span.start as usize;
            let label = text[link.span.range()].find(']').map(|end| start..start + end + 1);
            // In `[0003]` alone the text is also the name of a definition.
            let label = label.filter(|it| it.end + 2 < link.span.range().end);
            if let Some(edit) = document.zip(label).and_then(|(it, label)| it.label(text, label)) {
                rewrite.edit(path, edit);
            }
        }
        let lines = std::cell::LazyCell::new(|| Lines::new(text));
        for at in occurrences(text, id) {
            let link = links.iter().find(|it| it.span.range().contains(&at.start));
            let is_own_id =
                || fields(db, file)?.get("id").filter(|it| it.span.range().contains(&at.start));
            let is_in_path = |it: &Link| it.path_range().is_some_and(|it| it.contains(&at.start));
            if link.is_some_and(is_in_path)
                || (rivals.pages.contains(&file) && is_own_id().is_some())
            {
                continue;
            }
            let span = lines.span(at.clone());
            let mut halves = page_at(db, path).into_iter().flat_map(|it| outgoing(db, it));
            let half = halves.find(|it| it.span(db).range().contains(&at.start));
            let meant = match (half, link.and_then(|it| holder_at(rivals, file, it))) {
                (Some(half), _) => match reciprocating(rivals, half)[..] {
                    [] => rivals.known_to(path, lines.text(span.line))?,
                    [page] => Some(page),
                    _ => None,
                },
                (None, Some(page)) => Some(page),
                _ if rivals.pages.contains(&file) => Some(file),
                _ => match defined_as(rivals, file, links, lines.text(span.line)) {
                    None => rivals.known_to(path, lines.text(span.line))?,
                    defined => defined,
                },
            };
            match meant.map(|it| renumbered.get(&it)) {
                Some(Some(it)) => _ = rewrite.edit(path, TextEdit::new(at, &it.new_id)),
                Some(None) => {}
                None => {
                    let options = renumbered
                        .values()
                        .map(|it| format!("`{}` if it means {}", it.new_id, it.new_path));
                    let remedy = format!("write {}", options.collect::<Vec<_>>().join(", or "));
                    rewrite.warn(
                        path,
                        span,
                        format!("nothing tells which `{id}` this means, so it stays"),
                        remedy,
                    );
                }
            }
        }
    }
    Ok(())
}

fn occurrences<'a>(text: &'a str, id: &'a str) -> impl Iterator<Item = Range<usize>> {
    let found = text.match_indices(id).map(|(at, _)| at..at + id.len());
    found.filter(|it| {
        !text[..it.start].ends_with(|c: char| c.is_alphanumeric() || c == '-')
            && !text[it.end..].starts_with(char::is_alphanumeric)
    })
}

fn holder_at(rivals: &Rivals<'_>, file: Source, link: &Link) -> Option<Source> {
    let resolution = site::resolve(rivals.db, file, link);
    let path = &resolution.target().filter(|_| !link.written_path().is_empty())?.path;
    rivals.pages.iter().copied().find(|it| it.path(rivals.db) == path)
}

/// A definition that is named by the identifier has to change with the links that use it.
fn defined_as(rivals: &Rivals<'_>, file: Source, links: &[Link], line: &str) -> Option<Source> {
    let (_, destination) = line.split_once("]:")?;
    let users = links.iter().filter(|it| destination.contains(&it.destination));
    let mut holders: Vec<_> = users.filter_map(|it| holder_at(rivals, file, it)).collect();
    holders.dedup();
    only(holders)
}

/// The holders that write the other half of this one.
fn reciprocating(rivals: &Rivals<'_>, half: Half) -> Vec<Source> {
    let db = rivals.db;
    let (entry, writer) = (half.entry(db), outline(db, half.writer).id.as_deref());
    let answers = |page: &Source| {
        outline(db, *page).entries.iter().any(|it| {
            it.relation == entry.relation
                && it.identifier(db.taxonomy()) == writer
                && (it.end != entry.end || it.declaration(db.taxonomy()).inverse.is_none())
        })
    };
    rivals.pages.iter().copied().filter(answers).collect()
}
