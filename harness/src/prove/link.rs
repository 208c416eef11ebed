//! Copies symbolic links so that none leads from the mirror back into the user's tree.

use std::io;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

/// What the mirror's copy of a link points to. A link to a folder above the tree has no copy.
pub(super) fn target(
    top: &Utf8Path,
    mirror: &Utf8Path,
    path: &str,
) -> io::Result<Option<Utf8PathBuf>> {
    let written = top.join(path).read_link_utf8()?;
    let folder = Utf8Path::new(path).parent().unwrap_or("".into());
    let climbs = written.components().take_while(|it| *it == Utf8Component::ParentDir).count();
    let descends = |it| matches!(it, Utf8Component::Normal(_) | Utf8Component::CurDir);
    if climbs <= folder.components().count() && written.components().skip(climbs).all(descends) {
        return Ok(Some(written));
    }
    // The end of the way may not exist yet, and a write would create it.
    let full = top.join(folder).join(written);
    let resolve = |known: &Utf8Path| {
        let rest = full.strip_prefix(known).ok()?;
        Some(known.canonicalize_utf8().ok()?.components().chain(rest.components()).collect())
    };
    let Some(real): Option<Utf8PathBuf> = full.ancestors().find_map(resolve) else {
        return Ok(None);
    };
    Ok(match real.strip_prefix(top) {
        Ok(inside) => Some(mirror.join(inside)),
        Err(_) => (!top.starts_with(&real)).then_some(real),
    })
}

#[cfg(unix)]
pub(super) fn create(target: &Utf8Path, at: &Utf8Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, at)
}

#[cfg(not(unix))]
pub(super) fn create(_: &Utf8Path, _: &Utf8Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
