//! What changed under a suspect edge, and which passages of its document speak of that.

use headwater_engine::changes::Difference;
use headwater_engine::graph::Half;
use headwater_engine::history::{DocumentLog, History, find_versions};
use headwater_engine::mentions::{Mention, Role, mentions};
use headwater_engine::plan::Plan;
use headwater_engine::readings::{Changed, Scope, changed_symbols, is_as_read, read_by};
use headwater_engine::{Db, Fault, Lines, Source, Tree, path};

/// Nobody reads more diffs at once, and each costs a look into history.
const MOST_DIFFS: usize = 40;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Review {
    pub changes: Vec<Changed>,
    /// A commit that has files as they were read.
    pub since: Option<String>,
    /// By path, for the files whose earlier text git has.
    pub diffs: Vec<(String, String)>,
    /// The line and the text of each mention of what changed.
    pub passages: Vec<(u32, String)>,
    pub untold: Option<Untold>,
}

/// Why git cannot tell what changed under a stamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Untold {
    SameAsCommit,
    Uncommitted,
    Shallow,
    NoHistory,
}

impl Review {
    pub(super) fn of_readings(
        db: &dyn Db,
        page: Source,
        changes: &[Changed],
    ) -> Result<Review, Fault> {
        let shown = &changes[..changes.len().min(MOST_DIFFS)];
        let earlier =
            shown.iter().filter(|it| it.how != Difference::Added).map(|it| it.path.as_str());
        let read = read_by(db, page);
        let found =
            find_versions(db, &Vec::from_iter(earlier), |then, it| is_as_read(read, then, it))?;
        let diffs = shown.iter().filter_map(|it| match it.how {
            Difference::Added => diff(None, db, &it.path),
            _ => diff(Some(&found.get(&it.path)?.1), db, &it.path),
        });
        Ok(Review {
            since: found.values().next().map(|it| it.0.clone()),
            diffs: diffs.collect(),
            passages: passages(db, page, changes),
            changes: changes.to_vec(),
            untold: None,
        })
    }

    /// A stamp is one digest, so only the commit that wrote it can tell what it covered.
    pub(super) fn of_stamp(db: &dyn Db, half: Half, log: &DocumentLog) -> Result<Review, Fault> {
        let untold = |why| Ok(Review { untold: Some(why), ..Review::default() });
        let Some((stamp, scope)) =
            half.entry(db).verified_revision.as_ref().zip(Scope::of(db, half))
        else {
            return untold(Untold::NoHistory);
        };
        let (commit, files) = match log.since(db, stamp, scope.patterns)? {
            History::Since { files, .. } if files.is_empty() => {
                return untold(Untold::SameAsCommit);
            }
            History::Since { commit, files } => (commit, files),
            History::Uncommitted => return untold(Untold::Uncommitted),
            History::Shallow => return untold(Untold::Shallow),
            _ => return untold(Untold::NoHistory),
        };
        let then = db.beside(Tree::revision(db.root(), &commit)?);
        let changed = |(index, (path, how)): (usize, (String, Difference))| {
            let is_compared = index < MOST_DIFFS && how == Difference::Modified;
            let symbols = if is_compared { changed_symbols(&then, db, &path) } else { Vec::new() };
            Changed { path, how, symbols }
        };
        let changes: Vec<_> = files.into_iter().enumerate().map(changed).collect();
        Ok(Review {
            since: Some(commit),
            diffs: changes
                .iter()
                .take(MOST_DIFFS)
                .filter_map(|it| diff(Some(&then), db, &it.path))
                .collect(),
            passages: passages(db, half.writer, &changes),
            changes,
            untold: None,
        })
    }
}

fn diff(then: Option<&dyn Db>, now: &dyn Db, path: &str) -> Option<(String, String)> {
    let text = |db| Some(Source::at(db, path).text(db).ok()?.replace("\r\n", "\n"));
    let mut plan = Plan::default();
    plan.change(path, then.and_then(text), text(now));
    let patch = plan.diff();
    // The first two lines only name the file.
    Some((path.to_owned(), patch.splitn(3, '\n').nth(2)?.to_owned()))
}

fn passages(db: &dyn Db, page: Source, changes: &[Changed]) -> Vec<(u32, String)> {
    let names = changes.iter().flat_map(|it| &it.symbols).filter_map(|it| it.rsplit('.').next());
    let names: rustc_hash::FxHashSet<_> = names.collect();
    let files: rustc_hash::FxHashSet<_> =
        changes.iter().map(|it| path::file_name(&it.path)).collect();
    let is_about = |it: &&Mention| match it.role {
        Role::Path => files.contains(path::file_name(&it.name)),
        _ => names.contains(&*it.name.trim_start_matches('-').replace('-', "_")),
    };
    let lines = Lines::new(page.text(db).unwrap_or_default());
    let about = mentions(db, page).mentions.iter().filter(is_about);
    let numbers: std::collections::BTreeSet<_> =
        about.map(|it| lines.line_of(it.start as usize)).collect();
    numbers.into_iter().map(|it| (it, lines.text(it).trim().to_owned())).collect()
}
