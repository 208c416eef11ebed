//! The consumer declaration: which taxonomy a repository uses, and where its documents lie.

use serde::Deserialize;

use super::range::Range;
use crate::compat::FORMATS_OF;
use crate::path::{self, Outside};
use crate::yaml::{self, Member, Node};
use crate::{Fault, glob, suggest};

pub const CONSUMER_PATH: &str = ".headwater/taxonomy.yml";

#[derive(Clone, Debug, PartialEq)]
pub struct Consumer {
    /// The folder that holds the documents. It is `""` for the repository itself.
    pub root: String,
    pub exclude: Vec<Exclusion>,
    /// Whether pages without front matter count, and state for themselves what it would.
    pub infers: bool,
    pub(super) selection: Selection,
    pub(super) engine: Option<Range>,
    tree: Node,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Exclusion {
    pub path: String,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(super) struct Selection {
    pub(super) package: String,
    pub(super) version: String,
    #[serde(default)]
    pub(super) bundles: Vec<String>,
    pub(super) overlay: Option<String>,
    pub(super) digest: Option<String>,
}

#[derive(Deserialize)]
struct Declaration {
    taxonomy: Selection,
    corpus: Corpus,
    engine: Option<Range>,
}

#[derive(Deserialize)]
struct Corpus {
    root: String,
    #[serde(default)]
    exclude: Vec<Exclusion>,
    #[serde(default)]
    infer: bool,
}

impl Consumer {
    pub(crate) fn parse(text: &str) -> Result<Consumer, Fault> {
        let placed = |fault: Fault| fault.in_file(CONSUMER_PATH);
        let tree = yaml::parse(text).map_err(placed)?;
        let Declaration { taxonomy, corpus, engine } = tree
            .deserialize()
            .map_err(|fault| stray_key(&tree).unwrap_or_else(|| placed(fault)))?;
        let root = match path::normalize(&corpus.root) {
            Ok(root) => root,
            Err(Outside::Empty) => String::new(),
            Err(why) => {
                let message = format!("the corpus root `{}` {why}", corpus.root);
                let fault = Fault::new(message, "name a folder from the repository root");
                return Err(placed(fault.at(tree.span_of(&["corpus", "root"]))));
            }
        };
        Ok(Consumer {
            root,
            exclude: corpus.exclude,
            infers: corpus.infer,
            selection: taxonomy,
            engine,
            tree,
        })
    }

    /// Whether a lock was resolved from the sources that this selects, so far as its list tells.
    pub fn selects(&self, lock: &super::Lock) -> bool {
        let Selection { package, version, bundles, overlay, .. } = &self.selection;
        (package, version) == (&lock.package, &lock.version)
            && lock.sources.len() == 1 + bundles.len() + overlay.iter().len()
    }

    /// The error to report if the repository's `engine` range leaves this engine out.
    pub fn engine_mismatch(&self) -> Option<Fault> {
        let range = self.engine.as_ref().filter(|range| !range.admits_this_engine())?;
        let message = format!(
            "this repository asks for engine `{range}`, but this one counts as {FORMATS_OF}"
        );
        Some(self.place(&["engine"], Fault::new(message, "widen the range, or change engines")))
    }

    /// Other unknown keys are ignored, but this one would silently drop a part of the taxonomy.
    pub(super) fn refuse_stray_key(self) -> Result<Consumer, Fault> {
        stray_key(&self.tree).map_or(Ok(self), Err)
    }

    /// Puts an error on the value under these keys.
    pub(super) fn place(&self, keys: &[&str], fault: Fault) -> Fault {
        fault.at(self.tree.span_of(keys)).in_file(CONSUMER_PATH)
    }
}

/// The first unknown key that is a slip for one that is missing: misspelt, or at the wrong level.
fn stray_key(tree: &Node) -> Option<Fault> {
    const KEYS: [(&[&str], &[&str]); 3] = [
        (&[], &["taxonomy", "corpus", "engine"]),
        (&["taxonomy"], &["package", "version", "bundles", "overlay", "digest"]),
        (&["corpus"], &["root", "exclude", "infer"]),
    ];
    let members = |above: &[&str]| tree.find(above).map_or(&[][..], Node::members);
    let mut unknown = KEYS.iter().flat_map(|(above, known)| {
        members(above).iter().filter(|it| !known.contains(&&*it.key)).map(move |it| (above, it))
    });
    unknown.find_map(|(here, Member { key, key_span, .. })| {
        let (above, meant) = KEYS.iter().find_map(|(above, known)| {
            let meant = suggest::nearest(key, known.iter().copied())?;
            members(above).iter().all(|it| it.key != meant).then_some((above, meant))
        })?;
        let remedy = match above {
            _ if above == here => format!("did you mean `{meant}`?"),
            [block] => format!("did you mean `{meant}`, indented under `{block}`?"),
            _ => format!("did you mean `{meant}`, not indented?"),
        };
        let fault = Fault::new(format!("unknown key `{key}`"), remedy);
        Some(fault.at(*key_span).in_file(CONSUMER_PATH))
    })
}

/// The first entry of `corpus.exclude` that matches a path.
pub fn exclusion<'a>(consumer: &'a Consumer, path: &str) -> Option<&'a Exclusion> {
    consumer.exclude.iter().find(|it| glob::matches(&it.path, path))
}
