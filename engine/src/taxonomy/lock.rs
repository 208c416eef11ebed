//! Reads the lock, which is all that commands on documents know of the taxonomy.

use jiff::civil::Date;
use serde::Deserialize;

use super::{Taxonomy, canonical};
use crate::yaml::{self, Node, Style, Value};
use crate::{BYTE_ORDER_MARK, Digest, Fault, without_bom};

pub const LOCK_PATH: &str = ".headwater/taxonomy.lock";

pub(super) const REBUILD: &str = "run `headwater taxonomy resolve` to rebuild the lock";

#[derive(Clone, Debug, PartialEq)]
pub struct Lock {
    pub taxonomy: Taxonomy,
    pub digest: Digest,
    pub package: String,
    pub version: String,
    pub sources: Vec<LockSource>,
    /// A mapping, as it is written. It lies outside the digest.
    pub adoption: Option<Node>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct LockSource {
    pub path: String,
    pub digest: String,
}

/// One task of the adoption block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub id: String,
    pub statement: String,
    pub owner: String,
    /// The last day on which it holds.
    pub until: Date,
    /// Each a path and the id of a rule.
    pub pairs: Vec<(String, String)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Header {
    digest: String,
    rules: String,
    package: String,
    version: String,
    sources: Vec<LockSource>,
}

impl Lock {
    /// Verifies the digest. It neither validates the taxonomy again nor looks at the sources.
    pub fn parse(text: &str) -> Result<Lock, Fault> {
        read(text).map_err(|fault| fault.in_file(LOCK_PATH))
    }
}

impl LockSource {
    /// Whether the lock was resolved from this text, whatever a checkout or an editor has since
    /// done to its line ends and byte order mark.
    pub fn matches(&self, text: &str) -> bool {
        let is_digest_of = |text: &str| Digest::of(text).to_string() == self.digest;
        is_digest_of(text) || {
            let (bare, unix) = (without_bom(text), without_bom(text).replace("\r\n", "\n"));
            [bare, &unix, &unix.replace('\n', "\r\n")]
                .iter()
                .any(|it| is_digest_of(it) || is_digest_of(&[BYTE_ORDER_MARK, it].concat()))
        }
    }
}

fn read(text: &str) -> Result<Lock, Fault> {
    let mut tree = yaml::parse(text).map_err(|fault| match has_conflict(text) {
        true => Fault { remedy: REBUILD.to_owned(), ..fault },
        false => fault,
    })?;
    check_format(&tree)?;
    let rebuild = |fault| Fault { remedy: REBUILD.to_owned(), ..fault };
    let header = tree.get("lock").map_or_else(|| Ok(Header::default()), Node::deserialize);
    let header = header.map_err(rebuild)?;
    let refuse = |message: &str, keys| Fault::new(message, REBUILD).at(tree.span_of(keys));
    if !matches!(header.rules.as_str(), "2" | "3") {
        return Err(refuse("the lock's `rules` is neither 2 nor 3", &["lock", "rules"]));
    }
    let Some(resolved) = tree.get("resolved").and_then(Node::map) else {
        return Err(refuse("the lock has no `resolved` mapping", &["resolved"]));
    };
    let digest = Digest::of(canonical::text(resolved));
    if digest.to_string() != header.digest {
        let message = "the lock's digest does not match its `resolved` block";
        return Err(refuse(message, &["lock", "digest"]));
    }
    let adoption = adoption_of(&tree)?.cloned();

    let resolved = tree.find_mut(["resolved"]).expect("its digest was taken above");
    requote_nulls(resolved);
    let taxonomy = resolved.deserialize().map_err(rebuild)?;
    let Header { package, version, sources, .. } = header;
    Ok(Lock { taxonomy, digest, package, version, sources, adoption })
}

pub(super) fn has_conflict(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("<<<<<<<"))
}

pub(super) fn check_format(tree: &Node) -> Result<(), Fault> {
    match tree.get("lock").and_then(|header| header.get("format")) {
        Some(format) if format.text() == Some("3") => Ok(()),
        Some(format) => {
            let remedy = "use the engine that wrote it, or move it away and resolve again";
            Err(Fault::new("this engine reads only locks of format 3", remedy).at(format.span))
        }
        None => Err(Fault::new(
            "the lock states no `lock.format`",
            format!("restore the file, or move it away and {REBUILD}"),
        )),
    }
}

pub(super) fn adoption_of(tree: &Node) -> Result<Option<&Node>, Fault> {
    match tree.get("adoption") {
        Some(block) if block.map().is_none() => {
            let message = format!("`adoption` is {}, not a mapping", block.describe());
            Err(Fault::new(message, "put the tasks under `tasks:`, or remove the key")
                .at(block.span))
        }
        block => Ok(block),
    }
}

/// Canonical text drops the quotes of `"null"`, and a resolved taxonomy holds no real null.
fn requote_nulls(node: &mut Node) {
    match &mut node.value {
        Value::Scalar { text, style } if text.eq_ignore_ascii_case("null") => {
            *style = Style::Quoted
        }
        Value::Scalar { .. } => {}
        Value::List(items) => items.iter_mut().for_each(requote_nulls),
        Value::Map(members) => members.iter_mut().for_each(|it| requote_nulls(&mut it.value)),
    }
}
