//! The rule files that a host loads on every turn, whatever the task touches.

use headwater_engine::files::{EntryKind, entry_kind, is_ignored, walk};
use headwater_engine::page::fields;
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Source, without_bom};

/// Hosts load these without a condition.
const FILES: [&str; 5] = [
    "AGENTS.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    ".cursorrules",
    ".github/copilot-instructions.md",
];

/// A folder of rules, in which each file's own header says when it applies.
struct Rules {
    folder: &'static str,
    suffix: &'static str,
    always_applies: fn(&dyn Db, Source) -> bool,
}

const FOLDERS: [Rules; 3] = [
    Rules {
        folder: ".claude/rules",
        suffix: ".md",
        always_applies: |db, file| header_line(db, file, "paths").is_none(),
    },
    Rules {
        folder: ".cursor/rules",
        suffix: ".mdc",
        always_applies: |db, file| {
            header_line(db, file, "alwaysApply").is_some_and(|it| it.eq_ignore_ascii_case("true"))
        },
    },
    Rules {
        folder: ".github/instructions",
        suffix: ".instructions.md",
        always_applies: |db, file| {
            let globs = header_line(db, file, "applyTo").unwrap_or_default();
            globs.split(',').any(|it| matches!(it.trim(), "**" | "**/*"))
        },
    },
];

/// Sorted by path. A blank file says nothing, and one that git ignores is not in every clone.
pub(crate) fn always_applied(db: &dyn Db) -> Vec<String> {
    let mut paths = Vec::from(FILES.map(str::to_owned));
    for rules in FOLDERS.iter().filter(|it| entry_kind(db, it.folder).is_some()) {
        let found = walk(db, rules.folder, |path, kind| {
            kind == EntryKind::Folder
                || path.ends_with(rules.suffix) && (rules.always_applies)(db, Source::at(db, path))
        });
        paths.extend(found.into_iter().map(|(path, _)| path));
    }
    paths.retain(|path| {
        entry_kind(db, path).is_some_and(EntryKind::is_file)
            && !is_ignored(db, path, false)
            && !Source::at(db, path).text(db).is_ok_and(|it| it.trim().is_empty())
    });
    paths.sort();
    paths
}

/// The value of a key in the front matter. Hosts accept headers that are no YAML, such as
/// `globs: *.ts`, so those are read line by line.
fn header_line<'db>(db: &'db dyn Db, file: Source, key: &str) -> Option<&'db str> {
    if let Some(fields) = fields(db, file) {
        return fields.get(key).map(|it| Node::text(it).unwrap_or_default());
    }
    let header = without_bom(file.text(db).ok()?).strip_prefix("---")?;
    let mut lines = header.lines().take_while(|it| it.trim_end() != "---");
    lines.find_map(|it| Some(it.strip_prefix(key)?.strip_prefix(':')?.trim()))
}
