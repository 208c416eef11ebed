//! Completion of kinds, facets, values, relations, identifiers, paths and fragments.

mod place;

use gen_lsp_types::{
    CompletionItem, CompletionItemKind as Icon, CompletionItemTextEdit, TextDocumentPositionParams,
    TextEdit,
};
use headwater_engine::corpus::pages;
use headwater_engine::files::{Folder, members};
use headwater_engine::site;
use headwater_engine::taxonomy::{Placement, Shelf, ValueType};
use headwater_engine::{Db, Lines, Source, edit, path};
use headwater_queries::pointer::{Pointer, pointer_to};
use percent_encoding::percent_decode_str;

use crate::view::View;
use crate::workspace::encode;
use place::Place;

struct Candidate {
    label: String,
    icon: Icon,
    detail: Option<String>,
}

impl Candidate {
    fn new(label: &str, icon: Icon) -> Candidate {
        Candidate { label: label.to_owned(), icon, detail: None }
    }
}

pub(crate) fn complete(
    view: &View,
    at: &TextDocumentPositionParams,
) -> Option<Vec<CompletionItem>> {
    let (db, cursor) = (view.db(), view.cursor(at)?);
    let page = cursor.file.path(db);
    let (place, typed) = place::at(&cursor, path::is_markdown(page));
    let candidates = match &place {
        Place::Field { keys, .. } => field(db, page, &cursor.positions.lines, keys, typed)?,
        Place::LinkPath => {
            let (folder, _) = typed.split_at(typed.rfind('/').map_or(0, |it| it + 1));
            entries(db, &linked(page, folder)?, |name| format!("{folder}{}", link_segment(name)))
        }
        Place::Fragment(written) => {
            let target = if written.is_empty() { page.to_owned() } else { linked(page, written)? };
            let target = path::is_markdown(&target).then(|| Source::at(db, &target))?;
            let slugs = site::anchors_at(db, site::site_of(db, page).map(|it| it.id()), target)
                .rendered
                .iter();
            slugs.map(|it| Candidate::new(it, Icon::Reference)).collect()
        }
        // Any word might start an identifier, so offers wait for a likely one.
        Place::Text if typed.len() < 2 => return None,
        Place::Text => identifiers(db, |it| it.id.as_ref().is_some_and(|id| id.starts_with(typed))),
    };

    let range = cursor.positions.range(cursor.offset - typed.len()..cursor.offset);
    let item = |Candidate { label, icon, detail }| {
        let new_text = match place {
            Place::Field { .. } if icon == Icon::Property => format!("{}: ", edit::scalar(&label)),
            Place::Field { is_quoted: false, .. } if icon != Icon::Constant => edit::scalar(&label),
            _ => label.clone(),
        };
        let text_edit = Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text }));
        CompletionItem { label, kind: Some(icon), detail, text_edit, ..CompletionItem::default() }
    };
    Some(candidates.into_iter().map(item).collect())
}

fn field(
    db: &dyn Db,
    page: &str,
    lines: &Lines<'_>,
    keys: &[&str],
    typed: &str,
) -> Option<Vec<Candidate>> {
    let taxonomy = db.taxonomy();
    let Placement::Shelf(_, shelf) = taxonomy.placement(page) else { return None };
    let kinds = possible_kinds(shelf, lines);
    let all = |labels: Vec<&str>, icon: Icon| {
        let mut seen = std::collections::HashSet::new();
        let distinct = labels.into_iter().filter(|it| seen.insert(*it));
        distinct.map(|it| Candidate::new(it, icon)).collect()
    };
    Some(match *keys {
        [] => {
            let facets = taxonomy.facets.keys().map(String::as_str);
            let allowed = facets.filter(|it| kinds.iter().any(|kind| !taxonomy.forbids(kind, it)));
            let keys = ["id", "relations"].into_iter().chain(shelf.discriminator.as_deref());
            let missing = keys.chain(allowed).filter(|it| place::value_of(lines, it).is_none());
            all(missing.collect(), Icon::Property)
        }
        ["relations"] => {
            let admitted = taxonomy.relation_keys().filter(|key| {
                taxonomy.relation_written_as(key).is_some_and(|(_, relation, end)| {
                    kinds.iter().any(|kind| taxonomy.admits(relation.kinds_at(end), kind))
                })
            });
            all(admitted.collect(), Icon::Property)
        }
        ["relations", key] | ["relations", key, "to"] => {
            let (_, relation, end) = taxonomy.relation_written_as(key)?;
            let far = relation.kinds_at(end.other());
            let mut targets =
                identifiers(db, |it| it.path != page && taxonomy.admits(far, &it.kind));
            if far.iter().any(|it| taxonomy.anchors.contains_key(it)) {
                let written = path::parent(typed);
                let folder = linked("", written)?;
                targets.extend(entries(db, &folder, |name| path::join(written, name)));
            }
            targets
        }
        ["relations", key, attribute] => {
            let values = &taxonomy.relation_written_as(key)?.1.attributes.get(attribute)?.values;
            all(values.iter().map(String::as_str).collect(), Icon::EnumMember)
        }
        [key] if shelf.discriminator.as_deref() == Some(key) => {
            all(shelf.kinds.iter().map(String::as_str).collect(), Icon::Class)
        }
        [key] if taxonomy.facets.get(key)?.value_type == Some(ValueType::Boolean) => {
            all(vec!["true", "false"], Icon::Constant)
        }
        [key] => {
            let values = kinds.iter().flat_map(|kind| taxonomy.permitted_values(kind, key));
            all(values.collect(), Icon::EnumMember)
        }
        _ => return None,
    })
}

/// The kind that the page names, or until then every kind of its shelf.
fn possible_kinds<'a>(shelf: &'a Shelf, lines: &Lines<'_>) -> &'a [String] {
    let written = shelf.discriminator.as_ref().and_then(|key| place::value_of(lines, key));
    let named = shelf.kinds.iter().find(|it| Some(it.as_str()) == written);
    named.map_or(shelf.carried_kinds(), std::slice::from_ref)
}

fn identifiers(db: &dyn Db, is_wanted: impl Fn(&Pointer) -> bool) -> Vec<Candidate> {
    let pointers = pages(db).iter().filter_map(|&it| pointer_to(db, it).as_ref());
    let candidate = |it: &Pointer| {
        Some(Candidate {
            label: it.id.clone()?.into(),
            icon: Icon::Reference,
            detail: it.name.clone(),
        })
    };
    pointers.filter(|it| is_wanted(it)).filter_map(candidate).collect()
}

fn entries(db: &dyn Db, folder: &str, spell: impl Fn(&str) -> String) -> Vec<Candidate> {
    let listed = members(db, Folder::at(db, folder));
    let candidates = listed.map(|(name, kind)| match kind.is_folder() {
        true => Candidate::new(&format!("{}/", spell(name)), Icon::Folder),
        false => Candidate::new(&spell(name), Icon::File),
    });
    candidates.collect()
}

/// Letters of any script can stand in a link as they are.
fn link_segment(name: &str) -> String {
    let spell = |c: char| if c.is_alphanumeric() { c.into() } else { encode(&c.to_string()) };
    name.chars().map(spell).collect()
}

/// The path from the root that a link on a page would name.
fn linked(page: &str, written: &str) -> Option<String> {
    // The dot keeps an empty text to the page's folder, where a link would mean the page.
    let written = percent_decode_str(if written.is_empty() { "." } else { written });
    path::resolve(page, &written.decode_utf8_lossy())
}
