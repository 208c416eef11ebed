//! What a target is made of.

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) const AGENTS_FILE: &str = "AGENTS.md";
pub(crate) const OVERRIDE_FILE: &str = "AGENTS.override.md";

/// One thing that we put into a repository. A path starts at the governed root.
///
/// The receipt stores a piece without its text, so that a later release can take it out again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "piece", rename_all = "snake_case")]
pub(crate) enum Piece {
    /// A file that is ours alone. With a `#!` line it is made executable.
    File {
        path: String,
        #[serde(skip)]
        text: String,
    },
    /// A member of an object in a JSON file. One that the user wrote wins.
    Member {
        path: String,
        keys: Vec<String>,
        #[serde(skip)]
        value: Value,
    },
    /// An item of a list in a JSON file.
    Item { path: String, keys: Vec<String>, value: Value },
    /// Marked lines in a text file.
    Block {
        path: String,
        #[serde(skip)]
        text: String,
    },
    /// A host in the list `rule_files.hosts` of the settings.
    RuleHost { name: String },
    /// A call of the gate in one of git's hooks, wherever this clone keeps them.
    GitHook {
        name: String,
        #[serde(skip)]
        runs_guards: bool,
    },
}

impl Piece {
    pub(crate) fn file(path: impl Into<String>, text: impl Into<String>) -> Piece {
        Piece::File { path: path.into(), text: text.into() }
    }

    pub(crate) fn member(path: &str, keys: &[&str], value: Value) -> Piece {
        Piece::Member { path: path.into(), keys: keys.iter().map(|&it| it.into()).collect(), value }
    }

    pub(crate) fn item(path: &str, keys: &[&str], value: Value) -> Piece {
        Piece::Item { path: path.into(), keys: keys.iter().map(|&it| it.into()).collect(), value }
    }

    pub(crate) fn block(path: &str, text: impl Into<String>) -> Piece {
        Piece::Block { path: path.into(), text: text.into() }
    }

    /// Whether its text depends on the harness being installed.
    pub(crate) fn tells_of_harness(&self) -> bool {
        match self {
            Piece::Block { path, .. } => path == AGENTS_FILE || path == OVERRIDE_FILE,
            _ => matches!(self, Piece::GitHook { .. }),
        }
    }

    /// Whether this is among the pieces, perhaps as another release worded it.
    pub(crate) fn is_in(&self, pieces: &[Piece]) -> bool {
        let stored = |it| serde_json::to_value(it).ok();
        let this = stored(self);
        pieces.iter().any(|it| stored(it) == this)
    }
}
