//! What the editor has told us: what it can do, where the repository is and which files are open.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use gen_lsp_types::Uri;
use headwater_engine::{BYTE_ORDER_MARK, find_root, path};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use crate::Root;
use crate::positions::Encoding;

const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone)]
pub(crate) struct Workspace {
    /// Without symbolic links.
    pub(crate) root: Utf8PathBuf,
    /// The root as the editor spells it. Under another name it would open a file twice.
    spelled_root: Utf8PathBuf,
    pub(crate) encoding: Encoding,
    pub(crate) takes_versioned_edits: bool,
    /// Whether an edit may create and rename files.
    pub(crate) takes_file_operations: bool,
    pub(crate) open: BTreeMap<String, Document>,
}

#[derive(Clone)]
pub(crate) struct Document {
    uri: Uri,
    pub(crate) version: i32,
    pub(crate) counts_mark: bool,
    /// Whether the file has a byte order mark that the editor keeps to itself.
    hides_mark: bool,
}

impl Workspace {
    pub(crate) fn new(root: Root, initialize: &Value) -> Workspace {
        let folders = list(&initialize["workspaceFolders"]).iter().map(|it| &it["uri"]);
        let mut folders =
            folders.chain([&initialize["rootUri"]]).filter_map(|it| file_path(it.as_str()?));
        let spelled_root = match root {
            Root::Given(root) => root,
            Root::OfWorkspace(fallback) => {
                let governed = folders.clone().find_map(|it| find_root(&it));
                governed.or_else(|| folders.next()).unwrap_or(fallback)
            }
        };
        let capabilities = &initialize["capabilities"];
        let mut encodings = list(&capabilities["general"]["positionEncodings"]).iter();
        let encoding = encodings.find_map(|it| Encoding::named(it.as_str()?));
        let edits = &capabilities["workspace"]["workspaceEdit"];
        let operations = list(&edits["resourceOperations"]);
        Workspace {
            root: spelled_root.canonicalize_utf8().unwrap_or_else(|_| spelled_root.clone()),
            spelled_root,
            encoding: encoding.unwrap_or(Encoding::Utf16),
            takes_versioned_edits: edits["documentChanges"] == true,
            takes_file_operations: ["create", "rename"]
                .iter()
                .all(|name| operations.iter().any(|it| it == name)),
            open: BTreeMap::new(),
        }
    }

    /// The path from the root. `None` for what is no file, or lies outside.
    pub(crate) fn path(&self, uri: &Uri) -> Option<String> {
        let file = file_path(uri.as_ref())?;
        let top = file.ancestors().find(|it| *it == self.spelled_root).or_else(|| {
            file.ancestors().find(|it| it.canonicalize_utf8().is_ok_and(|it| it == self.root))
        })?;
        path::normalize(file.strip_prefix(top).ok()?.as_str()).ok()
    }

    pub(crate) fn uri(&self, path: &str) -> Uri {
        self.open
            .get(path)
            .map_or_else(|| file_uri(&self.spelled_root.join(path)), |it| it.uri.clone())
    }

    /// Records a version of an open file, and gives the text as the editor would save it. Without
    /// its byte order mark, a governed file would turn suspect just by being opened.
    pub(crate) fn edit(&mut self, path: &str, uri: Uri, version: i32, text: String) -> String {
        let hides_mark = match self.open.get(path) {
            Some(document) => document.hides_mark,
            None => !text.starts_with(BYTE_ORDER_MARK) && has_mark(&self.root.join(path)),
        };
        let counts_mark = text.starts_with(BYTE_ORDER_MARK);
        self.open.insert(path.to_owned(), Document { uri, version, counts_mark, hides_mark });
        if hides_mark && !counts_mark { format!("{BYTE_ORDER_MARK}{text}") } else { text }
    }
}

fn has_mark(file: &Utf8Path) -> bool {
    file.is_file() && std::fs::read(file).is_ok_and(|it| it.starts_with(BYTE_ORDER_MARK.as_bytes()))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A path as a URI or a link has to spell it.
pub(crate) fn encode(path: &str) -> String {
    utf8_percent_encode(path, RESERVED).to_string()
}

fn file_path(uri: &str) -> Option<Utf8PathBuf> {
    // RFC 8089 lets the empty host be left out, or be written as `localhost`.
    let path =
        ["file://localhost", "file://", "file:"].iter().find_map(|it| uri.strip_prefix(it))?;
    let path = percent_decode_str(path).decode_utf8().ok()?;
    // On Windows the slash stands before a drive letter.
    let path = if cfg!(windows) { path.strip_prefix('/')? } else { &path };
    Some(Utf8PathBuf::from(path)).filter(|it| it.is_absolute())
}

fn file_uri(file: &Utf8Path) -> Uri {
    let path = file.as_str().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", encode(path.trim_start_matches('/'))).into()
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    fn a_local_file_is_known_by_every_form_of_its_uri() {
        for uri in ["file:///a%20b", "file:/a%20b", "file://localhost/a%20b"] {
            assert_eq!(super::file_path(uri), Some("/a b".into()), "{uri}");
        }
        assert_eq!(super::file_path("file://elsewhere/a"), None);
    }
}
