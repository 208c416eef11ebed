//! Renames, which go through `mv`, and edits in the form that the editor takes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use gen_lsp_types::{self as lsp, DocumentChange, WorkspaceEdit};
use headwater_engine::edit::TextEdit;
use headwater_engine::files::entry_kind;
use headwater_engine::page::Heading;
use headwater_engine::plan::Rename;
use headwater_engine::{Fault, Source, path, site};
use headwater_queries::author::mv;

use crate::mention::{self, Form, Mention};
use crate::offer::Offer;
use crate::view::{Cursor, View};

pub(crate) fn prepare_rename(
    view: &View,
    at: &lsp::TextDocumentPositionParams,
) -> Option<lsp::PrepareRenamePlaceholder> {
    if let Some((page, heading, range)) = heading_at(view, at) {
        let text = page.text(view.db()).ok()?;
        let placeholder = text[mv::title_range(text, &heading)].to_owned();
        let range = view.cursor(at)?.positions.range(range);
        return Some(lsp::PrepareRenamePlaceholder { range, placeholder });
    }
    let (cursor, mention) = movable(view, at)?;
    let range = cursor.positions.range(mention.range);
    Some(lsp::PrepareRenamePlaceholder { range, placeholder: mention.path })
}

pub(crate) fn rename(
    view: &View,
    params: &lsp::RenameParams,
    warnings: &mut Vec<String>,
) -> Result<WorkspaceEdit, Fault> {
    if let Some((page, heading, _)) = heading_at(view, &params.text_document_position_params) {
        let rewrite = mv::retitle(view.db(), page, &heading, &params.new_name)?;
        warnings.extend(rewrite.warnings.iter().map(Fault::to_string));
        return workspace_edit(view, &rewrite.edits, &[]);
    }
    let (cursor, mention) =
        movable(view, &params.text_document_position_params).ok_or_else(|| {
            Fault::new(
                "there is nothing to move here",
                "put the cursor on a link, a heading or a governed path",
            )
        })?;
    let new = params.new_name.trim();
    let folder = if new.starts_with("./") || new.starts_with("../") {
        path::parent(cursor.file.path(view.db()))
    } else if new.contains('/') {
        ""
    } else {
        path::parent(&mention.path)
    };
    let rewrite = mv::propose(view.db(), &mention.path, &path::join(folder, new))?;
    warnings.extend(rewrite.warnings.iter().map(Fault::to_string));
    let edit = workspace_edit(view, &rewrite.edits, &rewrite.renames)?;
    let offer = Offer::new(view.db(), &rewrite.edits, &rewrite.renames);
    *view.workspace.offer.lock().expect("no panic while held") = Some(Arc::new(offer));
    Ok(edit)
}

/// The edits that have to go with the renames that the editor is about to make. It makes them
/// whatever the answer, so a move that `mv` would refuse only goes without edits.
pub(crate) fn follow(
    view: &View,
    params: &lsp::RenameFilesParams,
    warnings: &mut Vec<String>,
) -> Result<WorkspaceEdit, Fault> {
    let path = |uri| view.workspace.path(uri);
    let inside = params.files.iter().filter_map(|it| path(&it.old_uri).zip(path(&it.new_uri)));
    let (db, offer) =
        (view.db(), view.workspace.offer.lock().expect("no panic while held").clone());
    let is_followed =
        |from: &str, to: &str| offer.as_ref().is_some_and(|it| it.has_followed(db, from, to));
    let mut moves: Vec<_> = inside.filter(|(from, to)| !is_followed(from, to)).collect();
    let rewrite = mv::propose_all(db, &moves).or_else(|_| {
        moves.retain(|(from, to)| mv::propose(db, from, to).is_ok());
        mv::propose_all(db, &moves)
    })?;
    warnings.extend(rewrite.warnings.iter().map(Fault::to_string));
    workspace_edit(view, &rewrite.edits, &[])
}

/// The heading under the cursor, or the one that the fragment under it names, and those bytes.
fn heading_at(
    view: &View,
    at: &lsp::TextDocumentPositionParams,
) -> Option<(Source, Heading, Range<usize>)> {
    let (db, cursor) = (view.db(), view.cursor(at)?);
    let (page, text) = (cursor.file.path(db), cursor.positions.lines.source());
    let touches = |it: &Range<usize>| (it.start..=it.end).contains(&cursor.offset);
    if let Some(mention) = mention::at(db, &cursor).filter(|it| it.form != Form::Identifier) {
        let links = site::links(db, cursor.file).iter().chain(site::definitions(db, cursor.file));
        let fragment = links.filter_map(|it| it.fragment_range(text)).find(touches)?;
        return Some((Source::at(db, &mention.path), mention.heading(db)?, fragment));
    }
    let site = site::site_of(db, page).map(|it| it.id());
    let headings = path::is_markdown(page).then(|| site::heading_anchors(db, site, page, text))?;
    let (heading, _) = headings.into_iter().find(|it| touches(&it.0.span.range()))?;
    let title = mv::title_range(text, &heading);
    Some((cursor.file, heading, title))
}

fn movable<'a>(
    view: &'a View,
    at: &lsp::TextDocumentPositionParams,
) -> Option<(Cursor<'a>, Mention)> {
    let cursor = view.cursor(at)?;
    let mention = mention::at(view.db(), &cursor)?;
    let is_movable =
        mention.form != Form::Identifier && entry_kind(view.db(), &mention.path).is_some();
    is_movable.then_some((cursor, mention))
}

pub(crate) fn workspace_edit(
    view: &View,
    edits: &BTreeMap<String, Vec<TextEdit>>,
    renames: &[Rename],
) -> Result<WorkspaceEdit, Fault> {
    let workspace = &view.workspace;
    let convert = |path: &str, edits: &[TextEdit]| -> Vec<_> {
        let positions = view.positions(path);
        let convert = |it: &TextEdit| lsp::TextEdit {
            range: positions.range(it.range.clone()),
            new_text: it.replacement.clone(),
        };
        edits.iter().map(convert).collect()
    };
    let is_new = |path: &str| entry_kind(view.db(), path).is_none();
    let (creates, moves) = (edits.keys().any(|it| is_new(it)), !renames.is_empty());
    let needs_operations = creates || moves;
    if (creates && !workspace.creates_files) || (moves && !workspace.renames_files) {
        let verb = if moves && !workspace.renames_files { "rename" } else { "create" };
        let message = format!("this editor does not let a server {verb} files");
        return Err(Fault::new(message, "run `headwater mv` in a terminal"));
    }
    if !needs_operations && !workspace.takes_versioned_edits {
        let changes = edits.iter().map(|(path, it)| (workspace.uri(path), convert(path, it)));
        return Ok(WorkspaceEdit { changes: Some(changes.collect()), ..WorkspaceEdit::default() });
    }

    let mut changes = Vec::new();
    for (path, edits) in edits {
        let uri = workspace.uri(path);
        if is_new(path) {
            let file = lsp::CreateFile { uri: uri.clone(), options: None, annotation_id: None };
            changes.push(DocumentChange::CreateFile(file));
        }
        changes.push(DocumentChange::TextDocumentEdit(lsp::TextDocumentEdit {
            text_document: lsp::OptionalVersionedTextDocumentIdentifier {
                version: workspace.open.get(path).map(|it| it.version),
                text_document_identifier: lsp::TextDocumentIdentifier { uri },
            },
            edits: convert(path, edits).into_iter().map(lsp::Edit::TextEdit).collect(),
        }));
    }
    changes.extend(renames.iter().map(|it| {
        let (old_uri, new_uri) = (workspace.uri(&it.from), workspace.uri(&it.to));
        let rename = lsp::RenameFile { old_uri, new_uri, options: None, annotation_id: None };
        DocumentChange::RenameFile(rename)
    }));
    Ok(WorkspaceEdit { document_changes: Some(changes), ..WorkspaceEdit::default() })
}
