//! The coverage of the governed scope.

use std::cmp::Reverse;

use headwater_queries::coverage::{Coverage, Edge, Tally};
use serde_json::{Value, json};

use crate::{count, listing};

const MAX_FOLDERS: usize = 20;
const MAX_ITEMS: usize = 5;
const BAR_WIDTH: usize = 10;

pub fn text(coverage: &Coverage) -> String {
    let Coverage { scope, total, ungoverned, suspect, unstamped, .. } = coverage;
    let edge = |it: &Edge| format!("{}:{}  {}", it.path, it.line, it.target);
    let files = count(total.files, "file");
    let summary = match (scope.is_empty(), total.files) {
        (true, _) => format!("{files} governed"),
        (_, 0) => format!("No file matches the scope `{}`", crate::one_line(&scope.join("`, `"))),
        _ => format!("{} of {files} in scope governed ({}%)", total.governed, share(*total, 100)),
    };
    [
        folders(coverage),
        first_of("No governing document", ungoverned.iter().cloned()),
        first_of("Suspect: changed since it was verified", suspect.iter().map(edge)),
        first_of("Unstamped: a change would go unnoticed", unstamped.iter().map(edge)),
        format!(
            "{summary}, {}, {} unstamped.\n",
            count(suspect.len(), "suspect edge"),
            unstamped.len()
        ),
        scope_advice(coverage),
    ]
    .concat()
}

pub fn value(coverage: &Coverage) -> Value {
    let edges = |edges: &[Edge]| -> Value {
        edges
            .iter()
            .map(|it| json!({"path": it.path, "line": it.line, "target": it.target}))
            .collect()
    };
    let folders = (coverage.folders.iter())
        .map(|(path, it)| json!({"path": path, "files": it.files, "governed": it.governed}));
    json!({
        "scope": coverage.scope,
        "files": coverage.total.files,
        "governed": coverage.total.governed,
        "folders": Vec::from_iter(folders),
        "ungoverned": coverage.ungoverned,
        "suspect": edges(&coverage.suspect),
        "unstamped": edges(&coverage.unstamped),
    })
}

/// The folders with the largest gaps, in tree order. A parent never ranks below its child.
fn folders(coverage: &Coverage) -> String {
    let mut shown: Vec<_> = coverage.folders.iter().enumerate().collect();
    shown.sort_by_key(|(_, (_, it))| Reverse((it.ungoverned(), it.files)));
    shown.truncate(MAX_FOLDERS);
    shown.sort_by_key(|(index, _)| *index);

    let width = coverage.total.files.to_string().len();
    let rows = shown.iter().map(|(_, (path, it))| {
        let Tally { files, governed, .. } = it;
        if coverage.scope.is_empty() {
            return format!("{governed:>width$}  {path}/");
        }
        let (bar, percent) = ("█".repeat(share(*it, BAR_WIDTH)), share(*it, 100));
        format!("{bar:░<BAR_WIDTH$} {percent:>3}%  {governed:>width$}/{files:<width$}  {path}/")
    });
    listing("Governed files by folder", rows.chain(rest(coverage.folders.len(), MAX_FOLDERS)))
}

/// Rounded down, so that 100% means every file.
fn share(tally: Tally, whole: usize) -> usize {
    tally.governed * whole / tally.files.max(1)
}

fn first_of(title: &str, items: impl ExactSizeIterator<Item = String>) -> String {
    let rest = rest(items.len(), MAX_ITEMS);
    listing(title, items.take(MAX_ITEMS).chain(rest))
}

fn rest(all: usize, shown: usize) -> Option<String> {
    (all > shown).then(|| format!("and {} more, which `--json` lists", all - shown))
}

fn scope_advice(coverage: &Coverage) -> String {
    if !coverage.scope.is_empty() {
        return String::new();
    }
    let line = match coverage.anchors.first() {
        Some(kind) => format!("anchors.{kind}.scope: [src/**]"),
        None => "anchors.code: {resolver: source-tree, scope: [src/**]}".to_owned(),
    };
    format!(
        "\nNo scope says which files ought to have a document. To declare one, put a line like \
         this\nunder `add:` in the overlay, and run `headwater taxonomy resolve`:\n  {line}\n"
    )
}
