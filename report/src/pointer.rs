//! A pointer, as every report shows it.

use headwater_queries::pointer::Pointer;
use serde::Serialize;

use crate::{Palette, STRONG, one_line};

pub(crate) const UNWARRANTED: &str = "[unwarranted: nobody has accepted it]";

/// `path (name) — summary`, on one line.
pub(crate) fn text(pointer: &Pointer, palette: Palette) -> String {
    let parts = [
        Some(palette.paint(STRONG, one_line(&pointer.path))),
        pointer.name.as_deref().map(|it| format!("({})", one_line(it))),
        pointer.summary.as_deref().map(|it| format!("— {}", one_line(it))),
        pointer.terminal_state.as_deref().map(|it| format!("[{}]", one_line(it))),
        pointer.is_unwarranted.then(|| UNWARRANTED.to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

#[derive(Serialize)]
pub(crate) struct PointerJson<'a> {
    path: &'a str,
    kind: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    purpose: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'a str>,
    unwarranted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    terminal_state: Option<&'a str>,
}

impl<'a> From<&'a Pointer> for PointerJson<'a> {
    fn from(pointer: &'a Pointer) -> Self {
        PointerJson {
            path: &pointer.path,
            kind: &pointer.kind,
            id: pointer.id.as_deref(),
            name: pointer.name.as_deref(),
            purpose: pointer.purpose.as_deref(),
            summary: pointer.summary.as_deref(),
            unwarranted: pointer.is_unwarranted,
            terminal_state: pointer.terminal_state.as_deref(),
        }
    }
}
