//! `shelf_index` and `shelf_sections`: a shelf as a list, or with a heading for each document.

use headwater_engine::corpus::page_at;
use headwater_engine::page::{outline, role_value};
use headwater_engine::taxonomy::{Projection, Role};
use headwater_engine::{Db, Fault, Source, path};
use rustc_hash::FxHashSet;

use super::{Output, existing, identity, is_filtered, marker, output_path, shelves};
use crate::compat::{Wording, kept_summary};
use crate::markdown;

const PLACEHOLDER: &str = "{shelf}";
const OPENING: &str = "Read these in order: what governs or replaces a document comes before it.";

pub(super) fn render(db: &dyn Db, whole: &dyn Db, projection: &Projection) -> Vec<Output> {
    let all = &db.taxonomy().shelves;
    let chosen: Vec<_> = match &projection.shelves[..] {
        [] => all.iter().collect(),
        names => names.iter().filter_map(|it| all.get_key_value(it)).collect(),
    };
    let is_one_file = !projection.output.contains(PLACEHOLDER) || projection.identity.is_some();
    if chosen.len() > 1 && is_one_file {
        let remedy =
            "put `{shelf}` in `output` and drop any `identity`, or name one shelf in `for`";
        let fault = Fault::new("several shelves cannot share one file or identifier", remedy);
        return vec![(projection.output.clone(), Err(fault))];
    }
    let outputs = chosen.into_iter().map(|(name, shelf)| {
        let path = output_path(&projection.output.replace(PLACEHOLDER, shelves::directory(shelf)));
        let text = file(db, whole, projection, name, &path);
        (path, text)
    });
    outputs.collect()
}

fn file(
    db: &dyn Db,
    whole: &dyn Db,
    projection: &Projection,
    shelf: &str,
    path: &str,
) -> Result<String, Fault> {
    let listed = shelves::reading_order(db, shelves::documents(db, shelf));
    if listed.is_empty() {
        let message = format!("the shelf `{shelf}` has no document to list");
        return Err(Fault::new(message, "add one, or name only the other shelves under `for`"));
    }

    let old = Wording::of(existing(whole, path).unwrap_or_default());
    let title = db.taxonomy().shelves[shelf].title.as_deref().unwrap_or(shelf);
    let mut body = format!("{}\n\n{}\n", heading(&old, "#", title), old.opening.unwrap_or(OPENING));
    let mut headings = FxHashSet::default();
    if projection.kind == "shelf_index" {
        body.push('\n');
        for &page in &listed {
            body += &(row(db, &old, path, "- ", shelves::label(db, page), page) + "\n");
        }
    } else {
        for &page in &listed {
            // A filter leaves out a name that tells of a withheld document.
            let stand_in = || is_filtered(db, projection).then(|| shelves::label(db, page));
            let name = role_value(db, page, Role::Name).or_else(stand_in);
            let name = name.filter(|it| headings.insert(*it));
            let name = name.ok_or_else(|| {
                let message = format!("`{}` has no name of its own for a heading", page.path(db));
                Fault::new(message, "give it one that no other document on the shelf has")
            })?;
            let label = outline(db, page).id.as_deref().unwrap_or(name);
            body += &format!(
                "\n{}\n\n{}\n",
                heading(&old, "##", name),
                row(db, &old, path, "", label, page)
            );
        }
    }
    headings.insert(title);

    let head = match &projection.identity {
        None => format!("<!-- {} {} -->\n", marker::KEY, marker::text(&projection.kind)),
        Some(identity) => {
            let shelf = format!("`{shelf}`");
            let old = page_at(whole, path).and_then(|it| role_value(whole, it, Role::Scent));
            let ours = format!("What the {shelf} shelf holds, in reading order.");
            let summary = kept_summary(old, &shelf).unwrap_or(&ours);
            let node =
                identity::Node { identity, path, summary, listed: &listed, headings: &headings };
            format!("---\n{}{}---\n", marker::member(&projection.kind), node.front_matter(db)?)
        }
    };
    Ok(format!("{head}\n{body}"))
}

fn heading(old: &Wording<'_>, level: &str, text: &str) -> String {
    old.kept(format!("{level} {text}"))
        .unwrap_or_else(|| format!("{level} {}", markdown::text(text)))
}

fn row(
    db: &dyn Db,
    old: &Wording<'_>,
    from: &str,
    bullet: &str,
    label: &str,
    page: Source,
) -> String {
    let outline = outline(db, page);
    let target = path::relative(path::parent(from), page.path(db));
    let is_terminal = outline.is_retired(db.taxonomy());
    let spell = |text: fn(&str) -> String, target: &str| {
        let mut row = format!("{bullet}[{}]({target})", text(label));
        row.extend(
            outline.state.iter().filter(|_| is_terminal).map(|it| format!(" ({})", text(it))),
        );
        row.extend(role_value(db, page, Role::Scent).map(|it| format!(" — {}", text(it))));
        row
    };
    let plain = spell(str::to_owned, &target);
    let escaped = || spell(markdown::text, &markdown::destination(&target));
    match outline.warrant.as_deref().filter(|_| outline.is_unwarranted) {
        None => old.kept(plain).unwrap_or_else(escaped),
        Some(warrant) => old.kept_with_note(&plain, warrant).unwrap_or_else(|| {
            format!("{} ({}: not accepted)", escaped(), markdown::text(warrant))
        }),
    }
}
