//! Files that the other rules did not read. Silence about one would pass for approval.

use headwater_engine::corpus::{self, Skipped};
use headwater_engine::files::{EntryKind, entry_kind, nearest_path};
use headwater_engine::page::{Class, FrontMatter, PAGE, conflict, front_matter, outline};
use headwater_engine::taxonomy::{CONSUMER_PATH, Placement, ValueType};
use headwater_engine::{Db, Lines, Source, Span, glob, path, yaml};

use super::{Document, Finding, Rule};
use crate::check::{Fix, Severity};
use crate::wording::offer;

pub(super) fn check_page(db: &dyn Db, page: Source, found: &mut Vec<Finding>) {
    let path = page.path(db);
    if let Some(span) = page.text(db).ok().and_then(conflict) {
        let message = "a merge has left its conflict markers here";
        let remedy = "keep the lines that hold, and remove the markers";
        return found.push(Finding::new(Rule::DocumentConflicted, path, span, message, remedy));
    }
    found.extend(match (front_matter(db, page), db.taxonomy().placement(path)) {
        _ if outline(db, page).class == Class::Generated => None,
        (FrontMatter::Broken(fault), _) => {
            let mut finding = Finding::from_fault(Rule::DocumentUnreadable, path, fault);
            finding.message.push_str(", so the document is not checked");
            // With no set-up, the front matter may be a generator's template, and no YAML yet.
            let severity = if db.is_governed() { finding.severity } else { Severity::Warn };
            Some(finding.with_severity(severity).with_fix(add_quotes(db, page, fault.span)))
        }
        (_, Placement::Unshelved) => None,
        (FrontMatter::Absent(fault), _)
            if !db.infers()
                || fault.span.line > 0 && outline(db, page).kind.as_deref() != Some(PAGE) =>
        {
            let mut finding = Finding::from_fault(Rule::DocumentUntyped, path, fault);
            finding.remedy.push_str(", or list it under `corpus.exclude` if it is no document");
            Some(finding)
        }
        (_, Placement::Tie(first, second)) => {
            let message =
                format!("the shelves `{first}` and `{second}` match this path equally well");
            let remedy = "make one of their patterns more specific";
            Some(Finding::new(Rule::DocumentUntyped, path, Span::WHOLE_FILE, message, remedy))
        }
        (_, Placement::Shelf(..)) => None,
    });
}

/// Quotes the value that YAML stumbled on, if it can only have been meant as one line of text.
fn add_quotes(db: &dyn Db, page: Source, span: Span) -> Option<Fix> {
    let (lines, facets) = (Lines::new(page.text(db).ok()?), &db.taxonomy().facets);
    let (key, value) = lines.text(span.line).split_once(": ")?;
    let value = value.trim();
    let is_text = match facets.get(key) {
        Some(facet) => facet.value_type == Some(ValueType::String),
        None => key == "title",
    };
    let is_at_fault = !value.is_empty() && lines.source().get(span.range()) == Some(value);

    let mut below = (lines.iter().skip(span.line as usize)).filter(|(_, it)| !it.trim().is_empty());
    let goes_on = below.next().is_some_and(|(_, it)| it.starts_with([' ', '\t']));
    let is_key = |word: &str| word.strip_suffix(':').is_some_and(|it| facets.contains_key(it));
    let may_be_yaml = value.starts_with(['&', '!', '|', '>', '{'])
        || value.starts_with('*') && !value[1..].contains([' ', '*'])
        || value.starts_with(['"', '\'']) && value.ends_with(&value[..1])
        || value.split_whitespace().any(|word| word.starts_with('#') || is_key(word));
    (is_text && is_at_fault && !goes_on && !may_be_yaml)
        .then(|| Fix::Replace { span, with: yaml::quote(value) })
}

pub(super) fn check_coverage(document: &Document<'_>, found: &mut Vec<Finding>) {
    let Document { db, taxonomy, page, kind, .. } = *document;
    let mut judged = taxonomy
        .facets
        .iter()
        .filter(|(_, it)| it.value_type == Some(ValueType::String) || !it.values.is_empty());
    let is_unchecked = matches!(taxonomy.placement(document.path()), Placement::Shelf(_, it) if !it.homogeneous)
        && outline(db, page).warrant.is_none()
        && judged.all(|(name, _)| taxonomy.forbids(kind, name))
        && taxonomy.required_facets(kind).is_empty()
        && taxonomy.required_sections(kind).is_empty()
        && !taxonomy.is_endpoint(kind)
        && taxonomy.scheme_of(kind).and(outline(db, page).id.as_ref()).is_none()
        && taxonomy.lifecycle_of(kind).and(outline(db, page).state.as_ref()).is_none()
        && taxonomy.voice_of(kind).is_none()
        && taxonomy.language_of(kind).is_none()
        && !taxonomy.surface.adopter_documents.iter().any(|it| glob::matches(it, document.path()));
    if is_unchecked {
        let message =
            format!("no rule has anything to decide about a document of the kind `{kind}`");
        let remedy = "require a facet or a section of that kind, or exclude the file";
        found.push(document.finding(Rule::DocumentUnchecked, Span::WHOLE_FILE, message, remedy));
    }
}

pub(super) fn check_corpus(db: &dyn Db, found: &mut Vec<Finding>) {
    if !corpus::root_exists(db) {
        let root = &db.consumer().root;
        let is_folder = entry_kind(db, root).is_some_and(EntryKind::is_folder);
        let cause = if is_folder { "is ignored by git" } else { "is no folder" };
        let message = format!("the corpus root `{root}` {cause}, so no document is checked");
        let remedy = offer(
            nearest_path(db, root).filter(|it| it != root),
            "create it, or correct `corpus.root`",
        );
        found.push(Finding::new(
            Rule::RootMissing,
            CONSUMER_PATH,
            Span::WHOLE_FILE,
            message,
            remedy,
        ));
    }
    for (path, why) in corpus::skipped(db) {
        let replace = "put the real thing here, or list the path under `corpus.exclude`";
        let (message, remedy) = match why {
            Skipped::Unwalkable(EntryKind::Folder) => {
                ("this folder cannot be listed", "check its permissions")
            }
            Skipped::Unwalkable(EntryKind::LinkToFolder) => {
                ("a symbolic link to a folder is not followed", replace)
            }
            _ if !path::is_markdown(path) => continue,
            Skipped::Unwalkable(EntryKind::Special) => {
                ("this is no regular file with a Unicode name, so it is not read", replace)
            }
            Skipped::Unwalkable(_) => ("a symbolic link is not read as a document", replace),
            Skipped::Excluded | Skipped::NotMarkdown => continue,
        };
        let finding =
            Finding::new(Rule::DocumentUnreadable, path, Span::WHOLE_FILE, message, remedy);
        // Nothing is known to be wrong in it.
        found.push(finding.with_severity(Severity::Warn));
    }
}
