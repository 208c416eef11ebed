//! Fits a mutation to the tree, and hashes what its proof rests on.

use std::fs;

use headwater_engine::Digest;
use serde_json::json;

use super::manifest::{Hashes, MANIFEST_PATH};
use super::tree::Tree;
use crate::areas::covers;
use crate::config::{Mutation, Prove};

pub(super) struct Fitted<'a> {
    /// From the top of the tree.
    pub(super) file: String,
    pub(super) mutated: String,
    pub(super) build: Option<&'a str>,
    pub(super) witness: &'a str,
    pub(super) hashes: Hashes,
}

/// The error says why the mutation does not fit, and what to do.
pub(super) fn fit<'a>(
    tree: &Tree,
    settings: &'a Prove,
    mutation: &'a Mutation,
) -> Result<Fitted<'a>, String> {
    let Mutation { guard, file: name, find, replace, build, witness, witness_files } = mutation;
    let file = tree.resolve(name).ok_or_else(|| {
        format!("`{name}` is missing, ignored or outside the repository; correct `file`")
    })?;
    let text = fs::read_to_string(tree.top.join(&file))
        .map_err(|error| format!("cannot read `{name}`: {error}; name a UTF-8 text file"))?;
    let mutated = edit(&text, find, replace).map_err(|why| format!("in `{name}`, {why}"))?;
    let build = build.as_deref().or(settings.build.as_deref());
    let definition = json!([guard, name, find, replace, build, witness]).to_string();
    let hashes = Hashes {
        file: Digest::of(&text).to_string(),
        mutation: Digest::of(definition).to_string(),
        witnesses: witness_digest(tree, witness_files)?.to_string(),
    };
    Ok(Fitted { file, mutated, build, witness, hashes })
}

fn edit(text: &str, find: &str, replace: &str) -> Result<String, &'static str> {
    // YAML gives LF, whatever the file has.
    let line_end = if text.contains("\r\n") && !text.contains(find) { "\r\n" } else { "\n" };
    let [find, replace] = [find, replace].map(|it| it.replace('\n', line_end));
    match text.find(&find) {
        None => Err("the text to find does not occur; update `find`"),
        first if first != text.rfind(&find) => {
            Err("the text to find occurs more than once; make `find` longer")
        }
        _ if find == replace => Err("the mutation changes nothing; correct `replace`"),
        _ => Ok(text.replacen(&find, &replace, 1)),
    }
}

fn witness_digest(tree: &Tree, patterns: &[String]) -> Result<Digest, String> {
    if patterns.is_empty() {
        return Err("`witness_files` is empty; name the files that hold the tests".to_owned());
    }
    let mut listing = String::new();
    for pattern in patterns {
        let before = listing.len();
        let wanted = pattern.trim_start_matches("./").trim_end_matches('/');
        for name in tree.files.iter().filter_map(|it| it.strip_prefix(&tree.prefix)) {
            if covers(wanted, name) && name != MANIFEST_PATH && tree.root().join(name).is_file() {
                let bytes = fs::read(tree.root().join(name)).map_err(|error| {
                    format!("cannot read `{name}`: {error}; check its permissions")
                })?;
                listing += &format!("{name}\0{}\0", Digest::of(bytes));
            }
        }
        if listing.len() == before {
            return Err(format!("`{pattern}` matches no file; correct `witness_files`"));
        }
    }
    Ok(Digest::of(listing))
}
