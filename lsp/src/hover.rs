//! Hovers and code lenses: what a document is, and which ones govern a file.

use gen_lsp_types::{
    CodeLens, Command, Contents, Hover, MarkupContent, MarkupKind, TextDocumentPositionParams,
};
use headwater_engine::corpus::page_at;
use headwater_queries::explain::governing_docs;
use headwater_queries::markdown::escaped;
use headwater_queries::pointer::{Pointer, pointer_to};

use crate::mention;
use crate::view::View;
use crate::workspace::encode;

pub(crate) fn hover(view: &View, at: &TextDocumentPositionParams) -> Option<Hover> {
    let (db, cursor) = (view.db(), view.cursor(at)?);
    let mention = mention::at(db, &cursor);
    let path = mention.as_ref().map_or(cursor.file.path(db), |it| &it.path);
    let value = match page_at(db, path) {
        Some(page) => card(view, mention.as_ref().and(pointer_to(db, page).as_ref())?),
        None => {
            let cards: Vec<_> = governors(view, path).iter().map(|it| card(view, it)).collect();
            let heading = format!("Documents that govern {}:", escaped(path));
            (!cards.is_empty()).then(|| format!("{heading}\n\n{}", cards.join("\n\n")))?
        }
    };
    Some(Hover {
        contents: Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value }),
        range: mention.map(|it| cursor.positions.range(it.range)),
    })
}

/// A label above the first line for each document that governs the file.
pub(crate) fn lenses(view: &View, path: &str) -> Vec<CodeLens> {
    let lens = |pointer: &Pointer| {
        let words: Vec<_> = name(pointer).split_whitespace().collect();
        let title = format!("Governed by {}", words.join(" "));
        CodeLens { command: Some(Command { title, ..Command::default() }), ..CodeLens::default() }
    };
    governors(view, path).iter().map(lens).collect()
}

fn governors(view: &View, path: &str) -> Vec<Pointer> {
    governing_docs(&view.database, path).map(|it| it.pointers).unwrap_or_default()
}

fn name(pointer: &Pointer) -> &str {
    pointer.name.as_deref().or(pointer.id.as_deref()).unwrap_or(&pointer.path)
}

fn card(view: &View, pointer: &Pointer) -> String {
    let facts = [
        Some(pointer.kind.as_str()),
        pointer.id.as_deref(),
        pointer.terminal_state.as_deref(),
        pointer.is_unwarranted.then_some("accepted by nobody"),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().map(escaped).collect();
    // An editor's own spelling of a URI may leave these bare, and they would end the link.
    let uri = ["(", ")", " "]
        .iter()
        .fold(view.workspace.uri(&pointer.path).0, |uri, it| uri.replace(it, &encode(it)));
    let heading = format!("[{}]({uri}) ({})", escaped(name(pointer).trim()), facts.join(", "));
    match &pointer.summary {
        Some(summary) => format!("{heading}: {}", escaped(summary.trim())),
        None => heading,
    }
}
