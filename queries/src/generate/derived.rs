//! Which files a command rebuilds, and whether git would merge each in a way that suits it.

use headwater_engine::files::{EntryKind, walk};
use headwater_engine::taxonomy::LOCK_PATH;
use headwater_engine::{Db, Fault, Source, git, path};

use super::{existing, marker, output_path, rule_files};

const SKIPPED: [&str; 5] = ["target", "node_modules", ".claude", ".venv", "fixtures"];
const DRIVER: &str = "headwater-regenerate";
const GENERATE: &str = "headwater generate";

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Derived {
    pub files: Vec<DerivedFile>,
    pub mismatches: Vec<Fault>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct DerivedFile {
    pub path: String,
    pub shape: Shape,
    /// A log has none.
    pub command: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// Holds a total or a digest, so a clean merge of two versions is true of neither.
    Fold,
    /// A record for each thing in a fixed order, which git merges well.
    Records,
    /// Lines that are appended, and that depend on nothing.
    Log,
}

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Shape::Fold => "fold",
            Shape::Records => "records",
            Shape::Log => "log",
        }
    }

    fn of_marked(text: &str) -> Shape {
        let marker = marker::line(text);
        let lines = text.lines().filter(|&it| Some(it) != marker && !it.trim().is_empty());
        let is_total = |line: &str| {
            line.trim_start().starts_with(|c: char| c.is_ascii_digit()) || line.contains("sha256:")
        };
        match text.lines().nth(1).is_none() || lines.take(2).any(is_total) {
            true => Shape::Fold,
            false => Shape::Records,
        }
    }

    /// What to do about a value of the `merge` attribute, unless it suits.
    fn remedy(self, merge: &str) -> Option<&'static str> {
        match (self, merge) {
            (Shape::Fold, "unset" | DRIVER)
            | (Shape::Records, "unspecified")
            | (Shape::Log, "union") => None,
            (Shape::Fold, _) => Some("give it `-merge` in .gitattributes"),
            (Shape::Records, _) => Some("remove its `merge` attribute"),
            (Shape::Log, _) => Some("give it `merge=union` in .gitattributes"),
        }
    }
}

/// The command that rebuilds a file, if it is derived. This reads no taxonomy, so it answers while
/// a merge has the lock in conflict.
pub fn rebuilt_by(db: &dyn Db, path: &str) -> Option<&'static str> {
    if path == LOCK_PATH {
        return Some("headwater taxonomy resolve");
    }
    let text = marker::fits(path).then(|| Source::at(db, path))?.text(db).ok()?;
    // `export` also writes the exports that are not committed.
    let command = |kind| if kind == "graph_export" { "headwater export" } else { GENERATE };
    marker::kind(text).map(command)
}

/// Outside a git checkout nothing merges, so there are no mismatches.
pub fn derived(db: &dyn Db) -> Result<Derived, Fault> {
    let found = walk(db, "", |path, kind| {
        kind != EntryKind::Folder || !SKIPPED.contains(&path::file_name(path))
    });
    let files = found.into_iter().filter(|(_, kind)| *kind == EntryKind::File).map(|it| it.0);
    let mut paths: Vec<_> = files.chain(rule_files::on_disk(db).map(|it| it.0)).collect();
    paths.sort();
    paths.dedup();

    let mut merges = git::merge_attributes(db.root(), &paths)?.into_iter();
    let mut derived = Derived::default();
    for path in paths {
        let (command, merge) = (rebuilt_by(db, &path), merges.next());
        let shape = shape(db, &path, command.is_some());
        let mismatch = merge.and_then(|it| mismatch(db, &path, shape, &it));
        derived.mismatches.extend(mismatch.map(|it| it.in_file(&path)));
        derived.files.extend(shape.map(|shape| DerivedFile { path, shape, command }));
    }
    Ok(derived)
}

fn shape(db: &dyn Db, path: &str, is_rebuilt: bool) -> Option<Shape> {
    if path == LOCK_PATH {
        Some(Shape::Fold)
    } else if is_rebuilt {
        Some(existing(db, path).map_or(Shape::Records, Shape::of_marked))
    } else if path.ends_with(".jsonl") || path.ends_with(".ndjson") {
        let mut lines =
            existing(db, path)?.lines().map(str::trim).filter(|it| !it.is_empty()).peekable();
        lines.peek()?;
        lines.all(|it| it.starts_with('{') && it.ends_with('}')).then_some(Shape::Log)
    } else {
        None
    }
}

fn mismatch(db: &dyn Db, path: &str, shape: Option<Shape>, merge: &str) -> Option<Fault> {
    let has = match merge {
        "unspecified" => "no `merge` attribute".to_owned(),
        "unset" => "`-merge`".to_owned(),
        "set" => "`merge`".to_owned(),
        driver => format!("`merge={driver}`"),
    };
    let Some(shape) = shape else {
        let is_claimed = merge == DRIVER || merge == "unset" && is_named_unmergeable(db, path);
        let message = format!("this file has {has}, but no command rebuilds it");
        return is_claimed.then(|| Fault::new(message, "remove the attribute"));
    };
    let message =
        format!("this file has {has}, which does not suit its shape (`{}`)", shape.name());
    shape.remedy(merge).map(|remedy| Fault::new(message, remedy))
}

/// Whether a line names the very file with `-merge`. A pattern, as for images, is not judged.
fn is_named_unmergeable(db: &dyn Db, path: &str) -> bool {
    path::ancestors(path::parent(path)).any(|folder| {
        let text = existing(db, &path::join(folder, ".gitattributes")).unwrap_or_default();
        text.lines().map(str::split_whitespace).any(|mut words| {
            words.next().is_some_and(|it| path::join(folder, &output_path(it)) == path)
                && words.any(|it| it == "-merge")
        })
    })
}
