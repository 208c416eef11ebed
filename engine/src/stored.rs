//! Facts about one file that outlive the process, keyed by content.

use std::any::type_name;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::files::{Reads, is_in_query, within_key};
use crate::path::{is_markdown, is_mdx};
use crate::snapshot::{Address, Storable, hash_of};
use crate::tree::Use;
use crate::{Db, Source};

/// All that a stored value depends on: a file's bytes, and what the other methods add.
///
/// Every tree that has these bytes finds the value. In a debug build, a computation that reads the
/// taxonomy without having it in its key panics, and so does one that asks for another file.
#[must_use]
pub struct Key<'db> {
    db: &'db dyn Db,
    file: Source,
    reads: Reads,
    /// A hash of the path and of any other text.
    variant: u64,
    taxonomy: u64,
    is_recorded: bool,
}

impl<'db> Key<'db> {
    pub fn bytes(db: &'db dyn Db, file: Source) -> Key<'db> {
        // The same bytes mean something else as MDX.
        let variant = is_mdx(file.path(db)).into();
        Key { db, file, reads: Reads::default(), variant, taxonomy: 0, is_recorded: true }
    }

    pub fn and_path(self) -> Key<'db> {
        let path = self.file.path(self.db);
        Key { reads: Reads { path: true, ..self.reads }, ..self.and_text(path) }
    }

    pub fn and_taxonomy(self) -> Key<'db> {
        let reads = Reads { taxonomy: true, ..self.reads };
        let taxonomy = xxh3_64_with_seed(&self.db.lock().digest.0, self.db.infers().into());
        Key { reads, taxonomy, ..self }
    }

    /// For an argument of the query, such as the name of a regime.
    pub fn and_text(self, text: &str) -> Key<'db> {
        Key { variant: xxh3_64_with_seed(text.as_bytes(), self.variant), ..self }
    }

    /// For a whole parse, which nearly any edit changes. It is not recorded as a use of the file,
    /// so its query has to call [`Source::use_whole`] for whoever asks.
    pub(crate) fn unrecorded(self) -> Key<'db> {
        Key { is_recorded: false, ..self }
    }

    /// The value from the snapshot, or else computed and kept for it. The closure's type names the
    /// kind of value, so a function may have only one such call.
    pub fn get_or_compute<T: Storable, F: FnOnce() -> T>(self, compute: F) -> T {
        let Key { db, file, reads, variant, taxonomy, is_recorded } = self;
        let (content, path, table) = (file.content(db), file.path(db), type_name::<F>());
        let is_recorded =
            is_recorded && db.files().keeps_answers() && is_markdown(path) && is_in_query();
        let place = db.files().snapshot().zip(content.hashes).map(|(snapshot, hashes)| {
            (snapshot, Address::of_content(path, hashes.exact, table, variant, taxonomy))
        });
        let (value, hash) = match place.and_then(|(it, address)| it.get_with_hash(address)) {
            Some((value, hash)) => (value, Some(hash)),
            None => {
                let value = within_key(reads, compute);
                let hash = match place.filter(|_| file.is_as_hashed(db)) {
                    Some((snapshot, address)) => snapshot.put(address, &value),
                    None => is_recorded.then(|| hash_of(&value)).flatten(),
                };
                (value, hash)
            }
        };
        if is_recorded {
            let kind = xxh3_64_with_seed(table.as_bytes(), variant) as u32;
            match hash {
                Some(value) => content.uses.add(Use { kind, value }),
                None => content.uses.add_whole(),
            }
        }
        value
    }
}
