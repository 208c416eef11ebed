//! The identifier of a page that moves: one that its path gave it, or one that its new kind refuses.

use headwater_engine::claims::{claim_path, is_claimed};
use headwater_engine::corpus::page_at;
use headwater_engine::edit::TextEdit;
use headwater_engine::graph::holders;
use headwater_engine::page::{classify, fields_or_empty, implied_id, outline};
use headwater_engine::plan::Rename;
use headwater_engine::{Db, Source, site};

use crate::author::rewrite::Rewrite;
use crate::citations::all_citations;

pub(super) fn follow(db: &dyn Db, markdown: &[Source], rewrite: &mut Rewrite) {
    let renames = rewrite.renames.clone();
    for (from, to) in renames.iter().flat_map(Rename::moved_files) {
        let Some((page, kind, new)) = page_at(db, from).and_then(|it| new_id(db, it, &to)) else {
            continue;
        };
        let (facts, taxonomy) = (outline(db, page), db.taxonomy());
        let old = facts.id.as_deref().unwrap_or_default();
        let citing = all_citations(db).filter(|(_, it)| it.id == old).map(|it| it.0);
        for file in markdown.iter().copied().chain(citing) {
            replace(db, file, old, &new, rewrite);
        }
        if let Some((scheme, _)) = taxonomy.scheme_of(kind)
            && !facts.is_id_implied
            && taxonomy.needs_claim(kind)
            && !is_claimed(db, scheme, &new)
            && let Some(claim) = claim_path(scheme, &new)
        {
            rewrite.edit(&claim, TextEdit::insert(0, format!("{to}\n")));
        }
        rewrite.new_ids.insert(page, new);
    }
}

fn new_id<'db>(db: &'db dyn Db, page: Source, to: &str) -> Option<(Source, &'db str, String)> {
    let (taxonomy, facts) = (db.taxonomy(), outline(db, page));
    let kind = classify(taxonomy, to, fields_or_empty(db, page)).ok()?;
    let pattern = taxonomy.scheme_of(kind)?.1.id_pattern().ok()?;
    let (old, new) = (facts.id.as_deref()?, implied_id(taxonomy, kind, to));
    let has_to_change =
        facts.is_id_implied || facts.kind.as_deref() != Some(kind) && !pattern.matches(old);
    (has_to_change && pattern.matches(&new) && holders(db, &new).is_empty())
        .then_some((page, kind, new))
}

/// Each whole word that is the old identifier, unless it is part of a link's path.
fn replace(db: &dyn Db, file: Source, old: &str, new: &str, rewrite: &mut Rewrite) {
    let text = file.text(db).unwrap_or_default();
    let is_inside = |c: char| c.is_alphanumeric() || "-_".contains(c);
    for at in text.match_indices(old).map(|(at, _)| at..at + old.len()) {
        let is_word = !text[..at.start].ends_with(|c| is_inside(c) || c == '/')
            && !text[at.end..].starts_with(is_inside)
            && !text[at.end..].starts_with(".md");
        let is_in_path = || {
            site::links(db, file)
                .iter()
                .any(|it| it.path_range().is_some_and(|it| it.contains(&at.start)))
        };
        if is_word && !is_in_path() {
            rewrite.edit(file.path(db), TextEdit::new(at, new));
        }
    }
}
