//! Finds and parses the front matter, or says why there is none.

use crate::text::{text_start, without_bom};
use crate::yaml::{self, Node};
use crate::{Db, Fault, Key, Lines, Source, path};

const MAX_BYTES: usize = 1 << 20;
const GENERATED: &str = "headwater:generated";

#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub enum FrontMatter {
    /// A mapping, and the offset at which the body starts.
    Parsed { fields: Node, body_start: u32 },
    /// The error says what stands in its place.
    Absent(Fault),
    /// The file or its front matter cannot be read.
    Broken(Fault),
}

#[salsa::tracked]
pub fn front_matter(db: &dyn Db, file: Source) -> FrontMatter {
    Key::bytes(db, file).get_or_compute(|| match file.text(db) {
        Ok(text) => FrontMatter::parse(text),
        Err(reason) => FrontMatter::Broken(reason.fault()),
    })
}

/// The mapping of a parsed page.
pub fn fields(db: &dyn Db, file: Source) -> Option<&Node> {
    front_matter(db, file).fields()
}

/// As [`fields`], where a page without front matter says nothing under any key.
pub fn fields_or_empty(db: &dyn Db, file: Source) -> &Node {
    static EMPTY: Node = Node::empty_map();
    fields(db, file).unwrap_or(&EMPTY)
}

impl FrontMatter {
    pub fn parse(text: &str) -> FrontMatter {
        let lines = Lines::new(without_body(text));
        let closer = match lines.text(1).trim_end() {
            fence @ ("---" | "+++") => fence,
            "{" if lines.text(2).trim_start().starts_with('"') => "}",
            _ => return FrontMatter::Absent(why_absent(&lines)),
        };
        let opening = lines.span(lines.range(1));
        let broken = |message: &str, remedy: &str| {
            FrontMatter::Broken(Fault::new(message, remedy).at(opening))
        };
        let Some((closing, _)) = lines.iter().skip(1).find(|(_, line)| line.trim_end() == closer)
        else {
            return broken(
                "the front matter is never closed",
                &format!("end it with a line of `{closer}`"),
            );
        };
        let part = match closer {
            "}" => lines.range(1).start..lines.range(closing).end,
            _ => lines.range(2).start..lines.range(closing).start,
        };
        if part.len() > MAX_BYTES {
            let message =
                format!("the front matter is larger than the limit of {} MiB", MAX_BYTES >> 20);
            return broken(&message, "move the data into the body or a file of its own");
        }
        // JSON is YAML.
        let parse = if closer == "+++" { yaml::from_toml } else { yaml::parse_with_aliases };
        match parse(&lines, part) {
            Ok(fields) if fields.map().is_some() => {
                FrontMatter::Parsed { fields, body_start: lines.range(closing + 1).start as u32 }
            }
            Ok(other) => {
                let message = format!("the front matter is {}, not a mapping", other.describe());
                broken(&message, "write it as `key: value` lines, with a space after each colon")
            }
            Err(fault) => FrontMatter::Broken(fault),
        }
    }

    pub fn fields(&self) -> Option<&Node> {
        match self {
            FrontMatter::Parsed { fields, .. } => Some(fields),
            _ => None,
        }
    }

    /// Where the Markdown of a text with this front matter starts.
    pub fn body_start(&self, text: &str) -> usize {
        match self {
            FrontMatter::Parsed { body_start, .. } => *body_start as usize,
            _ => text_start(text),
        }
    }
}

/// A start of the text that holds all of its front matter. Finding each line of a long body is slow.
fn without_body(text: &str) -> &str {
    const FENCE: &str = "---\n";
    let closing = text.starts_with(FENCE).then(|| text.find("\n---\n")).flatten();
    closing.map_or(text, |at| &text[..at + 1 + FENCE.len()])
}

fn why_absent(lines: &Lines<'_>) -> Fault {
    let at = |line| lines.span(lines.range(line));
    let opens_fields = |&(number, line): &(u32, &str)| {
        let mut below = (number + 1..number + 20).map(|it| lines.text(it).trim());
        let first = below.find(|it| !it.is_empty() && !it.starts_with('#')).unwrap_or_default();
        let is_key = |key: &str| key.ends_with(':');
        line.trim() == "---" && first.split_whitespace().next().is_some_and(is_key)
    };
    match lines.iter().take(20).find(opens_fields) {
        Some((line, _)) => {
            let remedy = "remove what stands before this `---`, or move it below the front matter";
            Fault::new("the front matter must come first in the file", remedy).at(at(line))
        }
        None => {
            let remedy = "start it with its facets between lines of `---`, as `headwater init --front-matter` does";
            Fault::new("the file has no front matter", remedy)
        }
    }
}

/// Whether a producer marked the file as its own, in the way that suits its format.
#[salsa::tracked(returns(copy))]
pub fn has_generated_marker(db: &dyn Db, file: Source) -> bool {
    Key::bytes(db, file).and_path().get_or_compute(|| is_generated(db, file))
}

pub(super) fn is_generated(db: &dyn Db, file: Source) -> bool {
    let text = without_bom(file.text(db).unwrap_or_default());
    let first_line = text.lines().next().unwrap_or_default().trim_start();
    let is_comment = |opener| first_line.starts_with(opener) && first_line.contains(GENERATED);
    let is_key = |line: &str| {
        line.trim_start().strip_prefix('"').is_some_and(|it| it.starts_with(GENERATED))
    };
    match file.path(db).rsplit_once('.') {
        _ if path::is_markdown(file.path(db)) => {
            is_comment("<!--") || fields(db, file).is_some_and(|it| it.get(GENERATED).is_some())
        }
        Some((_, "yml" | "yaml" | "toml")) => is_comment("#"),
        Some((_, "json")) => text.lines().any(|line| is_key(line.trim_start_matches('{'))),
        _ => false,
    }
}
