//! Finds the Markdown of a repository, and tells the documents from the rest.

use headwater_engine::files::{EntryKind, is_ignored, walk};
use headwater_engine::page::{FrontMatter, front_matter, has_generated_marker};
use headwater_engine::{Database, Db, Source, path, without_bom};

use super::naming::{self, Naming};
use super::record::Record;

const DEPENDENCIES: [&str; 9] = [
    "node_modules",
    "vendor",
    "third_party",
    "third-party",
    "bower_components",
    "site-packages",
    "venv",
    "Pods",
    "_site",
];
const TEST_DATA: [&str; 4] = ["fixtures", "testdata", "test", "tests"];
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
        let reason = match name {
            _ if name.starts_with('.') => return false,
            _ if DEPENDENCIES.contains(&name) => "a dependency folder",
            _ if is_ignored(db, path, true) => "git ignores it",
            _ => return true,
        };
        survey.left_out.push((format!("{path}/"), reason));
        false
    });
    let paths: Vec<_> =
        found.into_iter().filter(|(_, it)| *it == EntryKind::File).map(|it| it.0).collect();
    let files = Source::all(db, &paths);
    db.warm(&files, |db, &file| _ = headwater_engine::page::body(db, file));
    for (path, file) in paths.into_iter().zip(files) {
        if let Some(reason) = why_no_document(db, file) {
            survey.left_out.push((path, reason));
        } else if let Some(cause) = why_unreadable(db, file) {
            survey.unreadable.push((path, cause));
        } else {
            let record = Record::read(db, file);
            match record.title.as_deref().is_some_and(is_placeholder) {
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
    let (slug, naming) = (naming::slug(name), Naming::of(name));
    let in_folder = |names: &[&str]| {
        path::parent(path).split('/').any(|it| names.contains(&&*naming::slug(it)))
    };
    // A record may be about templates, as `0012-use-a-template` is.
    let words: Vec<_> = slug
        .split('-')
        .filter(|it| !it.chars().all(|c| c.is_ascii_digit() || "xn".contains(c)))
        .collect();
    let is_template = words.contains(&"template")
        && (naming == Naming::Free
            || words.len() == 1
            || naming.number() == Some(0)
            || naming.series().is_some_and(|it| words == [&*it.to_lowercase(), "template"]));
    if is_template || in_folder(&["template", "templates"]) {
        Some("a template")
    } else if naming::is_front_page(name) || ["summary", "toc", "sidebar"].contains(&&*slug) {
        Some("an index or a front page")
    } else if PROJECT_FILES.contains(&&*slug) && name == name.to_uppercase() {
        Some("a file about the project")
    } else if in_folder(&TEST_DATA) {
        Some("test data")
    } else {
        has_generated_marker(db, file).then_some("generated")
    }
}

fn why_unreadable(db: &dyn Db, file: Source) -> Option<String> {
    let text = without_bom(file.text(db).unwrap_or_default()).trim_start();
    match front_matter(db, file) {
        FrontMatter::Broken(fault) => Some(fault),
        FrontMatter::Absent(fault) if text.starts_with("---") || text.starts_with("+++") => {
            Some(fault)
        }
        _ => None,
    }
    .map(|it| format!("{}: {}", it.message, it.remedy))
}

fn is_placeholder(title: &str) -> bool {
    [('{', '}'), ('[', ']'), ('<', '>')]
        .iter()
        .any(|&(open, close)| title.starts_with(open) && title.ends_with(close))
}
