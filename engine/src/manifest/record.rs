//! Writes a manifest from what git knows.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use camino::Utf8Path;

use super::{HEADER, prefix_in_checkout};
use crate::{Fault, git, path, write};

/// Compares the working tree with a revision, and writes `manifest` and `prior/` into `out`.
///
/// `verified` lists documents from the root, each alone or with the target of one edge.
pub fn record(
    root: &Utf8Path,
    base: &str,
    out: &Utf8Path,
    verified: &[(&str, Option<&str>)],
) -> Result<(), Fault> {
    let top = git::text(root, &["rev-parse", "--show-toplevel"])?;
    let top = Utf8Path::new(&top);
    let tree =
        git::text(top, &["rev-parse", "--verify", "--end-of-options", &format!("{base}^{{tree}}")])
            .map_err(|_| {
                Fault::new(
                    format!("git knows no revision `{base}`"),
                    "name a commit that this clone has fetched",
                )
            })?;
    let changed = changed_files(top, &tree)?;

    ensure_ours(out)?;
    let cannot_write = Fault::cannot("write into", out);
    fs::create_dir_all(out.join("prior")).map_err(cannot_write)?;
    // Absolute, so that the manifest reads the same from any folder.
    let priors = out.join("prior").canonicalize_utf8().map_err(cannot_write)?;
    let (paths, ids): (Vec<_>, Vec<_>) =
        changed.iter().filter_map(|(path, id)| Some((path, id.as_deref()?))).unzip();
    let files: Vec<_> = (1..=paths.len()).map(|number| priors.join(number.to_string())).collect();

    let mut text = format!("{HEADER}\n");
    for (path, file) in paths.into_iter().zip(&files) {
        text += &line(&["prior", path, file.as_str()])?;
    }
    for (path, _) in changed.iter().filter(|(_, id)| id.is_none()) {
        text += &line(&["added", path])?;
    }
    text += &verified_lines(&prefix_in_checkout(root), verified)?;

    // No manifest reads while the files are replaced, so an interruption cannot pair old with new.
    let write_manifest = |text: &str| write::atomically(&out.join("manifest"), text.as_bytes());
    write_manifest(&format!("{HEADER}\nunfinished\n")).map_err(cannot_write)?;
    for (file, bytes) in files.iter().zip(git::blobs(top, &ids)?) {
        fs::write(file, bytes).map_err(cannot_write)?;
    }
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

/// Each changed path, with the blob that it had if it is not new. A rename has only its new path.
fn changed_files(top: &Utf8Path, tree: &str) -> Result<BTreeMap<String, Option<String>>, Fault> {
    const SUBMODULE: &str = ":160000";
    let untracked = git::text(top, &["ls-files", "--others", "--exclude-standard", "-z"])?;
    let mut changed: BTreeMap<_, _> =
        untracked.split_terminator('\0').map(|it| (it.to_owned(), None)).collect();
    let diff =
        git::text(top, &["diff", "--raw", "-z", "--find-renames", "--no-abbrev", tree, "--"])?;
    let mut fields = diff.split_terminator('\0');
    while let (Some(summary), Some(first)) = (fields.next(), fields.next()) {
        let [mode, _, blob, _, status] = summary.split(' ').collect::<Vec<_>>()[..] else {
            continue;
        };
        let path = if status.starts_with('R') { fields.next().unwrap_or(first) } else { first };
        if mode != SUBMODULE {
            changed.insert(path.to_owned(), blob.contains(|c| c != '0').then(|| blob.to_owned()));
        }
    }
    Ok(changed)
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
