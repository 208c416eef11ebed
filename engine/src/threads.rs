//! When work is spread over threads.

use std::cell::Cell;
use std::sync::Once;

use rayon::prelude::*;

thread_local! {
    static IS_IN_JOB: Cell<bool> = const { Cell::new(false) };
}

/// Threads pay only for many items. A job never fans out again: while it waited, its thread could
/// take up a query that blocks on the one that it is in the middle of.
pub(crate) fn worth_threads(items: usize) -> bool {
    static POOL: Once = Once::new();
    let is_worth = items >= 128 && !IS_IN_JOB.get();
    if is_worth && std::thread::current().name() == Some("main") {
        // Working beats waiting: it spares a thread, its heap and two wake-ups for each batch.
        POOL.call_once(|| _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global());
    }
    // On one core the main thread is the whole pool, and another thread would wait on it for ever.
    is_worth && rayon::current_num_threads() > 1
}

/// Runs one of many queries that are spread over the pool.
pub(crate) fn as_job<T>(query: impl FnOnce() -> T) -> T {
    IS_IN_JOB.set(true);
    let answer = query();
    IS_IN_JOB.set(false);
    answer
}

/// For work that asks no query.
pub(crate) fn map_on_threads<T: Sync, U: Send>(
    items: &[T],
    f: impl Fn(&T) -> U + Send + Sync,
) -> Vec<U> {
    if worth_threads(items.len()) {
        items.par_iter().map(f).collect()
    } else {
        items.iter().map(f).collect()
    }
}
