//! What a resident database does for one edit does not depend on how many documents it has.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use headwater_bench::{Corpus, document};
use headwater_queries::check::check;
use salsa::EventKind;

/// How many queries run for an edit, and how many more are only found to be still right.
fn work(documents: usize) -> [usize; 2] {
    let (corpus, counts) = (Corpus::of_documents(documents), Arc::<[AtomicUsize; 2]>::default());
    let seen = Arc::clone(&counts);
    let mut db = corpus.open_resident(move |event| match event {
        EventKind::WillExecute { .. } => _ = seen[0].fetch_add(1, Relaxed),
        EventKind::DidValidateMemoizedValue { .. } => _ = seen[1].fetch_add(1, Relaxed),
        _ => {}
    });
    check(&db);
    counts.iter().for_each(|it| it.store(0, Relaxed));
    let edited = corpus.read(&document(7)).replacen("\n## ", "\nNew.\n\n## ", 1);
    db.apply([corpus.write(&document(7), &edited)]).unwrap();
    check(&db);
    counts.each_ref().map(|it| it.load(Relaxed))
}

#[test]
fn an_edit_to_prose_costs_the_same_at_949_and_at_9490_documents() {
    let [small, large] = [949, 9_490].map(work);
    assert_eq!(small, large);
    assert!(small[0] > 0, "the edit was not seen");
}
