//! This binary holds one test, because it counts every allocation of the process.

use headwater_bench::{Corpus, document};
use headwater_engine::resident::Resident;
use headwater_engine::{Change, Database, Db};
use headwater_queries::check::check;
use headwater_queries::route::route;

#[global_allocator]
static ALLOCATOR: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;

/// A server asks once for each burst of typing.
const BURST: usize = 10;

#[test]
fn memory_stays_level_over_ten_thousand_edits() {
    let (corpus, path) = (Corpus::of_code(2, 2), document(0));
    let original = corpus.read(&path);
    // No identifier, path, fragment or task ever comes again.
    let text = |it: usize| {
        original.replacen("SPEC-0", &format!("SPEC-x{it}"), 1)
            + &format!("[a](gone/{it}.md) [b](1.md#part-{it}) [c](../{it}/a.md) [d]({it}.txt)\n")
    };
    let edit = |it| vec![Change::Buffer(path.clone(), Some(text(it)))];
    let ask = |db: &Database, it: usize| {
        route(db, &format!("change src/0/{it}.rs as SPEC-y{it} says"), 5);
        assert!(
            check(db).findings.iter().any(|found| found.message.contains(&format!("gone/{it}.md")))
        );
    };

    let mut plain = corpus.open(false);
    let (root, today) = ((&plain as &dyn Db).root().to_owned(), (&plain as &dyn Db).today());
    let before = ALLOCATOR.current_usage();
    let mut resident = Resident::new(&root, today, true);
    let mut usage_after = |it| {
        resident.update(edit(it)).unwrap();
        if it % BURST == 0 {
            ask(resident.database().unwrap(), it);
        }
        ALLOCATOR.current_usage() - before
    };
    let early = (1..=100).map(&mut usage_after).fold(0, |_, last| last);
    let most = (101..=10_000).map(usage_after).max().unwrap();
    println!("{early} bytes after 100 edits, and at most {most} up to 10,000");
    assert!(most <= early + early / 2, "grew from {early} to {most} bytes");

    plain.apply(edit(10_000)).unwrap();
    assert!(check(resident.database().unwrap()).findings == check(&plain).findings);

    // The same questions do make a database grow that is never renewed.
    ask(&plain, 10_000);
    let limit = ALLOCATOR.current_usage() + early / 2;
    assert!((0..10_000).step_by(BURST).any(|it| {
        plain.apply(edit(it)).unwrap();
        ask(&plain, it);
        ALLOCATOR.current_usage() > limit
    }));
}
