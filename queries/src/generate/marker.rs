//! The line that says that a file is generated: the kind, a full stop, and a notice.

use headwater_engine::{path, without_bom};

pub(super) const KEY: &str = "headwater:generated";

pub(super) fn text(kind: &str) -> String {
    format!("{kind}. Do not edit: `headwater generate` rebuilds this file.")
}

/// As the first line of front matter.
pub(super) fn member(kind: &str) -> String {
    format!("\"{KEY}\": \"{}\"\n", text(kind))
}

/// Whether a file of this type can carry a marker.
pub(super) fn fits(path: &str) -> bool {
    path::is_markdown(path)
        || matches!(path.rsplit_once('.'), Some((_, "json" | "yml" | "yaml" | "toml" | "mdc")))
}

/// A comment on the first line, or a member of the front matter or of a JSON object.
pub(super) fn line(text: &str) -> Option<&str> {
    let mut lines = without_bom(text).lines();
    let is_member = |line: &&str| {
        let key = line.trim_start_matches([' ', '\t', '{']).strip_prefix('"');
        key.is_some_and(|it| it.starts_with(KEY))
    };
    let first = lines.next()?;
    let comment = first.strip_prefix("<!--").or_else(|| first.strip_prefix('#'));
    match first.trim_end() {
        "---" => lines.take_while(|it| it.trim_end() != "---").find(is_member),
        "{" => lines.find(is_member),
        _ if comment.is_some_and(|it| it.trim_start().starts_with(KEY)) => Some(first),
        _ => Some(first).filter(is_member),
    }
}

pub(super) fn kind(text: &str) -> Option<&str> {
    let (_, rest) = line(text)?.split_once(KEY)?;
    rest.trim_start_matches(['"', ':', ' ']).split(['.', ' ', '"']).next()
}

/// The new text under the notice of the old, so that a file passes the byte check of both engines.
pub(super) fn with_notice_of(old: &str, new: &str) -> String {
    fn form(line: &str) -> (Option<&str>, Option<char>) {
        (
            line.split('.').next(),
            line.ends_with(['>', '"', ',']).then(|| line.chars().last()).flatten(),
        )
    }
    match (line(old), line(new)) {
        (Some(theirs), Some(ours)) if form(theirs) == form(ours) => new.replacen(ours, theirs, 1),
        _ => new.to_owned(),
    }
}
