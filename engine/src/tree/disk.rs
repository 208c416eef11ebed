//! Folders and files on disk.

use std::fs::{self, File};
use std::io::{self, ErrorKind};

use camino::Utf8Path;

use super::content::{Content, Hashes, MAX_TEXT_BYTES, Unreadable};
use super::listing::{EntryKind, Listing};
use super::stat::{Stat, has_reliable_folder_times};
use crate::path;
use crate::snapshot::{Address, Snapshot};

/// Lists a folder, unless its metadata is as it was for the snapshot.
pub(super) fn list_unless_known(
    root: &Utf8Path,
    folder: &str,
    cache: Option<&Snapshot>,
) -> Listing {
    let full = root.join(folder);
    let Some((cache, stat)) = cache.and_then(|it| Some((it, Stat::of_folder(&full)?))) else {
        return list(root, &full);
    };
    let address = Address::of_listing(folder, stat.stamp);
    if let Some((entries, is_checkout)) = cache.get(address) {
        return Listing { entries, is_checkout, ..Listing::default() };
    }
    let (is_settled, listing) = (stat.has_settled(), list(root, &full));
    // What a link leads to can change, and leave the folder as it is.
    let is_plain = |it: &(_, _)| matches!(it.1, EntryKind::File | EntryKind::Folder);
    let is_whole = listing.error.is_none() && listing.entries.iter().all(is_plain);
    if is_settled && is_whole && has_reliable_folder_times(&full) {
        cache.put(address, &(listing.entries.clone(), listing.is_checkout));
    }
    listing
}

pub(super) fn list(root: &Utf8Path, folder: &Utf8Path) -> Listing {
    let mut listing = Listing::default();
    let items = match fs::read_dir(folder) {
        Ok(items) => items,
        Err(error) if folder != root && is_absent(&error) => return listing,
        Err(error) => return Listing { error: Some(error.to_string()), ..listing },
    };
    for item in items {
        let (file_type, item) = match item.and_then(|it| Ok((it.file_type()?, it))) {
            Ok(entry) => entry,
            Err(error) if is_absent(&error) => continue,
            Err(error) => return Listing { error: Some(error.to_string()), ..Listing::default() },
        };
        match item.file_name().into_string() {
            Ok(name) if name == ".git" => listing.is_checkout = true,
            Ok(name) => {
                if file_type.is_symlink() {
                    let target = real_path(root, &folder.join(&name));
                    listing.link_targets.extend(target.map(|it| (name.as_str().into(), it)));
                }
                listing.entries.push((name.into(), classify(file_type, || item.path())));
            }
            Err(name) => listing.entries.push((name.to_string_lossy().into(), EntryKind::Special)),
        }
    }
    listing.entries.sort_unstable();
    listing.link_targets.sort_unstable();
    listing
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

pub(super) fn kind(full: &Utf8Path) -> Option<EntryKind> {
    Some(classify(full.symlink_metadata().ok()?.file_type(), || full.into()))
}

/// The kind of a symbolic link that leads here.
pub(super) fn kind_of_link_to(target: &std::path::Path) -> EntryKind {
    match fs::metadata(target) {
        Ok(target) if target.is_file() => EntryKind::LinkToFile,
        Ok(target) if target.is_dir() => EntryKind::LinkToFolder,
        Ok(_) => EntryKind::Special,
        Err(_) => EntryKind::DanglingLink,
    }
}

fn classify(file_type: fs::FileType, path: impl FnOnce() -> std::path::PathBuf) -> EntryKind {
    if file_type.is_file() {
        EntryKind::File
    } else if file_type.is_dir() {
        EntryKind::Folder
    } else if file_type.is_symlink() {
        kind_of_link_to(&path())
    } else {
        EntryKind::Special
    }
}

/// The path from the root with no symbolic link in it, if it exists and lies below the root.
fn real_path(root: &Utf8Path, full: &Utf8Path) -> Option<String> {
    let (root, real) = (root.canonicalize_utf8().ok()?, full.canonicalize_utf8().ok()?);
    Some(real.strip_prefix(root).ok()?.iter().collect::<Vec<_>>().join("/"))
}

/// Hashes a file, unless its metadata is as it was for the `known` content or for the snapshot.
pub(super) fn observe(
    root: &Utf8Path,
    path: &str,
    stat: Result<Stat, Unreadable>,
    snapshot: Option<&Snapshot>,
    known: Option<&Content>,
) -> Content {
    let stat @ Stat { size, stamp, .. } = match stat {
        Ok(stat) => stat,
        Err(reason) => return Content::unreadable(reason),
    };
    if size > MAX_TEXT_BYTES && path::is_markdown(path) {
        return Content::too_large(stamp);
    }
    let address = Address::of_metadata(path, stamp);
    let trusted = known.and_then(|it| it.hashes_under(stamp));
    if let Some(hashes) = trusted.or_else(|| snapshot?.get(address)) {
        return Content::unread(hashes, stamp);
    }
    let is_settled = stat.has_settled();
    let content = read(&root.join(path), size, path::is_markdown(path));
    if let Some(hashes) = content.hashes.filter(|_| is_settled) {
        content.set_stamp(stamp);
        snapshot.and_then(|it| it.put(address, &hashes));
    }
    content
}

pub(super) fn with_text(full: &Utf8Path) -> Content {
    match Stat::of(full) {
        Ok(Stat { size: size @ 0..=MAX_TEXT_BYTES, .. }) => read(full, size, true),
        Ok(stat) => Content::too_large(stat.stamp),
        Err(reason) => Content::unreadable(reason),
    }
}

/// Reads a file of any size as a stream.
pub(super) fn hashes(full: &Utf8Path) -> Option<Hashes> {
    read(full, Stat::of(full).ok()?.size, false).hashes
}

pub(super) fn bytes(full: &Utf8Path) -> Result<Vec<u8>, Unreadable> {
    match Stat::of(full)?.size {
        0..=MAX_TEXT_BYTES => fs::read(full).map_err(failed),
        _ => Err(Unreadable::TooLarge),
    }
}

fn read(full: &Utf8Path, size: u64, keeps_text: bool) -> Content {
    let content = File::open(full).and_then(|file| Content::read(file, size, keeps_text));
    content.unwrap_or_else(|error| Content::unreadable(failed(error)))
}

fn failed(error: io::Error) -> Unreadable {
    Unreadable::Io(error.to_string())
}
