//! Whatever happens to the files, a resident database, a run from the snapshot and a run with no
//! cache print the same bytes. This is a unit test because only here can a report be rendered from
//! a resident database.

mod edits;
#[path = "../../../corpus-fixtures/repo.rs"]
mod repo;

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use headwater_engine::corpus::pages;
use headwater_engine::{Change, Database, Options, Sweep};
use headwater_queries::{check::check, explain::explain, route::route};
use headwater_report::check::{Detail, Format, Style};
use headwater_report::{self as report, Palette};

use edits::Editor;
use repo::Repo;

const TODAY: jiff::civil::Date = jiff::civil::date(2026, 3, 1);
const SEEDS: u64 = 6;
const STEPS: usize = 30;

#[test]
fn resident_snapshot_and_uncached_runs_agree() {
    // Much of a history is spent waiting for stamps to settle, so they all run at once.
    thread::scope(|scope| {
        for seed in 0..SEEDS {
            scope.spawn(move || follow_history(seed));
        }
    });
}

fn follow_history(seed: u64) {
    let repo = Repo::library();
    // An edit to the target changes a governed file, under a path that no watcher reports.
    #[cfg(unix)]
    std::os::unix::fs::symlink("../members.py", repo.root().join("src/loans/link.py")).unwrap();

    let mut rng = Rng::with_seed(seed);
    let mut editor = Editor::new(&repo, rng.fork());
    let mut resident = open_resident(&repo, seed.is_multiple_of(2));
    let mut distinct = BTreeSet::from([resident.answer(reports)]);
    for step in 0..STEPS {
        // The snapshot takes a file's stamp only once it is 50 ms old. Without this wait, every
        // run would read every file, and no edit could slip past a stamp.
        let is_settled = step == 0 || rng.bool();
        if is_settled {
            thread::sleep(Duration::from_millis(60));
            run_from_snapshot(&repo, Sweep::Whole);
        }
        let paths = match is_settled && rng.bool() {
            true => editor.change_in_disguise(),
            false => editor.change(),
        };
        if rng.u8(..6) == 0 {
            editor.damage_snapshot();
        }

        let expected = open(&repo, false).answer(reports);
        let place = format!("seed {seed}, step {step}, after a change to {paths:?}");
        resident.apply(paths.into_iter().map(Change::Path)).unwrap();
        assert_same(&resident.answer(reports), &expected, &format!("resident, {place}"));
        let sweep = if rng.bool() { Sweep::Whole } else { Sweep::Partial };
        assert_same(&run_from_snapshot(&repo, sweep), &expected, &format!("snapshot, {place}"));
        distinct.insert(expected);
    }
    assert!(distinct.len() > STEPS / 3, "seed {seed}: the edits hardly change the reports");
}

/// A report outlasts an edit only if it used nothing that the edit changed, by any site's rules.
#[test]
fn they_agree_after_edits_to_the_pages_of_each_site() {
    thread::scope(|scope| {
        for (seed, site) in
            (0..).zip(["docusaurus", "hugo", "mdbook", "mkdocs", "sphinx", "vitepress"])
        {
            scope.spawn(move || edit_lines(seed, &Repo::fixture(&format!("sites/{site}"))));
        }
    });
}

fn edit_lines(seed: u64, repo: &Repo) {
    const LINES: [&str; 6] =
        ["", "More prose.", "More prose.", "## Setup", "[a](#setup)", "[b](gone.md)"];
    // The cache lies here, or else in git's folder.
    std::fs::create_dir_all(repo.root().join(".headwater")).unwrap();
    let (mut rng, mut resident) = (Rng::with_seed(seed), open_resident(repo, false));
    let paths = Vec::from_iter(pages(&resident).iter().map(|it| it.path(&resident).to_owned()));
    check(&resident);
    for step in 0..2 * STEPS {
        let path = rng.choice(&paths).unwrap();
        let mut lines = Vec::from_iter(repo.read(path).lines().map(str::to_owned));
        match rng.usize(..=lines.len()) {
            at if at < lines.len() && rng.u8(..4) == 0 => _ = lines.remove(at),
            at => lines.insert(at, rng.choice(LINES).unwrap().to_owned()),
        }
        repo.write(path, lines.join("\n"));
        resident.apply([Change::Path(path.clone())]).unwrap();
        let (expected, cached) = (check(&open(repo, false)), open(repo, true));
        assert_eq!(check(&resident), expected, "resident, seed {seed}, step {step}");
        assert_eq!(check(&cached), expected, "snapshot, seed {seed}, step {step}");
        cached.save(Sweep::Whole);
    }
}

fn open_resident(repo: &Repo, cache: bool) -> Database {
    let mut options = Options::new(TODAY, cache);
    options.is_resident = true;
    Database::open(repo.root(), options).unwrap()
}

fn open(repo: &Repo, cache: bool) -> Database {
    Database::open(repo.root(), Options::new(TODAY, cache)).unwrap()
}

fn run_from_snapshot(repo: &Repo, sweep: Sweep) -> String {
    let mut db = open(repo, true);
    let reports = db.answer(reports);
    db.save(sweep);
    reports
}

#[track_caller]
fn assert_same(actual: &str, expected: &str, place: &str) {
    let first_difference = actual.lines().zip(expected.lines()).find(|(a, b)| a != b);
    assert!(actual == expected, "{place}: {first_difference:#?}");
}

/// What `check`, `route` and `explain` print, as text and as JSON.
fn reports(db: &Database) -> String {
    let palette = Palette::new(false);
    let mut output = String::new();
    for format in [Format::Text, Format::Json] {
        let style = Style { format, detail: Detail::Verbose, palette };
        output += &report::check::render(db, &check(db), style);
    }
    for task in ["renew an overdue loan", "reorder the queue in src/loans/renewal.py"] {
        let route = route(db, task, 5);
        output += &report::route::text(&route, palette);
        output += &report::route::json(&route);
    }
    for target in ["LIB-DEC-0002", "LIB-SPEC-holds", "docs/specs/loans.md"] {
        output += &match explain(db, target) {
            Ok(it) => report::explain::text(&it, palette) + &report::explain::json(&it, usize::MAX),
            Err(fault) => format!("{fault:?}\n"),
        };
    }
    output
}
