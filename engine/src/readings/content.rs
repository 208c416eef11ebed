//! What a reading keeps of a file, and whether a file is still the same to a reader.

use std::collections::{BTreeMap, BTreeSet};

use headwater_code::Language;

use super::format::{decode, encode};
use crate::comments::Syntax;
use crate::{Db, Digest, Key, Source, code, path, without_bom};

pub(super) fn short(digest: Digest) -> String {
    const_hex::encode(&digest.0[..8])
}

/// Empty for a file of which only the bytes can be compared.
#[salsa::tracked(returns(deref))]
pub(super) fn parts(db: &dyn Db, file: Source) -> String {
    let name = path::file_name(file.path(db));
    Key::bytes(db, file).and_text(path::extension(name)).get_or_compute(|| {
        let text = file.text(db).ok().filter(|it| it.len() <= code::MOST_BYTES);
        let parts = text.and_then(|it| fingerprints(name, without_bom(it))).unwrap_or_default();
        let spell = |(name, hash): (String, [u8; 32])| {
            format!("{}={}", encode(&name), const_hex::encode(&hash[..4]))
        };
        Vec::from_iter(parts.into_iter().map(spell)).join(" ")
    })
}

fn fingerprints(name: &str, text: &str) -> Option<BTreeMap<String, [u8; 32]>> {
    let bare = match Language::of(name) {
        Some(_) if code::is_minified(text) => return None,
        Some(language) => return headwater_code::parts(language, text),
        None if name.ends_with(".json") => text.parse::<serde_json::Value>().ok()?.to_string(),
        None => without_layout(Syntax::known(name)?, text),
    };
    Some(BTreeMap::from([(String::new(), Digest::of(bare).0)]))
}

/// For a language that has no grammar here.
fn without_layout(syntax: Syntax, text: &str) -> String {
    // In `$#` and in an address, the mark opens no comment.
    let stands_apart = |at| text[..at].chars().next_back().is_none_or(char::is_whitespace);
    let (mut code, mut done) = (String::new(), 0);
    for comment in syntax.comments(text).into_iter().filter(|it| stands_apart(it.start)) {
        code += &text[done..comment.start];
        done = comment.end;
    }
    code += &text[done..];
    match syntax.is_free_form() {
        true => Vec::from_iter(code.split_whitespace()).join(" "),
        false => {
            Vec::from_iter(code.lines().map(str::trim_end).filter(|it| !it.is_empty())).join("\n")
        }
    }
}

/// The names of the parts that nobody has read as they are now, or seen gone. `seen` has several
/// versions after a merge, and a file that takes each part from one of them has been read.
pub(super) fn unread_parts<'a>(now: &'a str, seen: &[&'a str]) -> Vec<String> {
    let split =
        |parts: &'a str| BTreeMap::from_iter(parts.split(' ').filter_map(|it| it.rsplit_once('=')));
    let (now, seen) = (split(now), Vec::from_iter(seen.iter().copied().map(split)));
    if now.is_empty() || seen.iter().all(BTreeMap::is_empty) {
        return vec![String::new()];
    }
    let changed =
        now.iter().filter(|&(name, hash)| seen.iter().all(|it| it.get(name) != Some(hash)));
    let removed = (seen[0].iter()).filter(|(name, _)| {
        !now.contains_key(*name) && seen.iter().all(|it| it.contains_key(*name))
    });
    BTreeSet::from_iter(changed.chain(removed).map(|it| decode(it.0))).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_layout_and_comments_leave_other_languages_the_same() {
        for (name, old, new, is_same) in [
            ("a.rb", "a = 1\n", "# One.\n\na = 1 # Still.\r\n", true),
            ("a.kt", "fun a() { b }", "/* A. */\nfun a() {\n  b\n}", true),
            ("a.json", "{\"a\": [1]}", "{\n  \"a\": [\n    1\n  ]\n}\n", true),
            ("a.yml", "a:\n  b: 1\n", "a:\nb: 1\n", false),
            ("a.yml", "a: x#one\n", "a: x#two\n", false),
            ("a.sh", "echo $# 1\n", "echo $# 2\n", false),
        ] {
            let [old, new] = [old, new].map(|it| fingerprints(name, it).unwrap());
            assert_eq!(old == new, is_same, "{name}");
        }
    }

    #[test]
    fn a_merge_is_read_if_each_part_was() {
        let sides = ["=0 f=1 g=0 h=0", "=0 f=0 g=1 h=0 new=0"];
        assert_eq!(unread_parts("=0 f=1 g=1 h=0 new=0", &sides), [""; 0]);
        assert_eq!(unread_parts("=0 f=2 g=1 new=0", &sides), ["f", "h"]);
    }
}
