//! Where each coding agent looks for rules, and how it is told which paths they are for.

use headwater_engine::yaml::quote;

use crate::host::Host;

pub(super) struct Form {
    pub(super) host: Host,
    pub(super) folder: &'static str,
    suffix: &'static str,
    /// The lines of front matter that name the globs.
    pub(super) scope: fn(&[String]) -> String,
}

const PREFIX: &str = "headwater-";

pub(super) static FORMS: [Form; 4] = [
    Form { host: Host::ClaudeCode, folder: ".claude/rules", suffix: ".md", scope: paths },
    // Codex loads no rule by its path, so the session hook reads these out.
    Form { host: Host::Codex, folder: ".codex/standards", suffix: ".md", scope: paths },
    Form {
        host: Host::Cursor,
        folder: ".cursor/rules",
        suffix: ".mdc",
        scope: |globs| format!("globs: {}\nalwaysApply: false\n", globs.join(",")),
    },
    Form {
        host: Host::Copilot,
        folder: ".github/instructions",
        suffix: ".instructions.md",
        scope: |globs| format!("applyTo: {}\n", quote(&globs.join(","))),
    },
];

fn paths(globs: &[String]) -> String {
    "paths:\n".to_owned()
        + &String::from_iter(globs.iter().map(|it| format!("  - {}\n", quote(it))))
}

impl Form {
    pub(super) fn path(&self, name: &str) -> String {
        format!("{}/{PREFIX}{name}{}", self.folder, self.suffix)
    }

    pub(super) fn holds(&self, path: &str) -> bool {
        let name = path.strip_prefix(self.folder).and_then(|it| it.strip_prefix('/'));
        name.is_some_and(|it| it.starts_with(PREFIX) && it.ends_with(self.suffix))
    }
}

/// One of our globs as a host reads it. Hosts share no way to escape what is special to them and
/// literal to us, but `?` matches it in each.
pub(super) fn glob(pattern: &str) -> String {
    pattern.replace(|c: char| c.is_control() || "[]{}(),!\"'\\#:".contains(c), "?")
}
