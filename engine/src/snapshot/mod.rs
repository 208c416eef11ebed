//! The snapshot in `.headwater/cache/`, which lets a new process pay only for what changed.
//!
//! It is a memo table and nothing more. Each value is sealed with a checksum over the build, the
//! key and its own bytes, so a stale, foreign or damaged entry is simply a miss, and any mix of
//! files from different writers is valid.

#![expect(clippy::disallowed_methods, reason = "a stored value is sealed against its inputs")]

mod address;
mod kept;
mod segment;
mod table;

use std::{fs, io};

use camino::{Utf8Path, Utf8PathBuf};
use rkyv::api::high::{HighDeserializer, HighSerializer, HighValidator};
use rkyv::bytecheck::CheckBytes;
use rkyv::rancor::Failure;
use rkyv::ser::allocator::ArenaHandle;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use address::Part;
pub(crate) use address::{Address, Owner};
use segment::Segment;

use crate::{Logged, git, write};

/// Where Headwater keeps its own files.
pub const OWN_FOLDER: &str = ".headwater";
pub(crate) const CACHE_PATH: &str = ".headwater/cache";

/// A value that the snapshot can hold: one that derives rkyv's three traits.
pub trait Storable:
    Sized
    + rkyv::Archive<
        Archived: for<'a> CheckBytes<HighValidator<'a, Failure>>
                      + rkyv::Deserialize<Self, HighDeserializer<Failure>>,
    > + for<'a> rkyv::Serialize<HighSerializer<Vec<u8>, ArenaHandle<'a>, Failure>>
{
}

impl<T> Storable for T where
    T: rkyv::Archive<
            Archived: for<'a> CheckBytes<HighValidator<'a, Failure>>
                          + rkyv::Deserialize<T, HighDeserializer<Failure>>,
        > + for<'a> rkyv::Serialize<HighSerializer<Vec<u8>, ArenaHandle<'a>, Failure>>
{
}

/// Changes whenever a file is written or replaced.
pub(crate) fn stamp(file: &Utf8Path) -> Option<(u64, std::time::SystemTime, u64)> {
    let metadata = fs::metadata(file).ok()?;
    Some((metadata.len(), metadata.modified().ok()?, write::identity(file).ok()?))
}

/// How much of the repository a run has looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sweep {
    /// Every file that any answer needs, so entries for other paths may be dropped.
    Whole,
    Partial,
}

pub(crate) struct Snapshot {
    root: Utf8PathBuf,
    folder: Utf8PathBuf,
    build: u64,
    /// By [`Part`], so that a question about documents never maps what a large glob stored.
    segments: [Segment; 4],
}

impl Snapshot {
    /// `None` if this build cannot tell itself from another. A process that stays must not map the
    /// files, since it would crash if somebody cut one short.
    pub(crate) fn open(root: &Utf8Path, may_map: bool) -> Option<Snapshot> {
        // The version number does not move between development builds, but the executable does.
        let executable = fs::metadata(std::env::current_exe().logged()?).logged()?;
        let identity =
            (env!("CARGO_PKG_VERSION"), executable.len(), executable.modified().logged()?);
        // What came with a clone or an archive was sealed for another folder, and so decides nothing.
        let build =
            xxh3_64_with_seed(format!("{identity:?}").as_bytes(), write::identity(root).logged()?);
        let folder = match root.join(OWN_FOLDER).is_dir() {
            true => root.join(CACHE_PATH),
            // With no set-up, nothing is written to the working tree.
            false => git::own_path(root, "headwater-cache").logged()?,
        };
        let segments = ["documents", "code", "objects", "folders"]
            .map(|it| Segment::new(&folder, it, build, may_map));
        Some(Snapshot { root: root.to_owned(), folder, build, segments })
    }

    pub(crate) fn get<T: Storable>(&self, address: Address) -> Option<T> {
        Some(self.get_with_hash(address)?.0)
    }

    /// The value, and its [`hash_of`].
    pub(crate) fn get_with_hash<T: Storable>(&self, address: Address) -> Option<(T, u64)> {
        let candidates = self.segments[address.part as usize].get(address.slot);
        let mut hashed = candidates.map(|it| (it, xxh3_64(it.bytes)));
        let (record, hash) =
            hashed.find(|(it, hash)| it.seal == self.seal(address.version, *hash))?;
        Some((rkyv::from_bytes::<T, Failure>(record.bytes).logged()?, hash))
    }

    /// Returns the value's [`hash_of`].
    pub(crate) fn put<T: Storable>(&self, address: Address, value: &T) -> Option<u64> {
        let bytes = to_bytes(value)?;
        let hash = xxh3_64(&bytes);
        let seal = self.seal(address.version, hash);
        self.segments[address.part as usize].put(address.slot, seal, bytes);
        Some(hash)
    }

    /// Drops what has not been saved yet about contents that are gone.
    pub(crate) fn forget(&self, gone: &FxHashSet<Owner>) {
        for segment in self.segments.iter().filter(|_| !gone.is_empty()) {
            segment.retain_news(|slot| !gone.contains(&Owner::of_slot(slot)));
        }
    }

    /// `known` gives every path and every content that this run has observed.
    pub(crate) fn save(&self, sweep: Sweep, known: impl Fn() -> FxHashSet<Owner>) {
        // Versions of files pile up where no run sees them all, so past this size they go anyway.
        const MOST_UNSWEPT_BYTES: usize = 64 << 20;
        // Parsing one ordinary page again takes less time than writing a table.
        let is_due = |(index, segment): &(usize, &Segment)| match segment.news_size() {
            (0, _) => false,
            (values, bytes) => {
                *index != Part::Documents as usize || values > 12 || bytes > 32 << 10
            }
        };
        let due = Vec::from_iter(self.segments.iter().enumerate().filter(is_due));
        if due.is_empty() {
            return;
        }
        let Some(_lock) = self.try_lock() else { return };
        let known = std::cell::LazyCell::new(known);
        for (index, segment) in due {
            let sweeps = sweep == Sweep::Whole && index != Part::Objects as usize;
            let is_live = |slot, size| {
                !sweeps && size <= MOST_UNSWEPT_BYTES || known.contains(&Owner::of_slot(slot))
            };
            segment.save(is_live).logged();
        }
    }

    /// Never waits: another writer is most likely saving the same values.
    fn try_lock(&self) -> Option<fs::File> {
        self.create_folder().logged()?;
        let path = self.destination("writer").logged()?;
        write::open_to_append(&path).logged().filter(|it| it.try_lock().logged().is_some())
    }

    /// Nothing else is written until git is sure to ignore it.
    fn create_folder(&self) -> io::Result<()> {
        const EVERYTHING: &[u8] = b"*\n";
        let folder = self.destination("")?;
        let ignore_file = folder.join(".gitignore");
        let is_whole = |it: fs::Metadata| it.is_file() && it.len() >= EVERYTHING.len() as u64;
        if ignore_file.symlink_metadata().is_ok_and(is_whole) {
            return Ok(());
        }
        ensure_folder(&folder)?;
        write::into_existing_folder(&ignore_file, EVERYTHING)
    }

    fn destination(&self, name: &str) -> io::Result<Utf8PathBuf> {
        let path = self.folder.strip_prefix(&self.root).unwrap_or(&self.folder).join(name);
        write::destination(&self.root, path.as_str()).map_err(io::Error::other)
    }

    fn seal(&self, version: u64, hash: u64) -> u64 {
        xxh3_64_with_seed(&hash.to_le_bytes(), version ^ self.build)
    }
}

/// It makes no folder above, or a late save would bring back a root that was moved away.
fn ensure_folder(folder: &Utf8Path) -> io::Result<()> {
    fs::create_dir(folder).or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })
}

pub(crate) fn hash_of<T: Storable>(value: &T) -> Option<u64> {
    to_bytes(value).map(|it| xxh3_64(&it))
}

fn to_bytes<T: Storable>(value: &T) -> Option<Vec<u8>> {
    rkyv::api::high::to_bytes_in::<_, Failure>(value, Vec::new()).logged()
}
