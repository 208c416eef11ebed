//! What a host loads on every turn, whatever the task touches.

use headwater_engine::files::{EntryKind, entry_kind, is_ignored, walk};
use headwater_engine::page::fields;
use headwater_engine::yaml::Node;
use headwater_engine::{Db, Source, path, without_bom};

use crate::host::Host;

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
pub fn always_applied(db: &dyn Db) -> Vec<String> {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Instructions,
    Imports,
    Rules,
    /// Of these two, only the name and the description are always there.
    Skills,
    Agents,
}

impl Layer {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

pub struct Loaded {
    pub layer: Layer,
    pub path: String,
    pub bytes: usize,
}

/// What a session that starts at the root holds before its first prompt, by layer.
pub fn loaded(db: &dyn Db, host: Host) -> Vec<Loaded> {
    let (instructions, rules, skills, agents): (&[&str], _, &[&str], &[&str]) = match host {
        Host::ClaudeCode => (
            &["CLAUDE.md", ".claude/CLAUDE.md"],
            ".claude/rules",
            &[".claude/skills"],
            &[".claude/agents", ".claude/commands"],
        ),
        Host::Codex => {
            let is_overridden = text(db, "AGENTS.override.md").is_some();
            let file: &[&str] =
                if is_overridden { &["AGENTS.override.md"] } else { &["AGENTS.md"] };
            (file, ".codex/standards", &[".agents/skills"], &[".codex/agents"])
        }
        Host::Cursor => (
            &["AGENTS.md", ".cursorrules"],
            ".cursor/rules",
            &[".agents/skills", ".cursor/skills", ".claude/skills"],
            &[".cursor/agents", ".claude/agents"],
        ),
        Host::Copilot => (
            &["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md"],
            ".github/instructions",
            &[".agents/skills", ".github/skills", ".claude/skills"],
            &[".github/agents"],
        ),
    };
    let whole = |layer, path: String| Some(Loaded { layer, bytes: text(db, &path)?.len(), path });
    let mut found =
        Vec::from_iter(instructions.iter().filter_map(|&it| whole(Layer::Instructions, it.into())));
    // Only Claude Code follows imports, and an import may have its own.
    let mut next = 0;
    while let Some(importer) = found.get(next).filter(|_| host == Host::ClaudeCode) {
        for import in imports(db, &importer.path) {
            if found.iter().all(|it| it.path != import) {
                found.extend(whole(Layer::Imports, import));
            }
        }
        next += 1;
    }
    // Codex loads no rule by its path, so the session hook prints them all.
    let rule_files = if host == Host::Codex { files_in(db, rules) } else { always_applied(db) };
    found.extend(
        rule_files
            .into_iter()
            .filter(|it| path::is_under(it, rules))
            .filter_map(|it| whole(Layer::Rules, it)),
    );
    for (layer, folders) in [(Layer::Skills, skills), (Layer::Agents, agents)] {
        let files = folders.iter().flat_map(|it| files_in(db, it));
        for path in files.filter(|it| layer == Layer::Agents || it.ends_with("/SKILL.md")) {
            let bytes =
                described(db, &path).map(|(name, description)| name.len() + description.len());
            found.extend(bytes.map(|bytes| Loaded { layer, path, bytes }));
        }
    }
    found
}

/// The name and the description of a skill or an agent.
pub(crate) fn described<'db>(db: &'db dyn Db, path: &str) -> Option<(&'db str, &'db str)> {
    let in_toml =
        |key| text(db, path)?.lines().find_map(|it| it.strip_prefix(key)?.strip_prefix(" = "));
    let value = |key| {
        if path.ends_with(".toml") {
            in_toml(key)
        } else {
            header_line(db, Source::at(db, path), key)
        }
    };
    Some((value("name").unwrap_or_default(), value("description")?))
}

fn text<'db>(db: &'db dyn Db, path: &str) -> Option<&'db str> {
    Source::at(db, path).text(db).ok()
}

fn files_in(db: &dyn Db, folder: &str) -> Vec<String> {
    let found = entry_kind(db, folder).map(|_| walk(db, folder, |_, _| true));
    found.into_iter().flatten().map(|it| it.0).collect()
}

/// The files that `@PATH` names outside code.
fn imports(db: &dyn Db, file: &str) -> Vec<String> {
    let prose = text(db, file)
        .unwrap_or_default()
        .split("```")
        .step_by(2)
        .flat_map(|it| it.split('`').step_by(2));
    let written = prose.flat_map(str::split_whitespace).filter_map(|it| it.strip_prefix('@'));
    written.filter_map(|it| path::normalize(&path::join(path::parent(file), it)).ok()).collect()
}

/// Whether a file tells some host what to do, and which part of that it is.
pub fn host_part(file: &str) -> Option<&'static str> {
    const HOOKS: [&str; 7] = [
        ".headwater/hooks",
        ".claude/hooks",
        ".claude/settings.json",
        ".codex/hooks.json",
        ".cursor/hooks.json",
        ".github/hooks",
        ".githooks",
    ];
    const OTHERS: [&str; 11] = [
        ".claude",
        ".codex",
        ".cursor",
        ".agents",
        ".mcp.json",
        ".cursorrules",
        ".headwater/constitution.md",
        ".github/copilot-instructions.md",
        ".github/instructions",
        ".github/agents",
        ".github/skills",
    ];
    let is_in = |places: &[&str]| places.iter().any(|it| file == *it || path::is_under(file, it));
    let is_named = matches!(
        path::file_name(file),
        "AGENTS.md" | "AGENTS.override.md" | "CLAUDE.md" | "CLAUDE.local.md" | "GEMINI.md"
    );
    is_in(&HOOKS).then_some("hooks").or((is_named || is_in(&OTHERS)).then_some("instructions"))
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
