//! What an event amounts to, for the gate.

use std::fs;

use camino::{Utf8Path, Utf8PathBuf};
use serde_json::Value;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Action {
    Start,
    Read {
        file: Utf8PathBuf,
        lines: Window,
    },
    /// A read through the shell, for hosts that have no read tool.
    Cat(Vec<Utf8PathBuf>),
    Write(Vec<Utf8PathBuf>),
    Harmless,
    /// Whatever is not known to be one of the others.
    Work,
}

/// The lines that a read asks for, from 1.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Window {
    first: u64,
    count: Option<u64>,
}

impl Window {
    pub(super) fn of(input: &Value) -> Window {
        let number = |it: &Value| it.as_u64().or_else(|| it.as_str()?.parse().ok());
        let either =
            |key: &str, end: usize| number(&input[key]).or(number(&input["view_range"][end]));
        let first = either("offset", 0).or(number(&input["startLine"])).unwrap_or(1);
        Window { first, count: either("limit", 1).or(number(&input["endLine"])) }
    }

    pub(super) fn cover(&self, file: &Utf8Path) -> bool {
        let fits =
            |count| fs::read_to_string(file).is_ok_and(|it| it.lines().count() as u64 <= count);
        self.first <= 1 && self.count.is_none_or(fits)
    }
}
