//! What the editor has told us: what it can do, where the repository is and which files are open.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use camino::{Utf8Path, Utf8PathBuf};
use gen_lsp_types::Uri;
use headwater_engine::{BYTE_ORDER_MARK, find_root, path};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use crate::Root;
use crate::base::Base;
use crate::offer::Offer;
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
    pub(crate) creates_files: bool,
    pub(crate) renames_files: bool,
    pub(crate) refreshes_lenses: bool,
    pub(crate) offer: Arc<Mutex<Option<Arc<Offer>>>>,
    pub(crate) base: Arc<Base>,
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
            creates_files: operations.iter().any(|it| it == "create"),
            renames_files: operations.iter().any(|it| it == "rename"),
            refreshes_lenses: capabilities["workspace"]["codeLens"]["refreshSupport"] == true,
            offer: Arc::default(),
            base: Arc::default(),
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

    /// Records a version of an open file, and gives the text as the editor would save it, or `None`
    /// if the disk knows the bytes better. Else a governed file would turn suspect by being opened.
    pub(crate) fn edit(
        &mut self,
        path: &str,
        uri: Uri,
        version: i32,
        text: String,
    ) -> Option<String> {
        let file = self.root.join(path);
        let saved = file.is_file().then(|| std::fs::read(file).ok()).flatten();
        let counts_mark = text.starts_with(BYTE_ORDER_MARK);
        let has_mark = saved.as_ref().is_some_and(|it| it.starts_with(BYTE_ORDER_MARK.as_bytes()));
        let hides_mark = self.open.get(path).map_or(!counts_mark && has_mark, |it| it.hides_mark);
        self.open.insert(path.to_owned(), Document { uri, version, counts_mark, hides_mark });
        let text =
            if hides_mark && !counts_mark { format!("{BYTE_ORDER_MARK}{text}") } else { text };
        (!saved.is_some_and(|it| is_rendering_of(&it, &text))).then_some(text)
    }
}

/// Whether the editor has decoded the file from another encoding, or only ended its last line.
fn is_rendering_of(saved: &[u8], text: &str) -> bool {
    let Ok(saved) = str::from_utf8(saved) else { return true };
    !saved.ends_with('\n') && matches!(text.strip_prefix(saved), Some("\n" | "\r\n"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A path as a URI or a link has to spell it.
pub(crate) fn encode(path: &str) -> String {
    utf8_percent_encode(path, RESERVED).to_string()
}

fn file_path(uri: &str) -> Option<Utf8PathBuf> {
    spelled_path(uri, cfg!(windows)).map(Utf8PathBuf::from).filter(|it| it.is_absolute())
}

fn spelled_path(uri: &str, is_windows: bool) -> Option<String> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", &*rest),
    };
    // RFC 8089 lets the empty host be left out, or be written as `localhost`.
    match (matches!(host, "" | "localhost"), is_windows) {
        (true, false) => Some(path.to_owned()),
        // The slash stands before a drive letter.
        (true, true) => path.strip_prefix('/').map(str::to_owned),
        // A host is the server of a share.
        (false, _) => is_windows.then(|| format!("//{host}{path}")),
    }
}

fn file_uri(file: &Utf8Path) -> Uri {
    let path = file.as_str().replace(std::path::MAIN_SEPARATOR, "/");
    let is_share = cfg!(windows) && path.starts_with("//") && !path.starts_with("//?/");
    let start = if is_share { "file://" } else { "file:///" };
    format!("{start}{}", encode(path.trim_start_matches('/'))).into()
}

#[cfg(test)]
mod tests {
    use super::spelled_path;

    #[test]
    fn a_local_file_is_known_by_every_form_of_its_uri() {
        for uri in ["file:///a%20b", "file:/a%20b", "file://localhost/a%20b"] {
            assert_eq!(spelled_path(uri, false).unwrap(), "/a b", "{uri}");
        }
        assert_eq!(spelled_path("file://elsewhere/a", false), None);
    }

    #[test]
    fn windows_has_drives_and_shares() {
        assert_eq!(spelled_path("file:///c%3A/a", true).unwrap(), "c:/a");
        assert_eq!(spelled_path("file://wsl.localhost/a/b", true).unwrap(), "//wsl.localhost/a/b");
    }
}
