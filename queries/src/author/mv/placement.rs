//! What a move changes that no edit can follow: shelves, kinds, configuration and symbolic links.

use std::collections::{BTreeMap, BTreeSet};

use headwater_engine::corpus::{exclusion, page_at};
use headwater_engine::files::{EntryKind, Folder, entry_kind};
use headwater_engine::page::{classify, fields_or_empty};
use headwater_engine::plan::Rename;
use headwater_engine::taxonomy::Placement;
use headwater_engine::{Db, Lines, Source, Span, path};

use super::OWN_FOLDER;
use crate::author::rewrite::Rewrite;
use crate::check::HELD_PATH;
use crate::wording::with_others;

pub(super) fn warn(db: &dyn Db, rewrite: &mut Rewrite) {
    let renames = rewrite.renames.clone();
    let mut changes = BTreeMap::<_, Vec<_>>::new();
    for (from, to) in renames.iter().flat_map(Rename::moved_files) {
        if let Some(change) = page_at(db, from).and_then(|page| change(db, page, &to)) {
            changes.entry(change).or_default().push(from);
        }
    }
    for (change, pages) in changes {
        let others = with_others(pages.len());
        let remedy = "run `headwater check`; if a whole shelf moved, change its `path` in the taxonomy and run `headwater taxonomy resolve`";
        rewrite.warn(pages[0], Span::WHOLE_FILE, format!("this document {change}{others}"), remedy);
    }
    for Rename { from, to, .. } in &renames {
        let is_link =
            matches!(entry_kind(db, from), Some(EntryKind::LinkToFile | EntryKind::LinkToFolder));
        if is_link && path::parent(from) != path::parent(to) {
            let message = "this symbolic link moves to another folder as it is";
            rewrite.warn(from, Span::WHOLE_FILE, message, "if it is relative, point it again");
        }
        configuration(db, from, to, rewrite);
    }
}

fn change(db: &dyn Db, page: Source, to: &str) -> Option<String> {
    let (taxonomy, consumer, from) = (db.taxonomy(), db.consumer(), page.path(db));
    if !path::is_under(to, &consumer.root)
        || !path::is_markdown(to)
        || exclusion(consumer, to).is_some()
    {
        return Some("leaves the corpus".to_owned());
    }
    let place = |path| {
        let Placement::Shelf(shelf, _) = taxonomy.placement(path) else {
            return "no shelf".to_owned();
        };
        let kind = classify(taxonomy, path, fields_or_empty(db, page)).ok();
        format!(
            "the shelf `{shelf}` ({})",
            kind.map_or("no kind".to_owned(), |it| format!("kind `{it}`"))
        )
    };
    let (old, new) = (place(from), place(to));
    (old != new).then(|| format!("goes from {old} to {new}"))
}

/// Shelves, exclusions, scopes and settings name paths too.
fn configuration(db: &dyn Db, from: &str, to: &str, rewrite: &mut Rewrite) {
    let is_in_name = |c: char| c.is_alphanumeric() || "-_.".contains(c);
    let sources: Vec<_> =
        db.lock().sources.iter().filter_map(|it| path::normalize(&it.path).ok()).collect();
    let names = Folder::at(db, OWN_FOLDER).entries(db).map(|(name, _)| name);
    let own = names
        .filter(|it| it.ends_with(".yml"))
        .map(|it| path::join(OWN_FOLDER, it))
        .filter(|it| it != HELD_PATH);
    for path in own.chain(sources.iter().cloned()).collect::<BTreeSet<_>>() {
        let text = Source::at(db, &path).text(db).unwrap_or_default();
        let mention = text.match_indices(from).map(|(at, _)| at..at + from.len()).find(|it| {
            !text[..it.start].ends_with(|c| is_in_name(c) || c == '/')
                && !text[it.end..].starts_with(is_in_name)
        });
        if let Some(range) = mention {
            let message = format!("the configuration still names `{from}`");
            let then =
                if sources.contains(&path) { ", and run `headwater taxonomy resolve`" } else { "" };
            let remedy = format!("write `{to}` here{then}");
            rewrite.warn(&path, Lines::new(text).span(range), message, remedy);
        }
    }
}
