//! The consumer declaration: which taxonomy a repository uses, and where its documents lie.

use serde::Deserialize;

use super::range::{FORMATS_OF, Range};
use crate::path::{self, Outside};
use crate::yaml::{self, Node};
use crate::{Fault, glob};

pub const CONSUMER_PATH: &str = ".headwater/taxonomy.yml";

#[derive(Clone, Debug, PartialEq)]
pub struct Consumer {
    /// The folder that holds the documents. It is `""` for the repository itself.
    pub root: String,
    pub exclude: Vec<Exclusion>,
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
}

impl Consumer {
    pub fn parse(text: &str) -> Result<Consumer, Fault> {
        let placed = |fault: Fault| fault.in_file(CONSUMER_PATH);
        let tree = yaml::parse(text).map_err(placed)?;
        let Declaration { taxonomy, corpus, engine } = tree.deserialize().map_err(placed)?;
        let root = match path::normalize(&corpus.root) {
            Ok(root) => root,
            Err(Outside::Empty) => String::new(),
            Err(why) => {
                let message = format!("the corpus root `{}` {why}", corpus.root);
                let fault = Fault::new(message, "name a folder from the repository root");
                return Err(placed(fault.at(tree.span_of(&["corpus", "root"]))));
            }
        };
        Ok(Consumer { root, exclude: corpus.exclude, selection: taxonomy, engine, tree })
    }

    /// The fault to report if the repository's `engine` range leaves this engine out.
    pub fn engine_mismatch(&self) -> Option<Fault> {
        let range = self.engine.as_ref().filter(|range| !range.admits_this_engine())?;
        let message = format!(
            "this repository asks for engine `{range}`, but this one counts as {FORMATS_OF}"
        );
        Some(self.place(&["engine"], Fault::new(message, "widen the range, or change engines")))
    }

    /// Puts a fault on the value under these keys.
    pub(super) fn place(&self, keys: &[&str], fault: Fault) -> Fault {
        fault.at(self.tree.span_of(keys)).in_file(CONSUMER_PATH)
    }
}

/// The first entry of `corpus.exclude` that matches a path.
pub fn exclusion<'a>(consumer: &'a Consumer, path: &str) -> Option<&'a Exclusion> {
    consumer.exclude.iter().find(|it| glob::matches(&it.path, path))
}
