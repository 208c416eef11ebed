//! The passages that a change to the code has made untrue.
//!
//! `delta` says what the change did to definitions, `binding` whether a mention means one of them,
//! and each module in `rules` what follows for the passage. Silence is the default.

mod audit;
mod binding;
mod codebase;
mod delta;
mod fix;
mod locate;
mod model;
mod page;
mod renames;
mod rules;

use headwater_code::Language;
use headwater_engine::changes::{Changes, Difference, all_changes, find_renames};
use headwater_engine::corpus::{pages, pages_outside};
use headwater_engine::mentions::vocabulary;
use headwater_engine::{Database, Db, Fault, Source, Tree, code, git, path};

pub use audit::audit;
pub use fix::fix;
pub use locate::{definitions_at, passages_about};
pub use model::{Cause, Code, Commit, Drift, Level, Passage, Reason};

use crate::past;
use codebase::Codebase;
use page::Page;

/// The revision to compare with unless one is given: where the branch left the default one.
pub fn default_base(db: &dyn Db) -> Result<String, Fault> {
    let fork_point = git::top(db.root()).map(|_| git::fork_point(db.root())).transpose()?;
    Ok(fork_point.flatten().unwrap_or_else(|| "HEAD".to_owned()))
}

/// The files of a revision, or else of [`default_base`].
pub fn base(db: &dyn Db, revision: Option<&str>) -> Result<Database, Fault> {
    let revision = revision.map_or_else(|| default_base(db), |it| Ok(it.to_owned()))?;
    Tree::revision(db.root(), &revision).map(|it| db.beside(it))
}

/// What the way from `before` to `after` did to the pages of `after`. Where `paths` names files or
/// folders, only the changes to that code and the passages of those pages count.
pub fn drift(before: &Database, after: &Database, paths: &[String]) -> Result<Drift, Fault> {
    // A file that is named has most likely just been edited.
    paths.iter().find_map(|it| Language::of(it)).inspect(|it| it.prepare());
    let mut changes = all_changes(before, after)?;
    find_renames(before, after, &mut changes);
    let mut drift = Drift::default();
    if changes.iter().any(|(path, it)| {
        !path::is_markdown(path) || !matches!(it, Difference::Added | Difference::Modified)
    }) {
        let pages = read_ahead(before, after, &changes);
        let codebase = Codebase::new(after, &changes);
        let rules = rules::Rules::of_change(before, &codebase, &changes);
        for file in pages.into_iter().filter(|&it| rules.may_concern(vocabulary(after, it))) {
            let earlier = changes.get(file.path(after)).map(|it| {
                let earlier = it.earlier_path(file.path(after)).map(|it| Source::at(before, it));
                earlier.and_then(|it| it.text(before).ok()).unwrap_or_default()
            });
            let mut page = Page::new(after, file, earlier);
            rules.apply(&mut page);
            drift.passages.extend(page.into_passages());
        }
    }
    drift.keep_within(paths);
    drift.rank();
    <dyn Db>::ensure_readable(before).and(<dyn Db>::ensure_readable(after)).map(|()| drift)
}

/// Parses the two sides of the change at once, and returns the pages that speak of the present.
fn read_ahead(before: &Database, after: &Database, changes: &Changes) -> Vec<Source> {
    let is_read = |it: &&str| code::is_readable(it) && code::is_product(it, false);
    let old: Vec<_> =
        changes.iter().filter_map(|(path, it)| it.earlier_path(path)).filter(is_read).collect();
    let new: Vec<_> = changes.keys().map(String::as_str).filter(is_read).collect();
    let parse = |db: &Database, paths: &[&str]| {
        paths.iter().for_each(|it| _ = code::facts(db, Source::at(db, it)))
    };
    std::thread::scope(|scope| {
        if !old.is_empty() {
            let before = before.clone();
            scope.spawn(move || parse(&before, &old));
        }
        parse(after, &new);
        present_pages(after)
    })
}

fn present_pages(db: &Database) -> Vec<Source> {
    let is_present = |it: &Source| !past::is_record_of_changes(it.path(db));
    let pages: Vec<_> =
        pages(db).iter().chain(pages_outside(db)).copied().filter(is_present).collect();
    db.warm(&pages, |db, &it| _ = vocabulary(db, it));
    pages
}
