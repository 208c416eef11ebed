//! Where a value lies in the snapshot.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Digest, path};

/// The part of a slot that tells one kind of value from the others.
pub(super) const TABLE_BITS: u64 = 0xff;
const OWNER_SHIFT: u32 = 32;

#[derive(Clone, Copy)]
pub(crate) struct Address {
    /// The owner in the high half and the table in the low byte. A new value replaces the old one
    /// of its slot.
    pub(super) slot: u64,
    /// A hash of all that the value depends on.
    pub(super) version: u64,
    pub(super) part: Part,
}

#[derive(Clone, Copy)]
pub(super) enum Part {
    Documents,
    Code,
    Objects,
    Folders,
}

/// The path or the content that a value is about. A value whose owner is gone can be dropped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Owner(u32);

impl Owner {
    pub(crate) fn of(bytes: impl AsRef<[u8]>) -> Owner {
        Owner::of_slot(xxh3_64(bytes.as_ref()))
    }

    pub(super) fn of_slot(slot: u64) -> Owner {
        Owner((slot >> OWNER_SHIFT) as u32)
    }
}

impl Address {
    /// For the hashes of a file on disk, which hold while its metadata does.
    pub(crate) fn of_metadata(path: &str, stamp: u64) -> Address {
        Address::new(path.as_bytes(), "hashes", 0, stamp, Part::for_file(path))
    }

    /// For the entries of a folder on disk, likewise.
    pub(crate) fn of_listing(folder: &str, stamp: u64) -> Address {
        Address::new(folder.as_bytes(), "listing", 0, stamp, Part::Folders)
    }

    /// For what follows from one of git's objects.
    pub(crate) fn of_object(id: &[u8], table: &str) -> Address {
        Address::new(id, table, 0, 0, Part::Objects)
    }

    /// For what follows from a file's bytes. Values that differ in `variant` lie side by side, and
    /// one that differs in `version` replaces the other. `path` only chooses the part.
    pub(crate) fn of_content(
        path: &str,
        content: Digest,
        table: &str,
        variant: u64,
        version: u64,
    ) -> Address {
        Address::new(&content.0, table, variant, version, Part::for_file(path))
    }

    fn new(owner: &[u8], table: &str, variant: u64, version: u64, part: Part) -> Address {
        let (owner, table) = (xxh3_64(owner), xxh3_64(table.as_bytes()));
        let place = xxh3_64([owner, table, variant].map(u64::to_le_bytes).as_flattened());
        let owner = owner >> OWNER_SHIFT << OWNER_SHIFT;
        let slot = owner | (place >> OWNER_SHIFT & !TABLE_BITS) | (table & TABLE_BITS);
        Address { slot, version: xxh3_64_with_seed(&version.to_le_bytes(), place), part }
    }
}

impl Part {
    fn for_file(path: &str) -> Part {
        if path::is_markdown(path) { Part::Documents } else { Part::Code }
    }
}
