//! What became of each file under the corpus root.

use headwater_engine::corpus::{self, Skipped, pages};
use headwater_engine::page::{Class, FrontMatter, front_matter, has_generated_marker, outline};
use headwater_engine::taxonomy::LOCK_PATH;
use headwater_engine::{Db, Digest, Source};

use super::Rule;
use super::rules::own_findings;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
#[non_exhaustive]
pub struct Coverage {
    /// Every file under the corpus root, excluded ones too. A missing root counts as one entry.
    pub seen: usize,
    pub typed: usize,
    /// Typed, and decided by some rule.
    pub checked: usize,
    pub generated: usize,
    /// Markdown that no document rule reads, because it has no kind or cannot be read.
    pub untyped: usize,
}

#[salsa::tracked(returns(copy))]
pub(super) fn coverage(db: &dyn Db) -> Coverage {
    let skipped = corpus::skipped(db);
    let seen = pages(db).len() + skipped.len() + usize::from(!corpus::root_exists(db));
    let mut coverage = Coverage { seen, ..Coverage::default() };
    coverage.generated = skipped.iter().filter(|(path, why)| is_generated(db, path, *why)).count();
    for &page in pages(db) {
        match outline(db, page).class {
            Class::Typed => {
                let is_unchecked =
                    own_findings(db, page).iter().any(|it| it.rule == Rule::DocumentUnchecked);
                coverage.typed += 1;
                coverage.checked += usize::from(!is_unchecked || db.manifest().is_some());
            }
            Class::Generated => coverage.generated += 1,
            Class::Untyped | Class::Unreadable => coverage.untyped += 1,
        }
    }
    coverage
}

fn is_generated(db: &dyn Db, path: &str, why: Skipped) -> bool {
    why == Skipped::NotMarkdown
        && [".yml", ".yaml", ".toml", ".json"].iter().any(|it| path.ends_with(it))
        && has_generated_marker(db, Source::at(db, path))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing<'db> {
    Typed { kind: &'db str },
    Generated,
    Untyped { reason: &'db str },
    Unreadable { reason: &'db str },
    Excluded { reason: &'db str },
    Unwalkable,
    NotMarkdown,
}

/// Each file under the corpus root with its standing, by path.
pub fn census(db: &dyn Db) -> Vec<(&str, Standing<'_>)> {
    let of_pages = pages(db).iter().map(|&page| (page.path(db), page_standing(db, page)));
    let of_others = corpus::skipped(db).iter().map(|(path, why)| {
        let standing = match (why, corpus::exclusion(db.consumer(), path)) {
            (_, Some(exclusion)) => Standing::Excluded { reason: &exclusion.reason },
            (Skipped::Unwalkable(_), _) => Standing::Unwalkable,
            _ if is_generated(db, path, *why) => Standing::Generated,
            _ => Standing::NotMarkdown,
        };
        (path.as_str(), standing)
    });
    let mut census: Vec<_> = of_pages.chain(of_others).collect();
    census.sort_by_key(|(path, _)| *path);
    census
}

fn page_standing(db: &dyn Db, page: Source) -> Standing<'_> {
    let outline = outline(db, page);
    match (outline.class, outline.kind.as_deref()) {
        (Class::Generated, _) => Standing::Generated,
        (_, Some(kind)) => Standing::Typed { kind },
        _ => match front_matter(db, page) {
            FrontMatter::Broken(fault) => Standing::Unreadable { reason: &fault.message },
            FrontMatter::Absent(fault) => Standing::Untyped { reason: &fault.message },
            FrontMatter::Parsed { .. } => Standing::Untyped { reason: "no shelf gives it a kind" },
        },
    }
}

/// The lock and every page, with the digest of the bytes that were read.
pub fn read_set(db: &dyn Db) -> impl Iterator<Item = (&str, Digest)> {
    let pages = pages(db).iter().filter_map(move |page| Some((page.path(db), page.digest(db)?)));
    db.is_governed().then(|| (LOCK_PATH, db.lock().digest)).into_iter().chain(pages)
}
