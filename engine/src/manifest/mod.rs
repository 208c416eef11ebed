//! The change manifest: what differs from an earlier revision, and what somebody has re-read.

#![expect(clippy::disallowed_methods, reason = "a manifest is read before it becomes an input")]

mod compare;
mod record;

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;

pub use compare::changed_pages;
pub use record::record;

use crate::page::FrontMatter;
use crate::yaml::Node;
use crate::{Fault, Lines, git, path};

const HEADER: &str = "headwater change 1";

/// Its paths start at the repository root.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    pub files: BTreeMap<String, Earlier>,
    /// The documents that somebody re-read.
    pub verified: BTreeSet<String>,
    /// The edges that somebody re-read: a document, and a target as it was given.
    pub verified_edges: BTreeSet<(String, String)>,
}

/// What a changed file was before.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Earlier {
    Absent,
    /// A Markdown file with this front matter.
    Parsed(Node),
    Other,
}

impl Manifest {
    /// Reads a manifest, and the earlier front matter of each Markdown file that it lists.
    pub fn read(file: &Utf8Path, root: &Utf8Path) -> Result<Manifest, Fault> {
        let remedy = "write the manifest with `headwater change BASE OUT_DIR`";
        let refuse = |message: String| Fault::new(message, remedy).in_file(file.as_str());
        let text = std::fs::read_to_string(file)
            .map_err(|it| refuse(format!("cannot read the manifest: {it}")))?;
        let lines = Lines::new(&text);
        let refuse_line = |line, message| refuse(message).at(lines.span(lines.range(line)));
        if lines.text(1).trim_end() != HEADER {
            return Err(refuse_line(1, format!("a manifest starts with the line `{HEADER}`")));
        }
        let (mut manifest, prefix) = (Manifest::default(), git::prefix(root).unwrap_or_default());
        for (number, line) in lines.iter().skip(1).filter(|(_, line)| !line.trim().is_empty()) {
            match manifest.add(line, &prefix) {
                Some(true) => {}
                Some(false) => return Err(refuse_line(number, "this is listed twice".to_owned())),
                None => {
                    let message = "this is no `added`, `prior` or `verified` line with tabs between its fields";
                    return Err(refuse_line(number, message.to_owned()));
                }
            }
        }
        Ok(manifest)
    }

    /// Whether the line was news, if it is well formed.
    fn add(&mut self, line: &str, prefix: &str) -> Option<bool> {
        let from_root = |written: &str| {
            path::relative(prefix, &path::normalize(written).unwrap_or_else(|_| written.to_owned()))
        };
        let fields: Vec<_> = line.split('\t').collect();
        Some(match fields[..] {
            _ if fields.contains(&"") => return None,
            ["added", path] => self.files.insert(from_root(path), Earlier::Absent).is_none(),
            ["prior", path, file] => {
                self.files.insert(from_root(path), earlier(path, file)).is_none()
            }
            ["verified", page] => self.verified.insert(from_root(page)),
            ["verified", page, target] => {
                self.verified_edges.insert((from_root(page), target.to_owned()))
            }
            _ => return None,
        })
    }
}

fn earlier(path: &str, file: &str) -> Earlier {
    let text = path::is_markdown(path).then(|| std::fs::read_to_string(file).ok()).flatten();
    match text.as_deref().map(FrontMatter::parse) {
        Some(FrontMatter::Parsed { fields, .. }) => Earlier::Parsed(fields),
        _ => Earlier::Other,
    }
}
