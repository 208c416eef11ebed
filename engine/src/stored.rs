//! Facts about one file that outlive the process, keyed by content.

use std::any::type_name;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::files::{Reads, within_key};
use crate::snapshot::{Address, Storable};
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
}

impl<'db> Key<'db> {
    pub fn bytes(db: &'db dyn Db, file: Source) -> Key<'db> {
        // The same bytes mean something else as MDX.
        let variant = crate::path::is_mdx(file.path(db)).into();
        Key { db, file, reads: Reads::default(), variant, taxonomy: 0 }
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

    /// The value from the snapshot, or else computed and kept for it. The closure's type names the
    /// kind of value, so a function may have only one such call.
    pub fn get_or_compute<T: Storable, F: FnOnce() -> T>(self, compute: F) -> T {
        let Key { db, file, reads, variant, taxonomy } = self;
        let compute = || within_key(reads, compute);
        let (Some(snapshot), Some(content)) = (db.files().snapshot(), file.digest(db)) else {
            return compute();
        };
        let address =
            Address::of_content(file.path(db), content, type_name::<F>(), variant, taxonomy);
        snapshot.get(address).unwrap_or_else(|| {
            let value = compute();
            if file.is_as_hashed(db) {
                snapshot.put(address, &value);
            }
            value
        })
    }
}
