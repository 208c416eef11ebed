//! The one way to read a settings file, so that all of them follow the same rules.
//!
//! - An absent file is `None`. Anything else at its path has to be a mapping in UTF-8 YAML, with or
//!   without a byte order mark. An empty file is an empty mapping.
//! - `version` may be left out, and is then 1. Any other version is refused before a key is read.
//! - An unknown key is refused with the nearest known one, by `deny_unknown_fields`. `probe.yml`
//!   and `embedding.yml` do without it, because their formats allow any key.
//! - Every error names the file.

use camino::Utf8Path;

use crate::files::{Unreadable, entry_kind};
use crate::yaml::{self, Node};
use crate::{Database, Db, Fault, Source};

const VERSION: u32 = 1;

/// Reads the file at `path` through the database. `read` gets its keys, without `version`.
pub fn load<T>(
    db: &dyn Db,
    path: &str,
    read: impl FnOnce(&Node) -> Result<T, Fault>,
) -> Result<Option<T>, Fault> {
    if entry_kind(db, path).is_none() {
        return Ok(None);
    }
    let text = Source::at(db, path).text(db).map_err(Unreadable::fault);
    text.and_then(|it| parse(it, read)).map(Some).map_err(|it| it.in_file(path))
}

/// As [`load`], for a verb that runs without a database.
pub fn load_from_disk<T>(
    root: &Utf8Path,
    path: &str,
    read: impl FnOnce(&Node) -> Result<T, Fault>,
) -> Result<Option<T>, Fault> {
    load(&Database::of_folder(root)?, path, read)
}

/// As [`load`], for a text that is not in a file.
pub fn parse<T>(text: &str, read: impl FnOnce(&Node) -> Result<T, Fault>) -> Result<T, Fault> {
    let mut tree = yaml::parse(text)?;
    if let Some(version) = tree.get("version")
        && version.deserialize::<u32>()? != VERSION
    {
        return Err(Fault::unknown_version(VERSION).at(version.span));
    }
    if let Some(members) = tree.members_mut() {
        members.retain(|it| it.key != "version");
    } else if !tree.is_null() {
        let message = format!("expected a mapping, but this is {}", tree.describe());
        return Err(Fault::new(message, "write each setting as `key: value`").at(tree.span));
    }
    read(&tree)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Example {
        width: u32,
    }

    fn width(bytes: Option<&[u8]>) -> Result<Option<u32>, String> {
        let folder = tempfile::tempdir().unwrap();
        let root = Utf8Path::from_path(folder.path()).unwrap();
        bytes.inspect(|it| std::fs::write(root.join("a.yml"), it).unwrap());
        let example = load_from_disk(root, "a.yml", Node::deserialize::<Example>);
        example.map(|it| it.map(|it| it.width)).map_err(|it| it.to_string())
    }

    #[test]
    fn the_file_its_version_and_a_byte_order_mark_are_optional() {
        assert_eq!(width(None), Ok(None));
        assert_eq!(width(Some(b"# Nothing yet.\n")), Ok(Some(0)));
        assert_eq!(width(Some(b"width: 2")), Ok(Some(2)));
        assert_eq!(width(Some(b"\xef\xbb\xbfversion: 1\r\nwidth: 2\r\n")), Ok(Some(2)));
    }

    #[test]
    fn a_fault_names_the_file_and_the_cause() {
        for (bytes, says) in [
            (&b"widht: 2"[..], "a.yml:1:1: unknown key `widht`; did you mean `width`?"),
            (b"height: 2\nversion: 2", "a.yml:2:10: this build reads only version 1"),
            (b"- width", "expected a mapping, but this is a list"),
            (b"\xff", "a.yml:1:1: the file is not valid UTF-8"),
        ] {
            let fault = width(Some(bytes)).unwrap_err();
            assert!(fault.contains(says), "{fault}");
        }
    }
}
