//! Edges whose files have changed since somebody read the document against them.

use headwater_engine::files::{EntryKind, entry_kind};
use headwater_engine::graph::Half;
use headwater_engine::readings::{is_stamped, read_by};
use headwater_engine::revision::{Revision, literal_folder, misnamed, revision};
use headwater_engine::{Db, Fault, Source, shell_word};

use super::{Finding, Rule, label};
use crate::check::change::vouches_for;
use crate::check::{Fix, Severity};
use crate::governance::{suspect, to_record};
use crate::settings::has_inline_stamps;

pub(super) fn check(db: &dyn Db, half: Half) -> Option<Finding> {
    let (entry, patterns) = (half.entry(db), half.target(db).tree_patterns()?);
    let finding = |message: String, remedy: String| {
        Finding::new(Rule::TargetSuspect, half.writer.path(db), half.span(db), message, remedy)
    };
    let written = entry.written_target();
    let no_revision = || {
        let message = format!("`{written}` reaches no regular file, so a change cannot be noticed");
        finding(message, "name the files that this document describes".into())
            .with_severity(Severity::Info)
    };
    if let Some(folder) = literal_folder(db, patterns) {
        let message = format!("`{folder}` is a folder, so a change inside it cannot be noticed");
        return Some(
            finding(message, format!("write `{folder}/**`")).with_severity(Severity::Info),
        );
    }
    let may_stamp = entry.is_stampable(db.taxonomy()) && vouches_for(db, half);
    // With no stamp to compare or to write, no file is read.
    if !is_stamped(db, half) && !may_stamp {
        return patterns
            .iter()
            .all(|it| entry_kind(db, it) == Some(EntryKind::Special))
            .then(no_revision);
    }
    let current = match revision(db, patterns, &entry.symbols) {
        Revision::Known(current) => current,
        Revision::NoRegularFile => return Some(no_revision()),
        Revision::Folder(_) | Revision::Ignored | Revision::Unavailable => return None,
    };
    let stamp = current.stamp();
    let symbol = entry.symbols.first().map(|it| format!("{}#{}", it.path, it.name));
    let target = shell_word(symbol.as_ref().or(patterns.first())?);
    let document = shell_word(label(db, half.writer));
    let to_stamp =
        if has_inline_stamps(db) { format!(" to record {stamp}") } else { String::new() };
    let verify = format!("`headwater verify {document} {target}`{to_stamp}");

    let finding = match suspect(db, half) {
        Some(suspect) => {
            let how = suspect.summary().map(|it| format!(": {it}")).unwrap_or_default();
            finding(
                format!("`{written}` has changed since this document was verified against it{how}"),
                format!("if the document still holds, run {verify}; `--dry-run` shows the change"),
            )
        }
        None if is_stamped(db, half) => {
            let message = |it| {
                format!("the name of `{it}` is not UTF-8, so a change to it cannot be noticed")
            };
            let note =
                |it| finding(message(it), "rename the file".into()).with_severity(Severity::Info);
            return misnamed(db, patterns).next().map(note);
        }
        None => finding(
            format!("this change re-reads the document, and its edge to `{written}` has no stamp"),
            format!("run {verify}, so that a later change is noticed"),
        )
        .with_severity(Severity::Info),
    };
    if let Err(remedy) = to_record(db, half.writer, patterns, &entry.symbols) {
        return Some(Finding { remedy, ..finding });
    }
    let fix =
        may_stamp.then(|| Fix::Stamp { entry: half.index as u32, revision: stamp.to_string() });
    Some(finding.with_fix(fix))
}

pub(super) fn unreadable_readings(db: &dyn Db, page: Source) -> impl Iterator<Item = Finding> {
    let finding = |it: &Fault| {
        Finding::from_fault(Rule::ReadingUnreadable, it.path.as_deref().unwrap_or_default(), it)
    };
    read_by(db, page).faults.iter().map(finding)
}
