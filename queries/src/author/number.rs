//! The next free number of a kind. Gaps stay empty, since an old link may still name them.

use std::collections::BTreeSet;

use headwater_engine::claims::claims;
use headwater_engine::corpus::pages;
use headwater_engine::page::outline;
use headwater_engine::taxonomy::Shelf;
use headwater_engine::{
    Change, Database, Db, Fault, FaultKind, Logged, Options, Sweep, Tree, git, glob, path,
    worktrees,
};

/// One more than the highest number that an identifier, a claim or a file name of the kind has, in
/// any worktree or on any branch. Hold a [`worktrees::Turn`] until it is written, and call this
/// outside any query.
pub(super) fn next_number(db: &dyn Db, kind: &str) -> Result<u64, Fault> {
    let taxonomy = db.taxonomy();
    let pattern = taxonomy.scheme_of(kind).and_then(|(_, scheme)| scheme.id_pattern().ok());
    let shelves: Vec<_> = taxonomy.shelves.values().filter(|it| it.carries(kind)).collect();
    next_after(db, |db| {
        let held = pages(db).iter().filter_map(|&page| outline(db, page).id.as_deref());
        let ids = held.chain(claims(db).iter().map(|it| it.id.as_str()));
        let in_names = shelves.iter().filter_map(|shelf| highest_in_names(db, shelf, "seq"));
        ids.filter_map(|id| pattern.as_ref()?.number_in(id)).chain(in_names).max()
    })
}

/// One more than the highest that any worktree has. One that does not open is skipped.
pub(super) fn next_after(
    db: &dyn Db,
    highest: impl Fn(&dyn Db) -> Option<u64>,
) -> Result<u64, Fault> {
    let open = |root: &_| Database::open(root, Options::new(db.today(), true)).logged();
    let siblings = worktrees::siblings(db.root())?;
    let elsewhere = siblings.iter().filter_map(|root| highest(&open(root)?));
    let all = elsewhere.chain(on_other_branches(db, &highest)?).chain(highest(db));
    Ok(all.max().unwrap_or(0).saturating_add(1))
}

/// The highest on the branches that this one lacks, local or remote.
fn on_other_branches(
    db: &dyn Db,
    highest: impl Fn(&dyn Db) -> Option<u64>,
) -> Result<Option<u64>, Fault> {
    // A clone may know thousands, of which few are still alive.
    const NEWEST: &str = "--count=200";
    let root = db.root();
    if !git::has_history(root)? {
        return Ok(None);
    }
    let list = [
        "for-each-ref",
        "--no-merged=HEAD",
        "--sort=-committerdate",
        NEWEST,
        "--format=%(objectname)",
    ];
    let tips = git::text(root, &[&list[..], &["refs/heads", "refs/remotes"]].concat())?;
    let (mut other, mut found) = (Database::open(root, Options::new(db.today(), true))?, None);
    for tip in tips.lines().collect::<BTreeSet<_>>() {
        match other.apply([Change::Tree(Tree::revision(root, tip)?)]) {
            Err(fault) if fault.kind == FaultKind::Git => return Err(fault),
            _ => found = found.max(other.answer(|it| highest(it))),
        }
    }
    other.save(Sweep::Partial);
    Ok(found)
}

/// The highest number at a placeholder of the shelf's layout. A file with no front matter counts.
pub(super) fn highest_in_names(db: &dyn Db, shelf: &Shelf, placeholder: &str) -> Option<u64> {
    let paths = pages(db).iter().map(|it| it.path(db)).filter(|it| glob::matches(&shelf.path, it));
    paths.filter_map(|it| number_in_name(shelf, placeholder, it)).max()
}

pub(super) fn number_in_name(shelf: &Shelf, placeholder: &str, path: &str) -> Option<u64> {
    let layout = path::file_name(shelf.layout.as_deref()?);
    let split = |end| layout.split_once(&format!("{{{placeholder}{end}"));
    let (before, _) = split('}').or_else(|| split(':'))?;
    let rest = path::file_name(path).strip_prefix(before)?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
