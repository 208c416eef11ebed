//! The ledger guard: code does not change without a dated, cited row in the right ledger.

mod claims;
mod row;

use std::collections::HashSet;

use headwater_engine::corpus::pages;
use headwater_engine::files::{EntryKind, Folder, entry_kind};
use headwater_engine::matches::glob_binds;
use headwater_engine::page::outline;
use headwater_engine::site::{self, links};
use headwater_engine::suggest::fold;
use headwater_engine::{Db, Fault, Source, Span, glob, parse_day, path};
use headwater_queries::check::{Finding, Rule};

use super::branch::{Branch, Versions};
use super::exempt::Exemptions;
use super::record::{Record, Row, Text, words};
use super::{Context, plan};
use crate::areas::{Area, areas, documents_of_kind, is_source, source_folders};
use claims::Meter;
pub use row::{NewRow, add_row};

const COLUMNS: [&str; 4] = ["Date", "Identifier", "What landed", "Proof"];

type Entry<'a> = (&'a Row, [&'a Text; 4]);

pub(super) fn check(cx: &Context<'_>) -> Result<Vec<Finding>, Fault> {
    let (db, branch, areas) = (cx.db, Branch::new(cx)?, areas(cx.db));
    let Versions { present, gone } = branch.versions("ledger")?;
    let mut found = check_owners(db, &areas);
    found.extend(gone.iter().map(|path| {
        finding(
            path,
            Span::WHOLE_FILE,
            "this ledger is gone, and its old rows with it",
            "restore it",
        )
    }));

    let (changed, known, mut meter) = (branch.changed()?, known_identifiers(db)?, Meter::new(cx));
    let (exemptions, is_merging) = (Exemptions::of(cx)?, cx.is_merging()?);
    for (page, earlier) in present {
        let (path, record) = (page.path(db), Record::read(db, page)?);
        let rows = match record.rows(COLUMNS) {
            Ok(rows) => rows,
            Err(fault) => {
                found.push(Finding::from_fault(Rule::GuardLedger, path, &fault));
                continue;
            }
        };
        let mut old = earlier.as_ref().and_then(|it| it.rows(COLUMNS).ok()).unwrap_or_default();
        if exemptions.reverted.contains(path) {
            old.retain(|before| rows.iter().any(|it| it.0 == before.0));
        }
        let new = match new_rows(&rows, &old, is_merging) {
            Ok(new) => new,
            Err(fault) => {
                found.push(Finding::from_fault(Rule::GuardLedger, path, &fault));
                continue;
            }
        };
        let owners: Vec<_> = areas.iter().filter(|it| it.ledger == Some(page)).collect();
        let touched = changed.iter().find(|file| {
            *file != path && exemptions.needs_row(file) && owners.iter().any(|it| it.owns(file))
        });
        let mut faults: Vec<_> =
            new.iter().flat_map(|it| check_row(db, page, &known, it)).collect();
        faults.extend(meter.check(&new));
        if let Some(file) = touched.filter(|_| new.is_empty()) {
            let message = format!("`{file}` changed, and this ledger has no new row");
            let remedy = "run `headwater ledger \"WHAT LANDED\"`, which adds one";
            faults.push(
                Fault::new(message, remedy)
                    .at(rows.first().map_or(Span::WHOLE_FILE, |it| it.0.span)),
            );
        } else if cx.is_committing()
            && (touched.is_some() || changed.contains(path))
            && !branch.staged(path)?.is_some_and(|it| has_rows(&it, &rows))
        {
            faults.push(Fault::new("the rows of this ledger are not staged", "`git add` it"));
        }
        found.extend(faults.iter().map(|it| Finding::from_fault(Rule::GuardLedger, path, it)));
    }
    Ok(found)
}

fn finding(path: &str, span: Span, message: impl Into<String>, remedy: &str) -> Finding {
    Finding::new(Rule::GuardLedger, path, span, message, remedy)
}

fn has_rows(record: &Record, rows: &[Entry<'_>]) -> bool {
    record.rows(COLUMNS).is_ok_and(|it| it.iter().map(|it| it.0).eq(rows.iter().map(|it| it.0)))
}

fn check_owners(db: &dyn Db, areas: &[Area]) -> Vec<Finding> {
    let mut found = Vec::new();
    for folder in source_folders(db) {
        if let Some(file) = first_unowned(db, areas, &folder, EntryKind::Folder) {
            let message = format!("the source folder `{folder}` has no owner for `{file}`");
            let remedy = "add it to `governs` in an overview, or run `headwater install harness` to give it an area";
            found.push(finding(&file, Span::WHOLE_FILE, message, remedy));
        }
    }
    for area in areas.iter().filter(|it| it.ledger.is_none()) {
        let message = format!("the area `{}` has no ledger", area.name);
        found.push(finding(
            area.overview.path(db),
            Span::WHOLE_FILE,
            message,
            "write one beside this overview",
        ));
    }
    found
}

/// Several areas may share a folder, so it is its source files that need an owner.
fn first_unowned(db: &dyn Db, areas: &[Area], at: &str, kind: EntryKind) -> Option<String> {
    if areas.iter().any(|it| it.owns(at)) || !is_source(db, at, kind) {
        None
    } else if kind == EntryKind::Folder {
        let mut entries = Folder::at(db, at).entries(db);
        entries.find_map(|(name, kind)| first_unowned(db, areas, &path::join(at, name), kind))
    } else {
        Some(at.to_owned())
    }
}

/// The ids of documents and the items of catalogs, case-folded.
fn known_identifiers(db: &dyn Db) -> Result<HashSet<String>, Fault> {
    let ids = pages(db).iter().filter_map(|&it| outline(db, it).id.as_deref());
    let mut known: HashSet<_> = ids.map(|it| fold(it).into_owned()).collect();
    for master in documents_of_kind(db, "master_plan") {
        known.extend(plan::identifiers(&Record::read(db, master)?).map(|it| fold(it).into_owned()));
    }
    Ok(known)
}

/// The rows that the base lacks. The old ones have to be there as they were, in their order.
fn new_rows<'a>(
    rows: &[Entry<'a>],
    old: &[Entry<'_>],
    is_merging: bool,
) -> Result<Vec<Entry<'a>>, Fault> {
    let (mut new, mut due) = (Vec::new(), old.iter().rev().peekable());
    let lost = |date: &Text, id: &Text| {
        let message =
            format!("the old row of {} for `{}` was changed or removed", date.plain, id.plain);
        Fault::new(message, "restore it, and correct it in a new row")
    };
    for entry in rows.iter().rev() {
        let Some((before, [date, id, ..])) = due.peek() else {
            new.push(*entry);
            continue;
        };
        if entry.0 == *before {
            due.next();
            continue;
        } else if rows.iter().all(|it| it.0 != *before) {
            return Err(lost(date, id).at(entry.0.span));
        }
        // Git puts the rows of the branch that is merged in below those that were there.
        let is_in_place = is_merging || parse_day(&date.plain) >= parse_day(&entry.1[0].plain);
        if !is_in_place || old.iter().any(|it| it.0 == entry.0) || due.len() == old.len() {
            let remedy = "put new rows first, and keep the order of the old";
            return Err(Fault::new("this row stands below an old one", remedy).at(entry.0.span));
        }
        new.push(*entry);
    }
    if let Some((_, [date, id, ..])) = due.next() {
        return Err(lost(date, id));
    }
    new.reverse();
    Ok(new)
}

fn check_row(
    db: &dyn Db,
    ledger: Source,
    known: &HashSet<String>,
    entry: &Entry<'_>,
) -> Vec<Fault> {
    const KNOWN: &str =
        "name an item of a master's catalog, the id of a document, or an issue as `#42`";
    let (row, [date, identifiers, landed, proof]) = entry;
    let mut faults = Vec::new();
    let mut report =
        |message: String, remedy| faults.push(Fault::new(message, remedy).at(row.span));
    match parse_day(&date.plain) {
        None => report(
            format!("a new row has `{}` for its date", date.plain),
            "write a day as YYYY-MM-DD",
        ),
        // East of Greenwich it may be tomorrow already.
        Some(day) if day.yesterday().is_ok_and(|it| it > db.today()) => {
            report(
                format!("a new row is dated {day}, in the future"),
                "write the day that it landed",
            );
        }
        Some(_) => {}
    }
    let named: Vec<_> =
        words(&identifiers.plain).filter(|it| !it.eq_ignore_ascii_case("and")).collect();
    if named.is_empty() {
        report("a new row has no identifier".to_owned(), KNOWN);
    }
    let is_issue =
        |id: &str| id.parse::<u32>().is_ok() && identifiers.plain.contains(&format!("#{id}"));
    for id in named.into_iter().filter(|it| !known.contains(&*fold(it)) && !is_issue(it)) {
        report(format!("`{id}` is no known identifier"), KNOWN);
    }
    if landed.plain.is_empty() {
        report("a new row does not say what landed".to_owned(), "say it in a few words");
    }
    if ![proof, landed].iter().any(|it| cites_a_path(db, ledger, it)) {
        let remedy = "name a file or folder, from the root in a code span or as a link";
        report("a new row cites no path that resolves".to_owned(), remedy);
    }
    if has_bare_recording(db, ledger, proof) {
        let remedy = "write it as `[what it shows](FILE), where it was taken, YYYY-MM-DD`";
        report("an image or a recording does not say what, where and when".to_owned(), remedy);
    }
    faults
}

/// An image or a recording cannot be reproduced, so its row has to say what, where and when.
fn has_bare_recording(db: &dyn Db, ledger: Source, proof: &Text) -> bool {
    const RECORDINGS: [&str; 10] =
        ["png", "jpg", "jpeg", "gif", "webp", "mp4", "webm", "mov", "cast", "har"];
    let is_recording = |it: &str| {
        it.rsplit_once('.').is_some_and(|it| RECORDINGS.contains(&&*it.1.to_lowercase()))
    };
    let mut linked =
        links(db, ledger).iter().filter(|it| proof.span.range().contains(&it.span.range().start));
    let parts = Vec::from_iter(proof.prose.split([',', ';']).map(str::trim));
    let is_dated = parts.iter().any(|it| words(it).any(|it| parse_day(it).is_some()));
    let is_described = parts.iter().filter(|it| it.contains(char::is_alphabetic)).count() >= 2;
    linked.any(|it| is_recording(it.written_path())) && !(is_dated && is_described)
}

fn cites_a_path(db: &dyn Db, ledger: Source, cell: &Text) -> bool {
    let resolves = |written: &str| {
        // A line, a test or a heading may follow the path.
        let bare = written.split([':', '#']).next().unwrap_or_default();
        let mut paths = [written, bare].into_iter().filter_map(|it| path::normalize(it).ok());
        paths.any(|it| {
            entry_kind(db, &it).is_some() || (glob::has_wildcard(&it) && glob_binds(db, &it))
        })
    };
    // Among other words, only a slash or a dot tells a path from a word that a folder is named for.
    let words = cell.plain.split_whitespace().map(|it| {
        it.trim_start_matches(['(', '"', '\'']).trim_end_matches([')', '"', '\'', ',', ';', '.'])
    });
    let whole = cell.code.iter().chain([&cell.plain]).map(String::as_str);
    let linked =
        links(db, ledger).iter().filter(|it| cell.span.range().contains(&it.span.range().start));
    let mut linked =
        linked.filter(|it| !it.written_path().is_empty()).map(|it| site::resolve(db, ledger, it));
    whole.chain(words.filter(|it| it.contains(['/', '.']))).any(resolves)
        || linked.any(|it| it.target().is_some())
}
