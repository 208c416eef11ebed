//! What the configurations of all generators have in common.

use super::model::Navigation;
use crate::files::{Folder, entry_kind};
use crate::page::{Link, LinkForm, is_external};
use crate::yaml::{self, Node};
use crate::{Db, Lines, Source, path};

/// The text of a file, which is not made an input unless it exists.
pub(super) fn text<'db>(db: &'db dyn Db, path: &str) -> Option<&'db str> {
    entry_kind(db, path).filter(|it| it.is_file())?;
    Source::at(db, path).text(db).ok()
}

/// A file of TOML, YAML or JSON.
pub(super) fn data(db: &dyn Db, path: &str) -> Option<Node> {
    let text = text(db, path)?;
    let all = |lines: &Lines<'_>| lines.range(1).start..text.len();
    if path.ends_with(".toml") {
        let lines = Lines::new(text);
        return yaml::from_toml(&lines, all(&lines)).ok();
    }
    let untagged = without_tags(text);
    let lines = Lines::new(&untagged);
    yaml::parse_with_aliases(&lines, all(&lines)).ok()
}

/// MkDocs has tags that call Python. With spaces in their place, what they hold is left.
fn without_tags(text: &str) -> String {
    let is_tag = |word: &str| ["!!", "!ENV", "!relative"].iter().any(|it| word.starts_with(it));
    let words = text.split_inclusive([' ', '\r', '\n', ',', ']', '}']);
    words.fold(String::new(), |mut kept, word| {
        let tag =
            if is_tag(word) { word.trim_end_matches(['\r', '\n', ',', ']', '}']).len() } else { 0 };
        kept.extend(std::iter::repeat_n(' ', tag));
        kept + &word[tag..]
    })
}

/// The path that a setting names from a folder.
pub(super) fn place(folder: &str, written: &str) -> Option<String> {
    path::resolve("", &format!("./{folder}/{written}"))
}

/// The path of an address, as a base or a route is spelled.
pub(super) fn prefix(url: &str) -> String {
    let path =
        url.split_once("//").map_or(url, |(_, rest)| rest.split_once('/').map_or("", |it| it.1));
    let path = path.trim_matches(['/', '.']);
    if path.is_empty() { String::new() } else { format!("{path}/") }
}

pub(super) fn texts(node: Option<&Node>) -> impl Iterator<Item = &str> {
    node.into_iter().flat_map(Node::one_or_many).filter_map(Node::text)
}

/// Patterns for what the host redirects, by a `_redirects` or a `netlify.toml`.
pub(super) fn redirects(db: &dyn Db, home: Folder, public: &[String]) -> Vec<String> {
    let folders = public.iter().map(String::as_str).chain([home.path(db)]);
    let lines =
        folders.filter_map(|it| text(db, &path::join(it, "_redirects"))).flat_map(str::lines);
    let tables = [home.path(db), ""].map(|it| data(db, &path::join(it, "netlify.toml")));
    let rules =
        tables.iter().flatten().filter_map(|it| it.get("redirects")).flat_map(Node::one_or_many);
    let sources = lines.filter_map(|it| it.split_whitespace().next());
    let sources = sources.chain(rules.filter_map(|it| it.get("from")?.text()));
    let pattern = |source: &str| {
        let segments = source.trim_matches('/').split('/').map(|it| match it {
            "*" => "**",
            _ if it.starts_with(':') => "*",
            _ => it,
        });
        Vec::from_iter(segments).join("/")
    };
    // A rule for everything serves the page that says "not found".
    sources.filter(|it| it.starts_with('/') && *it != "/*").map(pattern).collect()
}

/// Collects the entries of one file.
pub(super) struct Entries<'a> {
    lines: Lines<'a>,
    pub(super) navigation: Navigation,
}

impl<'a> Entries<'a> {
    pub(super) fn of(db: &'a dyn Db, path: &str) -> Entries<'a> {
        let file = Source::at(db, path);
        let navigation = Navigation { file, links: Vec::new(), sections: Vec::new() };
        Entries { lines: Lines::new(file.text(db).unwrap_or_default()), navigation }
    }

    /// Adds the entry that a scalar names, with what its section puts in front of that.
    pub(super) fn add(&mut self, prefix: &str, node: &Node, label: &str, section: &str) {
        let Some(text) = node.text().filter(|it| !it.is_empty() && !is_external(it)) else {
            return;
        };
        let written = self.lines.source().get(node.span.range()).unwrap_or_default();
        let Some(start) = written.find(text).map(|it| node.span.start as usize + it) else {
            return;
        };
        let mut link =
            Link::at(&self.lines, start..start + text.len(), LinkForm::Navigation, label);
        link.destination.insert_str(0, prefix);
        self.navigation.links.push(link);
        self.navigation.sections.push(section.to_owned());
    }
}
