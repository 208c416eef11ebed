//! Finds the Markdown of a repository, and tells the documents from the rest.

use headwater_engine::corpus::{exclusion, page_at};
use headwater_engine::files::{EntryKind, is_ignored, walk};
use headwater_engine::naming;
use headwater_engine::page::{FrontMatter, front_matter, has_generated_marker};
use headwater_engine::{Database, Db, Source, foreign, path, without_bom};

use super::record::Record;

const PROJECT_FILES: [&str; 12] = [
    "agents",
    "authors",
    "changelog",
    "changes",
    "claude",
    "code-of-conduct",
    "contributing",
    "contributors",
    "history",
    "license",
    "notice",
    "security",
];

#[derive(Default)]
pub(super) struct Survey {
    /// By path.
    pub(super) records: Vec<Record>,
    /// Files that are no documents, and folders that were not entered, with a final `/`.
    pub(super) left_out: Vec<(String, &'static str)>,
    /// Documents whose front matter cannot be added to, with the cause.
    pub(super) unreadable: Vec<(String, String)>,
}

pub(super) fn survey(db: &Database, within: &str) -> Survey {
    let mut survey = Survey::default();
    let found = walk(db, within, |path, kind| {
        let name = path::file_name(path);
        if kind != EntryKind::Folder {
            return kind == EntryKind::File && path::is_markdown(name);
        }
        let reason = match foreign::why_folder(path.strip_prefix(within).unwrap_or(path)) {
            _ if name.starts_with('.') => return false,
            Some(reason) => reason,
            None if is_ignored(db, path, true) => "git ignores it",
            None => return true,
        };
        survey.left_out.push((format!("{path}/"), reason));
        false
    });
    let paths: Vec<_> =
        found.into_iter().filter(|(_, it)| *it == EntryKind::File).map(|it| it.0).collect();
    let files = Source::all(db, &paths);
    db.warm(&files, |db, &file| _ = headwater_engine::page::stated(db, file));
    for (path, file) in paths.into_iter().zip(files) {
        if let Some(reason) = why_no_document(db, file) {
            // Such a file is still a page, though it says nothing of what its folder holds.
            let is_page = <dyn Db>::infers(db) && page_at(db, &path).is_some();
            survey.left_out.extend((!is_page).then_some((path, reason)));
        } else if let Some(cause) = why_unreadable(db, file) {
            survey.unreadable.push((path, cause));
        } else {
            let record = Record::read(db, file);
            match record.stated.title.as_deref().is_some_and(is_placeholder) {
                true => survey.left_out.push((path, "a template")),
                false => survey.records.push(record),
            }
        }
    }
    survey
}

fn why_no_document(db: &dyn Db, file: Source) -> Option<&'static str> {
    let path = file.path(db);
    let name = naming::place(path).1;
    let slug = naming::slug(name);
    if let Some(reason) = foreign::why_file(path) {
        Some(reason)
    } else if naming::is_front_page(name) || ["summary", "toc", "sidebar"].contains(&&*slug) {
        Some("an index or a front page")
    } else if PROJECT_FILES.contains(&&*slug) && name == name.to_uppercase() {
        Some("a file about the project")
    } else if exclusion(db.consumer(), path).is_some() {
        Some("excluded")
    } else {
        has_generated_marker(db, file).then_some("generated")
    }
}

fn why_unreadable(db: &dyn Db, file: Source) -> Option<String> {
    let text = without_bom(file.text(db).unwrap_or_default()).trim_start();
    match front_matter(db, file) {
        FrontMatter::Broken(fault) => Some(fault),
        FrontMatter::Absent(fault) if text.starts_with("---") => Some(fault),
        _ => None,
    }
    .map(|it| format!("{}: {}", it.message, it.remedy))
}

fn is_placeholder(title: &str) -> bool {
    [('{', '}'), ('[', ']'), ('<', '>')]
        .iter()
        .any(|&(open, close)| title.starts_with(open) && title.ends_with(close))
}
