//! Definitions, references and workspace symbols.

use gen_lsp_types::{
    BaseSymbolInformation, Location, ReferenceParams, SymbolInformation, SymbolKind,
    TextDocumentPositionParams, WorkspaceSymbolParams,
};
use headwater_engine::corpus::{page_at, pages};
use headwater_engine::files::{EntryKind, entry_kind};
use headwater_engine::graph::{incoming, onto_path};
use headwater_engine::matches::glob_matches;
use headwater_engine::page::{fields, outline};
use headwater_engine::{Db, Source, Span, path, site};
use headwater_queries::citations::citations_of;
use headwater_queries::drift::{definitions_at, passages_about};
use headwater_queries::pointer::pointer_to;

use crate::mention::{self, Form};
use crate::view::View;

pub(crate) fn definition(view: &View, at: &TextDocumentPositionParams) -> Option<Vec<Location>> {
    let (db, cursor) = (view.db(), view.cursor(at)?);
    let Some(mention) = mention::at(db, &cursor) else {
        let page = Some(cursor.file).filter(|it| path::is_markdown(it.path(db)))?;
        let found = definitions_at(db, page, cursor.offset).into_iter();
        let found: Vec<_> = found.map(|(file, span)| view.location(file.path(db), span)).collect();
        return (!found.is_empty()).then_some(found);
    };
    let path = &mention.path;
    let is_file = entry_kind(db, path).is_some_and(EntryKind::is_file);
    let span = match &mention.form {
        Form::Anchor if !is_file => {
            let files = glob_matches(db, path).iter();
            return Some(files.map(|it| view.location(it, Span::WHOLE_FILE)).collect());
        }
        _ if !is_file => return None,
        Form::Identifier => id_span(db, Source::at(db, path)),
        Form::Link { .. } | Form::Anchor => {
            mention.heading(db).map_or(Span::WHOLE_FILE, |it| it.span)
        }
    };
    Some(vec![view.location(path, span)])
}

/// The entries, links and citations that name what is under the cursor, or else its file. In code,
/// also the passages that mention the definition there.
pub(crate) fn references(view: &View, params: &ReferenceParams) -> Option<Vec<Location>> {
    let db = view.db();
    let cursor = view.cursor(&params.text_document_position_params)?;
    let mention = mention::at(db, &cursor);
    let path = mention.as_ref().map_or(cursor.file.path(db), |it| &it.path);
    let page = page_at(db, path);

    let halves = onto_path(db, path).iter().chain(page.map_or(&[][..], |it| incoming(db, it)));
    let mut places: Vec<_> = halves.map(|it| (it.writer, it.span(db))).collect();
    for &writer in pages(db) {
        let leads_here =
            |link: &_| site::resolve(db, writer, link).target().is_some_and(|it| it.path == path);
        let onto = site::links(db, writer).iter().filter(|it| leads_here(it));
        places.extend(onto.map(|it| (writer, it.span)));
    }
    if let Some(page) = page {
        places.extend(outline(db, page).id.iter().flat_map(|id| citations_of(db, id)));
        places.extend(params.context.include_declaration.then(|| (page, id_span(db, page))));
    }
    if mention.is_none() {
        places.extend(passages_about(db, cursor.file, cursor.offset));
    }
    places.sort_by_key(|(file, span)| (file.path(db), span.start));
    let by_file = places.chunk_by(|a, b| a.0 == b.0).flat_map(|places| {
        let path = places[0].0.path(db);
        let (uri, positions) = (view.workspace.uri(path), view.positions(path));
        places.iter().map(move |(_, span)| Location {
            uri: uri.clone(),
            range: positions.range(span.range()),
        })
    });
    Some(by_file.collect())
}

/// The documents that have every word of the query in their identifier, name or path.
pub(crate) fn symbols(view: &View, params: &WorkspaceSymbolParams) -> Vec<SymbolInformation> {
    let (db, query) = (view.db(), params.query.to_lowercase());
    let symbol = |&page: &Source| {
        let pointer = pointer_to(db, page).as_ref()?;
        let title = pointer.name.as_deref().unwrap_or(path::file_name(&pointer.path));
        let name =
            pointer.id.as_ref().map_or_else(|| title.to_owned(), |id| format!("{id} {title}"));
        let words = format!("{name} {}", pointer.path).to_lowercase();
        query.split_whitespace().all(|it| words.contains(it)).then(|| SymbolInformation {
            #[allow(deprecated, reason = "the type has no default")]
            deprecated: None,
            location: view.location(&pointer.path, id_span(db, page)),
            base_symbol_information: BaseSymbolInformation {
                name,
                kind: SymbolKind::File,
                tags: None,
                container_name: Some(pointer.kind.clone()),
            },
        })
    };
    pages(db).iter().filter_map(symbol).collect()
}

fn id_span(db: &dyn Db, page: Source) -> Span {
    fields(db, page).and_then(|it| it.get("id")).map_or(Span::WHOLE_FILE, |it| it.span)
}
