//! Reads the `relations:` block of a page into entries, and says what in it makes none.

use rustc_hash::FxHashSet;

use crate::symbol::Symbol;
use crate::taxonomy::{End, Relation, Taxonomy};
use crate::yaml::Node;
use crate::{Db, Fault, Source, Span, path, suggest};

pub const EXCLUDE: &str = "exclude";
pub const SYMBOL: &str = "symbol";
pub const VERIFIED_REVISION: &str = "verified_revision";

/// One target under one key of `relations:`.
#[derive(Clone, Debug, PartialEq, Eq, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
pub struct Entry {
    /// The forward name, even if the inverse was written.
    pub relation: String,
    /// Where the declaring page stands: at `To` if it wrote the inverse.
    pub end: End,
    /// As written: one identifier or path, or a list of paths.
    pub targets: Vec<String>,
    /// The definitions that stand for their whole files.
    pub symbols: Vec<Symbol>,
    /// Globs of the files that the edge leaves out.
    pub excluded: Vec<String>,
    pub verified_revision: Option<String>,
    pub cue: Option<String>,
    /// The text of the page states it, and the front matter does not. No rule judges such an entry.
    pub is_implied: bool,
    /// Whether it is no list and has only scalar attributes.
    is_simple: bool,
}

impl Entry {
    pub(super) fn implied(relation: &str, end: End, target: String) -> Entry {
        let (relation, targets) = (relation.to_owned(), vec![target]);
        Entry {
            relation,
            end,
            targets,
            symbols: Vec::new(),
            excluded: Vec::new(),
            verified_revision: None,
            cue: None,
            is_implied: true,
            is_simple: false,
        }
    }

    pub fn declaration<'a>(&self, taxonomy: &'a Taxonomy) -> &'a Relation {
        &taxonomy.relations[&self.relation]
    }

    /// The key under which it is written.
    pub fn key<'a>(&'a self, taxonomy: &'a Taxonomy) -> &'a str {
        let inverse = self.declaration(taxonomy).inverse.as_deref().filter(|_| self.end == End::To);
        inverse.unwrap_or(&self.relation)
    }

    /// The kinds and anchor kinds that its target may have.
    pub fn far_kinds<'a>(&self, taxonomy: &'a Taxonomy) -> &'a [String] {
        self.declaration(taxonomy).kinds_at(self.end.other())
    }

    /// The target as an identifier, if a document may stand there.
    pub fn identifier(&self, taxonomy: &Taxonomy) -> Option<&str> {
        let id =
            self.targets.first().filter(|_| admits_documents(taxonomy, self.far_kinds(taxonomy)));
        id.map(|it| it.trim())
    }

    pub fn written_target(&self) -> String {
        let spell = |target: &String| {
            let symbols = self
                .symbols
                .iter()
                .filter(|it| path::normalize(target).is_ok_and(|path| path == it.path));
            let symbols: Vec<_> = symbols.map(|it| format!("{target}#{}", it.name)).collect();
            if symbols.is_empty() { target.clone() } else { symbols.join(", ") }
        };
        let mut targets: Vec<_> = self.targets.iter().map(spell).collect();
        targets.dedup();
        targets.join(", ")
    }

    /// Whether the declaring page is read before what it names.
    pub fn governs(&self, taxonomy: &Taxonomy) -> bool {
        self.declaration(taxonomy).governing_end() == Some(self.end)
    }

    /// Whether a fix may write `verified_revision` on it.
    pub fn is_stampable(&self, taxonomy: &Taxonomy) -> bool {
        self.is_simple
            && self.end == End::From
            && self.declaration(taxonomy).attributes.contains_key(VERIFIED_REVISION)
    }
}

#[derive(Default)]
pub struct Declared<'a> {
    /// Each entry with the node that it was read from.
    pub entries: Vec<(Entry, &'a Node)>,
    pub faults: Vec<Fault>,
}

pub fn declared_entries<'a>(taxonomy: &Taxonomy, fields: &'a Node) -> Declared<'a> {
    let mut declared = Declared::default();
    let Some(block) = fields.get("relations") else { return declared };
    if block.map().is_none() {
        let message = format!("`relations` is {}, not a mapping", block.describe());
        let remedy = "put each relation under it as `name: [targets]`, or remove the key";
        declared.faults.push(Fault::new(message, remedy).at(block.span));
    }
    for member in block.members() {
        let Some((name, relation, end)) = taxonomy.relation_written_as(&member.key) else {
            let message = format!("`{}` is no relation", member.key);
            let remedy = suggest::one_of(&member.key, taxonomy.relation_keys());
            declared.faults.push(Fault::new(message, remedy).at(member.key_span));
            continue;
        };
        let takes_lists = !admits_documents(taxonomy, relation.kinds_at(end.other()));
        let mut seen = FxHashSet::default();
        for item in member.value.one_or_many() {
            let entry = targets(item, takes_lists).and_then(|targets| {
                if !seen.insert(identity(&targets)) {
                    let message =
                        format!("`{}` is repeated under `{}`", targets.join(", "), member.key);
                    return Err(
                        Fault::new(message, "remove one of the two").at(target_of(item).span)
                    );
                }

                let (targets, symbols) = split_symbols(targets, item);
                Ok(Entry {
                    relation: name.to_owned(),
                    end,
                    targets,
                    symbols,
                    excluded: excluded(item),
                    verified_revision: item
                        .get(VERIFIED_REVISION)
                        .and_then(Node::scalar)
                        .map(Into::into),
                    cue: item.get("cue").and_then(Node::text).map(Into::into),
                    is_implied: false,
                    is_simple: target_of(item).list().is_none()
                        && item.members().iter().all(|it| it.value.scalar().is_some()),
                })
            });
            match entry {
                Ok(entry) => declared.entries.push((entry, item)),
                Err(fault) => declared.faults.push(fault),
            }
        }
    }
    declared
}

/// Where the target of a page's entry is written.
pub(crate) fn entry_span(db: &dyn Db, page: Source, index: usize) -> Span {
    entry_spans(db, page).get(index).copied().unwrap_or_default()
}

#[salsa::tracked(returns(deref))]
fn entry_spans(db: &dyn Db, page: Source) -> Vec<Span> {
    let entries = super::fields(db, page).map(|it| declared_entries(db.taxonomy(), it).entries);
    entries.into_iter().flatten().map(|(_, item)| target_of(item).span).collect()
}

fn target_of(item: &Node) -> &Node {
    item.get("to").unwrap_or(item)
}

fn targets(item: &Node, takes_lists: bool) -> Result<Vec<String>, Fault> {
    let target = target_of(item);
    let fault = |message, remedy| Fault::new(message, remedy).at(item.span);
    if target.list().is_some() && !takes_lists {
        let remedy = "give each target an entry of its own";
        return Err(fault("this entry is a list, but only paths can share an edge", remedy));
    }
    let texts = target.one_or_many().iter().map(|it| it.scalar().map(str::to_owned));
    texts.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()).ok_or_else(|| {
        fault(
            "this entry names no target",
            "write the target bare, or under `to:` beside its attributes",
        )
    })
}

/// A symbol stands behind its path, or under a key that the reference engine passes over.
fn split_symbols(written: Vec<String>, item: &Node) -> (Vec<String>, Vec<Symbol>) {
    let listed =
        item.get(SYMBOL).map_or(&[][..], Node::one_or_many).iter().filter_map(Node::scalar);
    let listed = listed.flat_map(|it| it.split([' ', ','])).filter(|it| !it.is_empty());
    let (mut targets, mut symbols) = (Vec::new(), Vec::new());
    for target in &written {
        let (file, name) = Symbol::split(target);
        symbols.extend(name.into_iter().chain(listed.clone()).map(|it| Symbol::new(file, it)));
        targets.push(file.to_owned());
    }
    (targets, symbols)
}

fn excluded(item: &Node) -> Vec<String> {
    let globs = item.get(EXCLUDE).map_or(&[][..], Node::one_or_many).iter().filter_map(Node::text);
    globs.filter_map(|it| path::normalize(it).ok()).collect()
}

/// As in a `.gitignore`, a glob with no `/` matches at any depth, and a folder holds what is in it.
pub fn is_excluded(globs: &[String], path: &str) -> bool {
    globs.iter().any(|glob| match glob.contains('/') {
        true => path::steps(path).any(|it| crate::glob::matches(glob, it)),
        false => path.split('/').any(|it| crate::glob::matches(glob, it)),
    })
}

/// What makes two entries under one key the same.
fn identity(targets: &[String]) -> Vec<String> {
    let normalized = targets.iter().map(|it| path::normalize(it).unwrap_or_else(|_| it.clone()));
    let mut identity: Vec<_> = normalized.collect();
    identity.sort();
    identity.dedup();
    identity
}

fn admits_documents(taxonomy: &Taxonomy, kinds: &[String]) -> bool {
    kinds.iter().any(|kind| !taxonomy.anchors.contains_key(kind))
}
