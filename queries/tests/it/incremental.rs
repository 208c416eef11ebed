//! Which queries an edit runs again, as salsa's execution events tell.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use headwater_engine::corpus::pages;
use headwater_engine::files::Unreadable;
use headwater_engine::page::outline;
use headwater_engine::{Change, Database, Options, Source, Sweep, git};
use headwater_queries::check::check;
use salsa::plumbing::AsId;
use salsa::{Database as _, DatabaseKeyIndex, EventKind};

use crate::repo::Repo;

const LOANS: &str = "docs/specs/loans.md";
const DAILY_FINES: &str = "docs/decisions/0001-daily-fines.md";
const NO_FINES: &str = "docs/decisions/0002-no-fines.md";

struct Observed {
    db: Database,
    executed: Arc<Mutex<Vec<DatabaseKeyIndex>>>,
}

/// The queries that one `check` executed.
#[derive(Debug, Default)]
struct Ran {
    /// The names of those that take a page.
    page_queries: BTreeSet<String>,
    /// The paths of the pages that they took.
    pages: BTreeSet<String>,
    other_queries: BTreeSet<String>,
}

impl Ran {
    fn indexes(&self) -> Vec<&String> {
        self.other_queries.iter().filter(|it| it.ends_with("_index")).collect()
    }

    fn parsed_a_page(&self) -> bool {
        ["front_matter", "body_query"].iter().any(|&it| self.page_queries.contains(it))
    }
}

impl Observed {
    fn open(repo: &Repo, cache: bool) -> Observed {
        let mut options = Options::new(jiff::civil::date(2026, 3, 1), cache);
        let executed = Arc::<Mutex<Vec<_>>>::default();
        let log = Arc::clone(&executed);
        options.observer = Some(Box::new(move |event| {
            if let EventKind::WillExecute { database_key } = event.kind {
                log.lock().unwrap().push(database_key);
            }
        }));
        Observed { db: Database::open(repo.root(), options).unwrap(), executed }
    }

    /// A resident database that has answered once.
    fn warm(repo: &Repo) -> Observed {
        let observed = Observed::open(repo, false);
        // Were these queries renamed, the tests that look for them would pass unseen.
        let cold = observed.check();
        assert!(cold.parsed_a_page() && !cold.indexes().is_empty(), "{cold:#?}");
        observed
    }

    fn check_after_change_to(&mut self, path: &str) -> Ran {
        self.db.apply([Change::Path(path.to_owned())]).unwrap();
        self.check()
    }

    fn check(&self) -> Ran {
        let db = &self.db;
        check(db);
        let executed = std::mem::take(&mut *self.executed.lock().unwrap());
        let mut ran = Ran::default();
        for key in executed {
            let query = db.ingredient_debug_name(key.ingredient_index()).into_owned();
            if let Some(page) = pages(db).iter().find(|it| it.as_id() == key.key_index()) {
                ran.page_queries.insert(query);
                ran.pages.insert(page.path(db).to_owned());
            } else {
                ran.other_queries.insert(query);
            }
        }
        ran
    }
}

/// Saves a snapshot, once the files are old enough for their stamps to be trusted.
fn save_snapshot(repo: &Repo) {
    std::thread::sleep(Duration::from_millis(60));
    let cold = Observed::open(repo, true);
    assert!(cold.check().parsed_a_page());
    cold.db.save(Sweep::Whole);
}

#[test]
fn a_rescan_that_finds_the_same_bytes_runs_nothing() {
    let repo = Repo::library();
    let mut observed = Observed::warm(&repo);
    repo.write(LOANS, repo.read(LOANS));
    let ran = observed.check_after_change_to("");
    assert!(ran.page_queries.is_empty() && ran.other_queries.is_empty(), "{ran:#?}");
}

#[test]
fn a_prose_edit_reruns_its_own_page_and_no_index() {
    let repo = Repo::library();
    let mut observed = Observed::warm(&repo);
    // This moves every heading and link of a page that others link to and relate to.
    repo.replace(NO_FINES, "\n# Pause", "\nThe board agreed to this.\n\n# Pause");
    let ran = observed.check_after_change_to(NO_FINES);
    assert!(ran.parsed_a_page(), "{ran:#?}");
    assert_eq!(Vec::from_iter(&ran.pages), [NO_FINES], "{ran:#?}");
    assert!(ran.indexes().is_empty(), "{ran:#?}");
}

#[test]
fn a_changed_identifier_reruns_only_the_pages_that_name_it() {
    let repo = Repo::library();
    let mut observed = Observed::warm(&repo);
    repo.replace(NO_FINES, "id: LIB-DEC-0002", "id: LIB-DEC-0003");
    let ran = observed.check_after_change_to(NO_FINES);
    assert_eq!(Vec::from_iter(&ran.pages), [DAILY_FINES, NO_FINES, LOANS], "{ran:#?}");
}

#[test]
fn an_edit_to_governed_code_parses_no_page() {
    let repo = Repo::library();
    let mut observed = Observed::warm(&repo);
    repo.replace("src/loans/checkout.py", "days=21", "days=28");
    let ran = observed.check_after_change_to("src/loans/checkout.py");
    assert!(ran.other_queries.contains("revision_query"), "{ran:#?}");
    assert!(!ran.parsed_a_page() && ran.indexes().is_empty(), "{ran:#?}");
    assert!(ran.pages.iter().all(|it| it == LOANS), "{ran:#?}");
}

#[test]
fn a_run_from_the_snapshot_parses_no_unchanged_page() {
    let repo = Repo::library();
    save_snapshot(&repo);
    let ran = Observed::open(&repo, true).check();
    assert!(!ran.parsed_a_page(), "{ran:#?}");
}

#[test]
fn a_run_from_the_snapshot_asks_only_the_page_whose_prose_was_edited() {
    let repo = Repo::library();
    save_snapshot(&repo);
    repo.replace(NO_FINES, "\n# Pause", "\nThe board agreed to this.\n\n# Pause");
    let ran = Observed::open(&repo, true).check();
    assert_eq!(Vec::from_iter(&ran.pages), [NO_FINES], "{ran:#?}");
    assert!(!ran.other_queries.contains("report"), "{ran:#?}");

    repo.append(NO_FINES, "\n[Minutes](minutes.md)\n");
    let observed = Observed::open(&repo, true);
    assert!(observed.check().other_queries.contains("report"));
    assert!(check(&observed.db).live().any(|it| it.message.contains("minutes.md")));
}

#[test]
fn a_report_from_the_snapshot_does_not_outlast_an_edit_in_the_same_process() {
    let repo = Repo::library();
    save_snapshot(&repo);
    let mut db = Observed::open(&repo, true).db;
    check(&db);
    // This is all that this process has taken from the page, and the edit leaves it as it is.
    outline(&db, Source::at(&db, NO_FINES));
    repo.append(NO_FINES, "\n[Minutes](minutes.md)\n");
    db.apply([Change::Path(NO_FINES.to_owned())]).unwrap();
    assert!(check(&db).live().any(|it| it.message.contains("minutes.md")));
}

#[test]
fn a_report_from_the_snapshot_does_not_outlast_a_change_to_the_index() {
    let repo = Repo::empty();
    repo.write(".gitignore", "out/\n").write("out/a.txt", "A\n");
    repo.write("README.md", "# Read me\n\n[A](out/a.txt)\n");
    git::text(repo.root(), &["init", "--quiet"]).unwrap();
    check(&Observed::open(&repo, true).db);

    let mut db = Observed::open(&repo, true).db;
    assert!(check(&db).live().any(|it| it.message.contains("git ignores")));
    git::text(repo.root(), &["add", "--force", "out/a.txt"]).unwrap();
    db.apply([Change::Path(".git".to_owned())]).unwrap();
    assert_eq!(check(&db).live().count(), 0);
}

#[test]
fn a_file_that_changes_between_its_hash_and_its_text_is_asked_about_again() {
    let repo = Repo::library();
    save_snapshot(&repo);
    let mut db = Observed::open(&repo, true).db;
    let page = Source::at(&db, LOANS);
    repo.replace(LOANS, "LIB-SPEC-loans", "LIB-SPEC-lending");

    // The text is late only if the stamp was trusted.
    assert_eq!(page.text(&db), Err(&Unreadable::Changed));
    let id = db.answer(|db| outline(db, page).id.clone());
    assert_eq!(id.as_deref(), Some("LIB-SPEC-lending"));
}

#[test]
#[expect(clippy::disallowed_methods, reason = "the test looks at the disk")]
fn a_late_save_does_not_bring_back_a_root_that_was_moved_away() {
    let (repo, aside) = (Repo::library(), Repo::empty());
    let db = Observed::open(&repo, true).db;
    check(&db);
    std::fs::rename(repo.root(), aside.root().join("moved")).unwrap();
    db.save(Sweep::Whole);
    assert!(<dyn headwater_engine::Db>::keep(&db, "mark", &0u8).is_err());
    assert!(!repo.root().exists());
}
