//! What an answer costs: cold, from the snapshot, and in a resident database after one edit.

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use criterion::{BatchSize, Bencher, Criterion, criterion_group, criterion_main};
use headwater_bench::{Corpus, document, walk, words};
use headwater_engine::{Database, Sweep};
use headwater_queries::check::check;
use headwater_queries::route::route;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A test run only shows that each benchmark still works, which a smaller corpus does too.
const SHRINK: usize = if cfg!(debug_assertions) { 9 } else { 1 };

/// As a new process would answer. Freeing the database is not timed, since a process never does.
fn one_shot(bencher: &mut Bencher<'_>, corpus: &Corpus, cache: bool, ask: impl Fn(&Database)) {
    let answer = |()| {
        let db = corpus.open(cache);
        ask(&db);
        db.save(Sweep::Whole);
        db
    };
    bencher.iter_batched(|| (), answer, BatchSize::PerIteration);
}

/// Times taking in one edit and checking again, with each path in turn. The write is not timed.
fn recheck(
    bencher: &mut Bencher<'_>,
    corpus: &Corpus,
    paths: &[String],
    edit: impl Fn(&str, u64) -> String,
) {
    let mut db = corpus.open_resident(|_| {});
    let originals = Vec::from_iter(paths.iter().map(|it| (it, corpus.read(it))));
    check(&db);
    let mut turns = originals.iter().cycle().zip(0..);
    bencher.iter_custom(|rounds| {
        let timed = turns.by_ref().take(rounds as usize).map(|((path, original), round)| {
            let change = corpus.write(path, &edit(original, round));
            let start = Instant::now();
            db.apply([change]).unwrap();
            check(&db);
            start.elapsed()
        });
        timed.sum()
    });
    originals.iter().for_each(|(path, text)| _ = corpus.write(path, text));
}

/// It moves every link and heading of the page.
fn reword(text: &str, round: u64) -> String {
    text.replacen("\n## Part 0", &format!("\nEdit {round}.\n\n## Part 0"), 1)
}

fn append(text: &str, round: u64) -> String {
    format!("{text}\nEdit {round}.\n")
}

fn documents(criterion: &mut Criterion) {
    for size in [949, 9_490] {
        let corpus = LazyCell::new(|| Corpus::of_documents(size / SHRINK));
        let task = words(&mut fastrand::Rng::with_seed(3), 6);
        let prompt =
            Vec::from_iter((0..100).map(|it| words(&mut fastrand::Rng::with_seed(it), 20)))
                .join(". ");
        let rename =
            |text: &str, round| text.replacen("id: SPEC-", &format!("id: SPEC-x{round}"), 1);
        let pages = Vec::from_iter((0..100).map(document));
        criterion
            .benchmark_group(format!("{size} documents"))
            .bench_function("bare walk", |it| it.iter(|| walk(corpus.root().as_ref())))
            .bench_function("cold check", |it| one_shot(it, &corpus, false, |db| _ = check(db)))
            .bench_function("check from the snapshot", |it| {
                one_shot(it, &corpus, true, |db| _ = check(db))
            })
            .bench_function("route", |it| one_shot(it, &corpus, true, |db| _ = route(db, &task, 5)))
            .bench_function("route 2,000 words", |it| {
                one_shot(it, &corpus, true, |db| _ = route(db, &prompt, 5))
            })
            .bench_function("recheck, prose edit", |it| recheck(it, &corpus, &pages, reword))
            .bench_function("recheck, identifier edit", |it| {
                recheck(it, &corpus, &pages[..1], rename)
            });
    }
}

/// Too slow for the test run of this file, so `HEADWATER_BENCH_HUGE` asks for it.
fn huge(criterion: &mut Criterion) {
    if std::env::var_os("HEADWATER_BENCH_HUGE").is_some() {
        let corpus = Corpus::of_documents(100_000);
        criterion
            .benchmark_group("100000 documents")
            .bench_function("cold check", |it| one_shot(it, &corpus, false, |db| _ = check(db)));
    }
}

fn globs(criterion: &mut Criterion) {
    const FILE: &str = "src/0/0/0.rs";
    for (files, documents) in [(5_000, 1), (50_000, 1), (5_000, 1_000), (50_000, 1_000)] {
        let corpus =
            LazyCell::new(|| Corpus::of_code(files / SHRINK, usize::div_ceil(documents, SHRINK)));
        criterion
            .benchmark_group(format!("{files} files under {documents} globs"))
            .bench_function("check from the snapshot", |it| {
                one_shot(it, &corpus, true, |db| _ = check(db))
            })
            .bench_function("route a path", |it| {
                one_shot(it, &corpus, true, |db| _ = route(db, FILE, 5))
            })
            .bench_function("recheck, code edit", |it| {
                recheck(it, &corpus, &[FILE.to_owned()], append)
            });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_secs(1))
        .measurement_time(Duration::from_secs(2));
    targets = documents, huge, globs
}
criterion_main!(benches);
