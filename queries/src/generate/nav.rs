//! `site_nav`: the shelves as the `nav:` list of MkDocs.

use headwater_engine::corpus::page_at;
use headwater_engine::page::{Class, outline};
use headwater_engine::taxonomy::{NavSection, Projection};
use headwater_engine::yaml::quote;
use headwater_engine::{Db, Fault, Source, path};

use super::{marker, shelves};

pub(super) fn render(
    db: &dyn Db,
    whole: &dyn Db,
    projection: &Projection,
) -> Result<String, Fault> {
    let (all, sections) = (&db.taxonomy().shelves, &projection.sections);
    let is_chosen =
        |name: &String| projection.shelves.is_empty() || projection.shelves.contains(name);
    let list = |names: &mut dyn Iterator<Item = &String>| -> Vec<String> {
        names.filter(|it| is_chosen(it)).flat_map(|it| shelf(db, whole, it)).collect()
    };
    let is_loose = |name: &&String| !sections.iter().flat_map(members).any(|it| it == *name);
    let mut lines = list(&mut all.keys().filter(is_loose));
    for section in sections {
        let mut items = list(&mut section.shelves.iter());
        items.extend(
            section.groups.iter().flat_map(|it| group(&it.title, list(&mut it.shelves.iter()))),
        );
        lines.extend(group(&section.title, items));
    }
    if lines.is_empty() {
        return Err(Fault::new("no shelf has a document to list", "add one with `headwater new`"));
    }

    let mut text = format!("# {} {}\n\nnav:\n", marker::KEY, marker::text(&projection.kind));
    text.extend(lines.iter().map(|it| format!("  {it}\n")));
    let hidden = sections.iter().filter(|it| it.noindex).flat_map(members);
    let hidden =
        hidden.filter_map(|it| all.get(it)).map(|it| format!("{}/", shelves::directory(it)));
    let hidden: String = hidden.map(|it| format!("    - {}\n", quote(on_site(db, &it)))).collect();
    if !hidden.is_empty() {
        text += &format!("\nextra:\n  headwater_noindex:\n{hidden}");
    }
    Ok(text)
}

fn members(section: &NavSection) -> impl Iterator<Item = &String> {
    section.shelves.iter().chain(section.groups.iter().flat_map(|it| &it.shelves))
}

fn shelf(db: &dyn Db, whole: &dyn Db, name: &str) -> Vec<String> {
    let documents = shelves::documents(db, name);
    let Some(shelf) = db.taxonomy().shelves.get(name).filter(|_| !documents.is_empty()) else {
        return Vec::new();
    };
    let title = shelf.title.as_deref().unwrap_or(name);
    // An index with no kind is no document, so no filter has judged it.
    let is_index = |page: Source| {
        let outline = outline(whole, page);
        outline.class == Class::Generated
            && (outline.kind.is_none() || page_at(db, page.path(whole)).is_some())
    };
    let index = (["README.md", "index.md"].into_iter())
        .map(|it| path::join(shelves::directory(shelf), it))
        .find(|it| page_at(whole, it).is_some_and(is_index));
    let index = index.as_deref();
    let line = |label, path: &str| format!("- {}: {}", quote(label), quote(on_site(db, path)));
    let others = documents.iter().filter(|it| Some(it.path(db)) != index);
    let others = others.map(|&it| line(shelves::label(db, it), it.path(db)));
    group(title, index.map(|it| line(title, it)).into_iter().chain(others).collect())
}

/// The lines under a title, or nothing if there are none.
fn group(title: &str, lines: Vec<String>) -> Vec<String> {
    let head = (!lines.is_empty()).then(|| format!("- {}:", quote(title)));
    head.into_iter().chain(lines.into_iter().map(|it| format!("    {it}"))).collect()
}

fn on_site<'a>(db: &dyn Db, path: &'a str) -> &'a str {
    path.strip_prefix(&db.consumer().root).and_then(|it| it.strip_prefix('/')).unwrap_or(path)
}
