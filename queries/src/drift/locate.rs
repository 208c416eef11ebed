//! From a mention to its definitions and back, for an editor.

use headwater_code::{Definition, Kind};
use headwater_engine::changes::Changes;
use headwater_engine::corpus::{pages, pages_outside};
use headwater_engine::mentions::{mentions, vocabulary};
use headwater_engine::{Db, Lines, Source, Span, code};

use super::binding::{Binding, Index, bind};
use super::codebase::Codebase;
use super::page::occurrences;

/// The places of the names that the mention at an offset means most surely.
pub fn definitions_at(db: &dyn Db, page: Source, offset: usize) -> Vec<(Source, Span)> {
    let (facts, codebase) = (mentions(db, page), Codebase::new(db, &Changes::new()));
    let mut found = Vec::new();
    for mention in facts.mentions.iter().filter(|it| it.range().contains(&offset)) {
        let mut words = vec![mention.name.clone(), mention.name.replace('-', "_")];
        words.dedup();
        for (file, definition) in words.iter().flat_map(|it| codebase.definitions_near(it)) {
            let binding = bind(&codebase, facts, mention, definition, file.path(db));
            let rank = binding
                .filter(|it| *it > Binding::Weak)
                .map(|it| (it, definition.kind < Kind::Item));
            found.extend(rank.map(|it| (it, file, definition)));
        }
    }
    let best = found.iter().map(|it| it.0).max();
    let mut found: Vec<_> = found
        .into_iter()
        .filter(|it| Some(it.0) == best)
        .map(|(_, file, it)| (file, name_span(db, file, it)))
        .collect();
    found.dedup();
    found
}

/// The mentions of what a file defines on a line.
pub fn passages_about(db: &dyn Db, file: Source, offset: usize) -> Vec<(Source, Span)> {
    let line = Lines::new(file.text(db).unwrap_or_default()).line_of(offset);
    let definitions = code::facts(db, file).into_iter().flat_map(|it| &it.definitions);
    let on_line: Vec<_> = definitions.filter(|it| it.line == line).collect();
    let at_offset = on_line.iter().find(|it| name_span(db, file, it).range().contains(&offset));
    let Some(&definition) = at_offset.or(on_line.first()) else { return Vec::new() };
    let (codebase, index) =
        (Codebase::new(db, &Changes::new()), Index::new([(definition.name.as_str(), ())]));
    let mut found = Vec::new();
    for &page in pages(db)
        .iter()
        .chain(pages_outside(db))
        .filter(|&&it| vocabulary(db, it).may_have(&definition.name))
    {
        let (facts, lines) = (mentions(db, page), Lines::new(page.text(db).unwrap_or_default()));
        let named = facts.mentions.iter().filter(|it| index.get(it).next().is_some());
        let bound = named.filter(|it| {
            bind(&codebase, facts, it, definition, file.path(db)) > Some(Binding::Weak)
        });
        found.extend(
            bound
                .filter(|it| lines.source().get(it.range()).is_some())
                .map(|it| (page, lines.span(it.range()))),
        );
    }
    found
}

fn name_span(db: &dyn Db, file: Source, definition: &Definition) -> Span {
    let lines = Lines::new(file.text(db).unwrap_or_default());
    let line = lines.range(definition.line);
    let name = occurrences(&lines.source()[line.clone()], &definition.name).next().unwrap_or(0..0);
    lines.span(line.start + name.start..line.start + name.end)
}
