//! The findings of an earlier tree, and which of today's are not among them.

use std::collections::BTreeMap;

use headwater_engine::corpus::{holds_file, pages};
use headwater_engine::page::outline;
use headwater_engine::{Db, Digest, Id, Lines, Source, path};
use rustc_hash::FxHashMap;

use super::{Finding, Report, Rule, Severity};

/// The old path of each moved file, by its new one.
pub(super) type Moves = BTreeMap<String, String>;

#[derive(Default, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub(super) struct Baseline {
    findings: Vec<Known>,
    /// The pages that have findings, so that they can be followed without their tree.
    pages: Vec<Page>,
}

#[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Known {
    rule: Rule,
    severity: Severity,
    path: String,
    line: u32,
    message: String,
    is_live: bool,
}

#[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
struct Page {
    path: String,
    digest: Option<Digest>,
    id: Option<Id>,
}

/// What makes two findings the same one. It has no line, and a moved file has its old path.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    rule: Rule,
    is_error: bool,
    path: &'a str,
    message: String,
}

impl Baseline {
    pub(super) fn of(db: &dyn Db, report: &Report) -> Baseline {
        let known = |it: &Finding| Known {
            rule: it.rule,
            severity: it.severity,
            path: it.path.clone(),
            line: it.span.line,
            message: it.message.clone(),
            is_live: it.escape.is_none(),
        };
        let page = |(path, id): &(String, Option<Id>)| Page {
            path: path.clone(),
            digest: Source::at(db, path).digest(db),
            id: id.clone(),
        };
        Baseline {
            findings: report.findings.iter().map(known).collect(),
            pages: report.pages.iter().map(page).collect(),
        }
    }

    /// The pages that are gone, and whose bytes or identifier another now has.
    pub(super) fn moves(&self, db: &dyn Db) -> Moves {
        let files = Source::all(db, &Vec::from_iter(self.pages.iter().map(|it| &it.path)));
        let unread = self.pages.iter().zip(files).filter(|it| it.1.digest(db).is_none());
        let gone: Vec<_> = unread.map(|it| it.0).filter(|it| !holds_file(db, &it.path)).collect();
        let by_digest: FxHashMap<_, _> = gone.iter().map(|it| (it.digest, &it.path)).collect();
        let by_id: FxHashMap<_, _> =
            gone.iter().filter_map(|it| Some((it.id.as_ref()?, &it.path))).collect();
        let moved = |&page: &Source| {
            let same_id = || by_id.get(outline(db, page).id.as_ref()?);
            let old = by_digest.get(&page.digest(db)).or_else(same_id)?;
            Some((page.path(db).to_owned(), (*old).clone()))
        };
        if gone.is_empty() { Moves::new() } else { pages(db).iter().filter_map(moved).collect() }
    }

    /// Drops the findings that were there before. `earlier` has the files as they were.
    pub(super) fn subtract(
        &self,
        db: &dyn Db,
        earlier: Option<&dyn Db>,
        moves: &Moves,
        findings: &mut Vec<&Finding>,
    ) {
        let old = match moves.is_empty() {
            true => self.drop_unchanged_files(findings),
            false => self.findings.iter().collect(),
        };
        let mut groups = FxHashMap::<_, (Vec<&Known>, Vec<usize>)>::default();
        for it in old {
            let (rule, is_error) = (it.rule, it.severity == Severity::Error);
            let message = gist(&it.message, !moves.is_empty(), |it| it);
            groups
                .entry(Identity { rule, is_error, path: &it.path, message })
                .or_default()
                .0
                .push(it);
        }
        let old_names: FxHashMap<_, _> =
            moves.iter().map(|(new, old)| (path::file_name(new), path::file_name(old))).collect();
        for (index, it) in findings.iter().enumerate() {
            let (rule, is_error) = (it.rule, it.severity == Severity::Error);
            let path = moves.get(&it.path).unwrap_or(&it.path);
            let old_name = |name| old_names.get(name).copied().unwrap_or(name);
            let message = gist(&it.message, !moves.is_empty(), old_name);
            groups.entry(Identity { rule, is_error, path, message }).or_default().1.push(index);
        }

        let mut is_new = vec![false; findings.len()];
        for (old, now) in groups.into_values() {
            // One that a directive used to hide is new, but one that is hidden now is not.
            let (live, hidden): (Vec<_>, Vec<_>) =
                now.iter().partition(|&&it| findings[it].escape.is_none());
            let was_live: Vec<_> = old.iter().copied().filter(|it| it.is_live).collect();
            let left = old.len() - live.len().min(was_live.len());
            let live = by_novelty(db, earlier, &was_live, live, findings);
            let new = live.into_iter().skip(was_live.len()).chain(hidden.into_iter().skip(left));
            new.for_each(|it| is_new[it] = true);
        }
        let mut is_new = is_new.into_iter();
        findings.retain(|_| is_new.next() == Some(true));
    }

    /// Drops the files whose findings are as they were, as most are. Returns the old ones of the rest.
    fn drop_unchanged_files(&self, findings: &mut Vec<&Finding>) -> Vec<&Known> {
        let is_same = |(old, it): (&Known, &&Finding)| {
            (old.rule, old.severity, old.is_live) == (it.rule, it.severity, it.escape.is_none())
                && old.message == it.message
        };
        let (mut files, mut left) =
            (self.findings.chunk_by(|a, b| a.path == b.path).peekable(), Vec::new());
        for now in std::mem::take(findings).chunk_by(|a, b| a.path == b.path) {
            while files.next_if(|it| it[0].path < now[0].path).is_some() {}
            let old = files.next_if(|it| it[0].path == now[0].path).unwrap_or_default();
            if old.len() != now.len() || !old.iter().zip(now).all(is_same) {
                left.extend(old);
                findings.extend(now);
            }
        }
        left
    }
}

/// Of several alike, puts last those on lines that had no such finding.
fn by_novelty(
    db: &dyn Db,
    earlier: Option<&dyn Db>,
    old: &[&Known],
    mut now: Vec<usize>,
    findings: &[&Finding],
) -> Vec<usize> {
    let (Some(earlier), [first, ..]) = (earlier.filter(|_| now.len() > old.len()), old) else {
        return now;
    };
    let lines = |db, path| Lines::new(Source::at(db, path).text(db).unwrap_or_default());
    let (old_lines, lines) = (lines(earlier, &first.path), lines(db, &findings[now[0]].path));
    let had: rustc_hash::FxHashSet<_> = old.iter().map(|it| old_lines.text(it.line)).collect();
    now.sort_by_key(|&it| !had.contains(lines.text(findings[it].span.line)));
    now
}

/// A message as it would read before a move, which changes the paths in it and not their ends.
fn gist<'a>(message: &'a str, has_moves: bool, old_name: impl Fn(&'a str) -> &'a str) -> String {
    if !has_moves {
        return message.to_owned();
    }
    let words = message.split([' ', '`', ',']).filter(|it| !it.is_empty());
    words.flat_map(|it| [old_name(path::file_name(it)), " "]).collect()
}
