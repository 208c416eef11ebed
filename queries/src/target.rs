//! Finds the file that an operand names, or says why it names none.

use headwater_engine::corpus::exclusion;
use headwater_engine::files::{EntryKind, entry_kind, is_ignored, nearest_path};
use headwater_engine::graph::{holders, node};
use headwater_engine::path::{self, Outside};
use headwater_engine::{Db, Fault};

use crate::governance::{governing, in_scope};
use crate::meant;
use crate::wording::offer;

/// Hooks search standard error for these words, to stop a document being written by hand.
const FREE_PATH: &str = "is a path of this corpus, with no document written there yet";
const NAME_A_DOCUMENT: &str = "name a document by its identifier, or by its path from the root";

pub(crate) enum Located {
    /// A regular file under the corpus root.
    Corpus(String),
    /// Any other file or folder, or a free path that an edge or a scope matches.
    Code(String),
}

/// An operand that was typed in a subfolder, as it would be typed in the root. Where both readings
/// exist the root's holds, so that a path from a report means the same everywhere.
pub fn typed_in(db: &dyn Db, folder: &str, written: &str) -> String {
    let written = written.trim();
    if folder.is_empty() || written.is_empty() || path::normalize(written) == Err(Outside::Absolute)
    {
        return written.to_owned();
    }
    let here = path::join(folder, written);
    let is_explicit = matches!(written.split(['/', '\\']).next(), Some("." | ".."));
    // The file itself is better evidence than the folder that it would be written in.
    let evidence = |reading: &str| {
        let path = path::normalize(reading).unwrap_or_default();
        let exists = |it: &str| !it.is_empty() && entry_kind(db, it).is_some();
        (exists(&path), exists(path::parent(&path)) && written.contains(['/', '\\']))
    };
    let (from_here, from_root) = (evidence(&here), evidence(written));
    let is_only_here = !from_root.0 && from_here > from_root;
    if is_explicit || (is_only_here && node(db, written).is_none()) {
        here
    } else {
        written.to_owned()
    }
}

/// A path that is absolute or leaves the root, as it is spelled and with symbolic links followed.
/// A repository in memory has no links, and must tell nothing of those on disk.
pub(crate) fn readings(db: &dyn Db, written: &str) -> [Option<String>; 2] {
    if !db.tree().is_empty() {
        return db.tree().locate(written);
    }
    let full = db.root().join(written);
    [full.strip_prefix(db.root()).ok().map(|it| it.to_string()), None]
}

/// No query may call this, because an absolute path is resolved on disk.
pub(crate) fn locate(db: &dyn Db, written: &str) -> Result<Located, Fault> {
    let written = written.trim();
    if let Some(page) = node(db, written) {
        return Ok(Located::Corpus(page.path(db).to_owned()));
    }
    let path = from_root(db, written)?;
    let kind = entry_kind(db, &path);
    if kind.is_none() && !written.contains(['/', '\\']) && !path::is_markdown(written) {
        // A scope such as `**` matches any word, and a mistyped identifier has no extension.
        if !written.contains('.') || in_scope(db, &path).is_none() {
            let otherwise = offer(nearest_path(db, &path), NAME_A_DOCUMENT);
            return Err(unknown_identifier(db, written, &otherwise));
        }
    }

    let by_name = || meant::namesake(db, &path).filter(|_| !written.contains(['/', '\\']));
    let refuse = |what: &str, remedy: &str| {
        let nearest = nearest_path(db, &path).or_else(by_name).filter(|_| kind.is_none());
        Err(Fault::new(format!("`{path}` {what}"), offer(nearest, remedy)))
    };
    let root = &db.consumer().root;
    // A corpus at the root of the repository shares its folders with the code.
    let may_be_page = !root.is_empty() || path::is_markdown(&path);
    let in_corpus = may_be_page && (path::is_under(&path, root) || path == *root);
    let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
    let mut folders = folders.filter(|it| !in_corpus || it.len() > root.len());
    if let Some(link) = folders.find(|it| entry_kind(db, it) == Some(EntryKind::LinkToFolder)) {
        let what = format!("lies behind the symbolic link `{link}`");
        return refuse(&what, "name the file by its real path");
    }
    match (kind, exclusion(db.consumer(), &path)) {
        (Some(EntryKind::File), _) if in_corpus && is_ignored(db, &path, false) => {
            refuse("is ignored by git, and so no document", "commit it with `git add --force`")
        }
        (Some(EntryKind::File), _) if in_corpus => Ok(Located::Corpus(path)),
        (Some(EntryKind::Folder), _) if in_corpus => refuse("is a folder", NAME_A_DOCUMENT),
        (Some(EntryKind::File | EntryKind::Folder), _) => Ok(Located::Code(path)),
        (Some(EntryKind::Special), _) => refuse("is no regular file", NAME_A_DOCUMENT),
        (Some(_), _) => refuse("is a symbolic link", "name the file that it leads to"),
        (None, _) if !in_corpus => {
            if governing(db, &path).next().is_some() || in_scope(db, &path).is_some() {
                return Ok(Located::Code(path));
            }
            let what = match &**root {
                "" => "does not exist".to_owned(),
                _ => format!("does not exist, and is outside the corpus root `{root}`"),
            };
            refuse(&what, "name a path that exists, or that a governing glob or a scope matches")
        }
        (None, Some(it)) => {
            refuse(&format!("does not exist, and `{}` excludes it", it.path), NAME_A_DOCUMENT)
        }
        (None, None) => refuse(FREE_PATH, NAME_A_DOCUMENT),
    }
}

/// The path of the regular file under the corpus root that an operand names.
pub(crate) fn in_corpus(db: &dyn Db, written: &str) -> Result<String, Fault> {
    let path = match locate(db, written)? {
        Located::Corpus(path) => return Ok(path),
        Located::Code(path) => path,
    };
    let what = match entry_kind(db, &path) {
        Some(EntryKind::Folder) => "a folder".to_owned(),
        _ if db.consumer().root.is_empty() => "no Markdown file".to_owned(),
        _ => format!("outside the corpus root `{}`", db.consumer().root),
    };
    Err(Fault::new(format!("`{path}` is {what}"), "`headwater explain` says what governs it"))
}

/// Like [`path::normalize`], but a path may be absolute, or leave the repository and come back.
pub(crate) fn normalize(db: &dyn Db, written: &str) -> Result<String, Outside> {
    path::normalize(written).or_else(|why| {
        let [spelled, _] = readings(db, written);
        spelled.map_or(Err(why), |it| path::normalize(&it))
    })
}

pub(crate) fn from_root(db: &dyn Db, written: &str) -> Result<String, Fault> {
    normalize(db, written).map_err(|why| {
        let message = match why {
            Outside::Empty => format!("`{written}` {why}"),
            Outside::Absolute | Outside::Climbs => format!("`{written}` is outside the repository"),
        };
        Fault::new(message, NAME_A_DOCUMENT)
    })
}

pub(crate) fn unknown_identifier(db: &dyn Db, id: &str, otherwise: &str) -> Fault {
    if let Some(holder) = holders(db, id).first().map(|it| it.path(db)) {
        let message = format!("`{id}` is held by `{holder}`, which has no kind");
        return Fault::new(message, "explain that path to see why");
    }
    if let Some((message, remedy)) = meant::broken_holder(db, id) {
        return Fault::new(message, remedy);
    }
    let remedy = offer(meant::identifier(db, id), otherwise);
    Fault::new(format!("no document has the identifier `{id}`"), remedy)
}
