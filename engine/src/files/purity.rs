//! Knows when a stored value is being computed, and in debug builds holds it to its key.

use std::cell::Cell;

/// What a key holds besides the file's bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reads {
    pub(crate) path: bool,
    pub(crate) taxonomy: bool,
}

thread_local! {
    /// The key of the stored value that this thread is computing.
    static KEY: Cell<Option<Reads>> = const { Cell::new(None) };
}

pub(crate) fn within_key<T>(reads: Reads, compute: impl FnOnce() -> T) -> T {
    /// Salsa cancels a query by unwinding.
    struct Restore(Option<Reads>);

    impl Drop for Restore {
        fn drop(&mut self) {
            KEY.set(self.0);
        }
    }

    assert_in_key(reads);
    let _outer = Restore(KEY.replace(Some(reads)));
    compute()
}

pub(crate) fn is_in_query() -> bool {
    salsa::with_attached_database(|_| ()).is_some()
}

pub(super) fn is_within_key() -> bool {
    KEY.get().is_some()
}

#[track_caller]
pub(crate) fn assert_in_key(reads: Reads) {
    debug_assert!(
        KEY.get().is_none_or(|key| key.path >= reads.path && key.taxonomy >= reads.taxonomy),
        "a stored value reads what its key lacks"
    );
}

/// For what no key can hold: another file, a folder, or the declaration.
#[track_caller]
pub(crate) fn assert_no_key() {
    debug_assert!(KEY.get().is_none(), "a stored value reads what no key can hold");
}
