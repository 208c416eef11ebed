//! Writes a manifest from what git knows.

use std::collections::BTreeSet;
use std::fs;

use camino::Utf8Path;

use super::HEADER;
use crate::changes::{Difference, all_changes, find_renames};
use crate::files::{EntryKind, entry_kind};
use crate::{Database, Db, Fault, Source, Tree, git, path, write};

/// Compares the working tree with a revision, and writes `manifest` and `prior/` into `out`.
///
/// `verified` lists documents from the root, each alone or with the target of one edge.
pub fn record(
    root: &Utf8Path,
    base: &str,
    out: &Utf8Path,
    verified: &[(&str, Option<&str>)],
) -> Result<(), Fault> {
    // A manifest's paths start at the top of the checkout.
    let prefix = git::prefix(root)?;
    let top = git::top(root).unwrap_or_else(|| root.to_owned());
    let (before, after) =
        (Database::of_files(Tree::revision(&top, base)?), Database::of_folder(&top)?);
    let mut changed = all_changes(&before, &after)?;
    changed.retain(|path, _| {
        [&before, &after]
            .iter()
            .any(|db| entry_kind(*db, path).is_some_and(|it| it != EntryKind::Folder))
    });
    find_renames(&before, &after, &mut changed);

    ensure_ours(out)?;
    let cannot_write = Fault::cannot("write into", out);
    fs::create_dir_all(out.join("prior")).map_err(cannot_write)?;
    // Absolute, so that the manifest reads the same from any folder.
    let priors = out.join("prior").canonicalize_utf8().map_err(cannot_write)?;
    let (paths, earlier_paths): (Vec<_>, Vec<_>) =
        changed.iter().filter_map(|(path, it)| Some((path, it.earlier_path(path)?))).unzip();
    let files: Vec<_> = (1..=paths.len()).map(|number| priors.join(number.to_string())).collect();

    let mut text = format!("{HEADER}\n");
    for (path, file) in paths.into_iter().zip(&files) {
        text += &line(&["prior", path, file.as_str()])?;
    }
    for (path, _) in changed.iter().filter(|(_, it)| **it == Difference::Added) {
        text += &line(&["added", path])?;
    }
    text += &verified_lines(prefix.trim_end_matches('/'), verified)?;

    // No manifest reads while the files are replaced, so an interruption cannot pair old with new.
    let write_manifest = |text: &str| write::atomically(&out.join("manifest"), text.as_bytes());
    write_manifest(&format!("{HEADER}\nunfinished\n")).map_err(cannot_write)?;
    for (file, path) in files.iter().zip(earlier_paths) {
        let bytes = Source::at(&before, path).bytes(&before).unwrap_or_default();
        fs::write(file, bytes).map_err(cannot_write)?;
    }
    <dyn Db>::ensure_readable(&before)?;
    write_manifest(&text).map_err(cannot_write)
}

/// Refuses to overwrite anything but the output of an earlier run.
fn ensure_ours(out: &Utf8Path) -> Result<(), Fault> {
    let (manifest, priors) = (out.join("manifest"), out.join("prior"));
    let foreign = match fs::read(&manifest) {
        Ok(bytes) if bytes.starts_with(HEADER.as_bytes()) => return Ok(()),
        Ok(_) => manifest,
        Err(_) if fs::read_dir(&priors).is_ok_and(|mut it| it.next().is_some()) => priors,
        Err(_) => return Ok(()),
    };
    let message = format!("{foreign} is there already, and `headwater change` did not write it");
    Err(Fault::new(message, "name an empty or new folder"))
}

fn verified_lines(prefix: &str, verified: &[(&str, Option<&str>)]) -> Result<String, Fault> {
    let mut lines = BTreeSet::new();
    for &(written, target) in verified {
        let page = path::normalize(written).map_err(|why| {
            Fault::new(format!("`{written}` {why}"), "write the path from the repository root")
        })?;
        let page = path::join(prefix, &page);
        if !lines.insert(line(&[&["verified", &page], target.as_slice()].concat())?) {
            return Err(Fault::new(
                format!("`{written}` is given as verified twice"),
                "give it once",
            ));
        }
    }
    Ok(lines.into_iter().collect())
}

fn line(fields: &[&str]) -> Result<String, Fault> {
    match fields.iter().find(|it| it.is_empty() || it.contains(['\t', '\r', '\n'])) {
        Some(field) => Err(Fault::new(
            format!("a manifest cannot list {field:?}"),
            "use a name that is not empty and has no tab or line end",
        )),
        None => Ok(fields.join("\t") + "\n"),
    }
}
