//! The identifiers that comments in code cite.

use headwater_engine::comments::Syntax;
use headwater_engine::revision::reach_of_all;
use headwater_engine::taxonomy::IdPattern;
use headwater_engine::{Db, Key, Lines, Source, Span};

use crate::settings::settings;

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(crate) struct Citation {
    pub(crate) id: String,
    pub(crate) span: Span,
}

/// Every citation in the code that the settings name, by path and place.
pub(crate) fn all_citations(db: &dyn Db) -> impl Iterator<Item = (Source, &Citation)> {
    citing_files(db)
        .iter()
        .flat_map(move |&file| citations(db, file).iter().map(move |it| (file, it)))
}

/// Each place where that code cites an identifier.
pub fn citations_of(db: &dyn Db, id: &str) -> Vec<(Source, Span)> {
    all_citations(db).filter(|(_, it)| it.id == id).map(|(file, it)| (file, it.span)).collect()
}

#[salsa::tracked(returns(deref))]
fn citing_files(db: &dyn Db) -> Vec<Source> {
    Source::all(db, &reach_of_all(db, &settings(db).citations))
}

#[salsa::tracked(returns(deref))]
fn citations(db: &dyn Db, file: Source) -> Vec<Citation> {
    Key::bytes(db, file).and_path().and_taxonomy().get_or_compute(|| {
        let text = file.text(db).unwrap_or_default();
        let patterns: Vec<IdPattern> = db
            .taxonomy()
            .identifier_schemes
            .values()
            .filter_map(|it| it.id_pattern().ok())
            .collect();
        let lines = std::cell::LazyCell::new(|| Lines::new(text));
        let mut found = Vec::new();
        for comment in Syntax::of(file.path(db)).comments(text) {
            for range in patterns.iter().flat_map(|it| it.find_in(&text[comment.clone()])) {
                let range = comment.start + range.start..comment.start + range.end;
                found
                    .push(Citation { id: text[range.clone()].to_owned(), span: lines.span(range) });
            }
        }
        found.sort_by_key(|it| it.span.start);
        found
    })
}
